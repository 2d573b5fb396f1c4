"""`status`: how fresh the sources are, what is waiting and what has failed."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from producer import times
from producer.extraction.reference_list import READER_VERSION
from producer.notices.evidence import Feed
from producer.notices.freshness import is_fresh
from producer.pipeline.run import Run
from producer.pipeline.stages.asking import batch_size, requests_per_batch
from producer.pipeline.stages.resolving import code_versions
from producer.store.database import Connection
from producer.store.notices.receipts import read_feed
from producer.store.papers.output.record_files import count_outdated, count_records
from producer.store.papers.verdicts.pending import count_read_by_older, count_undecided
from producer.store.queue.backlogs import (
    TO_FETCH,
    TO_QUEUE,
    Measurement,
    QueueSizes,
    backlog_of,
    measure_queue,
    read_history,
)
from producer.store.queue.health import (
    Failure,
    Stage,
    count_states,
    read_failures,
)
from producer.store.queue.kinds import SERVICE_OF
from producer.store.queue.wanted_papers import count_without_file

# Runs closer together than this say nothing about a day's progress.
_SHORTEST_TREND = 12 * times.HOUR


class SourceStatus(NamedTuple):
    # When the whole feed was last read; None if it never was.
    receipt: str | None
    age_hours: float | None
    fresh: bool
    sync_unfinished: bool


class Backlog(NamedTuple):
    size: int
    # How long its oldest item has waited; None if it is empty.
    oldest_hours: float | None
    # With one run a day. None if it is not shrinking.
    days_to_drain: float | None
    # The latest run left more than the one before it, and did not clear what that one left.
    growing: bool


class Health(NamedTuple):
    # There are no `problems`.
    healthy: bool
    database: str
    sources: dict[str, SourceStatus]
    records: int
    states: dict[str, int]
    pending: dict[str, int]
    failures: list[Failure]
    backlogs: dict[str, Backlog]
    # What someone has to act on, as sentences.
    problems: list[str]
    # Empty if no new papers are taken in.
    categories: tuple[str, ...]


def read_status(run: Run) -> Health:
    with run.database.read() as connection:
        sources = {feed.value: _source_status(run, connection, feed) for feed in Feed}
        failures = read_failures(connection)
        sizes = measure_queue(connection)
        backlogs = describe_backlogs(run, connection, sizes)
        pending = _count_pending(run, connection, sizes, failures)
        records, states = count_records(connection), count_states(connection)
    problems = [*_source_problems(sources, failures), *backlog_problems(run, backlogs)]
    return Health(
        healthy=not problems,
        database=run.database.name,
        sources=sources,
        records=records,
        states=states,
        pending=pending,
        failures=failures,
        backlogs=backlogs,
        problems=problems,
        categories=run.settings.categories,
    )


def describe_backlogs(run: Run, connection: Connection, sizes: QueueSizes) -> dict[str, Backlog]:
    history, fastest, now = read_history(connection), _days_at_full_rate(run, sizes), times.now()
    described = {}
    for name, (size, oldest_at) in sizes.backlogs.items():
        if not size or oldest_at is None:
            described[name] = Backlog(0, None, 0, False)
            continue
        left = history[name]
        has_grown = len(left) > 1 and left[-1].size > left[-2].size
        # A run's last answers raise a few questions too late. That alone is not falling behind.
        growing = has_grown and oldest_at <= left[-2].measured_at
        days = math.inf if growing else _days_by_trend(size, left) or fastest[name]
        to_drain = None if days == math.inf else math.ceil(days * 10) / 10
        described[name] = Backlog(size, _hours(max(now - oldest_at, 0)), to_drain, growing)
    return described


def backlog_problems(run: Run, backlogs: dict[str, Backlog]) -> Iterator[str]:
    allowed_days = run.settings.backlog_max_age_days
    for name, backlog in backlogs.items():
        if backlog.growing:
            yield f"the backlog {name} is growing ({backlog.size:,} waiting)"
        if (days := (backlog.oldest_hours or 0) / 24) > allowed_days:
            yield f"the backlog {name} is {days:.1f} days old (the limit is {allowed_days:g})"


def _source_status(run: Run, connection: Connection, feed: Feed) -> SourceStatus:
    state = read_feed(connection, feed)
    receipt = state.receipt_at
    return SourceStatus(
        receipt=times.spell_receipt(receipt) if receipt else None,
        age_hours=_hours(times.now() - receipt) if receipt else None,
        fresh=is_fresh(receipt, run.expired_before),
        sync_unfinished="cursor" in state.checkpoint,
    )


def _source_problems(sources: dict[str, SourceStatus], failures: list[Failure]) -> Iterator[str]:
    for name, source in sources.items():
        if source.age_hours is None:
            yield f"the feed {name} was never synced"
        elif not source.fresh:
            state = "is dated in the future" if source.age_hours < 0 else "is stale"
            yield f"the feed {name} {state}"
    for failure in failures:
        if failure.stage == Stage.ASKING:
            yield f"{failure.subject} failed when it was last asked"


def _count_pending(
    run: Run, connection: Connection, sizes: QueueSizes, failures: list[Failure]
) -> dict[str, int]:
    return {
        "to_fetch": sizes.backlogs[TO_FETCH].size,
        # A paper whose questions are not in the queue yet counts as one.
        "to_look_up": sum(sizes.by_kind.values()) + sizes.backlogs[TO_QUEUE].size,
        "to_write": count_outdated(connection, run.expired_before),
        **count_undecided(connection, code_versions(run)),
        "to_ask_again": sizes.repeats,
        "to_fetch_again": count_without_file(connection),
        "unread_papers": sum(failure.stage == Stage.READING for failure in failures),
        "of_older_reader": count_read_by_older(connection, READER_VERSION),
    }


def _days_by_trend(size: int, left: list[Measurement]) -> float | None:
    """At the pace since the week's peak. None if the runs so far show no pace."""
    if not left or not left[-1].size:
        return None
    peak, latest = max(left, key=lambda run: run.size), left[-1]
    elapsed = latest.measured_at - peak.measured_at
    if elapsed < _SHORTEST_TREND:
        return None
    done = peak.size - latest.size
    return size / done * elapsed / times.DAY if done else math.inf


def _days_at_full_rate(run: Run, sizes: QueueSizes) -> dict[str, float]:
    """How many runs each backlog takes if its service gives it all of its published rate."""
    requests = dict.fromkeys(SERVICE_OF.values(), 0)
    for kind, questions in sizes.by_kind.items():
        batches = math.ceil(questions / batch_size(run, kind))
        requests[SERVICE_OF[kind]] += batches * requests_per_batch(kind)

    def in_one_run(service: str) -> float:
        limits = run.limits[service]
        a_second = limits.lists_a_second or limits.requests_a_second
        return a_second * run.settings.refresh_max_hours * 3600

    days = {backlog_of(service): count / in_one_run(service) for service, count in requests.items()}
    cap = run.settings.papers_per_refresh
    papers_a_run = min(in_one_run("arxiv"), math.inf if cap is None else cap)
    days[TO_FETCH] = sizes.backlogs[TO_FETCH].size / papers_a_run if papers_a_run else math.inf
    # Queueing asks no service, so the next run does all of it.
    days[TO_QUEUE] = 1
    return days


def _hours(duration: int) -> float:
    return round(duration / times.HOUR, 1)
