"""Reading what each source last said about a work."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, literal, select

from producer.store.bulk import one_of
from producer.store.catalog.lookup import rows_under
from producer.store.catalog.rows import entry_id, from_columns, identity_key
from producer.store.catalog.statements import Statement
from producer.store.catalog.tables import WORK_COLUMN_NAMES, cited_works, work_statements
from resolvers.model.work import Work


class HeldWork(NamedTuple):
    """A row of `cited_works`, with the statements that it was derived from."""

    row_id: int
    observed_at: int
    shown: Work
    # Empty if the work was removed.
    statements: tuple[Statement, ...]


def read_held_works(connection: Connection, row_ids: Collection[int]) -> dict[str, HeldWork]:
    """These rows, by work_id."""
    if not row_ids:
        return {}
    listed = defaultdict(list)
    statements = (
        select(*work_statements.c[*WORK_COLUMN_NAMES, "work", "secondhand"])
        .where(one_of(work_statements.c.work, row_ids))
        .order_by(*work_statements.primary_key)
    )
    for row in connection.execute(statements).all():
        listed[row.work].append(Statement(from_columns(row), row.secondhand))
    works = select(*cited_works.c[*WORK_COLUMN_NAMES, "id", "work_id", "observed_at", "removed"])
    held = {}
    for row in connection.execute(works.where(one_of(cited_works.c.id, row_ids))).all():
        *_, row_id, work_id, observed_at, removed = row
        shown = from_columns(row)
        own = () if removed else listed.get(row_id) or [Statement(shown)]
        held[work_id] = HeldWork(row_id, observed_at, shown, tuple(own))
    return held


def works_stated_by(
    connection: Connection, source: str, ids: Collection[str]
) -> dict[str, HeldWork]:
    """The works that these entries of a source may describe, by work_id."""
    keys = {identity_key(entry_id(source, source_id)) for source_id in ids}
    return read_held_works(connection, rows_under(connection, keys))


def read_statements(connection: Connection, source: str, ids: Collection[str]) -> list[Work]:
    """What a source itself last said under these ids of its own."""
    wanted = set(ids)
    return [
        work
        for held in works_stated_by(connection, source, wanted).values()
        for work, secondhand in held.statements
        if work.source == source and work.source_id in wanted and not secondhand
    ]


def stated_dates(connection: Connection, source: str, ids: Collection[str]) -> dict[str, str]:
    """When the source last changed these entries, for those that it dated."""
    works = read_statements(connection, source, ids)
    return {work.source_id: work.updated for work in works if work.updated}


def source_ids(connection: Connection, source: str) -> set[str]:
    """The ids of all the entries held of a source. Only Retraction Watch's are indexed."""
    # Written into the SQL, as a partial index is not used for a parameter.
    name = literal(str(source), literal_execute=True)
    has_statements = select(work_statements).where(work_statements.c.work == cited_works.c.id)
    alone = select(cited_works.c.source_id).where(
        cited_works.c.metadata_source == name, ~cited_works.c.removed, ~has_statements.exists()
    )
    listed = select(work_statements.c.source_id).where(
        work_statements.c.metadata_source == name, ~work_statements.c.secondhand
    )
    return set(connection.scalars(alone.union_all(listed)))
