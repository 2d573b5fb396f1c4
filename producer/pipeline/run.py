"""What the stages of one command share. Workers import this, and need none of the lazy names."""

import logging
import os
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from producer import times
from producer.sources.http.pace import Clock
from producer.store.database import Database
from producer.store.queue.health import Stage, failed_among, settle_failures
from producer.store.queue.kinds import QuestionKind
from producer.store.queue.lookups import MaxAges
from producer.store.queue.pacing import shared_pacing
from resolvers.resolve import Thresholds
lazy from producer.extraction.isolation import ReaderPool
lazy from producer.settings import Settings
lazy from producer.sources.crossref.events import CrossrefRecord
lazy from producer.sources.published_limits import published_limits
lazy from producer.sources.services import Services

log = logging.getLogger("producer")

# Given a task's name and size, yields a function to call with each amount done.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], object]]]


@contextmanager
def no_progress(task: str, total: int | None) -> Iterator[Callable[[int], object]]:
    yield lambda amount: None


class Job(NamedTuple):
    """What a batch function needs, wherever it runs. It has no way to reach a service."""

    database: Database
    output_dir: Path
    html: bool
    thresholds: Thresholds


class Run(ExitStack):
    """One command's settings, connections and failures. Its threads may share it."""

    # What the services' rates are measured by. The simulation puts its own here.
    clock = Clock()

    def __init__(self, settings: Settings, database: Database, progress: Progress) -> None:
        super().__init__()
        self.settings = settings
        self.database = database
        self.progress = progress
        self.workers = settings.workers or _usable_cores()
        self.limits = published_limits(settings)
        self.max_ages = MaxAges(
            times.days(settings.receipt_max_age_days), times.days(settings.miss_max_age_days)
        )
        self.started_at = times.now()
        self.expired_before = self.started_at - self.max_ages.receipt
        similarity = settings.min_title_similarity
        thresholds = Thresholds() if similarity is None else Thresholds(similarity)
        self.job = Job(database, settings.output_dir.absolute(), settings.html, thresholds)
        # Ask every source afresh, and read a paper again though its list is up to date.
        self.refetch = False
        # Nothing more is asked, and what goes unanswered is no service's fault.
        self.stopped = False
        self.paper_failures: dict[str, str] = {}
        # What a look-up has fetched from Crossref, so that the status check need not ask again.
        self.crossref_answers: dict[str, CrossrefRecord | None] = {}
        # A single command asks no question twice.
        self.asked: set[tuple[QuestionKind, str]] = set()
        self._source_failures: dict[str, str] = {}
        self._service_failures: Mapping[str, str] | None = None
        self._services: Services | None = None
        self._readers: ReaderPool | None = None
        self._starting = threading.Lock()

    @property
    def services(self) -> Services:
        with self._starting:
            if self._services is None:
                pacing = self.enter_context(shared_pacing(self.database))
                self._services = self.enter_context(Services(self.settings, self.clock, pacing))
                # Threads may outlive an interrupted command, and must not go on asking.
                self.callback(self.stop_asking)
            return self._services

    @property
    def readers(self) -> ReaderPool:
        """Processes that read papers, each started when first needed and kept for the run."""
        with self._starting:
            if self._readers is None:
                self._readers = self.enter_context(ReaderPool(self.workers))
            return self._readers

    def stop_asking(self) -> None:
        self.stopped = True
        self.services.stop()

    @property
    def source_failures(self) -> dict[str, str]:
        """The sources that left something unanswered, each with the cause."""
        of_services = self._service_failures
        if of_services is None:
            of_services = self._services.failures if self._services else {}
        return {**of_services, **self._source_failures}

    def source_failed(self, source: str, message: str) -> None:
        self._source_failures[source] = message

    def take_source_failure(self, source: str) -> str | None:
        """Withdraw what `source_failed` noted, and return it."""
        return self._source_failures.pop(source, None)

    def report_only(self, failures: Mapping[str, str]) -> None:
        """Report these in place of every failure that the services met."""
        self._service_failures = failures

    def settle(self, stage: Stage, tried: Collection[str], failed: Mapping[str, str]) -> None:
        """As `note_failures`; a paper that failed also makes this command fail."""
        if stage is not Stage.ASKING:
            self.paper_failures |= failed
        self.note_failures(stage, tried, failed)

    def note_failures(
        self, stage: Stage, tried: Collection[str], failed: Mapping[str, str]
    ) -> None:
        """List what failed in `status`, and clear the earlier failures of the others tried."""
        with self.database.read() as connection:
            mended = failed_among(connection, stage, tried)
        if mended or failed:
            with self.database.write() as connection:
                settle_failures(connection, stage, mended, failed, times.now())

    def settle_sources(self, also: Collection[str] = ()) -> None:
        answered = self._services.answered if self._services else []
        self.settle(Stage.ASKING, [*answered, *also], self.source_failures)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
