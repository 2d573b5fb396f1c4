"""Which papers have work waiting."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, func, or_, select

from producer.store.bulk import one_of
from producer.store.counters import Counter, read_counter
from producer.store.papers.staleness import IMPORTED
from producer.store.papers.tables import reference_lists

_lists = reference_lists.c
_IDS = select(_lists.arxiv_id)
_BY_ID = _IDS.order_by(_lists.arxiv_id)


def pending_papers(connection: Connection) -> list[str]:
    return list(connection.scalars(_BY_ID.where(_lists.pending.is_(True))))


def outdated_verdicts(
    connection: Connection, resolver_version: str, among: Collection[str]
) -> list[str]:
    """Those of these papers that a backfill would resolve again, but for imported ones."""
    own = _lists.resolver_version != IMPORTED
    condition = _may_change(connection, resolver_version)
    return list(connection.scalars(_BY_ID.where(one_of(_lists.arxiv_id, among), own, condition)))


def papers_to_backfill(connection: Connection, resolver_version: str, before: int) -> list[str]:
    """Every paper decided before `before` is taken, whatever decided it."""
    condition = _may_change(connection, resolver_version) | (_lists.decided_at < before)
    return list(connection.scalars(_BY_ID.where(condition)))


def count_to_backfill(connection: Connection, resolver_version: str) -> int:
    query = select(func.count()).where(_may_change(connection, resolver_version))
    return connection.scalar(query) or 0


def _may_change(connection: Connection, resolver_version: str) -> ColumnElement[bool]:
    generation = read_counter(connection, Counter.CATALOG_GENERATION)
    still_open = _lists.verified_fuzzy + _lists.metadata_mismatch + _lists.malformed_identifier
    return or_(
        _lists.pending.is_(True),
        _lists.resolver_version != resolver_version,
        (_lists.catalog_generation < generation) & (still_open + _lists.unresolved > 0),
    )
