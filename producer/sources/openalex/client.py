"""OpenAlex: its retraction flag and its citation count."""

import re
from collections.abc import Iterable
from contextlib import suppress
from http import HTTPStatus
from typing import NamedTuple

from producer.errors import SourceError
from producer.notices.events import Event
from producer.sources.files import fields
from producer.sources.files.fields import Item
from producer.sources.http.channel import Channel, batches, each_answered, path_segment
from producer.sources.http.reply import Reply
from producer.sources.openalex.events import flag_event

BATCH_SIZE = 100
_FIELDS = "id,doi,type,is_retracted,cited_by_count"
# "and", "or" and "all of" in a filter.
_FILTER_SYNTAX = re.compile(r"[,|+]")


class OpenAlexStatus(NamedTuple):
    events: tuple[Event, ...]
    cited_by: int | None


class OpenAlex:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._has_credit = True

    def statuses(self, dois: Iterable[str]) -> dict[str, OpenAlexStatus | None]:
        """By the DOI asked. None: not in OpenAlex. Missing: could not ask."""
        asked = list(dict.fromkeys(dois))
        answers: dict[str, OpenAlexStatus | None] = {}
        singles = [doi for doi in asked if _FILTER_SYNTAX.search(doi)]
        for batch in batches((doi for doi in asked if not _FILTER_SYNTAX.search(doi)), BATCH_SIZE):
            with suppress(SourceError):
                # A list costs a credit. One DOI is free, and also finds works that were merged.
                answers |= self._listed(batch) if len(batch) > 1 and self._has_credit else {}
                singles += [doi for doi in batch if doi not in answers]
        return answers | each_answered(singles, self._single)

    def _listed(self, dois: list[str]) -> dict[str, OpenAlexStatus]:
        def read(reply: Reply) -> dict[str, OpenAlexStatus]:
            results = self._body(reply).get("results")
            if not isinstance(results, list):
                raise reply.not_a("a list of works")
            # OpenAlex can hold one DOI twice: a flagged copy counts, or else the most cited.
            ranked = sorted(fields.objects(results), key=_rank)
            found = {fields.doi(item.get("doi")): item for item in ranked}
            return {d: _status(d, found[d.lower()], reply) for d in dois if d.lower() in found}

        query = f"doi:{'|'.join(dois)}"
        params: dict[str, str | int] = {"filter": query, "per_page": BATCH_SIZE, "select": _FIELDS}
        return self._channel.get("/works", read, params, if_rejected=dict)

    def _single(self, doi: str) -> OpenAlexStatus | None:
        def read(reply: Reply) -> OpenAlexStatus | None:
            # Its 404 is an HTML page.
            if reply.status == HTTPStatus.NOT_FOUND and reply.body.strip():
                return None
            return _status(doi, self._body(reply), reply)

        return self._channel.get(f"/works/doi:{path_segment(doi)}", read, {"select": _FIELDS})

    def _body(self, reply: Reply) -> Item:
        if reply.headers.get("x-ratelimit-remaining") == "0":
            self._has_credit = False
        return reply.json()


def _rank(item: Item) -> tuple[bool, int]:
    return item.get("is_retracted") is True, fields.count(item.get("cited_by_count")) or 0


def _status(asked: str, item: Item, reply: Reply) -> OpenAlexStatus:
    flagged, cited_by = item.get("is_retracted"), fields.count(item.get("cited_by_count"))
    if not isinstance(flagged, bool):
        raise reply.not_a("a work with its retraction flag")
    return OpenAlexStatus((flag_event(asked, item),) if flagged else (), cited_by)
