"""A service's reply, and the ways in which it can be of no use."""

from http import HTTPStatus
from typing import NamedTuple

import httpx
import orjson
from lxml import etree

from producer.sources.files.fields import Item


class Unusable(Exception):
    """Asking again may help. Never quotes the request or the reply: either may hold a key."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class Unreachable(Unusable):
    """No connection could be made."""


class Rejected(Unusable):
    """This request will never be answered, though others may."""


class Refused(Unusable):
    """The service will not answer us at all for now."""


class Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes
    redirected: bool

    @property
    def is_html(self) -> bool:
        start = self.body[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
        return start.startswith(b"<") and (b"<html" in start or b"<!doctype html" in start)

    def expect(self, *statuses: HTTPStatus) -> None:
        if self.status in statuses:
            return
        cause = f"HTTP {self.status}"
        if self.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise Refused(f"access was refused ({cause})")
        if self.status == HTTPStatus.BAD_REQUEST or self.status == HTTPStatus.REQUEST_URI_TOO_LONG:
            raise Rejected(f"the request was rejected ({cause})")
        raise Unusable(cause)

    def json(self, *other_statuses: HTTPStatus) -> Item:
        self.expect(HTTPStatus.OK, *other_statuses)
        try:
            value = orjson.loads(self.body)
        except orjson.JSONDecodeError:
            raise self.not_a("JSON") from None
        if not isinstance(value, dict):
            raise self.not_a("a JSON object")
        return value

    def xml(self, root_tag: str, *other_statuses: HTTPStatus) -> etree._Element:
        self.expect(HTTPStatus.OK, *other_statuses)
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        try:
            root = etree.fromstring(self.body, parser)
        except etree.XMLSyntaxError:
            raise self.not_a("XML") from None
        if root.tag != root_tag:
            raise self.not_a("the expected XML")
        return root

    def not_a(self, expected: str) -> Unusable:
        got = "an HTML page" if self.is_html else "something else" if self.body else "nothing"
        return Unusable(f"sent {got} instead of {expected} (HTTP {self.status})")
