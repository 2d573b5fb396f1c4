"""Building the match index anew when `index_keys` has changed.

The new index grows beside the old one, in short transactions, and an interrupted build goes on
where it stopped. Matching switches to it only when it is whole.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from sqlalchemy import func, select

from producer.store.catalog.indexes import IDENTITY_INDEX, MATCH_INDEX, KeyIndex
from producer.store.catalog.rows import from_columns
from producer.store.catalog.tables import WORK_COLUMN_NAMES, cited_works, index_segments
from producer.store.counters import Counter, read_counter, write_counter
from producer.store.database import Connection, Database
from producer.store.papers.verdicts.reopening import note_changed_keys
from resolvers.keys import KEYS_VERSION, index_keys

_WORKS_PER_STEP = 40_000

Advance = Callable[[int], object]


def update_match_index(
    database: Database,
    progress: Callable[[str, int | None], AbstractContextManager[Advance]] | None = None,
) -> None:
    """Make sure that the match index is of this version's keys, and that no other is kept."""
    with database.read() as connection:
        if _is_in_use(connection) and not _other_indexes(connection):
            return
    with database.lock("rebuild-index", wait=True):
        if _begin(database):
            with database.read() as connection:
                done = read_counter(connection, Counter.NEXT_INDEX_THROUGH)
                last = connection.scalar(select(func.max(cited_works.c.id))) or 0
            silent = nullcontext(lambda amount: None)
            shown = progress("Indexing the catalog", last - done) if progress and last else silent
            with shown as advance:
                for start in range(done, last, _WORKS_PER_STEP):
                    end = min(start + _WORKS_PER_STEP, last)
                    _index_rows(database, start + 1, end)
                    advance(end - start)
            MATCH_INDEX.merge(database)
            _switch(database, has_works=last > 0)
        with database.read() as connection:
            others = _other_indexes(connection)
        for index in others:
            index.drop(database)


def _is_in_use(connection: Connection) -> bool:
    building = read_counter(connection, Counter.NEXT_KEYS_VERSION)
    return read_counter(connection, Counter.KEYS_VERSION) == KEYS_VERSION and not building


def _other_indexes(connection: Connection) -> list[KeyIndex]:
    names = set(connection.scalars(select(index_segments.c.index_name)))
    return [KeyIndex(name) for name in names - {IDENTITY_INDEX.name, MATCH_INDEX.name}]


def _begin(database: Database) -> bool:
    """Whether there is an index to build. From then on no work is stored until the switch."""
    with database.write() as connection:
        if read_counter(connection, Counter.KEYS_VERSION) == KEYS_VERSION:
            # After a downgrade: give up the build that the newer version left unfinished.
            write_counter(connection, Counter.NEXT_KEYS_VERSION, 0)
            return False
        if read_counter(connection, Counter.NEXT_KEYS_VERSION) == KEYS_VERSION:
            return True
    # What is left of an earlier index of these keys lacks the works that were stored since.
    MATCH_INDEX.drop(database)
    with database.write() as connection:
        write_counter(connection, Counter.NEXT_KEYS_VERSION, KEYS_VERSION)
        write_counter(connection, Counter.NEXT_INDEX_THROUGH, 0)
    return True


def _index_rows(database: Database, first: int, last: int) -> None:
    query = select(*cited_works.c[*WORK_COLUMN_NAMES, "id"]).where(
        cited_works.c.id.between(first, last), ~cited_works.c.removed
    )
    with database.read() as connection:
        rows = connection.execute(query).all()
    keys = [(row.id, index_keys(from_columns(row))) for row in rows]
    with database.write() as connection:
        MATCH_INDEX.add(connection, keys)
        write_counter(connection, Counter.NEXT_INDEX_THROUGH, last)
    MATCH_INDEX.merge(database, while_loading=True)


def _switch(database: Database, has_works: bool) -> None:
    with database.write() as connection:
        write_counter(connection, Counter.KEYS_VERSION, KEYS_VERSION)
        write_counter(connection, Counter.NEXT_KEYS_VERSION, 0)
        if has_works:
            note_changed_keys(connection, None)
