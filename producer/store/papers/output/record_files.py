"""Which record files have been written, from what, and which are due again."""

import math
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, or_, select

from producer import times
from producer.notices.evidence import Feed
from producer.store.bulk import insert_rows, one_of, replace_rows
from producer.store.notices.tables import receipts
from producer.store.papers.staleness import outdate_papers
from producer.store.papers.tables import record_files

# The stamp of a suppressed paper, whose file must not exist.
NO_FILE = ""

_files = record_files.c
_PAGE = 50_000


class WrittenFile(NamedTuple):
    arxiv_id: str
    revision: int
    stamp: str
    has_pages: bool
    # The receipt of each feed, as the file shows it.
    feeds: Mapping[str, int]


def expect_records(connection: Connection, arxiv_ids: Collection[str]) -> None:
    """These papers have a new list, so their records are due."""
    held = select(_files.arxiv_id).where(one_of(_files.arxiv_id, arxiv_ids))
    known = set(connection.scalars(held))
    outdate_papers(connection, known)
    unwritten = (1, 0, None, False, *(None for _ in Feed))
    new = [(arxiv_id, *unwritten) for arxiv_id in arxiv_ids if arxiv_id not in known]
    insert_rows(connection, record_files, new)


def note_written(connection: Connection, files: Collection[WrittenFile]) -> None:
    """Note the revision that each file shows. A change since then leaves it outdated."""
    held = select(_files.arxiv_id, _files.revision, _files.written_revision).where(
        one_of(_files.arxiv_id, [file.arxiv_id for file in files])
    )
    revisions = {row.arxiv_id: row for row in connection.execute(held)}
    rows = []
    for file in files:
        stored = revisions[file.arxiv_id]
        # A run that wrote from an older snapshot leaves a stamp that does not fit, and is noticed.
        if stored.written_revision <= file.revision:
            written = file.revision, file.stamp, file.has_pages, *map(file.feeds.get, Feed)
            rows.append((file.arxiv_id, stored.revision, *written))
    replace_rows(connection, record_files, rows)


def expected_stamps(
    connection: Connection, expired_before: int, with_pages: bool
) -> Iterator[tuple[str, str | None]]:
    """Every paper that has a record, with its file's stamp; None if the file is outdated."""
    outdated = _outdated(connection, expired_before)
    if with_pages:
        outdated |= ~_files.has_pages & (_files.stamp != NO_FILE)
    query = select(_files.arxiv_id, _files.stamp, outdated).order_by(_files.arxiv_id).limit(_PAGE)
    last = ""
    while rows := connection.execute(query.where(_files.arxiv_id > last)).all():
        for last, stamp, is_outdated in rows:
            yield last, None if is_outdated else stamp


def changed_records(connection: Connection, among: Collection[str] | None = None) -> list[str]:
    """The papers whose record has changed since its file was written."""
    changed = select(_files.arxiv_id).where(_files.revision > _files.written_revision)
    if among is not None:
        changed = changed.where(one_of(_files.arxiv_id, among))
    return list(connection.scalars(changed.order_by(_files.arxiv_id)))


def count_outdated(connection: Connection, expired_before: int) -> int:
    outdated = _outdated(connection, expired_before)
    return connection.execute(select(func.count()).where(outdated)).scalar_one()


def count_records(connection: Connection) -> int:
    published = _files.stamp.is_distinct_from(NO_FILE)
    return connection.execute(select(func.count()).where(published)).scalar_one()


def renewed_early(connection: Connection, expired_before: int) -> set[str]:
    """The records to renew before their receipts expire, so that each night takes an equal share.

    Records that were written together would otherwise all come due on one night. With a lifetime
    of a week, at most six sevenths of them may be over a day old, five sevenths over two, and
    so on.
    """
    lifetime = times.now() - expired_before
    renewed: set[str] = set()
    for feed, receipt in _feed_receipts(connection).items():
        shown = _files[feed]
        by_age = select(shown, func.count()).where(shown.is_not(None)).group_by(shown)
        counts = connection.execute(by_age.order_by(shown)).all()
        total = sum(count for _, count in counts)
        at_least_as_old = excess = 0
        for shown_at, count in counts:
            at_least_as_old += count
            if shown_at < receipt and lifetime > 0:
                share_allowed = max(shown_at - expired_before, 0) / lifetime
                excess = max(excess, at_least_as_old - math.ceil(total * share_allowed))
        if excess:
            oldest = select(_files.arxiv_id).where(shown.is_not(None))
            renewed.update(
                connection.scalars(oldest.order_by(shown, _files.arxiv_id).limit(excess))
            )
    return renewed


def _feed_receipts(connection: Connection) -> dict[str, int]:
    complete = select(receipts.c.source, receipts.c.observed_at).where(
        receipts.c.observed_at.is_not(None), one_of(receipts.c.source, list(Feed))
    )
    return dict(connection.execute(complete).all())


def _outdated(connection: Connection, expired_before: int) -> ColumnElement[bool]:
    reasons = [_files.revision > _files.written_revision]
    for feed, receipt in _feed_receipts(connection).items():
        shown = _files[feed]
        renewable = shown < min(receipt, expired_before)
        reasons += [shown.is_(None), shown > receipt, renewable]
    return or_(*reasons)
