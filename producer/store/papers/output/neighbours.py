"""The papers at the far end of a paper's citations."""

from collections.abc import Collection

from sqlalchemy import Connection, select, union

from producer.record.format import CAP
from producer.store.papers.tables import links


def linked_papers(connection: Connection, arxiv_id: str) -> set[str]:
    """The arXiv papers that this one cites, and those that cite it."""
    cited = select(links.c.pith_arxiv_id).where(
        links.c.citing_arxiv_id == arxiv_id, links.c.pith_arxiv_id.is_not(None)
    )
    citing = select(links.c.citing_arxiv_id).where(links.c.pith_arxiv_id == arxiv_id)
    return set(connection.scalars(union(cited, citing)))


def displayed_citing_papers(connection: Connection, arxiv_ids: Collection[str]) -> set[str]:
    """The citing papers that these papers' records display."""
    oldest_first = (
        select(links.c.citing_arxiv_id)
        .order_by(*links.c["citing_month", "citing_arxiv_id", "reference_index", "part"])
        .limit(CAP)
    )
    return {
        citing
        for arxiv_id in arxiv_ids
        for citing in connection.scalars(oldest_first.where(links.c.pith_arxiv_id == arxiv_id))
    }
