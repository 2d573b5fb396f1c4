"""The few numbers that describe the database as a whole."""

from enum import StrEnum

from sqlalchemy import Connection, select

from producer.store.bulk import replace_rows
from producer.store.schema import counters


class Counter(StrEnum):
    # Goes up whenever the catalog changes.
    CATALOG_GENERATION = "catalog_generation"
    # The version of `index_keys` that built the match index.
    KEYS_VERSION = "keys_version"
    # The version of `index_keys` for which a new match index is being built; 0 if none is.
    NEXT_KEYS_VERSION = "next_keys_version"
    # The last row of `cited_works` that the new match index covers so far.
    NEXT_INDEX_THROUGH = "next_index_through"
    # When an unfinished `backfill --all` began.
    FULL_BACKFILL_STARTED_AT = "full_backfill_started_at"


def read_counter(connection: Connection, name: Counter) -> int:
    """0 if it was never written."""
    return connection.scalar(select(counters.c.value).where(counters.c.name == name.value)) or 0


def write_counter(connection: Connection, name: Counter, value: int) -> None:
    replace_rows(connection, counters, [(name.value, value)])
