"""Reading the works of the catalog."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, select

from producer.errors import StoreError
from producer.store.bulk import one_of_named
from producer.store.catalog.indexes import IDENTITY_INDEX, MATCH_INDEX
from producer.store.catalog.rows import from_columns, identity_key
from producer.store.catalog.tables import WORK_COLUMN_NAMES, cited_works
from producer.store.counters import Counter, read_counter
from producer.store.queue.tables import lookups
from resolvers.catalog import MAX_WORKS_PER_KEY
from resolvers.keys import KEYS_VERSION, is_identifier_key
from resolvers.model.work import Work

_CHOSEN_ROWS = one_of_named(cited_works.c.id, "ids")
_WORKS = select(*cited_works.c[*WORK_COLUMN_NAMES, "observed_at", "id"]).where(_CHOSEN_ROWS)
_OBSERVED_AT, _ROW_ID = -2, -1
_WORK_IDS = select(*cited_works.c["work_id", "id"]).where(_CHOSEN_ROWS, ~cited_works.c.removed)
_UNREGISTERED = select(lookups.c.question).where(
    one_of_named(lookups.c.question, "identifiers"), lookups.c.unregistered
)


class StoredCatalog:
    """The resolvers' `Catalog` over one snapshot. It keeps the works that it has fetched."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._index_was_checked = False
        # By row id.
        self._works: dict[int, Work] = {}
        # By the identity of the Work object, as hashing a work is slow.
        self._rows: dict[int, Sequence[Any]] = {}

    def row_id(self, work: Work) -> int:
        """The row of a work that this catalog returned."""
        return int(self._rows[id(work)][_ROW_ID])

    def observed_at(self, work: Work) -> int:
        return int(self._rows[id(work)][_OBSERVED_AT])

    def works_under(self, keys: Collection[int]) -> Mapping[int, Sequence[Work]]:
        if not keys:
            return {}
        if not self._index_was_checked:
            require_match_index(self._connection)
            self._index_was_checked = True
        row_ids = MATCH_INDEX.find(self._connection, keys, MAX_WORKS_PER_KEY + 1)
        if crowded := [key for key, ids in row_ids.items() if len(ids) > MAX_WORKS_PER_KEY]:
            for key in crowded:
                del row_ids[key]
            row_ids |= MATCH_INDEX.find(self._connection, [*filter(is_identifier_key, crowded)])
        works = self._works
        self._fetch({id_ for ids in row_ids.values() for id_ in ids if id_ not in works})
        return {key: [works[id_] for id_ in ids] for key, ids in row_ids.items()}

    def works_by_row_id(self, row_ids: Collection[int]) -> dict[int, Work]:
        """The works in these rows, even those that no source describes any more."""
        works = self._works
        self._fetch({id_ for id_ in row_ids if id_ not in works})
        return {id_: works[id_] for id_ in row_ids if id_ in works}

    def unregistered(self, identifiers: Collection[str]) -> Collection[str]:
        if not identifiers:
            return ()
        return set(self._connection.scalars(_UNREGISTERED, {"identifiers": identifiers}))

    def _fetch(self, row_ids: Collection[int]) -> None:
        if not row_ids:
            return
        # The driver's plain tuples, as SQLAlchemy's rows are slow to slice.
        with self._connection.execute(_WORKS, {"ids": row_ids}) as result:
            for row in result.cursor.fetchall():
                work = self._works[row[_ROW_ID]] = from_columns(row)
                self._rows[id(work)] = row


def require_match_index(connection: Connection) -> None:
    """Refuse an index of other keys, in which nothing would be found."""
    if read_counter(connection, Counter.KEYS_VERSION) != KEYS_VERSION:
        raise StoreError("the match index is of another version; run `producer migrate`")


def has_works(connection: Connection) -> bool:
    return connection.scalar(select(cited_works.c.id).limit(1)) is not None


def rows_under(connection: Connection, identity_keys: Collection[int]) -> set[int]:
    found = IDENTITY_INDEX.find(connection, identity_keys)
    return {row_id for row_ids in found.values() for row_id in row_ids}


def find_row_ids(connection: Connection, work_ids: Collection[str]) -> dict[str, int]:
    """The rows of those of these works that the catalog holds."""
    wanted = set(work_ids)
    row_ids = rows_under(connection, {identity_key(work_id) for work_id in wanted})
    rows = connection.execute(_WORK_IDS, {"ids": row_ids}) if row_ids else ()
    return {row.work_id: row.id for row in rows if row.work_id in wanted}


def read_works(connection: Connection, work_ids: Collection[str]) -> dict[str, Work]:
    """Those of these works that the catalog holds, by work_id."""
    row_ids = find_row_ids(connection, work_ids)
    works = StoredCatalog(connection).works_by_row_id(row_ids.values())
    return {work_id: works[row_id] for work_id, row_id in row_ids.items()}
