"""Which record files have been written, and from what."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, or_, select

from producer.notices.evidence import Feed
from producer.store.bulk import insert_rows, one_of, replace_rows
from producer.store.notices.tables import receipts
from producer.store.papers.staleness import outdate_papers
from producer.store.papers.tables import record_files

_files = record_files.c
_PAGE = 50_000


class WrittenFile(NamedTuple):
    arxiv_id: str
    revision: int
    stamp: str
    has_pages: bool
    feeds: Mapping[str, int]


def expect_records(connection: Connection, arxiv_ids: Collection[str]) -> None:
    """These papers have a new list, so their records are due."""
    known = set(
        connection.scalars(select(_files.arxiv_id).where(one_of(_files.arxiv_id, arxiv_ids)))
    )
    outdate_papers(connection, known)
    unwritten = (1, 0, None, False, *(None for _ in Feed))
    insert_rows(connection, record_files, [(i, *unwritten) for i in arxiv_ids if i not in known])


def note_written(connection: Connection, files: Collection[WrittenFile]) -> None:
    # A run that wrote from an older snapshot leaves a stamp that does not fit, which is noticed.
    held = select(_files.arxiv_id, _files.revision, _files.written_revision).where(
        one_of(_files.arxiv_id, [file.arxiv_id for file in files])
    )
    revisions = {row[0]: row[1:] for row in connection.execute(held).all()}
    rows = [
        (arxiv_id, revisions[arxiv_id][0], seen, stamp, has_pages, *map(feeds.get, Feed))
        for arxiv_id, seen, stamp, has_pages, feeds in files
        if revisions[arxiv_id][1] <= seen
    ]
    replace_rows(connection, record_files, rows)


def expected_stamps(
    connection: Connection, expired_before: int, with_pages: bool
) -> Iterator[tuple[str, str | None]]:
    """Every paper that has a record, with its file's stamp; None if the file is outdated."""
    outdated = _outdated(connection, expired_before)
    if with_pages:
        outdated |= ~_files.has_pages
    query = select(_files.arxiv_id, _files.stamp, outdated).order_by(_files.arxiv_id).limit(_PAGE)
    last = ""
    while rows := connection.execute(query.where(_files.arxiv_id > last)).all():
        for last, stamp, is_outdated in rows:
            yield last, None if is_outdated else stamp


def changed_records(connection: Connection) -> list[str]:
    changed = select(_files.arxiv_id).where(_files.revision > _files.written_revision)
    return list(connection.scalars(changed.order_by(_files.arxiv_id)))


def count_outdated(connection: Connection, expired_before: int) -> int:
    return connection.scalar(select(func.count()).where(_outdated(connection, expired_before))) or 0


def _outdated(connection: Connection, expired_before: int) -> ColumnElement[bool]:
    reasons = [_files.revision > _files.written_revision]
    for source, receipt in connection.execute(select(receipts.c.source, receipts.c.observed_at)):
        if receipt is not None:
            shown = _files[source]
            reasons += [shown.is_(None), shown > receipt, shown < min(receipt, expired_before)]
    return or_(*reasons)
