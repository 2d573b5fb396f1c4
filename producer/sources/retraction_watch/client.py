"""Downloads the Retraction Watch file."""

import re
from functools import partial
from http import HTTPStatus

from producer.sources.http.client import Client
from producer.sources.http.reply import Reply

# The reply's header, and the request header that hands it back.
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
# One line of a validator: 'If-None-Match: W/"5f3a"'.
_CONDITION = re.compile(r"^(If-None-Match|If-Modified-Since): ([!-~][ -~]*)$", re.MULTILINE)


class RetractionWatch(Client):
    def download(self, validator: str | None) -> tuple[bytes, str | None] | None:
        """The file and its validator, or None if it is as it was when `validator` was given.

        Keep the new validator only once the file has been read and stored.
        """
        conditions = dict(_CONDITION.findall(validator or ""))
        return self._endpoint.get("", partial(_read, bool(conditions)), headers=conditions)


def _read(conditional: bool, reply: Reply) -> tuple[bytes, str | None] | None:
    if conditional and reply.status == HTTPStatus.NOT_MODIFIED:
        return None
    reply.expect(HTTPStatus.OK)
    if reply.is_html or not reply.body.strip():
        raise reply.not_a("the CSV file")
    lines = [f"{ask}: {reply.headers[n]}" for n, ask in _CONDITIONS.items() if n in reply.headers]
    return reply.body, "\n".join(lines) or None
