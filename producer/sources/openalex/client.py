"""OpenAlex's API, for its retraction flag and its citation count."""

import re
from collections.abc import Iterable
from http import HTTPStatus
from typing import NamedTuple

from producer.errors import SourceError
from producer.notices.events import Event
from producer.sources.files import fields
from producer.sources.files.fields import JsonObject
from producer.sources.http.batching import each_answered, path_segment, url_batches
from producer.sources.http.client import Client
from producer.sources.http.endpoint import Endpoint, Params, SourceBusy
from producer.sources.http.failures import Throttled
from producer.sources.http.reply import Reply
from producer.sources.openalex.events import flag_event

_FIELDS = "id,doi,type,is_retracted,cited_by_count"
# "and", "or" and "all of" in a filter.
_FILTER_SYNTAX = re.compile(r"[,|+]")
# When the reply does not say how soon the day's credits come back.
_SECONDS_WITHOUT_CREDITS = 3600


class OpenAlexStatus(NamedTuple):
    events: tuple[Event, ...]
    cited_by: int | None


class OpenAlex(Client):
    """A list costs one of the day's credits and a single DOI is free, so each pauses by itself."""

    def __init__(self, singles: Endpoint, lists: Endpoint, batch_size: int) -> None:
        super().__init__(singles, batch_size)
        self._lists = lists

    def statuses(self, dois: Iterable[str]) -> dict[str, OpenAlexStatus | None]:
        """By the DOI asked. None: not in OpenAlex. Missing: could not ask."""
        asked = list(dict.fromkeys(dois))
        listable = [doi for doi in asked if not _FILTER_SYNTAX.search(doi)]
        singles = [doi for doi in asked if _FILTER_SYNTAX.search(doi)]
        answers: dict[str, OpenAlexStatus | None] = {}
        for batch in url_batches(listable, self.batch_size):
            try:
                answers |= self._listed(batch) if len(batch) > 1 else {}
            except SourceBusy:
                pass
            except SourceError:
                # Not asked singly: at a wrong address, each 404 would pass for "not in OpenAlex".
                self._endpoint.share_failure(self._lists)
                continue
            # The route for one DOI also finds works that were merged.
            singles += [doi for doi in batch if doi not in answers]
        return answers | each_answered(singles, self._single)

    def lists_paused_for(self) -> float:
        """Seconds until `statuses` can ask about a whole batch at once again."""
        return self._lists.paused_for()

    def _listed(self, dois: list[str]) -> dict[str, OpenAlexStatus]:
        def read(reply: Reply) -> dict[str, OpenAlexStatus]:
            results = self._body(reply).get("results")
            if not isinstance(results, list):
                raise reply.not_a("a list of works")
            # OpenAlex can hold one DOI twice: a flagged copy counts, or else the most cited.
            ranked = sorted(fields.objects(results), key=_rank)
            found = {fields.doi(item.get("doi")): item for item in ranked}
            held = [doi for doi in dois if doi.lower() in found]
            return {doi: _status(doi, found[doi.lower()], reply) for doi in held}

        wanted = f"doi:{'|'.join(dois)}"
        params: Params = {"filter": wanted, "per_page": self.batch_size, "select": _FIELDS}
        answers: dict[str, OpenAlexStatus] = self._lists.get(
            "/works", read, params, if_rejected=dict
        )
        self._endpoint.note_success()
        return answers

    def _single(self, doi: str) -> OpenAlexStatus | None:
        def read(reply: Reply) -> OpenAlexStatus | None:
            # Its 404 is an HTML page.
            if reply.status == HTTPStatus.NOT_FOUND and reply.body.strip():
                return None
            return _status(doi, self._body(reply), reply)

        return self._endpoint.get(f"/works/doi:{path_segment(doi)}", read, {"select": _FIELDS})

    def _body(self, reply: Reply) -> JsonObject:
        if reply.headers.get("x-ratelimit-remaining") == "0":
            reset = reply.headers.get("x-ratelimit-reset", "")
            seconds = int(reset) if reset.isdecimal() else _SECONDS_WITHOUT_CREDITS
            self._lists.pause(seconds, Throttled("the day's credits are spent", seconds))
        return reply.json()


def _rank(item: JsonObject) -> tuple[bool, int]:
    return item.get("is_retracted") is True, fields.count(item.get("cited_by_count")) or 0


def _status(asked: str, item: JsonObject, reply: Reply) -> OpenAlexStatus:
    flagged, cited_by = item.get("is_retracted"), fields.count(item.get("cited_by_count"))
    if not isinstance(flagged, bool):
        raise reply.not_a("a work with its retraction flag")
    return OpenAlexStatus((flag_event(asked, item),) if flagged else (), cited_by)
