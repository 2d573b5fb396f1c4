"""Finding the verdicts that a change of the catalog may have changed."""

from collections.abc import Collection

from sqlalchemy import Connection

from producer.store.counters import advance_catalog


def note_changed_keys(connection: Connection, keys: Collection[int] | None) -> None:
    """Note that a look-up of these keys may now give another answer. None means any key."""
    advance_catalog(connection)
