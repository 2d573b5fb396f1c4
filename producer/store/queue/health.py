"""Failures, and the figures that `status` shows."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from producer import times
from producer.store.bulk import delete_in, insert_rows
from producer.store.papers.tables import record_files, reference_lists
from producer.store.queue.tables import failures, lookups, wanted_papers
from resolvers.model.states import Status
from resolvers.normalise import storable

_FORGOTTEN_AFTER = 30 * times.DAY


class Stage(StrEnum):
    """Where something failed. The subject is a service when asking, and otherwise a paper."""

    ASKING = "asking"
    READING = "reading"
    RESOLVING = "resolving"
    WRITING = "writing"


class Failure(NamedTuple):
    stage: str
    subject: str
    message: str
    failed_at: int


def failed_subjects(connection: Connection, stage: Stage) -> set[str]:
    return set(connection.scalars(select(failures.c.subject).filter_by(stage=stage.value)))


def settle_failures(
    connection: Connection,
    stage: Stage,
    mended: Collection[str],
    failed: Mapping[str, str],
    now: int,
) -> None:
    connection.execute(failures.delete().where(failures.c.failed_at < now - _FORGOTTEN_AFTER))
    delete_in(connection, failures.c.subject, {*mended, *failed}, failures.c.stage == stage.value)
    # A message may quote a file's name, which may hold anything.
    rows = [(stage.value, subject, storable(cause), now) for subject, cause in failed.items()]
    insert_rows(connection, failures, rows)


def read_failures(connection: Connection) -> list[Failure]:
    query = select(failures).order_by(failures.c.stage, failures.c.failed_at.desc())
    return [Failure._make(row) for row in connection.execute(query)]


def count_states(connection: Connection) -> dict[str, int]:
    sums = select(*(func.sum(reference_lists.c[status.value]) for status in Status))
    return {
        s.value: int(n or 0) for s, n in zip(Status, connection.execute(sums).one(), strict=True)
    }


def count_records(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(record_files)) or 0


def count_waiting(connection: Connection, now: int) -> dict[str, int]:
    queries = {
        "to_fetch": select(func.count()).select_from(wanted_papers),
        "to_resolve": select(func.count()).where(reference_lists.c.pending.is_(True)),
        "to_look_up": select(func.count()).where(lookups.c.queued.is_(True)),
    }
    return {name: connection.scalar(query) or 0 for name, query in queries.items()}
