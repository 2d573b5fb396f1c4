"""Which papers' references wait to be decided."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, or_, select

from producer.store.bulk import one_of
from producer.store.papers.tables import paper_references, reference_lists
from producer.store.papers.verdicts.reopening import reopened_papers

_lists = reference_lists.c
# A suppressed paper waits until it is published again.
_PUBLISHED = ~_lists.suppressed
_PAPERS = select(_lists.arxiv_id).where(_PUBLISHED).order_by(_lists.arxiv_id)


class CodeVersions(NamedTuple):
    """The versions of the code that turns entries into fields, and fields into verdicts."""

    parser: int
    resolver: str


def pending_papers(connection: Connection, among: Collection[str] | None = None) -> list[str]:
    """The papers that are new, or marked as reopened."""
    query = _PAPERS.where(_lists.pending.is_(True))
    if among is not None:
        query = query.where(one_of(_lists.arxiv_id, among))
    return list(connection.scalars(query))


def undecided_papers_printing(connection: Connection, arxiv_ids: Collection[str]) -> list[str]:
    """The papers that print one of these ids, and have no verdicts yet."""
    printed = paper_references.c
    prints_one = select(printed.part).where(
        printed.citing_arxiv_id == _lists.arxiv_id,
        one_of(printed.arxiv_id, arxiv_ids) | one_of(printed.linked_arxiv_id, arxiv_ids),
    )
    undecided = _lists.pending.is_(True), _lists.decided_at.is_(None)
    return list(connection.scalars(_PAPERS.where(*undecided, prints_one.exists())))


def papers_to_backfill(
    connection: Connection, versions: CodeVersions, decided_before: int = 0
) -> list[str]:
    """The papers whose verdicts may be out of date, and all decided before `decided_before`."""
    due = _needs_backfill(versions) | (_lists.decided_at < decided_before)
    reopened = reopened_papers(connection, versions.resolver)
    return sorted({*connection.scalars(_PAPERS.where(due)), *reopened})


def count_undecided(connection: Connection, versions: CodeVersions) -> dict[str, int]:
    """How many papers wait for `refresh`, and how many for `backfill`."""
    reopened = reopened_papers(connection, versions.resolver)
    others = select(func.count()).where(_PUBLISHED, ~one_of(_lists.arxiv_id, reopened))
    conditions = {"to_resolve": _lists.pending.is_(True), "to_backfill": _needs_backfill(versions)}
    return {
        name: len(reopened) + connection.execute(others.where(condition)).scalar_one()
        for name, condition in conditions.items()
    }


def count_read_by_older(connection: Connection, reader_version: int) -> int:
    """How many lists an older reader took from a paper. Only reading it again renews one."""
    older = _lists.reader_version < reader_version
    return connection.execute(select(func.count()).where(_PUBLISHED, older)).scalar_one()


def _needs_backfill(versions: CodeVersions) -> ColumnElement[bool]:
    return or_(
        _lists.pending,
        _lists.imported,
        _lists.parser_version != versions.parser,
        _lists.resolver_version != versions.resolver,
    )
