"""What all tables share. Each package declares its own in `tables.py`.

Every `*_at` column is microseconds since 1970 UTC.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

# Byte order on both databases, so that they sort alike.
Key = Text().with_variant(Text(collation="C"), "postgresql")
# Only INTEGER makes a SQLite primary key the row id.
RowId = BigInteger().with_variant(Integer(), "sqlite")

metadata = MetaData()


def table(name: str, *columns: Column[Any]) -> Table:
    """A table that SQLite stores in the order of its primary key, without a second index."""
    return Table(name, metadata, *columns, sqlite_with_rowid=False)


def key_column(name: str, kind: Any = Key) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def partial_index(name: str, condition: Any, *columns: Column[Any]) -> Index:
    """An index of only the rows that meet the condition."""
    return Index(name, *columns, sqlite_where=condition, postgresql_where=condition)


counters = table("counters", key_column("name"), required("value", BigInteger))
