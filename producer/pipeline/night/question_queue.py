"""Choosing and asking the next batch of questions for one service."""

from typing import NamedTuple

from producer.errors import StoreError, UsageError
from producer.pipeline.night.retries import Retries
from producer.pipeline.run import Run
from producer.pipeline.stages.asking import SINGLES_PER_BATCH, ask, batch_size, requests_per_batch
from producer.store.queue.kinds import SEARCHES, SERVICE_OF, Priority, Question, QuestionKind
from producer.store.queue.lookups import FAILURES_BEFORE_DEMOTION, Lookup, next_lookups

# With this many failed questions of one kind, the rest of that kind are left alone for a while.
_MOST_RESTING = 1000


class Batch(NamedTuple):
    kind: QuestionKind
    lookups: list[Lookup]

    @property
    def priority(self) -> int:
        return self.lookups[0].priority

    @property
    def worth(self) -> tuple[int, float]:
        """Its priority, then how many papers each of its requests serves."""
        papers = sum(row.papers for row in self.lookups if row.priority == self.priority)
        return self.priority, papers / requests_per_batch(self.kind)


class QuestionQueue:
    """One service's part of the stored queue, less what is being asked or has just failed."""

    def __init__(self, run: Run, service: str) -> None:
        self._run = run
        self._service = service
        self._kinds = [kind for kind in QuestionKind if SERVICE_OF[kind] == service]
        self._being_asked: set[tuple[str, str]] = set()
        self.retries = Retries[tuple[str, str]](run.settings.paced)
        # The service at fault, for each question that is still unanswered because of one.
        self.unanswered: dict[tuple[str, str], str] = {}

    def best_batch(self, lowest: Priority, more_to_come: bool) -> Batch | None:
        """While more questions are on their way, a batch waits to be full, unless for a warning."""
        left_out = self._being_asked | self.retries.resting()
        batches = []
        with self._run.database.read() as connection:
            for kind in self._kinds:
                skipped = {subject for of_kind, subject in left_out if of_kind == kind}
                if len(skipped) > _MOST_RESTING:
                    continue
                size = self._batch_size(kind)
                head = next_lookups(connection, kind, lowest, size + len(skipped))
                batch = Batch(kind, [row for row in head if row.question not in skipped][:size])
                may_grow = more_to_come and len(batch.lookups) < size and kind not in SEARCHES
                if batch.lookups and (not may_grow or batch.priority == Priority.WARNING):
                    batches.append(batch)
        return max(batches, key=lambda batch: batch.worth, default=None)

    def _batch_size(self, kind: QuestionKind) -> int:
        """With its credits spent, OpenAlex answers singly, so a long batch would hog a thread."""
        if self._service == "openalex" and self._run.services.openalex.lists_paused_for():
            return SINGLES_PER_BATCH
        return batch_size(self._run, kind)

    def take(self, batch: Batch) -> None:
        self._being_asked.update((row.kind, row.question) for row in batch.lookups)

    def ask(self, batch: Batch) -> bool:
        """Ask a batch that was taken. Whether any of it was answered."""
        questions = [Question(batch.kind, row.question, row.text) for row in batch.lookups]
        try:
            failed = ask(self._run, questions)
        except StoreError, UsageError:
            raise
        except Exception as error:  # noqa: BLE001 (one odd answer must not end every night)
            self._run.source_failed(self._service, f"an answer could not be stored: {error!r}")
            failed = {question.subject: self._service for question in questions}
        # Single commands keep these to spare a request. Over a night they would fill the memory.
        self._run.crossref_answers.clear()
        for row in batch.lookups:
            key = row.kind, row.question
            if row.question not in failed:
                self.retries.forget(key)
                self.unanswered.pop(key, None)
            elif not self._run.stopped:
                self.retries.failed(key)
                if row.failures < FAILURES_BEFORE_DEMOTION:
                    self.unanswered[key] = failed[row.question]
            self._being_asked.discard(key)
        return len(failed) < len(questions)
