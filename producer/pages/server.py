"""A read-only HTTP server for records, their details and their pages."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import NamedTuple, Protocol

import orjson
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from producer.details.addresses import PaperPage
from producer.details.documents import PaperDetails
from producer.details.queries import Query, parse_query
from producer.errors import StoreError
from producer.pages import render
from producer.pages.links import Links
from producer.pages.metrics import MEDIA_TYPE, Health, Metrics
from producer.pages.replies import (
    JSON,
    asks_for_json,
    links_of,
    preflight,
    redirect,
    reply,
    tagged_reply,
)
from producer.record.format import Json, serialise, stated_context_digest
from resolvers.identifiers import parse_arxiv_id

log = logging.getLogger(__name__)

_ASSET_TYPES = {".css": "text/css", ".js": "text/javascript", ".json": JSON}
_NUMBERED_CITATIONS = re.compile(r"(?P<paper>.*)/citations(?:/(?P<page>\w+)(?P<json>\.json)?)?")
_PAGE_NUMBER = re.compile(r"[1-9][0-9]{0,8}")


class Reader(Protocol):
    """Each method blocks, is safe to call from any thread, and may raise StoreError."""

    def record(self, arxiv_id: str, /) -> bytes | None:
        """The paper's record as JSON, assembled now."""

    def details(self, arxiv_id: str, /) -> AbstractContextManager[PaperDetails | None]:
        """None if there is nothing to publish about the paper."""

    def find(self, text: str, /) -> list[Json]:
        """The papers that an arXiv id, a DOI or a title may mean, the likeliest first."""

    def status(self) -> Health: ...

    def check(self) -> None:
        """Return only if the database can be read."""


class _Address(NamedTuple):
    """What a request under /paper/ asks for."""

    arxiv_id: str
    page: PaperPage
    # Which page of the citing papers.
    number: int


def create_app(reader: Reader) -> Starlette:
    # More threads only contend for the GIL: four serve half as many records.
    one_thread = ThreadPoolExecutor(1)

    def in_turn(answer: Callable[[Request], Response]) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            return await asyncio.wrap_future(one_thread.submit(answer, request))

        return endpoint

    app = Starlette(
        routes=[
            Route("/paper/{rest:path}", in_turn(_paper)),
            Route("/find", in_turn(_find)),
            Route("/healthz", _health),
            Route("/metrics", _metrics),
            Route("/{path:path}", _site_page),
            Route("/{path:path}.json", preflight, methods=["OPTIONS"]),
        ],
        exception_handlers={HTTPException: _refusal, StoreError: _outage},
    )
    app.state.reader = reader
    app.state.metrics = Metrics(reader.status)
    return app


def _paper(request: Request) -> Response:
    address, links = _read_address(request), links_of(request)
    arxiv_id, page, number = address
    if links.here != page.path(arxiv_id, number):
        return redirect(request, links.paper(arxiv_id, page, number))
    reader: Reader = request.app.state.reader
    record = reader.record(arxiv_id) if page in (PaperPage.RECORD_JSON, PaperPage.RECORD) else None
    if record and page is PaperPage.RECORD_JSON:
        # Weak, because the digest leaves out `as_of`: equal tags do not promise equal bytes.
        return tagged_reply(request, record, etag=f'W/"{stated_context_digest(record)}"')
    with reader.details(arxiv_id) as details:
        if details is None:
            raise HTTPException(HTTPStatus.NOT_FOUND, f"arXiv:{arxiv_id} is not in this database.")
        if content := _content(address, details, record, links):
            return tagged_reply(request, content, JSON if page.is_json else "text/html")
        if page.is_json:
            raise HTTPException(HTTPStatus.NOT_FOUND, f"arXiv:{arxiv_id} has no citation record.")
        # The paper's own page says that there is no record, and shows what is known.
        content = render.overview_page(None, _citations(details, 1), links)
        return reply(request, content, status=HTTPStatus.NOT_FOUND)


def _content(
    address: _Address, details: PaperDetails, record: bytes | None, links: Links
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


def _read_address(request: Request) -> _Address:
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
    return _Address(parsed[0], page, int(number))


def _find(request: Request) -> Response:
    """Go to the one paper that is meant. Otherwise list the choices, or say what to try."""
    query, links = parse_query(request.query_params.get("id", "")), links_of(request)
    papers = request.app.state.reader.find(query.text)
    if papers and papers[0]["certain"]:
        return redirect(request, links.paper(papers[0]["arxiv_id"]))
    page = render.render(
        "found.html", links, query=query.text, papers=papers, advice=_advice(query)
    )
    return reply(request, page, status=HTTPStatus.OK if papers else HTTPStatus.NOT_FOUND)


def _advice(query: Query) -> str:
    if query.arxiv_id:
        return f"arXiv:{query.arxiv_id} is not in this database."
    if query.dois:
        return "No arXiv paper here is known to have that DOI. Try its title or its arXiv id."
    return "Give the paper’s whole title, its DOI, or its arXiv id, such as 2606.05951."


def _health(request: Request) -> Response:
    request.app.state.reader.check()
    return reply(request, orjson.dumps({"database": "ok"}), JSON)


def _metrics(request: Request) -> Response:
    return reply(request, request.app.state.metrics.exposition(), MEDIA_TYPE)


def _site_page(request: Request) -> Response:
    links = links_of(request)
    if links.here in render.ASSETS:
        media_type = _ASSET_TYPES[PurePosixPath(links.here).suffix]
        return tagged_reply(request, render.asset(links.here), media_type)
    path = links.here.rstrip("/")
    if path not in render.SITE_TEMPLATES:
        raise HTTPException(HTTPStatus.NOT_FOUND, "There is no page at this address.")
    if path != links.here:
        return redirect(request, links.page(path))
    return reply(request, render.render(render.SITE_TEMPLATES[path], links))


def _refusal(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    status = HTTPStatus(error.status_code)
    if asks_for_json(request):
        response = reply(request, orjson.dumps({"error": error.detail}), JSON, status)
    else:
        values = {"heading": status.phrase, "message": error.detail}
        page = render.render("error.html", links_of(request), **values)
        response = reply(request, page, status=status)
    response.headers.update(error.headers or {})
    return response


def _outage(request: Request, error: Exception) -> Response:
    """The cause goes to the log alone: it may name the database's host and user."""
    log.error("database_unavailable: %s", error)
    status = HTTPStatus.SERVICE_UNAVAILABLE
    if links_of(request).here == "healthz":
        return reply(request, orjson.dumps({"database": "unavailable"}), JSON, status)
    message = "The database cannot be read just now. This says nothing about the paper."
    return _refusal(request, HTTPException(status, message))
