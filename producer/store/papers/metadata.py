"""What arXiv says of its papers."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, select

from producer import times
from producer.paper import Paper
from producer.store.bulk import one_of, replace_rows
from producer.store.catalog.works import StoredWorks, store_works
from producer.store.papers.staleness import outdate_links, outdate_papers
from producer.store.papers.tables import links, papers


class PaperRow(NamedTuple):
    arxiv_id: str
    title: str | None = None
    version: int | None = None
    primary_category: str | None = None
    submitted_at: int | None = None
    last_updated: int | None = None
    observed_at: int = 0
    first_observed_at: int = 0
    withdrawal_hinted: bool = False
    imported: bool = False


# The fields up to here are facts that a record shows.
_FACTS = PaperRow._fields.index("observed_at")


def read_papers(connection: Connection, arxiv_ids: Collection[str]) -> dict[str, PaperRow]:
    rows = connection.execute(select(papers).where(one_of(papers.c.arxiv_id, arxiv_ids))).all()
    return {row[0]: PaperRow._make(row) for row in rows}


def store_papers(connection: Connection, found: Collection[Paper], now: int) -> StoredWorks:
    """Each paper is also a work of the catalog, unless we hold a later version of it."""
    held = store_paper_rows(connection, [_paper_row(paper, now) for paper in found])
    current = (p for p in found if not p.version or p.version >= (held[p.arxiv_id].version or 0))
    return store_works(connection, (paper.work for paper in current), now)


def store_paper_rows(connection: Connection, rows: Collection[PaperRow]) -> dict[str, PaperRow]:
    """Returns the papers as they now stand."""
    before = read_papers(connection, {row.arxiv_id for row in rows})
    after = dict(before)
    for row in rows:
        old = after.get(row.arxiv_id)
        after[row.arxiv_id] = _merge(old, row) if old else row
    changed = [row for row in after.values() if row != before.get(row.arxiv_id)]
    replace_rows(connection, papers, changed)
    outdated = [
        row.arxiv_id
        for row in changed
        if row[: _FACTS + 1] != before.get(row.arxiv_id, ())[: _FACTS + 1]
    ]
    outdate_papers(connection, outdated)
    outdate_links(connection, links.c.pith_arxiv_id, outdated)
    outdate_links(connection, links.c.citing_arxiv_id, outdated)
    return after


def _paper_row(paper: Paper, now: int) -> PaperRow:
    return PaperRow(
        paper.arxiv_id,
        paper.work.title,
        paper.version,
        paper.primary_category,
        times.from_datetime(paper.submitted_at) if paper.submitted_at else None,
        times.from_datetime(paper.last_updated) if paper.last_updated else None,
        now,
        now,
        paper.withdrawal_hinted,
    )


def _merge(old: PaperRow, new: PaperRow) -> PaperRow:
    """The later account leads and the other fills its gaps; an imported one stays whole."""
    lead, other = (new, old) if _recency(new) >= _recency(old) else (old, new)
    if lead.imported and lead.title:
        # Only a paper's own record gives its category.
        return lead._replace(primary_category=lead.primary_category or other.primary_category)
    facts = tuple(a if a is not None else b for a, b in zip(lead[:_FACTS], other, strict=False))
    observed_at = old.observed_at if facts == old[:_FACTS] else new.observed_at
    rest = observed_at, old.first_observed_at, lead.withdrawal_hinted, lead.imported
    return PaperRow._make((*facts, *rest))


def _recency(row: PaperRow) -> tuple[bool, int, bool, int]:
    return bool(row.title), row.version or 0, row.imported, row.observed_at
