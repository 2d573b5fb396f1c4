"""The size and age of each backlog, now and at the end of recent runs."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from producer import times
from producer.store.bulk import insert_rows
from producer.store.queue.kinds import SERVICE_OF, Priority, QuestionKind
from producer.store.queue.questions import uncounted_backlog
from producer.store.queue.tables import backlog_sizes, lookups
from producer.store.queue.wanted_papers import wanted_backlog

TO_FETCH = "papers_to_fetch"
TO_QUEUE = "papers_to_queue"
_HISTORY_KEPT = 8 * times.DAY


class Waiting(NamedTuple):
    size: int = 0
    oldest_at: int | None = None

    def plus(self, other: Waiting) -> Waiting:
        dates = (at for at in (self.oldest_at, other.oldest_at) if at is not None)
        return Waiting(self.size + other.size, min(dates, default=None))


class Measurement(NamedTuple):
    measured_at: int
    size: int


class QueueSizes(NamedTuple):
    backlogs: dict[str, Waiting]
    # The questions in those backlogs.
    by_kind: dict[QuestionKind, int]
    # Questions that are asked again when there is time to spare. They are in no backlog.
    repeats: int


def backlog_of(service: str) -> str:
    return f"{service}_lookups"


def measure_queue(connection: Connection) -> QueueSizes:
    backlogs = {
        TO_FETCH: Waiting(*wanted_backlog(connection)),
        TO_QUEUE: Waiting(*uncounted_backlog(connection)),
        **{backlog_of(service): Waiting() for service in sorted(set(SERVICE_OF.values()))},
    }
    by_kind, repeats = dict.fromkeys(QuestionKind, 0), 0
    columns = lookups.c
    query = (
        select(columns.kind, columns.priority, func.count(), func.min(columns.queued_at))
        .where(columns.queued.is_(True))
        .group_by(columns.kind, columns.priority)
    )
    for kind, priority, size, oldest_at in connection.execute(query):
        if priority == Priority.REPEAT:
            repeats += size
        else:
            name = backlog_of(SERVICE_OF[kind])
            backlogs[name] = backlogs[name].plus(Waiting(size, oldest_at))
            by_kind[kind] += size
    return QueueSizes(backlogs, by_kind, repeats)


def note_backlogs(connection: Connection, backlogs: dict[str, Waiting], now: int) -> None:
    """Keep what a run has left, so that `status` can tell growth from progress."""
    measured_at = backlog_sizes.c.measured_at
    connection.execute(
        backlog_sizes.delete().where((measured_at < now - _HISTORY_KEPT) | (measured_at >= now))
    )
    rows = [(name, now, waiting.size) for name, waiting in backlogs.items()]
    insert_rows(connection, backlog_sizes, rows)


def read_history(connection: Connection) -> dict[str, list[Measurement]]:
    """Each backlog's size after the runs of the last week, oldest first."""
    history = defaultdict(list)
    for row in connection.execute(select(backlog_sizes).order_by(backlog_sizes.c.measured_at)):
        history[row.backlog].append(Measurement(row.measured_at, row.size))
    return history
