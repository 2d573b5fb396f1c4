"""`/metrics`: the figures of `producer status`, as Prometheus reads them."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily

MEDIA_TYPE = "text/plain; version=0.0.4"

_SECONDS_PER_HOUR = 3600
# A reading is reused for this many times as long as it took, so that however often it is scraped,
# it takes at most 2% of the server's time. On a small database it is always fresh.
_REUSE_FACTOR = 50
_LONGEST_REUSE_SECONDS = 300


class Health(Protocol):
    """What `Producer.status` gives."""

    @property
    def healthy(self) -> bool: ...
    @property
    def sources(self) -> Mapping[str, Any]: ...
    @property
    def records(self) -> int: ...
    @property
    def states(self) -> Mapping[str, int]: ...
    @property
    def pending(self) -> Mapping[str, int]: ...
    @property
    def backlogs(self) -> Mapping[str, Any]: ...
    @property
    def failures(self) -> Sequence[Any]: ...


class Metrics:
    def __init__(self, read_health: Callable[[], Health]) -> None:
        self._read_health = read_health
        self._lock = threading.Lock()
        self._text = b""
        self._reuse_until = 0.0

    def exposition(self) -> bytes:
        with self._lock:
            started = time.monotonic()
            if started >= self._reuse_until:
                self._text = generate_latest(self)
                ended = time.monotonic()
                reuse = min(_REUSE_FACTOR * (ended - started), _LONGEST_REUSE_SECONDS)
                self._reuse_until = ended + reuse
            return self._text

    def collect(self) -> Iterator[GaugeMetricFamily]:
        health = self._read_health()
        feeds, backlogs = health.sources, health.backlogs
        yield GaugeMetricFamily(
            "producer_healthy", "1 if `producer status --check` would pass.", health.healthy
        )
        yield GaugeMetricFamily("producer_records", "Papers that have a record.", health.records)
        yield _gauge("references", "Stored verdicts.", "status", health.states)
        # A feed that was never read is infinitely old, so that an alert on its age fires.
        ages = {name: _seconds(feed.age_hours, float("inf")) for name, feed in feeds.items()}
        yield _gauge("feed_age_seconds", "Time since the feed was read whole.", "feed", ages)
        fresh = {name: feed.fresh for name, feed in feeds.items()}
        yield _gauge("feed_fresh", "1 if the feed's receipt is recent enough.", "feed", fresh)
        yield _gauge("pending", "Work that is waiting.", "kind", health.pending)
        sizes = {name: backlog.size for name, backlog in backlogs.items()}
        yield _gauge("backlog", "Items that are due.", "backlog", sizes)
        waits = {name: _seconds(backlog.oldest_hours, 0) for name, backlog in backlogs.items()}
        yield _gauge("backlog_age_seconds", "How long the oldest has waited.", "backlog", waits)
        growing = {name: backlog.growing for name, backlog in backlogs.items()}
        yield _gauge("backlog_growing", "1 if recent runs fell behind.", "backlog", growing)
        failures = Counter(str(failure.stage) for failure in health.failures)
        yield _gauge("failures", "Papers and sources whose last try failed.", "stage", failures)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"producer_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


def _seconds(hours: float | None, otherwise: float) -> float:
    return otherwise if hours is None else round(hours * _SECONDS_PER_HOUR)
