"""Failures, and the figures that `status` shows."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from producer import times
from producer.store.bulk import delete_in, insert_rows, one_of
from producer.store.papers.tables import reference_lists
from producer.store.queue.tables import failures, wanted_papers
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


def failed_among(connection: Connection, stage: Stage, subjects: Collection[str]) -> list[str]:
    query = select(failures.c.subject).where(one_of(failures.c.subject, subjects))
    return list(connection.scalars(query.where(failures.c.stage == stage.value)))


def settle_failures(
    connection: Connection,
    stage: Stage,
    mended: Collection[str],
    failed: Mapping[str, str],
    now: int,
) -> None:
    """Replace these subjects' failures. Old ones are forgotten, but for papers still wanted."""
    is_wanted = select(wanted_papers).where(wanted_papers.c.arxiv_id == failures.c.subject).exists()
    is_old = failures.c.failed_at < now - _FORGOTTEN_AFTER
    connection.execute(failures.delete().where(is_old, ~is_wanted))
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
