"""Fetching the night's papers, and publishing each as soon as the local catalog has decided it."""

from collections import defaultdict, deque

from producer import times
from producer.errors import InputError, SourceError
from producer.pipeline.night.retries import Retries
from producer.pipeline.run import Run, log
from producer.pipeline.stages.fetching import NoFile, fetch_list, note_unfetched
from producer.pipeline.stages.resolving import resolve_papers
from producer.pipeline.stages.writing import write_records
from producer.pipeline.workers import isolate
from producer.store.queue.health import Stage
from producer.store.queue.kinds import Priority
from producer.store.queue.lookups import queue_warnings
from producer.store.queue.questions import count_notes, uncounted_notes
from producer.store.queue.wanted_papers import next_papers, update_wanted

# A paper or version this young is new, and goes before everything but warnings.
_NEW_FOR = 14 * times.DAY
# Several days of requests. It only bounds the memory that a first harvest's backlog takes.
_MOST_IN_A_RUN = 100_000
_NOTES_PER_TRANSACTION = 2000
# This many papers in a row that cannot be fetched show that the fault is arXiv's.
_FAILURES_OF_AN_OUTAGE = 3


class PaperQueue:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._waiting: deque[str] = deque()
        self._priorities: dict[str, Priority] = {}
        self._being_fetched: set[str] = set()
        self.retries = Retries[str](run.settings.paced)
        # Papers that arXiv could not be asked for, with the cause.
        self._unreachable: dict[str, str] = {}
        self._to_retry: set[str] = set()
        self._any_served = False
        self._failed_in_a_row: set[str] = set()
        self._unpublished: deque[str] = deque()
        self.fetched: set[str] = set()
        self.written: set[str] = set()

    def load(self) -> None:
        """Read which papers are due. Call it once the harvest has brought the latest ones."""
        settings, now = self._run.settings, times.now()
        with self._run.database.write() as connection:
            update_wanted(connection, settings.categories, now)
        cap = settings.papers_per_refresh
        limit = _MOST_IN_A_RUN if cap is None else cap - len(self._priorities)
        with self._run.database.read() as connection:
            due = next_papers(connection, limit, now)
        for arxiv_id, changed_at in due:
            if arxiv_id not in self._priorities:
                is_new = changed_at > now - _NEW_FOR
                self._priorities[arxiv_id] = Priority.NEW_PAPER if is_new else Priority.OLDER_PAPER
                self._waiting.append(arxiv_id)

    @property
    def is_busy(self) -> bool:
        """Whether papers are on their way that will raise questions."""
        return self.is_fetching or self.has_unpublished

    @property
    def is_fetching(self) -> bool:
        return bool(self._waiting or self._being_fetched) and not self._run.services.paused_for(
            "arxiv"
        )

    @property
    def has_unpublished(self) -> bool:
        return bool(self._unpublished)

    def next_priority(self) -> Priority | None:
        paper = self._next_paper()
        return self._priorities[paper] if paper else None

    def take(self) -> str:
        paper = self._next_paper()
        assert paper, "there is no next paper"
        if paper in self._to_retry:
            self._to_retry.remove(paper)
        else:
            self._waiting.popleft()
        self._being_fetched.add(paper)
        return paper

    def fetch(self, arxiv_id: str) -> bool:
        """Fetch a paper that was taken. Whether arXiv answered."""
        try:
            if fetch_list(self._run, arxiv_id):
                self.fetched.add(arxiv_id)
                self._unpublished.append(arxiv_id)
        except SourceError as error:
            if not self._run.stopped:
                self._unreachable[arxiv_id] = str(error)
                self._failed_in_a_row.add(arxiv_id)
                self.retries.failed(arxiv_id)
                self._to_retry.add(arxiv_id)
            return False
        except InputError as error:
            # Nobody can act on it, so `status` lists it and the run does not fail.
            log.info("%s: %s", arxiv_id, error, extra={"event": "paper_failed", "paper": arxiv_id})
        finally:
            self._being_fetched.remove(arxiv_id)
        self._any_served = True
        self._failed_in_a_row.clear()
        self._unreachable.pop(arxiv_id, None)
        self.retries.forget(arxiv_id)
        return True

    def publish(self) -> None:
        """Resolve the lists fetched so far, queue their questions and write their records."""
        papers = list(self._unpublished.copy())
        resolved = isolate(resolve_papers, self._run.job, papers)
        self._run.settle(Stage.RESOLVING, papers, resolved.failures)
        self._count(papers)
        decided = [paper for paper in papers if paper not in resolved.failures]
        self.written.update(write_records(self._run, decided))
        for _ in papers:
            self._unpublished.popleft()

    def count_some_notes(self) -> bool:
        """Queue the questions of some papers whose verdicts have changed. False if none has."""
        with self._run.database.read() as connection:
            papers = uncounted_notes(connection, _NOTES_PER_TRANSACTION)
        if papers:
            self._count(papers)
        return bool(papers)

    def settle_unreachable(self) -> bool:
        """Whether arXiv is to blame for papers left unfetched. If not, they wait like a 404."""
        if not self._unreachable:
            return False
        if not self._any_served or len(self._failed_in_a_row) >= _FAILURES_OF_AN_OUTAGE:
            return True
        for arxiv_id, cause in self._unreachable.items():
            note_unfetched(self._run, arxiv_id, NoFile(cause))
        return False

    def _next_paper(self) -> str | None:
        """Papers that failed go after the untried ones of their priority."""
        untried = [self._waiting[0]] if self._waiting else []
        again = sorted(self._to_retry.copy() - self.retries.resting())
        return max(untried + again, key=self._priorities.__getitem__, default=None)

    def _count(self, papers: list[str]) -> None:
        by_priority = defaultdict(list)
        for paper in papers:
            by_priority[self._priorities.get(paper, Priority.NEVER_ASKED)].append(paper)
        with self._run.database.write() as connection:
            now = times.now()
            for priority, chosen in by_priority.items():
                queue_warnings(connection, now, count_notes(connection, chosen, priority, now))
