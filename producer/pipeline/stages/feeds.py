"""Mirroring whole feeds. A receipt is written only once a feed has been read to its end."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import NamedTuple

from producer import times
from producer.errors import InputError, SourceError
from producer.notices.evidence import Feed
from producer.notices.freshness import is_fresh
from producer.pipeline.run import Run, log
from producer.store.database import Connection
from producer.store.notices.events import replace_events
from producer.store.notices.pairing import pair_new_works
from producer.store.notices.receipts import FeedState, read_feed, store_statuses, write_feed
from producer.store.notices.statements import notices_unread_since, store_entry_events
from producer.store.papers.metadata import store_papers
from producer.store.queue.wanted_papers import note_harvest
lazy from producer.pipeline.stages.retraction_watch import download_retraction_watch
lazy from producer.sources.arxiv.oai import OaiRecord

# Crossref's feed shifts while it is read, so what one read misses, the next whole one finds.
# Half a day short of a week, so that a nightly job that starts a little early still does it.
_WHOLE_READ_EVERY = times.days(6.5)
# 100 requests. More than that gone from the feed at once is Crossref's fault, and can wait.
_MAX_VANISHED_NOTICES = 5000


class Synced(NamedTuple):
    feed: Feed
    records: int
    new_events: int


class _Read(NamedTuple):
    """One pass over a feed. It is stored after each page, so that another run can finish it."""

    # The receipt bears this time: the read may miss what came later.
    started: int
    # The first day that it covers, as 2024-03-04; None for the whole feed.
    since: str | None
    cursor: str | None = None

    @property
    def first_day(self) -> date | None:
        return date.fromisoformat(self.since) if self.since else None


def sync_feeds(run: Run, feeds: Iterable[Feed], full: bool = False) -> list[Synced]:
    """Read what is new in each feed or, with `full`, all of it.

    A feed that fails keeps its last receipt, and is left out of the result.
    """
    done = []
    for feed in feeds:
        try:
            with run.database.lock(f"sync-{feed}", wait=True):
                done.append(_SYNCS[feed](run, full))
        except (SourceError, InputError) as error:
            run.source_failed("arxiv_oai" if feed is Feed.ARXIV else feed.value, str(error))
        else:
            log.info("synced %s", feed, extra={"event": "feed_synced", **done[-1]._asdict()})
    return done


def sync_retraction_watch_if_old(run: Run) -> None:
    """One download covers every DOI, so a build fetches it; the other feeds take hours."""
    receipt_at = _state(run, Feed.RETRACTION_WATCH).receipt_at
    if run.refetch or not is_fresh(receipt_at, times.now() - times.DAY):
        sync_feeds(run, [Feed.RETRACTION_WATCH])


def store_oai_records(
    run: Run, connection: Connection, records: Collection[OaiRecord], now: int
) -> int:
    """Store arXiv's own records: the papers, their withdrawals, and that they were read."""
    source = Feed.ARXIV.value
    store_papers(connection, [record.paper for record in records], now)
    pair_new_works(connection, [record.paper.work for record in records], now)
    read = {record.paper.arxiv_id: True for record in records}
    store_statuses(connection, source, read, now, run.expired_before)
    found = [event for record in records for event in record.events]
    return replace_events(connection, source, found, read, now)


def _sync_retraction_watch(run: Run, full: bool) -> Synced:
    return Synced(Feed.RETRACTION_WATCH, *download_retraction_watch(run, full))


def _sync_crossref(run: Run, full: bool) -> Synced:
    state = _state(run, Feed.CROSSREF)
    whole_at = state.checkpoint.get("whole_at")
    is_whole_due = not is_fresh(whole_at, times.now() - _WHOLE_READ_EVERY)
    read = _new_read(state, full or is_whole_due)
    unfinished = None if full else _unfinished_read(state)
    if unfinished and not (unfinished.since and is_whole_due):
        read = unfinished

    last_day = times.to_datetime(read.started).date()
    pages = run.services.crossref.updates(read.first_day, last_day, read.cursor)
    records = events = 0
    with run.progress("Reading Crossref's updates", None) as advance:
        for page, cursor in pages:
            if cursor is None and read.since is None:
                whole_at = read.started
            progress = _after_page(state, read._replace(cursor=cursor))
            progress.checkpoint["whole_at"] = whole_at
            with run.database.write() as connection:
                events += store_entry_events(
                    connection, page, times.now(), from_file=False, first_read=not state.receipt_at
                )
                write_feed(connection, Feed.CROSSREF, progress)
            records += len(page)
            advance(len(page))
    if read.since is None:
        events += _ask_about_vanished_notices(run, read.started)
    return _caught_up(run, Synced(Feed.CROSSREF, records, events), read)


def _ask_about_vanished_notices(run: Run, started: int) -> int:
    """A notice whose links were deleted just leaves the feed. Only its own record can say so."""
    with run.database.read() as connection:
        vanished = notices_unread_since(connection, started, _MAX_VANISHED_NOTICES)
    if not vanished:
        return 0
    records = [record for record in run.services.crossref.works(vanished).values() if record]
    with run.database.write() as connection:
        return store_entry_events(connection, records, times.now(), from_file=False)


def _sync_arxiv(run: Run, full: bool) -> Synced:
    state = _state(run, Feed.ARXIV)
    whole = full or state.checkpoint.get("whole_is_due", False)
    read = (None if full else _unfinished_read(state)) or _new_read(state, whole)
    first = read
    records = events = 0
    with run.progress("Harvesting arXiv", None) as advance:
        for page in run.services.arxiv.harvest(read.first_day, read.cursor):
            started = min(read.started, times.from_datetime(page.response_date))
            read = read._replace(started=started, cursor=page.token)
            papers, now = [record.paper for record in page.records], times.now()
            with run.database.write() as connection:
                events += store_oai_records(run, connection, page.records, now)
                note_harvest(connection, papers, run.settings.categories, now)
                write_feed(connection, Feed.ARXIV, _after_page(state, read))
            records += len(page.records)
            advance(len(page.records))
    return _caught_up(run, Synced(Feed.ARXIV, records, events), first)


def _caught_up(run: Run, synced: Synced, read: _Read) -> Synced:
    """After finishing an earlier day's read, also read what has come since it began."""
    began_today = times.to_datetime(read.started).date() == times.to_datetime(times.now()).date()
    if read.cursor is None or began_today:
        return synced
    feed, records, events = _SYNCS[synced.feed](run, False)
    return Synced(feed, synced.records + records, synced.new_events + events)


def _state(run: Run, feed: Feed) -> FeedState:
    with run.database.read() as connection:
        return read_feed(connection, feed)


def _new_read(state: FeedState, whole: bool) -> _Read:
    """A read from a day before the receipt, as the windows must overlap.

    A receipt from the future does not show where the last read ended, so all is read again.
    """
    if whole or not state.receipt_at or not is_fresh(state.receipt_at, 0):
        return _Read(times.now(), None)
    return _Read(times.now(), times.to_datetime(state.receipt_at - times.DAY).date().isoformat())


def _unfinished_read(state: FeedState) -> _Read | None:
    """The read that an earlier run broke off, unless that run's clock was ahead."""
    stored = state.checkpoint.get("read")
    return _Read(**stored) if stored and is_fresh(stored["started"], 0) else None


def _after_page(state: FeedState, read: _Read) -> FeedState:
    """The receipt moves only after the last page, which has no cursor."""
    if read.cursor is None:
        return FeedState(read.started, {})
    return FeedState(state.receipt_at, {"read": read._asdict()})


_SYNCS = {
    Feed.CROSSREF: _sync_crossref,
    Feed.RETRACTION_WATCH: _sync_retraction_watch,
    Feed.ARXIV: _sync_arxiv,
}
