"""Crossref's REST API."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from producer.errors import InputError, SourceError
from producer.sources.crossref.events import CrossrefRecord, crossref_record
from producer.sources.crossref.links import read_links
from producer.sources.files import fields
from producer.sources.files.fields import Item
from producer.sources.http.channel import Channel, batches, each_answered, path_segment
from producer.sources.http.pace import Pace
from producer.sources.http.reply import Rejected, Reply, Unusable

BATCH_SIZE = 50
PAGE_SIZE = 1000
SEARCH_HITS = 5
MAX_QUERY_BYTES = 1200
FIRST_PAGE = "*"
# Records come and go during a walk, but one that meets fewer than this has ended early.
COMPLETE_SHARE = 0.9
# What `crossref_record` reads, less what cannot be selected. It leaves out the reference lists.
_FEED_FIELDS = (
    "DOI,title,subtitle,original-title,author,editor,issued,published,published-print,approved,"
    "created,container-title,volume,page,article-number,is-referenced-by-count,update-to,updated-by"
)
# x-rate-limit-limit and x-rate-limit-interval, joined: "3/1s".
_ANNOUNCED_RATE = re.compile(r"([1-9][0-9]{0,5})/([1-9][0-9]?)s")


class _Page(NamedTuple):
    records: list[CrossrefRecord]
    # For each record, the DOIs in its `update-to`.
    updated: list[set[str | None]]
    total: int
    cursor: str | None


class Crossref:
    def __init__(self, channel: Channel, list_pace: Pace | None) -> None:
        self._channel = channel
        self._list_pace = list_pace

    def works(self, dois: Iterable[str]) -> dict[str, CrossrefRecord | None]:
        """By the DOI asked. None: not in Crossref, though it may exist. Missing: could not ask."""
        asked = list(dict.fromkeys(dois))
        answers: dict[str, CrossrefRecord | None] = {
            doi: None for doi in asked if fields.arxiv_id_of_doi(doi.lower())
        }
        # A comma would end the filter.
        singles = [doi for doi in asked if "," in doi and doi not in answers]
        listable = [doi for doi in asked if "," not in doi and doi not in answers]
        for batch in batches(listable, BATCH_SIZE):
            with suppress(SourceError):
                answers |= self._listed_works(batch) if len(batch) > 1 else {}
                # Only the route for one DOI is sure to follow an alias.
                singles += [doi for doi in batch if doi not in answers]
        return answers | each_answered(singles, self._work)

    def notices_about(self, dois: Iterable[str]) -> dict[str, list[CrossrefRecord]]:
        """The records that name each DOI in `update-to`. Missing: could not ask."""
        asked = list(dict.fromkeys(dois))
        if any("," in doi for doi in asked):
            self._channel.failure("notices about a DOI that holds a comma cannot be asked for")
        answers: dict[str, list[CrossrefRecord]] = {}
        for batch in batches((doi for doi in asked if "," not in doi), BATCH_SIZE):
            answers |= self._notices(batch)
        return answers

    def search(self, text: str) -> list[CrossrefRecord]:
        """Candidates only: Crossref returns hits even for a work that does not exist."""
        query = text.encode(errors="ignore")
        if len(query) > MAX_QUERY_BYTES:
            # Long references are long for their authors; title and venue come last.
            query = query[: MAX_QUERY_BYTES // 3] + b" " + query[-MAX_QUERY_BYTES * 2 // 3 :]
        words = " ".join(query.decode(errors="ignore").split())
        if not words:
            return []
        return self._list({"query.bibliographic": words, "rows": SEARCH_HITS}).records

    def updates(
        self, since: date | None, until: date, cursor: str | None
    ) -> Iterator[tuple[list[CrossrefRecord], str | None]]:
        """Pages of notices indexed in those days, each with the cursor to resume from.

        The last page has the cursor None. A walk that cannot be completed raises.
        """
        window = f"is-update:true,until-index-date:{until}"
        window += f",from-index-date:{since}" if since else ""
        cursor = cursor or FIRST_PAGE
        try:
            yield from self._walk(window, cursor)
        except _InvalidCursor:
            try:
                yield from self._walk(window, FIRST_PAGE)
            except _InvalidCursor:
                raise self._channel.failure("it keeps refusing its own cursor") from None

    def _walk(self, window: str, cursor: str) -> Iterator[tuple[list[CrossrefRecord], str | None]]:
        from_start, seen, previous = cursor == FIRST_PAGE, 0, None
        while True:
            params: dict[str, str | int] = {"filter": window, "rows": PAGE_SIZE, "cursor": cursor}
            page = self._list(params | {"select": _FEED_FIELDS}, partial(self._list, params))
            seen += len(page.records)
            exhausted = seen >= page.total and len(page.records) < PAGE_SIZE
            if exhausted or not page.records or not page.cursor:
                break
            if page.records == previous:
                raise self._channel.failure("the update feed repeats a page")
            cursor, previous = page.cursor, page.records
            yield page.records, cursor
        if from_start and seen < page.total * COMPLETE_SHARE:
            # Resumed from the last cursor, the walk would seem to end well.
            yield page.records, FIRST_PAGE
            raise self._channel.failure(f"the update feed ended after {seen} of {page.total}")
        yield page.records, None

    def _listed_works(self, dois: list[str]) -> dict[str, CrossrefRecord]:
        page = self._list(
            {"filter": ",".join(f"doi:{doi}" for doi in dois), "rows": len(dois)},
            if_rejected=lambda: _Page([], [], 0, None),
        )
        found = {alias: record for record in page.records for alias in record.work.aliases}
        found |= {record.work.source_id: record for record in page.records}
        return {doi: found[doi.lower()] for doi in dois if doi.lower() in found}

    def _work(self, doi: str) -> CrossrefRecord | None:
        def read(reply: Reply) -> CrossrefRecord | None:
            _obey_announced_rate(reply, self._channel.pace)
            return _read_work(reply, doi.lower())

        return self._channel.get(f"/works/{path_segment(doi)}", read)

    def _notices(self, dois: list[str]) -> dict[str, list[CrossrefRecord]]:
        def read(reply: Reply) -> dict[str, list[CrossrefRecord]]:
            return _notices_by_doi(self._read_page(reply), dois)

        def in_halves() -> dict[str, list[CrossrefRecord]]:
            return self._notices(dois[: len(dois) // 2]) | self._notices(dois[len(dois) // 2 :])

        try:
            return self._channel.get(
                "/works",
                read,
                {"filter": ",".join(f"updates:{doi}" for doi in dois), "rows": PAGE_SIZE},
                pace=self._list_pace,
                if_rejected=in_halves if len(dois) > 1 else None,
            )
        except SourceError:
            return {}

    def _list(
        self, params: dict[str, str | int], if_rejected: Callable[[], _Page] | None = None
    ) -> _Page:
        read = self._read_feed_page if "cursor" in params else self._read_page
        return self._channel.get(
            "/works", read, params, pace=self._list_pace, if_rejected=if_rejected
        )

    def _read_feed_page(self, reply: Reply) -> _Page:
        if reply.status != HTTPStatus.OK and b'"cursor-invalid"' in reply.body:
            raise _InvalidCursor
        return self._read_page(reply)

    def _read_page(self, reply: Reply) -> _Page:
        _obey_announced_rate(reply, self._list_pace)
        message = _message(reply, "work-list")
        total, cursor = fields.count(message.get("total-results")), message.get("next-cursor")
        if total is None or not isinstance(message.get("items"), list):
            raise reply.not_a("a list of works")
        page = _Page([], [], total, cursor if isinstance(cursor, str) else None)
        for item in fields.objects(message["items"]):
            # An item without a usable DOI can neither be cited nor be the origin of an event.
            with suppress(InputError):
                page.records.append(crossref_record(item))
                page.updated.append({link.doi for link in read_links(item.get("update-to"))})
        return page


class _InvalidCursor(Exception):
    """The walk has to start again."""


def _message(reply: Reply, message_type: str) -> Item:
    body = reply.json()
    if body.get("status") != "ok" or body.get("message-type") != message_type:
        raise reply.not_a(f"a {message_type}")
    return fields.part(body, "message")


def _read_work(reply: Reply, doi: str) -> CrossrefRecord | None:
    if reply.status == HTTPStatus.NOT_FOUND and not reply.is_html and reply.body.strip():
        return None
    try:
        item = _message(reply, "work")
        if reply.redirected:
            item["aliases"] = [*fields.listed(item.get("aliases")), doi]
        record = crossref_record(item)
    except InputError:
        raise reply.not_a("a work") from None
    if doi != record.work.source_id and doi not in record.work.aliases:
        raise Unusable("sent another work than the one asked for")
    return record


def _notices_by_doi(page: _Page, dois: list[str]) -> dict[str, list[CrossrefRecord]]:
    if page.total > len(page.records):
        raise Rejected("the list of notices is incomplete")
    pairs = list(zip(page.records, page.updated, strict=True))
    return {doi: [record for record, updated in pairs if doi.lower() in updated] for doi in dois}


def _obey_announced_rate(reply: Reply, pace: Pace | None) -> None:
    limit, interval = (reply.headers.get(f"x-rate-limit-{key}") for key in ("limit", "interval"))
    if pace and (rate := _ANNOUNCED_RATE.fullmatch(f"{limit}/{interval}")):
        pace.slow_to(int(rate[2]) / int(rate[1]))
