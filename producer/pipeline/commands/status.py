"""`status`: how fresh the sources are, what is waiting and what has failed."""

from typing import NamedTuple

from producer import times
from producer.notices.evidence import Feed
from producer.pipeline.run import Run
from producer.store.notices.receipts import read_feed
from producer.store.papers.pending import count_to_backfill
from producer.store.papers.record_files import count_outdated
from producer.store.queue.health import (
    Failure,
    Stage,
    count_records,
    count_states,
    count_waiting,
    read_failures,
)
from resolvers.resolve import resolver_version


class SourceStatus(NamedTuple):
    # When the whole feed was last read; None if it never was.
    receipt: str | None
    age_hours: float | None
    fresh: bool
    sync_unfinished: bool


class Health(NamedTuple):
    # Every feed is fresh, and none failed when last synced.
    healthy: bool
    database: str
    sources: dict[str, SourceStatus]
    records: int
    states: dict[str, int]
    pending: dict[str, int]
    failures: list[Failure]


def read_status(run: Run) -> Health:
    now = times.now()
    with run.database.read() as connection:
        sources = {}
        for feed in Feed:
            receipt, checkpoint = read_feed(connection, feed)
            sources[feed.value] = SourceStatus(
                times.spell_receipt(receipt) if receipt else None,
                round((now - receipt) * 24 / times.DAY, 1) if receipt else None,
                (receipt or 0) > run.expired_before,
                "cursor" in checkpoint,
            )
        failures = read_failures(connection)
        pending = count_waiting(connection, now) | {
            "to_write": count_outdated(connection, run.expired_before),
            "to_backfill": count_to_backfill(connection, resolver_version(run.job.thresholds)),
        }
        healthy = all(source.fresh for source in sources.values()) and not any(
            failure.stage == Stage.ASKING for failure in failures
        )
        counts = count_records(connection), count_states(connection)
        return Health(healthy, run.database.name, sources, *counts, pending, failures)
