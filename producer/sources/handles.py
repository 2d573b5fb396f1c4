"""The handle API of doi.org: the only service that can show that a DOI does not exist."""

from collections.abc import Iterable
from functools import partial
from http import HTTPStatus

from producer.sources.http.channel import Channel, each_answered, path_segment
from producer.sources.http.reply import Reply

_FOUND, _NOT_FOUND, _FOUND_WITHOUT_VALUES = 1, 100, 200


class Handles:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def exist(self, dois: Iterable[str]) -> dict[str, bool]:
        """Whether any agency has registered each DOI. Missing: could not ask."""
        return each_answered(dois, self._exists)

    def _exists(self, doi: str) -> bool:
        return self._channel.get(f"/api/handles/{path_segment(doi)}", partial(_read, doi))


def _read(doi: str, reply: Reply) -> bool:
    body = reply.json(HTTPStatus.NOT_FOUND)
    code = body.get("responseCode")
    # An answer about a path that was mangled on the way says nothing about this DOI.
    about_this_doi = str(body.get("handle", doi)).lower() == doi.lower()
    if not about_this_doi or code not in (_FOUND, _NOT_FOUND, _FOUND_WITHOUT_VALUES):
        raise reply.not_a("an answer about the DOI")
    return code in (_FOUND, _FOUND_WITHOUT_VALUES)
