"""Reading the change log, and noting how far `refresh` has printed it."""

from collections.abc import Iterator
from typing import NamedTuple

import orjson
from sqlalchemy import ColumnElement, Connection, func, select

from producer.notices.changes import Change, ChangeKind, CitingEntry
from producer.store.bulk import insert_rows
from producer.store.notices.tables import change_log, reported_changes
from producer.store.papers.tables import reference_lists

_ROWS_PER_READ = 5000


class LogPosition(NamedTuple):
    """The last entry of the log at some time."""

    last_id: int = 0
    at: int = 0


def changes_since(connection: Connection, since: int) -> Iterator[Change]:
    """Everything logged at or after that time, in the order in which it happened."""
    recent = change_log.c.logged_at >= since
    # `+ 0` keeps both planners on the index of times.
    first_id = connection.scalar(select(func.min(change_log.c.id + 0)).where(recent))
    if first_id is not None:
        yield from _read(connection, first_id - 1, change_log.c.logged_at + 0 >= since)


def alerts_after(connection: Connection, position: LogPosition) -> Iterator[Change]:
    """The changes after that position that `refresh` prints."""
    is_alert = change_log.c.kind != ChangeKind.VERDICT_CHANGED.value
    return _read(connection, position.last_id, is_alert)


def last_change_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(change_log.c.id))) or 0


def read_reported(connection: Connection) -> LogPosition:
    row = connection.execute(select(reported_changes)).first()
    return LogPosition(*row) if row else LogPosition()


def write_reported(connection: Connection, position: LogPosition) -> None:
    connection.execute(reported_changes.delete())
    insert_rows(connection, reported_changes, [tuple(position)])


def _read(connection: Connection, after_id: int, chosen: ColumnElement[bool]) -> Iterator[Change]:
    """In pages, so that memory stays flat. Suppressed papers are left out."""
    lists = reference_lists.c
    suppressed = set(connection.scalars(select(lists.arxiv_id).where(lists.suppressed.is_(True))))
    page = select(change_log).where(chosen).order_by(change_log.c.id).limit(_ROWS_PER_READ)
    while rows := connection.execute(page.where(change_log.c.id > after_id)).all():
        for _, logged_at, kind, subject, _, cited_by, details in rows:
            entries = [CitingEntry(*e) for e in orjson.loads(cited_by) if e[0] not in suppressed]
            if entries:
                yield Change(logged_at, ChangeKind(kind), subject, entries, orjson.loads(details))
        after_id = rows[-1].id
