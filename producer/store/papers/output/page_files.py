"""Which papers have pages in the output folder. A static page links only to those."""

from collections.abc import Collection

from sqlalchemy import Connection, select, union

from producer.store.bulk import one_of
from producer.store.papers.tables import links, record_files, reference_lists

_files, _lists = record_files.c, reference_lists.c


def expect_pages(connection: Connection, arxiv_ids: Collection[str]) -> None:
    """Note that these papers get pages, and outdate the pages that can now link to them."""
    without_pages = (
        select(_files.arxiv_id)
        .join_from(record_files, reference_lists, _lists.arxiv_id == _files.arxiv_id)
        .where(one_of(_files.arxiv_id, arxiv_ids), ~_files.has_pages)
        .where(_lists.whole, ~_lists.suppressed, _lists.imported | _lists.decided_at.is_not(None))
    )
    new = connection.scalars(without_pages).all()
    if not new:
        return
    neighbours = union(
        select(links.c.pith_arxiv_id).where(one_of(links.c.citing_arxiv_id, new)),
        select(links.c.citing_arxiv_id).where(one_of(links.c.pith_arxiv_id, new)),
    )
    outdate = record_files.update().values(revision=_files.revision + 1)
    connection.execute(outdate.where(_files.has_pages, _files.arxiv_id.in_(neighbours)))
    # Outdated too, so that the pages are still written if this run dies first.
    connection.execute(outdate.values(has_pages=True).where(one_of(_files.arxiv_id, new)))
