"""What arXiv says of its papers."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from producer import times
from producer.paper import Paper
from producer.store.bulk import one_of_named, replace_rows
from producer.store.catalog.works import StoredWorks, store_works
from producer.store.papers.staleness import outdate_links, outdate_papers
from producer.store.papers.tables import links, papers

# What a record shows of a paper, besides its id and the time when we saw that.
_FACTS = ("title", "version", "primary_category", "submitted_at", "last_updated")
_PAPERS = select(papers).where(one_of_named(papers.c.arxiv_id, "papers"))


class PaperRow(NamedTuple):
    """A row of `papers`."""

    arxiv_id: str
    title: str | None = None
    version: int | None = None
    primary_category: str | None = None
    submitted_at: int | None = None
    last_updated: int | None = None
    observed_at: int = 0
    first_observed_at: int = 0
    withdrawal_hinted: bool = False
    secondhand: bool = False
    updated: str | None = None

    @property
    def facts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FACTS}


def read_papers(connection: Connection, arxiv_ids: Collection[str]) -> dict[str, PaperRow]:
    rows = connection.execute(_PAPERS, {"papers": arxiv_ids}).all()
    return {paper.arxiv_id: paper for paper in map(PaperRow._make, rows)}


def store_papers(connection: Connection, found: Collection[Paper], now: int) -> StoredWorks:
    """Store papers, each also as a work of the catalog unless we hold a later version of it."""
    current = store_paper_facts(connection, found, now)
    return store_works(connection, [paper.work for paper in current], now)


def store_paper_facts(connection: Connection, found: Collection[Paper], now: int) -> list[Paper]:
    """Store papers, but not as works. Returns those of which we hold no later version."""
    held = store_paper_rows(connection, [_paper_row(paper, now) for paper in found])
    return [paper for paper in found if not _is_superseded(paper, held[paper.arxiv_id])]


def _is_superseded(paper: Paper, held: PaperRow) -> bool:
    """Whether arXiv has itself described a later version than this one."""
    return bool(paper.version and not held.secondhand and paper.version < (held.version or 0))


def store_paper_rows(connection: Connection, rows: Collection[PaperRow]) -> dict[str, PaperRow]:
    """Merge these descriptions with the stored ones. Returns the papers as they now stand."""
    before = read_papers(connection, {row.arxiv_id for row in rows})
    after = dict(before)
    for row in rows:
        old = after.get(row.arxiv_id)
        after[row.arxiv_id] = _merge(old, row) if old else row
    changed = [row for row in after.values() if row != before.get(row.arxiv_id)]
    replace_rows(connection, papers, changed)
    visibly_changed = [
        row.arxiv_id
        for row in changed
        if row.arxiv_id not in before or row.facts != before[row.arxiv_id].facts
    ]
    outdate_records_showing(connection, visibly_changed)
    return after


def outdate_records_showing(connection: Connection, arxiv_ids: Collection[str]) -> None:
    """Outdate every record that shows these papers: their own, and those at each link's far end."""
    outdate_papers(connection, arxiv_ids)
    outdate_links(connection, links.c.pith_arxiv_id, arxiv_ids)
    outdate_links(connection, links.c.citing_arxiv_id, arxiv_ids)


def _paper_row(paper: Paper, now: int) -> PaperRow:
    return PaperRow(
        paper.arxiv_id,
        paper.work.title,
        paper.version,
        paper.primary_category,
        times.from_datetime(paper.submitted_at) if paper.submitted_at else None,
        times.from_datetime(paper.last_updated) if paper.last_updated else None,
        observed_at=now,
        first_observed_at=now,
        withdrawal_hinted=paper.withdrawal_hinted,
        updated=paper.work.updated,
    )


def _merge(old: PaperRow, new: PaperRow) -> PaperRow:
    """The better description leads, and the other fills its gaps."""
    best, other = (new, old) if _outranks(new, old) else (old, new)
    gaps = {name: value for name, value in other.facts.items() if getattr(best, name) is None}
    merged = best._replace(**gaps)
    return merged._replace(
        observed_at=old.observed_at if merged.facts == old.facts else new.observed_at,
        first_observed_at=old.first_observed_at,
        # An imported record does not carry arXiv's comments.
        withdrawal_hinted=best.withdrawal_hinted or (best.secondhand and other.withdrawal_hinted),
    )


def _outranks(new: PaperRow, old: PaperRow) -> bool:
    """A later version wins, then arXiv's own word, then its own date, then the later arrival."""
    new_rank, old_rank = [
        (bool(row.title), row.version or 0, not row.secondhand) for row in (new, old)
    ]
    if new_rank != old_rank:
        return new_rank > old_rank
    if new.secondhand:
        return new.observed_at >= old.observed_at
    return not (new.updated and old.updated and new.updated < old.updated)
