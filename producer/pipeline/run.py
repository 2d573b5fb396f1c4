"""What the stages of one command share."""

import logging
import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from producer import times
from producer.settings import Settings
from producer.store.database import Database
from producer.store.queue.health import Stage, failed_subjects, settle_failures
from producer.store.queue.kinds import QuestionKind
from producer.store.queue.lookups import MaxAges
from resolvers.resolve import Thresholds

if TYPE_CHECKING:
    from producer.sources.crossref.events import CrossrefRecord
    from producer.sources.services import Services

log = logging.getLogger("producer")

SERVICES = [name.removesuffix("_url") for name in Settings.model_fields if name.endswith("_url")]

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
    def __init__(self, settings: Settings, database: Database, progress: Progress) -> None:
        super().__init__()
        self.settings = settings
        self.database = database
        self.progress = progress
        self.workers = settings.workers or _usable_cores()
        # Ask every source afresh, and read a paper again though its list is up to date.
        self.refetch = False
        self.max_ages = MaxAges(
            times.days(settings.receipt_max_age_days), times.days(settings.miss_max_age_days)
        )
        self.expired_before = times.now() - times.days(settings.receipt_max_age_days)
        similarity = settings.min_title_similarity
        thresholds = Thresholds() if similarity is None else Thresholds(similarity)
        self.job = Job(database, settings.output_dir.absolute(), settings.html, thresholds)
        self.paper_failures: dict[str, str] = {}
        # What resolving has fetched from Crossref, so that the notice check need not ask again.
        self.crossref_answers: dict[str, CrossrefRecord | None] = {}
        # A single command asks no question twice.
        self.asked: set[tuple[QuestionKind, str]] = set()
        self._source_failures: dict[str, str] = {}

    @cached_property
    def services(self) -> "Services":
        # Imported late: an offline run never needs httpx.
        from producer.sources.services import Services

        return self.enter_context(Services(self.settings))

    @property
    def source_failures(self) -> dict[str, str]:
        asked = self.services.failures if "services" in vars(self) else {}
        return asked | self._source_failures

    def source_failed(self, source: str, message: str) -> None:
        self._source_failures[source] = message

    def settle(self, stage: Stage, tried: Collection[str], failed: Mapping[str, str]) -> None:
        """Record what failed, and clear the earlier failures of whatever else was tried."""
        if stage is not Stage.ASKING:
            self.paper_failures |= failed
        with self.database.read() as connection:
            mended = failed_subjects(connection, stage).intersection(tried) if tried else set()
        if mended or failed:
            with self.database.write() as connection:
                settle_failures(connection, stage, mended, failed, times.now())

    def settle_sources(self, also: Collection[str] = ()) -> None:
        answered = self.services.answered if "services" in vars(self) else []
        self.settle(Stage.ASKING, [*answered, *also], self.source_failures)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
