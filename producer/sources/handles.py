"""The handle API of doi.org: the only service that can show that a DOI does not exist."""

from collections.abc import Iterable
from functools import partial
from http import HTTPStatus

from producer.sources.http.batching import each_answered, path_segment
from producer.sources.http.client import Client
from producer.sources.http.reply import Reply

# Whether the DOI exists, by the reply's `responseCode`.
_EXISTS = {
    1: True,
    200: True,  # but without the values asked for
    100: False,
    301: False,  # the prefix is not one of the DOI system's
}


class Handles(Client):
    def exist(self, dois: Iterable[str]) -> dict[str, bool]:
        """Whether any agency has registered each DOI. Missing: could not ask."""
        return each_answered(dois, self._exists)

    def _exists(self, doi: str) -> bool:
        return self._endpoint.get(f"/api/handles/{path_segment(doi)}", partial(_read_exists, doi))


def _read_exists(doi: str, reply: Reply) -> bool:
    if reply.status == HTTPStatus.BAD_REQUEST and b'"responseCode"' not in reply.body:
        reply.expect(HTTPStatus.OK)
    body = reply.json(HTTPStatus.NOT_FOUND, HTTPStatus.BAD_REQUEST)
    code = body.get("responseCode")
    # An answer about a path that was mangled on the way says nothing about this DOI.
    about_this_doi = str(body.get("handle", doi)).lower() == doi.lower()
    if about_this_doi and type(code) is int and code in _EXISTS:
        return _EXISTS[code]
    reply.expect(HTTPStatus.OK, HTTPStatus.NOT_FOUND)
    raise reply.not_a("an answer about the DOI")
