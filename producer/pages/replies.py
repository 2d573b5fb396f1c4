"""The server's kinds of reply, with the headers that each carries."""

from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response
from xxhash import xxh3_128_hexdigest

from producer.pages.links import Links

JSON = "application/json"
HTML = "text/html"

_HEADERS = {
    # A stored copy may predate a retraction, so a cache has to ask again each time.
    "Cache-Control": "no-cache",
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
}
# The JSON files are public and need no login, so a script on any site may read them.
_FOR_ANY_SITE = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "ETag"}
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, HEAD",
    "Access-Control-Allow-Headers": "If-None-Match",
    "Access-Control-Max-Age": "86400",
}


class Content(NamedTuple):
    """What an address holds, whoever asks."""

    data: bytes
    media_type: str
    etag: str
    status: int = HTTPStatus.OK


def tagged(data: bytes, media_type: str, status: int = HTTPStatus.OK) -> Content:
    """`data`, with its hash as the ETag."""
    return Content(data, media_type, f'"{xxh3_128_hexdigest(data)}"', status)


def links_of(request: Request) -> Links:
    """From the path as the browser spelt it, since that is what relative links start from."""
    path = request.scope["raw_path"].removeprefix(request.scope.get("root_path", "").encode())
    return Links(quote(path, safe="/%").removeprefix("/"), static=False)


def asks_for_json(request: Request) -> bool:
    path: str = request.scope["path"]
    return path.rstrip("/").endswith(".json")


def reply(
    request: Request, content: bytes, media_type: str = HTML, status: int = HTTPStatus.OK
) -> Response:
    return Response(content, status, _headers(request), media_type)


def tagged_reply(request: Request, content: Content) -> Response:
    """A reply with an ETag; or 304, if the client holds it already."""
    if content.status != HTTPStatus.OK:
        return reply(request, content.data, content.media_type, content.status)
    headers = _headers(request) | {"ETag": content.etag}
    offered = ",".join(request.headers.getlist("If-None-Match")).split(",")
    held = {tag.strip().removeprefix("W/") for tag in offered}
    if "*" in held or content.etag.removeprefix("W/") in held:
        return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
    return Response(content.data, headers=headers, media_type=content.media_type)


def redirect(request: Request, address: str) -> Response:
    return Response(status_code=HTTPStatus.FOUND, headers=_headers(request) | {"Location": address})


def preflight(request: Request) -> Response:
    """What a browser asks before it lets another site's script send `If-None-Match`."""
    return Response(status_code=HTTPStatus.NO_CONTENT, headers=_headers(request) | _PREFLIGHT)


def _headers(request: Request) -> dict[str, str]:
    return _HEADERS | _FOR_ANY_SITE if asks_for_json(request) else _HEADERS
