"""Reads all the records that arXiv changed since a day, and shows that none was left out.

arXiv's pages carry no total, so a short page or a missing token would pass for the end. The
records are therefore counted first, with ListIdentifiers.
"""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from producer.sources.arxiv.oai import (
    ExpiredToken,
    OaiList,
    OaiRecord,
    read_identifiers,
    read_records,
)
from producer.sources.http.endpoint import FEED_ATTEMPTS, Endpoint, Params
from producer.sources.http.tally import FeedGap, FeedTally

# The first byte of a list has been known to take three minutes.
LIST_TIMEOUTS = 8


class OaiPage(NamedTuple):
    records: list[OaiRecord]
    # Resumes the harvest after this page; None on the last page of a complete harvest.
    token: str | None
    # When this call's first page was served: its day is the next harvest's `since`.
    response_date: datetime


class Harvest:
    """One pass over the changed records, from its start or from a stored token."""

    def __init__(self, endpoint: Endpoint, since: date | None, token: str | None) -> None:
        self._endpoint = endpoint
        self._since = since
        self._tally = FeedTally.resumed(token, window=f"from:{since}")
        self._last_served: datetime | None = None

    def pages(self) -> Iterator[OaiPage]:
        tally = self._tally
        started: datetime | None = None
        last_records: list[OaiRecord] = []
        try:
            for page in self._lists():
                started = started or page.served
                if tally.token:
                    yield OaiPage(page.records, tally.cursor, started)
                else:
                    last_records = page.records
            tally.check_complete()
            if not tally.delivered and not (self._since and self._lists_anything()):
                raise FeedGap("lists no papers at all, which cannot be true")
        except FeedGap as gap:
            # What did arrive is true, and may hold a withdrawal.
            if served := started or self._last_served:
                yield OaiPage(last_records, FeedTally(tally.window).cursor, served)
            raise self._endpoint.failure(f"the harvest {gap}") from None
        yield OaiPage(last_records, None, started or page.served)

    def _lists(self) -> Iterator[OaiList]:
        """The remaining replies, each counted first. The tally's token is None at the last."""
        tally, may_restart = self._tally, True
        while True:
            try:
                if tally.token is None:
                    tally.note_total(self._count_identifiers())
                params = self._params("ListRecords", tally.token)
                page = self._endpoint.get(
                    "", read_records, params, attempts=FEED_ATTEMPTS, timeouts=LIST_TIMEOUTS
                )
            except ExpiredToken:
                # Tokens expire at midnight, so once is no fault.
                if not may_restart:
                    raise FeedGap("keeps having its resumption token refused") from None
                may_restart = False
                tally.restart()
                continue
            self._last_served = page.served
            _count_page(tally, page)
            yield page
            if tally.token is None:
                return

    def _count_identifiers(self) -> int:
        """How many records the harvest must deliver at least: later changes only add to them."""
        listing = FeedTally(self._tally.window)
        while True:
            page = self._identifiers(self._params("ListIdentifiers", listing.token))
            if page is None:
                return listing.delivered
            _count_page(listing, page)
            if listing.token is None:
                return listing.delivered

    def _lists_anything(self) -> bool:
        """Tells a quiet day from a server that answers noRecordsMatch to everything."""
        page = self._identifiers({"verb": "ListIdentifiers", "metadataPrefix": "arXivRaw"})
        return page is None or bool(page.identifiers)

    def _identifiers(self, params: Params) -> OaiList | None:
        return self._endpoint.get(
            "", read_identifiers, params, attempts=FEED_ATTEMPTS, timeouts=LIST_TIMEOUTS
        )

    def _params(self, verb: str, token: str | None) -> Params:
        if token:
            return {"verb": verb, "resumptionToken": token}
        params = {"verb": verb, "metadataPrefix": "arXivRaw"}
        return params | ({"from": self._since.isoformat()} if self._since else {})


def _count_page(tally: FeedTally, page: OaiList) -> None:
    if tally.token and not page.identifiers:
        raise FeedGap("was told noRecordsMatch in the middle of its list")
    tally.note_page(page.identifiers)
    tally.largest_total = max(tally.largest_total, page.complete_size or 0)
    tally.token = page.token
