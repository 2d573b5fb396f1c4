"""The addresses under /paper/: which one a request means, and what it holds."""

import re
from http import HTTPStatus
from typing import NamedTuple

import orjson
from starlette.exceptions import HTTPException
from starlette.requests import Request

from producer.details.addresses import PaperPage
from producer.details.documents import PaperDetails
from producer.pages import render
from producer.pages.links import Links
from producer.pages.reader import Reader
from producer.pages.replies import HTML, JSON, Content, tagged
from producer.record.format import Json, serialise, stated_context_digest
from resolvers.identifiers import parse_arxiv_id

_NUMBERED_CITATIONS = re.compile(r"(?P<paper>.*)/citations(?:/(?P<page>\w+)(?P<json>\.json)?)?")
_PAGE_NUMBER = re.compile(r"[1-9][0-9]{0,8}")


class Address(NamedTuple):
    arxiv_id: str
    page: PaperPage
    # Which page of the citing papers.
    number: int


def read_address(request: Request) -> Address:
    """Takes any spelling of the id, and `citations.json?page=2` for `citations/2.json`."""
    rest = request.path_params["rest"].rstrip("/")
    if numbered := _NUMBERED_CITATIONS.fullmatch(rest):
        page = PaperPage.CITATIONS_JSON if numbered["json"] else PaperPage.OVERVIEW
        paper, number = numbered["paper"], numbered["page"] or "1"
    else:
        page = next(page for page in PaperPage if rest.endswith(page))
        paper = rest.removesuffix(page)
        number = request.query_params.get("page", "1") if page is PaperPage.CITATIONS_JSON else "1"
    parsed = parse_arxiv_id(paper)
    if parsed is None:
        message = "That is not an arXiv id. Ids look like 2606.05951 or hep-th/9901001."
        raise HTTPException(HTTPStatus.NOT_FOUND, message)
    if not _PAGE_NUMBER.fullmatch(number):
        raise HTTPException(HTTPStatus.NOT_FOUND, "Pages of citing papers are numbered from 1.")
    return Address(parsed[0], page, int(number))


def content_at(address: Address, reader: Reader) -> Content:
    """Raises HTTPException if there is nothing to show."""
    arxiv_id, page, number = address
    record = reader.record(arxiv_id) if page in (PaperPage.RECORD_JSON, PaperPage.RECORD) else None
    if record and page is PaperPage.RECORD_JSON:
        # Weak, because the digest leaves out `as_of`: equal tags do not promise equal bytes.
        return Content(record, JSON, f'W/"{stated_context_digest(record)}"')
    links = Links(page.path(arxiv_id, number), static=False)
    with reader.details(arxiv_id) as details:
        if details is None:
            raise HTTPException(HTTPStatus.NOT_FOUND, f"arXiv:{arxiv_id} is not in this database.")
        if data := _from_details(address, details, record, links):
            return tagged(data, JSON if page.is_json else HTML)
        if page.is_json:
            raise HTTPException(HTTPStatus.NOT_FOUND, f"arXiv:{arxiv_id} has no citation record.")
        # The paper's own page says that there is no record, and shows what is known.
        overview = render.overview_page(None, _citations(details, 1), links)
        return tagged(overview, HTML, HTTPStatus.NOT_FOUND)


def _from_details(
    address: Address, details: PaperDetails, record: bytes | None, links: Links
) -> bytes | None:
    """None if the address needs a record and the paper has none."""
    _, page, number = address
    if page is PaperPage.CITATIONS_JSON:
        return serialise(_citations(details, number))
    if number > 1:
        return render.older_citations_page(_citations(details, number), links)
    references = details.references()
    if page is PaperPage.OVERVIEW:
        return render.overview_page(references, _citations(details, 1), links)
    if references and page is PaperPage.REFERENCES_JSON:
        return serialise(references)
    if references and page is PaperPage.INTEGRITY:
        return render.integrity_page(references, links)
    if references and record:
        return render.record_page(references, _citations(details, 1), orjson.loads(record), links)
    return None


def _citations(details: PaperDetails, number: int) -> Json:
    citations = details.citations(number)
    if citations is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, f"The citing papers have no page {number}.")
    return citations
