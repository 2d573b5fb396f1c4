"""Finding an arXiv paper by its id, DOI or title. Only the catalog's keys are read."""

from collections.abc import Collection

from sqlalchemy import Connection

from producer.details.queries import Query
from producer.record.format import Json
from producer.store.catalog.lookup import StoredCatalog, read_works
from producer.store.papers.metadata import read_papers
from producer.store.reading.citing_papers import is_cited
from producer.store.reading.published import suppressed_among
from resolvers.keys import END_LENGTH, identifier_key, title_key
from resolvers.model.reference import Reference
from resolvers.model.work import Work
from resolvers.normalise import squeeze
from resolvers.parsing import parse_reference
from resolvers.resolve import resolve

MAX_RESULTS = 20


def find_papers(connection: Connection, query: Query) -> list[Json]:
    """The papers that `query` may mean. If one is `certain`, it comes first."""
    catalog = StoredCatalog(connection)
    certain: list[str] = []
    possible: list[str] = []
    if query.arxiv_id:
        is_held = bool(read_papers(connection, [query.arxiv_id]))
        certain = [query.arxiv_id] if is_held or is_cited(connection, query.arxiv_id) else []
    elif query.dois:
        certain = _cited_papers([Reference(doi=doi) for doi in query.dois], catalog)
        possible = _papers_stating(query.dois, catalog)
        # With no word from the DOI's registry, the one paper that claims it is the one to show.
        certain = certain or possible
    elif query.text:
        certain, possible = _by_title(query.text, catalog)

    found = list(dict.fromkeys(certain + possible))
    hidden = suppressed_among(connection, found)
    found = [arxiv_id for arxiv_id in found if arxiv_id not in hidden][:MAX_RESULTS]
    sure = set(certain) - hidden
    work_ids = [Work("", "", None, arxiv_id=arxiv_id).work_id for arxiv_id in found]
    works = map(read_works(connection, work_ids).get, work_ids)
    return [
        {
            "arxiv_id": arxiv_id,
            "title": work and work.title,
            "authors": list(work.authors) if work else [],
            "certain": sure == {arxiv_id},
        }
        for arxiv_id, work in zip(found, works, strict=True)
    ]


def _papers_stating(dois: Collection[str], catalog: StoredCatalog) -> list[str]:
    """The arXiv papers whose authors gave one of these DOIs, rightly or not."""
    named = catalog.works_under([identifier_key(doi) for doi in dois])
    return sorted(work.arxiv_id for works in named.values() for work in works if work.arxiv_id)


def _by_title(text: str, catalog: StoredCatalog) -> tuple[list[str], list[str]]:
    """The papers that have just this title, and those whose title starts or ends like it."""
    letters = squeeze(text)
    if not letters:
        return [], []
    whole_and_ends = letters, letters[:END_LENGTH], letters[-END_LENGTH:]
    under_keys = catalog.works_under({title_key(part) for part in whole_and_ends})
    works = {work for each in under_keys.values() for work in each}
    same_title = [work for work in works if squeeze(work.title or "") == letters]
    if exact := _papers_of(same_title, catalog):
        return exact, []
    # The text may be a title with a typing error, or a whole reference.
    matched = _cited_papers([Reference(title=text), parse_reference(text)], catalog)
    return matched, _papers_of(works, catalog)


def _papers_of(works: Collection[Work], catalog: StoredCatalog) -> list[str]:
    """The arXiv papers among `works`, and the preprints of the published ones."""
    own = {work.arxiv_id for work in works if work.arxiv_id}
    published = [Reference(doi=work.doi) for work in works if work.doi and not work.arxiv_id]
    return sorted(own.union(_cited_papers(published, catalog)))


def _cited_papers(references: list[Reference], catalog: StoredCatalog) -> list[str]:
    """The arXiv papers that these references would count as citations of."""
    verdicts = resolve(references, catalog)
    return [each.pith_arxiv_id for each in verdicts if each.work and each.pith_arxiv_id]
