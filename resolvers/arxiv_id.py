"""The `arxiv_id` resolver: the paper that a printed or linked arXiv id leads to."""

from resolvers.identifiers import parse_arxiv_id
from resolvers.keys import identifier_key
from resolvers.matching.shelf import Shelf
from resolvers.model.reference import Reference
from resolvers.model.work import Work


def printed_arxiv_id(reference: Reference) -> str | None:
    """The id printed as such, or as one of arXiv's own DOIs."""
    return reference.arxiv_id or _inside(reference.doi)


def arxiv_ids_of(reference: Reference) -> list[str]:
    """The printed id, then the linked one."""
    printed = printed_arxiv_id(reference)
    linked = reference.linked_arxiv_id or _inside(reference.linked_doi)
    return [arxiv_id for arxiv_id in dict.fromkeys((printed, linked)) if arxiv_id]


def held_paper(arxiv_id: str, shelf: Shelf) -> Work | None:
    works = shelf.under([identifier_key(arxiv_id)])
    return next((work for work in works if work.arxiv_id == arxiv_id), None)


def _inside(doi: str | None) -> str | None:
    parsed = parse_arxiv_id(doi) if doi else None
    return parsed[0] if parsed else None
