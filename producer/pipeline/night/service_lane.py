"""What one service is asked next, and how long a run waits for it while it fails."""

import math
from collections.abc import Callable
from functools import partial

from producer.pipeline.lanes import Lanes, Task
from producer.pipeline.night.paper_queue import PaperQueue
from producer.pipeline.night.question_queue import QuestionQueue
from producer.pipeline.run import Run
from producer.store.queue.kinds import Priority

# How many pauses in a row are waited out when nothing else is left to do. They start at five
# seconds and double, so these come to about three minutes and to over an hour.
_PAUSES_WAITED = 5
_PAUSES_WAITED_IF_IT_WORKED = 12


class ServiceLane:
    """The source of tasks for one service's threads. Only arXiv's has `papers` to fetch."""

    def __init__(
        self, run: Run, lanes: Lanes, service: str, papers: PaperQueue | None = None
    ) -> None:
        self._run = run
        self._lanes = lanes
        self._service = service
        self._papers = papers
        self.questions = QuestionQueue(run, service)
        self._has_worked = False
        self._pauses_waited = 0
        # It may have work that a pause keeps it from.
        self._is_held_up = False

    def next_task(self, lowest: Priority, more_to_come: bool) -> Task | None:
        was_held_up, self._is_held_up = self._is_held_up, False
        paper_priority = self._papers.next_priority() if self._papers else None
        if paper_priority is Priority.NEW_PAPER:
            # Getting every new paper's record out comes before improving any of them.
            lowest = Priority.WARNING
        elif paper_priority:
            lowest = max(lowest, paper_priority)
        batch = self.questions.best_batch(lowest, more_to_come)
        if (batch or paper_priority) and self._run.services.paused_for(self._service):
            self._is_held_up = True
            if not was_held_up:
                self._pauses_waited += 1
                self._lanes.nudge()
            return None
        if batch:
            self.questions.take(batch)
            return partial(self._attempt, partial(self.questions.ask, batch))
        if self._papers and paper_priority:
            return partial(self._attempt, partial(self._papers.fetch, self._papers.take()))
        return None

    def seconds_to_retry(self) -> float | None:
        """The time until something that failed is tried again; None if it is not worth waiting."""
        if self._is_held_up:
            pause = self._run.services.paused_for(self._service)
            patient = self._has_worked and self._run.settings.paced
            patience = _PAUSES_WAITED_IF_IT_WORKED if patient else _PAUSES_WAITED
            reachable = self._service in self._run.services.answered and pause < math.inf
            return pause if reachable and self._pauses_waited <= patience else None
        if self._service not in self._run.services.answered:
            return None
        waits = [self.questions.retries.seconds_to_next()]
        if self._papers:
            waits.append(self._papers.retries.seconds_to_next())
        return min(filter(None, waits), default=None)

    def _attempt(self, work: Callable[[], bool]) -> None:
        if work():
            self._has_worked, self._pauses_waited = True, 0
        if self._papers:
            # There may be a list to publish, and the other lanes may be waiting for the last one.
            self._lanes.wake()
