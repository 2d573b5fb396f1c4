"""The `doi` resolver: the work that a printed or linked DOI leads to."""

from resolvers.identifiers import parse_arxiv_id
from resolvers.keys import identifier_key
from resolvers.matching.choice import precedence
from resolvers.matching.shelf import Shelf
from resolvers.model.reference import Reference
from resolvers.model.work import Work


def dois_of(reference: Reference) -> list[str]:
    """The printed DOI, then the linked one. arXiv's own DOIs count as arXiv ids."""
    dois = dict.fromkeys((reference.doi, reference.linked_doi))
    return [doi for doi in dois if doi and not parse_arxiv_id(doi)]


def registered_work(doi: str, shelf: Shelf) -> Work | None:
    """The work that the DOI names, itself or as an alias."""
    works = [w for w in shelf.under([identifier_key(doi)]) if doi == w.doi or doi in w.aliases]
    return min(works, key=lambda work: (work.doi != doi, precedence(work)), default=None)


def stating_preprints(doi: str, shelf: Shelf) -> list[Work]:
    """The arXiv papers whose authors typed this DOI in, rightly or not."""
    return [work for work in shelf.under([identifier_key(doi)]) if doi in work.stated_dois]
