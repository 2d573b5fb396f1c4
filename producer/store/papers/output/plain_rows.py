"""Rows as plain tuples, for the loops that run over every citation."""

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Executable

from producer.store.bulk import Values


def plain_rows(connection: Connection, query: Executable, given: Mapping[str, Any]) -> list[Values]:
    """The driver's own rows, for columns of text and numbers, which need no converting."""
    with connection.execute(query, given) as result:
        return list(result.cursor.fetchall())


def distinct(rows: Iterable[Values], column: int) -> set[Any]:
    """The values in one column, without None."""
    values = set(map(itemgetter(column), rows))
    values.discard(None)
    return values
