"""A service's reply, and checks that it has the expected shape."""

import re
from http import HTTPStatus
from typing import NamedTuple

import httpx
import orjson
from lxml import etree

from producer.sources.files.fields import JsonObject
from producer.sources.http.failures import Blocked, Rejected, RequestFailed

# What XML forbids and authors paste into abstracts: control characters, raw or as "&#x1b;".
_FORBIDDEN_IN_XML = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#0*[12]?[0-9];|&#0*3[01];|&#x0*1?[0-9a-f];"
    r"|&#x0*(?:fff[ef]|d[89a-f][0-9a-f]{2});",
    re.IGNORECASE,
)


class Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes
    redirected: bool = False

    @property
    def is_html(self) -> bool:
        start = self.body[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
        return start.startswith(b"<") and (b"<html" in start or b"<!doctype html" in start)

    def expect(self, *statuses: HTTPStatus) -> None:
        """Raise the failure that any other status stands for."""
        if self.status in statuses:
            return
        cause = f"HTTP {self.status}"
        if self.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise Blocked(f"access was refused ({cause})")
        if self.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_URI_TOO_LONG):
            raise Rejected(f"the request was rejected ({cause})")
        raise RequestFailed(cause)

    def json(self, *other_statuses: HTTPStatus) -> JsonObject:
        self.expect(HTTPStatus.OK, *other_statuses)
        try:
            value = orjson.loads(self.body)
        except orjson.JSONDecodeError:
            raise self.not_a("JSON") from None
        if not isinstance(value, dict):
            raise self.not_a("a JSON object")
        return value

    def xml(self, root_tag: str) -> etree._Element:
        self.expect(HTTPStatus.OK)
        # lxml's own `recover` would also accept a reply that was cut short.
        cleaned = _FORBIDDEN_IN_XML.sub(" ", self.body.decode(errors="replace"))
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        try:
            root = etree.fromstring(cleaned.encode(), parser)
        except etree.XMLSyntaxError:
            raise self.not_a("XML") from None
        if root.tag != root_tag:
            raise self.not_a("the expected XML")
        return root

    def not_a(self, expected: str) -> RequestFailed:
        """The failure to raise when the body is not what was asked for."""
        got = "something else" if self.body else "nothing"
        if self.is_html:
            got = "an HTML page"
        return RequestFailed(f"sent {got} instead of {expected} (HTTP {self.status})")
