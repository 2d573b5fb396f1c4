"""Deciding what a Retraction Watch file may change, whether it was downloaded or imported."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from producer import times
from producer.errors import SourceError
from producer.notices.events import Event
from producer.notices.evidence import Feed
from producer.pipeline.run import Run, log
from producer.sources.retraction_watch.events import RetractionWatchFile, read_retraction_watch
from producer.store.catalog.indexes import merge_indexes
from producer.store.database import Connection
from producer.store.notices.events import read_events
from producer.store.notices.receipts import FeedState, read_feed, write_feed
from producer.store.notices.retraction_watch import add_rows, replace_rows
from resolvers.model.work import Work

_FEED = Feed.RETRACTION_WATCH
# A file that is cut between two rows shows no sign of it but the missing rows. If it lacks more
# than this share of our copy, a later file has to confirm that they were removed.
_ORDINARY_LOSS = 0.001
# Past this share, a mirror that keeps serving one cut file must not be able to confirm itself.
_IMPLAUSIBLE_LOSS = 0.05
_BAD_ROWS_LOGGED = 20


class Download(NamedTuple):
    started: int
    validator: str | None


class StoredFile(NamedTuple):
    file: RetractionWatchFile
    new_events: int
    # Why the file gets no receipt, as the rest of a sentence about it.
    doubt: str | None


class _Copy(NamedTuple):
    """What we remember of our copy of the file, as the feed's checkpoint."""

    # Lets the server answer "unchanged". None makes it send the file.
    validator: str | None = None
    rows: int = 0
    # The newest date in it, and the Record ID of its last line.
    newest: int = 0
    last_row: str | None = None
    # The rows that the latest file lacked but that still count, and that file's digest.
    missing: Collection[str] = ()
    missing_from: str | None = None
    # A digest of each block of its works. Few blocks change in a day, and only those are stored.
    blocks: Collection[str] = ()


def download_retraction_watch(run: Run, full: bool) -> tuple[int, int]:
    """Returns how many rows were read, and how many events are new."""
    started = times.now()
    with run.database.read() as connection:
        state = read_feed(connection, _FEED)
    validator = None if full else _Copy(**state.checkpoint).validator
    with run.progress("Downloading Retraction Watch", None):
        download = run.services.retraction_watch.download(validator)
    if download is None:
        with run.database.write() as connection:
            if read_feed(connection, _FEED) == state and state.receipt_at:
                write_feed(connection, _FEED, state._replace(receipt_at=started))
        return 0, 0

    content, validator = download
    file, new_events, doubt = store_retraction_watch(run, content, Download(started, validator))
    for problem in file.bad_rows[:_BAD_ROWS_LOGGED]:
        extra = {"event": "row_unreadable", "source": _FEED.value, "rows": len(file.bad_rows)}
        log.warning("Retraction Watch, %s", problem, extra=extra)
    if doubt:
        raise SourceError(f"the download {doubt}, so it gets no receipt")
    return file.rows, new_events


def store_retraction_watch(
    run: Run, content: bytes, download: Download | None = None
) -> StoredFile:
    """Replace our copy with a whole file, or add the rows of any other."""
    stored = _store_file(run, content, download)
    # A file with thousands of new papers has added a segment to the indexes.
    merge_indexes(run.database)
    return stored


def _store_file(run: Run, content: bytes, download: Download | None) -> StoredFile:
    file, now = read_retraction_watch(content), times.now()
    newest = times.from_datetime(file.data_date) if file.data_date else 0
    with run.database.write() as connection:
        state = read_feed(connection, _FEED)
        copy = _Copy(**state.checkpoint)
        if not file.is_whole or not (download or newest):
            added = _add(connection, file, state, copy, now)
            return StoredFile(file, added, f"is an excerpt of {file.rows:,} rows")
        # A download is current, whatever its newest row says.
        if not download and newest < copy.newest <= now:
            return StoredFile(file, 0, "is older than the stored copy and changes nothing")

        digest = xxh3_64_hexdigest(content)
        unreadable, missing = _absent_rows(read_events(connection, _FEED.value), file)
        unconfirmed = _unconfirmed(missing, copy, digest, is_download=download is not None)
        lacks_its_end = copy.last_row in _origins(unconfirmed)
        # New rows can make up the number of a file that has lost its end.
        lost = len(unconfirmed) if lacks_its_end else min(len(unconfirmed), copy.rows - file.rows)
        if copy.rows and lost > copy.rows * _ORDINARY_LOSS:
            copy = copy._replace(missing=_origins(missing), missing_from=digest)
            doubt = f"lacks {len(unconfirmed):,} rows (kept until a later file lacks them too)"
            return StoredFile(file, _add(connection, file, state, copy, now), doubt)

        held_over = unconfirmed if download and lacks_its_end else []
        blocks = _blocks(file.works)
        changed = [work for name in blocks if name not in copy.blocks for work in blocks[name]]
        kept = [*unreadable, *held_over]
        added = replace_rows(connection, file, changed, kept, now, not state.receipt_at)
        validator = download.validator if download and not held_over else None
        last_row = copy.last_row if held_over else file.last_row
        copy = _Copy(validator, file.rows, newest, last_row, _origins(held_over), digest, [*blocks])
        receipt_at = download.started if download else newest
        write_feed(connection, _FEED, FeedState(receipt_at, copy._asdict()))
    return StoredFile(file, added, None)


def _add(
    connection: Connection, file: RetractionWatchFile, state: FeedState, copy: _Copy, now: int
) -> int:
    added = add_rows(connection, file, now)
    # Our copy may no longer be the server's file, so the next sync must fetch that again.
    if added or copy.missing:
        copy = copy._replace(validator=None)
    write_feed(connection, _FEED, state._replace(checkpoint=copy._replace(blocks=())._asdict()))
    return added


def _blocks(works: Collection[Work]) -> dict[str, list[Work]]:
    """The works in blocks of up to a hundred consecutive Record IDs, by each block's digest."""
    blocks = defaultdict(list)
    for work in works:
        blocks[work.source_id[:-2]].append(work)
    return {xxh3_64_hexdigest(repr(block).encode()): block for block in blocks.values()}


def _absent_rows(
    held: Collection[Event], file: RetractionWatchFile
) -> tuple[list[Event], list[Event]]:
    """Our events that the file lacks: those whose row may be an unreadable one, and the others."""
    listed = {event.origin for event in file.events}
    renumbered = {(event.subject, event.type) for event in file.events}
    absent = [e for e in held if e.origin not in listed and (e.subject, e.type) not in renumbered]
    unreadable = [event for event in absent if file.unreadable.may_hold(event)]
    return unreadable, [event for event in absent if not file.unreadable.may_hold(event)]


def _unconfirmed(missing: list[Event], copy: _Copy, digest: str, is_download: bool) -> list[Event]:
    """The missing rows that an earlier file did not lack as well."""
    needs_another_file = not is_download or len(missing) > copy.rows * _IMPLAUSIBLE_LOSS
    if needs_another_file and digest == copy.missing_from:
        return missing
    lacked_before = set(copy.missing)
    return [event for event in missing if event.origin not in lacked_before]


def _origins(events: Collection[Event]) -> list[str]:
    return sorted({event.origin for event in events})
