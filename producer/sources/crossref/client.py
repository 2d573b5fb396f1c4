"""Crossref's REST API: works, the notices about them, search, and the feed of all notices."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial

from producer.errors import SourceError
from producer.sources.crossref.events import CrossrefRecord
from producer.sources.crossref.replies import (
    InvalidCursor,
    WorkList,
    check_cursor,
    read_work,
    read_work_list,
)
from producer.sources.files import fields
from producer.sources.http.batching import each_answered, path_segment, url_batches
from producer.sources.http.client import Client
from producer.sources.http.endpoint import FEED_ATTEMPTS, LOOKUP_ATTEMPTS, Endpoint, Params
from producer.sources.http.pace import Rate
from producer.sources.http.reply import Reply
from producer.sources.http.tally import FeedGap, FeedTally

PAGE_SIZE = 1000
SEARCH_HITS = 5
MAX_QUERY_BYTES = 1200
# Crossref takes many seconds to put a full page together.
PAGE_TIMEOUTS = 4
_ALL_NOTICES = "is-update:true"
# What `crossref_record` reads, less what cannot be selected. It leaves out the reference lists.
_FEED_FIELDS = (
    "DOI,type,title,subtitle,original-title,author,editor,issued,published,published-print,"
    "approved,created,indexed,container-title,short-container-title,volume,page,article-number,"
    "is-referenced-by-count,update-to,updated-by"
)
# x-rate-limit-limit and x-rate-limit-interval, joined: "3/1s".
_ANNOUNCED_RATE = re.compile(r"([1-9][0-9]{0,5})/([1-9][0-9]?)s")
# In place of a list that Crossref would not make.
_REJECTED = WorkList([], [], {}, 0, None)

NoticesByDoi = dict[str, list[CrossrefRecord]]


class Crossref(Client):
    def __init__(self, endpoint: Endpoint, list_rate: Rate, batch_size: int) -> None:
        super().__init__(endpoint, batch_size)
        self._list_rate = list_rate
        self._notices_by_prefix: dict[str, NoticesByDoi] = {}
        # A DOI that Crossref has just described, so that a list which lacks it is faulty.
        self._held_doi: str | None = None

    def works(self, dois: Iterable[str]) -> dict[str, CrossrefRecord | None]:
        """By the DOI asked. None: not in Crossref, though it may exist. Missing: could not ask."""
        asked = list(dict.fromkeys(dois))
        answers: dict[str, CrossrefRecord | None] = {
            doi: None for doi in asked if fields.arxiv_id_of_doi(doi.lower())
        }
        # A comma would end the filter.
        singles = [doi for doi in asked if "," in doi and doi not in answers]
        listable = [doi for doi in asked if "," not in doi and doi not in answers]
        for batch in url_batches(listable, self.batch_size):
            with suppress(SourceError):
                answers |= self._listed_works(batch) if len(batch) > 1 else {}
                # Only the route for one DOI is sure to follow an alias.
                singles += [doi for doi in batch if doi not in answers]
        answers |= each_answered(singles, self._work)
        held = (record.work.source_id for record in answers.values() if record)
        self._held_doi = next((doi for doi in held if "," not in doi), self._held_doi)
        return answers

    def notices_about(self, dois: Iterable[str]) -> NoticesByDoi:
        """The records that name each DOI in `update-to`. Missing: could not ask."""
        asked = list(dict.fromkeys(dois))
        answers = each_answered((doi for doi in asked if "," in doi), self._notices_from_publisher)
        for batch in url_batches((doi for doi in asked if "," not in doi), self.batch_size):
            answers |= self._listed_notices(batch)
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
        """Pages of the notices indexed in those days, each with the cursor to resume from.

        The cursor None comes last, and only if every notice was delivered. Otherwise this raises,
        and if notices were left out, the last cursor before that leads back to the first page.
        """
        window = f"{_ALL_NOTICES},until-index-date:{until}"
        window += f",from-index-date:{since}" if since else ""
        tally = FeedTally.resumed(cursor, window)
        last_records: list[CrossrefRecord] = []
        try:
            for page in self._pages(tally):
                if tally.token:
                    yield page.records, tally.cursor
                else:
                    last_records = page.records
            tally.check_complete()
            if not tally.delivered:
                if since is None or not self._count(_ALL_NOTICES):
                    raise FeedGap("lists no notices at all, which cannot be true")
                self._confirm_empty(window)
        except FeedGap as gap:
            # What did arrive is true, and may hold a retraction.
            yield last_records, FeedTally(window).cursor
            raise self._endpoint.failure(f"the update feed {gap}") from None
        yield last_records, None

    def _pages(self, tally: FeedTally) -> Iterator[WorkList]:
        """The rest of a list. `tally` counts each page first; its token is None at the last."""
        may_restart = True
        while True:
            try:
                page = self._page(tally.window, tally.token or "*")
            except InvalidCursor:
                if not may_restart:
                    raise FeedGap("keeps refusing its own cursor") from None
                may_restart = False
                tally.restart()
                continue
            # An empty page may be a faulty one, so its total cannot excuse a shortfall.
            if page.item_dois or page.total > tally.largest_total:
                tally.note_total(page.total)
            tally.note_page(page.item_dois)
            # Crossref hands out a cursor even with the last page.
            exhausted = tally.reached_total and len(page.item_dois) < PAGE_SIZE
            tally.token = page.next_cursor if page.item_dois and not exhausted else None
            yield page
            if tally.token is None:
                return

    def _confirm_empty(self, window: str) -> None:
        """A search index in trouble says "0 results" with status 200, so ask in another way."""
        if self._held_doi and not self._count(f"doi:{self._held_doi}"):
            raise FeedGap("is empty, and so is a list that cannot be")
        if total := self._count(window):
            raise FeedGap(f"ended after 0 of {total:,} records")

    def _count(self, window: str) -> int:
        return self._list({"filter": window, "rows": 1}).total

    def _page(self, window: str, cursor: str) -> WorkList:
        params: Params = {"filter": window, "rows": PAGE_SIZE, "cursor": cursor}
        with_all_fields = partial(self._list, params)
        return self._list({**params, "select": _FEED_FIELDS}, if_rejected=with_all_fields)

    def _listed_works(self, dois: list[str]) -> dict[str, CrossrefRecord]:
        page = self._list(
            {"filter": ",".join(f"doi:{doi}" for doi in dois), "rows": len(dois)},
            if_rejected=lambda: _REJECTED,
        )
        found = {alias: record for record in page.records for alias in record.work.aliases}
        found |= {record.work.source_id: record for record in page.records}
        return {doi: found[doi.lower()] for doi in dois if doi.lower() in found}

    def _work(self, doi: str) -> CrossrefRecord | None:
        def read(reply: Reply) -> CrossrefRecord | None:
            self._obey_announced_limits(reply, self._endpoint.rate)
            return read_work(reply, doi.lower())

        return self._endpoint.get(f"/works/{path_segment(doi)}", read)

    def _listed_notices(self, dois: list[str]) -> NoticesByDoi:
        """Leaves out the DOIs that could not be asked about."""
        wanted = ",".join(f"updates:{doi}" for doi in dois)
        try:
            # One DOI that Crossref takes for malformed has its whole batch rejected.
            if_rejected = (lambda: _REJECTED) if len(dois) > 1 else None
            page = self._list({"filter": wanted, "rows": PAGE_SIZE}, if_rejected)
            is_whole = page is not _REJECTED and _is_whole_list_of_notices(page, dois)
            if not is_whole and len(dois) > 1:
                middle = len(dois) // 2
                return self._listed_notices(dois[:middle]) | self._listed_notices(dois[middle:])
            if not is_whole:
                raise FeedGap("is incomplete, or about other works")
            if not page.total:
                self._confirm_empty(wanted)
        except FeedGap as gap:
            self._endpoint.failure(f"the list of notices {gap}")
            return {}
        except SourceError:
            return {}
        return {doi: page.notices_about(doi) for doi in dois}

    def _notices_from_publisher(self, doi: str) -> list[CrossrefRecord]:
        """No filter can hold a DOI with a comma, so read all the notices under its prefix."""
        prefix = doi.partition("/")[0]
        if prefix not in self._notices_by_prefix:
            notices: NoticesByDoi = {}
            tally = FeedTally(f"{_ALL_NOTICES},prefix:{prefix}")
            try:
                for page in self._pages(tally):
                    if not _is_page_of_notices_under(page, prefix):
                        raise FeedGap("is about other works")
                    for updated, records in page.notices.items():
                        if "," in updated:
                            notices.setdefault(updated, []).extend(records)
                tally.check_complete()
                if not tally.delivered:
                    self._confirm_empty(tally.window)
            except FeedGap as gap:
                raise self._endpoint.failure(f"the list of a publisher's notices {gap}") from None
            self._notices_by_prefix[prefix] = notices
        return self._notices_by_prefix[prefix].get(doi.lower(), [])

    def _list(self, params: Params, if_rejected: Callable[[], WorkList] | None = None) -> WorkList:
        is_paged = "cursor" in params

        def read(reply: Reply) -> WorkList:
            self._obey_announced_limits(reply, self._list_rate)
            if is_paged:
                check_cursor(reply)
            return read_work_list(reply)

        return self._endpoint.get(
            "/works",
            read,
            params,
            rate=self._list_rate,
            attempts=FEED_ATTEMPTS if is_paged else LOOKUP_ATTEMPTS,
            timeouts=PAGE_TIMEOUTS if is_paged else 1,
            if_rejected=if_rejected,
        )

    def _obey_announced_limits(self, reply: Reply, rate: Rate) -> None:
        """Crossref has lowered its limits before, and names the current ones in each reply."""
        headers, pacer = reply.headers, self._endpoint.pacer
        announced = f"{headers.get('x-rate-limit-limit')}/{headers.get('x-rate-limit-interval')}"
        if found := _ANNOUNCED_RATE.fullmatch(announced):
            requests, seconds = map(int, found.groups())
            rate.slow_to(seconds / requests)
        at_once = headers.get("x-concurrency-limit", "")
        if at_once.isdecimal() and int(at_once) > 0:
            pacer.at_once = min(pacer.at_once, int(at_once))


def _is_whole_list_of_notices(page: WorkList, dois: list[str]) -> bool:
    """The answer to another request, as a cache may give, would pass for "no notices"."""
    about_these = {notice.work.source_id for doi in dois for notice in page.notices_about(doi)}
    has_others = any(record.work.source_id not in about_these for record in page.records)
    return page.total <= len(set(page.item_dois)) and not has_others


def _is_page_of_notices_under(page: WorkList, prefix: str) -> bool:
    """One is enough, as a publisher also owns DOIs that it took over with another prefix."""
    return not page.records or any(doi.startswith(f"{prefix}/") for doi in page.notices)
