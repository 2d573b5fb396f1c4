"""An arXiv paper as a work of the catalog: its authors, and whose notices concern it."""

from typing import NamedTuple

from sqlalchemy import Connection

from producer.errors import StoreError
from producer.notices.standing import CitedWork, cited_work
from producer.store.catalog.lookup import StoredCatalog, read_works
from producer.store.papers.metadata import PaperRow
from resolvers.model.reference import Reference
from resolvers.model.work import MetadataSource, Work
from resolvers.resolve import resolve


class OwnWork(NamedTuple):
    # None if the catalog lacks the paper. arXiv may still have reported its withdrawal.
    work: Work | None
    cited: CitedWork


def read_own_work(connection: Connection, paper: PaperRow, last_known_doi: str | None) -> OwnWork:
    """The paper as a reference to its id would find it, so with its published version's DOI."""
    catalog = StoredCatalog(connection)
    try:
        [verdict] = resolve([Reference(arxiv_id=paper.arxiv_id)], catalog)
    except StoreError:
        return _without_matching(connection, paper, last_known_doi)
    cited = verdict.work and cited_work(verdict, catalog.observed_at(verdict.work))
    return OwnWork(verdict.work, cited or _as_cited(paper, None))


def _without_matching(connection: Connection, paper: PaperRow, doi: str | None) -> OwnWork:
    """While the match index is rebuilt, go by the last known DOI, or the one that arXiv gives."""
    work_id = Work("", "", None, arxiv_id=paper.arxiv_id).work_id
    work = read_works(connection, [work_id]).get(work_id)
    if doi is None and work and len(work.stated_dois) == 1:
        [doi] = work.stated_dois
    return OwnWork(work, _as_cited(paper, doi))


def _as_cited(paper: PaperRow, doi: str | None) -> CitedWork:
    return CitedWork(MetadataSource.PITH, paper.title, paper.observed_at, doi, paper.arxiv_id)
