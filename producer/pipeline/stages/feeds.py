"""Mirroring whole feeds. A receipt is written only once a feed has been read to its end."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from producer import times
from producer.errors import InputError, SourceError
from producer.notices.evidence import Feed
from producer.paper import Paper
from producer.pipeline.run import Run, log
from producer.store.catalog.works import store_works
from producer.store.database import Connection
from producer.store.notices.events import add_events, replace_events, store_aliases
from producer.store.notices.receipts import FeedState, read_feed, store_statuses, write_feed
from producer.store.notices.watch_works import (
    drop_unwatched,
    pair_rows_without_doi,
    watched_subjects,
)
from producer.store.papers.metadata import read_papers, store_papers
from producer.store.papers.reference_lists import read_lists
from producer.store.queue.wanted_papers import want_papers

if TYPE_CHECKING:
    from producer.sources.arxiv.replies import OaiRecord
    from producer.sources.crossref.events import CrossrefRecord
    from producer.sources.retraction_watch.events import RetractionWatchFile


# The real file only grows, and one that is cut between two rows shows no other sign of it.
_LEAST_SHARE_KEPT = 0.999


class Synced(NamedTuple):
    feed: Feed
    records: int
    new_events: int


def sync_feeds(run: Run, feeds: Iterable[Feed]) -> list[Synced]:
    """A feed that fails keeps its last receipt, and is left out of the result."""
    done = []
    for feed in feeds:
        try:
            with run.database.lock(f"sync-{feed}", wait=True):
                done.append(_SYNCS[feed](run, _state(run, feed)))
        except (SourceError, InputError) as error:
            run.source_failed("arxiv_oai" if feed is Feed.ARXIV else feed.value, str(error))
        else:
            log.info("synced %s", feed, extra={"event": "feed_synced", **done[-1]._asdict()})
    return done


def sync_retraction_watch_if_old(run: Run) -> None:
    """One download covers every DOI, so a build fetches it; the other feeds take hours."""
    if (_state(run, Feed.RETRACTION_WATCH).receipt_at or 0) < times.now() - times.DAY:
        sync_feeds(run, [Feed.RETRACTION_WATCH])


def store_retraction_watch(
    run: Run,
    file: "RetractionWatchFile",
    fetched_at: int | None = None,
    validator: str | None = None,
) -> tuple[Synced, str | None]:
    """Also returns why the file could only add to our copy, if it could not replace it."""
    feed, now = Feed.RETRACTION_WATCH, times.now()
    newest = times.from_datetime(file.data_date) if file.data_date else 0
    with run.database.write() as connection:
        store_works(connection, file.works, now)
        # A download is current, whatever its newest row says.
        if doubt := _doubt(file, read_feed(connection, feed), fetched_at or newest):
            added = add_events(connection, file.events, now)
        else:
            checkpoint = {"validator": validator, "rows": file.rows, "newest": newest}
            write_feed(connection, feed, FeedState(fetched_at or newest, checkpoint))
            gone = watched_subjects(connection) - {event.subject for event in file.events}
            added = replace_events(connection, feed.value, file.events, None, now)
            drop_unwatched(connection, gone)
        pair_rows_without_doi(connection)
    return Synced(feed, file.rows, added), doubt


def _doubt(file: "RetractionWatchFile", held: FeedState, dated: int) -> str | None:
    if not file.is_whole or not dated:
        return f"is an excerpt of {file.rows:,} rows"
    if file.rows < (rows := held.checkpoint.get("rows", 0)) * _LEAST_SHARE_KEPT:
        return f"has {file.rows:,} rows where the stored copy has {rows:,}"
    return "is older than the stored copy" if dated < held.checkpoint.get("newest", 0) else None


def store_crossref_events(
    connection: Connection, records: Collection["CrossrefRecord"], now: int
) -> int:
    store_aliases(connection, [record.work for record in records])
    origins = {record.work.source_id for record in records}
    events = [event for record in records for event in record.events]
    return replace_events(connection, "crossref", events, origins, now)


def store_oai_records(
    run: Run, connection: Connection, records: Collection["OaiRecord"], now: int
) -> int:
    source = Feed.ARXIV.value
    store_papers(connection, [record.paper for record in records], now)
    read = {record.paper.arxiv_id: True for record in records}
    store_statuses(connection, source, read, now, run.expired_before)
    return replace_events(connection, source, (e for r in records for e in r.events), read, now)


def _state(run: Run, feed: Feed) -> FeedState:
    with run.database.read() as connection:
        return read_feed(connection, feed)


def _sync_retraction_watch(run: Run, state: FeedState) -> Synced:
    from producer.sources.retraction_watch.events import read_retraction_watch

    started = times.now()
    with run.progress("Downloading Retraction Watch", None):
        download = run.services.retraction_watch.download(state.checkpoint.get("validator"))
    if download is None:
        with run.database.write() as connection:
            if read_feed(connection, Feed.RETRACTION_WATCH) == state and state.receipt_at:
                write_feed(connection, Feed.RETRACTION_WATCH, state._replace(receipt_at=started))
        return Synced(Feed.RETRACTION_WATCH, 0, 0)
    content, validator = download
    file = read_retraction_watch(content)
    synced, doubt = store_retraction_watch(run, file, started, validator)
    if doubt:
        raise SourceError(f"the download {doubt}, so it earns no receipt")
    return synced


def _sync_crossref(run: Run, state: FeedState) -> Synced:
    """The receipt bears the time when the walk began: it may miss what came later."""
    started = state.checkpoint.get("started", times.now())
    pages = run.services.crossref.updates(
        _since(state), times.to_datetime(started).date(), state.checkpoint.get("cursor")
    )
    records = events = 0
    with run.progress("Reading Crossref's updates", None) as advance:
        for page, cursor in pages:
            with run.database.write() as connection:
                events += store_crossref_events(connection, page, times.now())
                write_feed(connection, Feed.CROSSREF, _after_page(state, started, cursor))
            records += len(page)
            advance(len(page))
    return Synced(Feed.CROSSREF, records, events)


def _sync_arxiv(run: Run, state: FeedState) -> Synced:
    started = state.checkpoint.get("started", times.now())
    records = events = 0
    with run.progress("Harvesting arXiv", None) as advance:
        for page in run.services.arxiv.harvest(_since(state), state.checkpoint.get("cursor")):
            started = min(started, times.from_datetime(page.response_date))
            with run.database.write() as connection:
                events += store_oai_records(run, connection, page.records, times.now())
                _want_new_versions(run, connection, [record.paper for record in page.records])
                write_feed(connection, Feed.ARXIV, _after_page(state, started, page.token))
            records += len(page.records)
            advance(len(page.records))
    return Synced(Feed.ARXIV, records, events)


def _since(state: FeedState) -> date | None:
    """A day before the last complete walk, as windows must overlap."""
    return times.to_datetime(state.receipt_at - times.DAY).date() if state.receipt_at else None


def _after_page(state: FeedState, started: int, cursor: str | None) -> FeedState:
    if cursor is None:
        return FeedState(started, {})
    return FeedState(state.receipt_at, {"started": started, "cursor": cursor})


def _want_new_versions(run: Run, connection: Connection, found: Collection[Paper]) -> None:
    # "cs" stands for all of cs.*.
    chosen = {category.lower() for category in run.settings.categories}
    followed = [
        paper.arxiv_id
        for paper in found
        if any({c.lower(), c.lower().partition(".")[0]} & chosen for c in paper.categories)
    ]
    lists = read_lists(connection, followed)
    papers = read_papers(connection, followed).values()
    want_papers(
        connection, (p for p in papers if not (old := lists.get(p.arxiv_id)) or old.lags(p))
    )


_SYNCS = {
    Feed.CROSSREF: _sync_crossref,
    Feed.RETRACTION_WATCH: _sync_retraction_watch,
    Feed.ARXIV: _sync_arxiv,
}
