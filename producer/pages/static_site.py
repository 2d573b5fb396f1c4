"""The pages as files for a static host: paths relative to the output folder, and their content."""

from collections.abc import Container, Iterable, Iterator

from producer.details.addresses import PaperPage
from producer.errors import InputError
from producer.pages import render
from producer.pages.links import Links
from producer.record.format import Json, serialise
from resolvers.identifiers import parse_arxiv_id

File = tuple[str, bytes]


def reference_files(
    references: Json, citations: Json, record: Json, papers_with_pages: Container[str]
) -> Iterator[File]:
    """A paper's three pages and its references.json. `citations` is the first page of them."""
    arxiv_id = _safe_id(references)

    def links_of(page: PaperPage) -> Links:
        return Links(page.path(arxiv_id), static=True, papers_with_pages=papers_with_pages)

    yield PaperPage.REFERENCES_JSON.path(arxiv_id), serialise(references)
    links = links_of(PaperPage.OVERVIEW)
    yield links.own_file, render.overview_page(references, citations, links)
    links = links_of(PaperPage.RECORD)
    yield links.own_file, render.record_page(references, citations, record, links)
    links = links_of(PaperPage.INTEGRITY)
    yield links.own_file, render.integrity_page(references, links)


def citation_files(citations: Json, papers_with_pages: Container[str]) -> Iterator[File]:
    """One page of citing papers as JSON and, unless the overview shows it, as HTML."""
    arxiv_id, number = _safe_id(citations), citations["page"]
    yield PaperPage.CITATIONS_JSON.path(arxiv_id, number), serialise(citations)
    if number > 1:
        here = PaperPage.OVERVIEW.path(arxiv_id, number)
        links = Links(here, static=True, papers_with_pages=papers_with_pages)
        yield links.own_file, render.older_citations_page(citations, links)


def site_pages() -> Iterable[File]:
    """The files that all papers share."""
    for path, template in render.SITE_TEMPLATES.items():
        links = Links(path, static=True)
        yield links.own_file, render.render(template, links)
    for address in render.ASSETS:
        yield address, render.asset(address)


def _safe_id(details: Json) -> str:
    """The paper's id, which becomes part of a file's path."""
    arxiv_id: str = details["paper"]["arxiv_id"]
    if parse_arxiv_id(arxiv_id) != (arxiv_id, None):
        raise InputError(f"cannot write pages for {arxiv_id!r}: it is not a plain arXiv id")
    return arxiv_id
