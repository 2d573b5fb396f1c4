"""Reading the catalog of works, for the resolvers."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Text, cast, func, select

from producer.store.bulk import one_of_named, unpack
from producer.store.catalog.tables import cited_works, work_keys
from producer.store.queue.tables import lookups
from resolvers.catalog import MAX_WORKS_PER_KEY
from resolvers.model.work import Work

# The row id and the work_id, the fields of a Work, and the time.
WORK_COLUMNS = (
    *cited_works.c["id", "work_id"],
    *list(cited_works.c)[4:],
    cited_works.c.observed_at,
)

_POSTINGS = (
    select(work_keys.c.key, func.aggregate_strings(cast(work_keys.c.work, Text), ","))
    .where(one_of_named(work_keys.c.key, "keys"))
    .group_by(work_keys.c.key)
    .having(func.count() <= MAX_WORKS_PER_KEY)
)
_WORKS = select(*WORK_COLUMNS).where(one_of_named(cited_works.c.id, "ids"))
_UNREGISTERED = select(lookups.c.question).where(
    one_of_named(lookups.c.question, "identifiers"), lookups.c.unregistered
)


def work_from_row(row: Sequence[Any]) -> Work:
    """From a row that starts with WORK_COLUMNS."""
    fields: Any = (*row[2:6], unpack(row[6]), *row[7:14], unpack(row[14]), unpack(row[15]))
    return Work(*fields)


class StoredCatalog:
    """The resolvers' `Catalog` over one snapshot. It keeps the works that it has fetched."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._works: dict[str, Work] = {}
        self._rows: dict[int, Sequence[Any]] = {}

    def row_id(self, work: Work) -> int:
        return int(self._rows[id(work)][0])

    def observed_at(self, work: Work) -> int:
        return int(self._rows[id(work)][-1])

    def works_under(self, keys: Collection[int]) -> Mapping[int, Sequence[Work]]:
        if not keys:
            return {}
        found = self._connection.execute(_POSTINGS, {"keys": keys}).all()
        postings = {key: ids.split(",") for key, ids in found}
        works = self._works
        if missing := {int(id_) for ids in postings.values() for id_ in ids if id_ not in works}:
            for row in map(tuple, self._connection.execute(_WORKS, {"ids": missing}).all()):
                work = works[str(row[0])] = work_from_row(row)
                self._rows[id(work)] = row
        return {key: [works[id_] for id_ in ids] for key, ids in postings.items()}

    def unregistered(self, identifiers: Collection[str]) -> Collection[str]:
        if not identifiers:
            return ()
        return set(self._connection.scalars(_UNREGISTERED, {"identifiers": identifiers}))
