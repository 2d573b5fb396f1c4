"""A read-only HTTP server for records, their details and their pages."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import PurePosixPath

import orjson
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from producer.details.queries import Query, parse_query
from producer.errors import StoreError
from producer.pages import render
from producer.pages.metrics import MEDIA_TYPE, Metrics
from producer.pages.paper_addresses import content_at, read_address
from producer.pages.reader import Reader
from producer.pages.recent import RecentReplies
from producer.pages.replies import (
    JSON,
    asks_for_json,
    links_of,
    preflight,
    redirect,
    reply,
    tagged,
    tagged_reply,
)

log = logging.getLogger(__name__)

_ASSET_TYPES = {".css": "text/css", ".js": "text/javascript", ".json": JSON}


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
    app.state.recent = RecentReplies(reader.watch_writes().has_changed)
    app.state.metrics = Metrics(reader.status)
    return app


def _paper(request: Request) -> Response:
    address, links = read_address(request), links_of(request)
    arxiv_id, page, number = address
    if links.here != page.path(arxiv_id, number):
        return redirect(request, links.paper(arxiv_id, page, number))
    state = request.app.state
    content = state.recent.get(address, lambda: content_at(address, state.reader))
    return tagged_reply(request, content)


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
        return tagged_reply(request, tagged(render.asset(links.here), media_type))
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
