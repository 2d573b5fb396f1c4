"""Many values in one statement, each database's fastest way."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any

import orjson
from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Dialect,
    Integer,
    Table,
    Text,
    TypeDecorator,
    bindparam,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

Values = tuple[Any, ...]

# Within the limit of every SQLite build.
_VALUES_PER_STATEMENT = 999


class _JsonList(TypeDecorator[Any]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str:
        return orjson.dumps(list(value)).decode()


class _OneOf(FunctionElement[Any]):
    inherit_cache = True


@compiles(_OneOf)
def _compile_one_of(element: _OneOf, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({values}))"
    kind = "bigint" if isinstance(element.clauses.clauses[0].type, Integer) else "text"
    # Behind ARRAY() the planner cannot count the values, and so keeps to the index.
    return f"{column} = ANY(ARRAY(SELECT json_array_elements_text({values}::json)::{kind}))"


def one_of(column: ColumnElement[Any], values: Collection[Any]) -> ColumnElement[Any]:
    """`column IN values` with a single parameter, however many values there are."""
    return _OneOf(column, bindparam(None, list(values), _JsonList()))


def one_of_named(column: ColumnElement[Any], parameter: str) -> ColumnElement[Any]:
    """The same for a statement that is built once and given its values when it is run."""
    return _OneOf(column, bindparam(parameter, type_=_JsonList()))


def insert_rows(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    """Add rows, which are tuples in the table's column order."""
    if not rows:
        return
    if connection.dialect.name == "sqlite":
        _insert_many_per_statement(connection, table, rows)
        return
    cursor: Any = connection.connection.cursor()
    with cursor, cursor.copy(f"COPY {table.name} ({_names(table.c)}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def _insert_many_per_statement(
    connection: Connection, table: Table, rows: Sequence[Values]
) -> None:
    """SQLite spends more on starting a statement than on a short row."""
    size = _VALUES_PER_STATEMENT // len(table.c)
    whole = len(rows) - len(rows) % size
    if whole:
        _insert_groups(connection, table, rows[:whole], size)
    if rest := list(rows[whole:]):
        connection.exec_driver_sql(_sqlite_insert(table, list(table.c), 1), rest)


def _insert_groups(connection: Connection, table: Table, rows: Sequence[Values], size: int) -> None:
    # Python's driver is slow to bind None, so columns that hold nothing else are left out.
    by_column = zip(table.c, zip(*rows, strict=True), strict=True)
    filled = {
        column: values
        for column, values in by_column
        if column.server_default or values[0] is not None or values.count(None) < len(rows)
    }
    flat = tuple(chain.from_iterable(zip(*filled.values(), strict=True)))
    step = size * len(filled)
    groups = [flat[start : start + step] for start in range(0, len(flat), step)]
    connection.exec_driver_sql(_sqlite_insert(table, filled, size), groups)


def _sqlite_insert(table: Table, columns: Collection[Column[Any]], rows: int) -> str:
    slots = f"({', '.join('?' * len(columns))})"
    return f"INSERT INTO {table.name} ({_names(columns)}) VALUES {', '.join([slots] * rows)}"


def upsert_rows(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    """Add rows, or update in place those whose primary key is taken."""
    if not rows:
        return
    slot = "?" if connection.dialect.name == "sqlite" else "%s"
    others = [column.name for column in table.c if not column.primary_key]
    updates = ", ".join(f'"{name}" = excluded."{name}"' for name in others)
    connection.exec_driver_sql(
        f"INSERT INTO {table.name} ({_names(table.c)}) VALUES ({', '.join([slot] * len(table.c))})"
        f" ON CONFLICT ({_names(table.primary_key)})"
        + (f" DO UPDATE SET {updates}" if others else " DO NOTHING"),
        list(rows),
    )


def _names(columns: Iterable[Column[Any]]) -> str:
    return ", ".join(f'"{column.name}"' for column in columns)


def delete_in(
    connection: Connection, column: Any, values: Collection[Any], *also: ColumnElement[bool]
) -> None:
    """Delete the rows whose `column` is one of `values` and that meet `also`."""
    if values:
        connection.execute(column.table.delete().where(one_of(column, values), *also))


def replace_rows(
    connection: Connection, table: Table, rows: Sequence[Values], *also: ColumnElement[bool]
) -> None:
    """Insert rows in place of all that share their first column and meet `also`."""
    delete_in(connection, table.c[0], {row[0] for row in rows}, *also)
    insert_rows(connection, table, rows)


def pack(texts: Iterable[str]) -> str | None:
    """A short list of one-line texts as one column."""
    return "\n".join(texts) or None


def unpack(packed: str | None) -> tuple[str, ...]:
    return tuple(packed.split("\n")) if packed else ()
