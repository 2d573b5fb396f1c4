"""Putting questions to the services, for the night's queue and for single commands alike."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import batched
from typing import NamedTuple

from producer import times
from producer.pipeline.lanes import Lanes, Task
from producer.pipeline.run import Run
from producer.pipeline.stages import checks, lookups
from producer.store.queue.kinds import SEARCHES, SERVICE_OF, Question, QuestionKind
from producer.store.queue.lookups import due_among, note_failures

# Of the questions that go one to a request, this many share a transaction.
SINGLES_PER_BATCH = 5


class _Asker(NamedTuple):
    # Asks and stores the answers. Returns the subjects that got none, with the service at fault.
    ask: Callable[[Run, Sequence[Question]], Mapping[str, str]]
    requests_per_batch: int = 1


_ASKERS = {
    QuestionKind.DOI: _Asker(lookups.ask_dois),
    QuestionKind.ARXIV_ID: _Asker(lookups.ask_arxiv_ids),
    QuestionKind.VERSIONS: _Asker(lookups.ask_earlier_versions, 4),
    QuestionKind.SEARCH: _Asker(lookups.search_crossref, SINGLES_PER_BATCH),
    QuestionKind.TITLE_SEARCH: _Asker(lookups.search_datacite, SINGLES_PER_BATCH),
    QuestionKind.CROSSREF_STATUS: _Asker(checks.check_at_crossref),
    QuestionKind.OPENALEX_STATUS: _Asker(checks.check_at_openalex),
    QuestionKind.CROSSREF_COUNT: _Asker(checks.count_at_crossref),
    QuestionKind.OPENALEX_COUNT: _Asker(checks.count_at_openalex),
}


def batch_size(run: Run, kind: QuestionKind) -> int:
    return SINGLES_PER_BATCH if kind in SEARCHES else run.limits[SERVICE_OF[kind]].batch_size


def requests_per_batch(kind: QuestionKind) -> int:
    """About how many requests a full batch takes."""
    return _ASKERS[kind].requests_per_batch


def ask(run: Run, questions: Sequence[Question]) -> Mapping[str, str]:
    """Ask questions of one kind. Returns the unanswered subjects, with the service that failed."""
    kind = questions[0].kind
    failed = _ASKERS[kind].ask(run, questions)
    if failed and not run.stopped:
        down = {source for source in set(failed.values()) if run.services.paused_for(source)}
        with run.database.write() as connection:
            note_failures(connection, kind, failed, down)
    return failed


def ask_due(run: Run, questions: Iterable[Question], always: bool = False) -> bool:
    """Ask those that have no recent answer and that this command has not asked. Whether any."""
    due = list({q.name: q for q in questions if q.name not in run.asked}.values())
    if due and not (always or run.refetch):
        with run.database.read() as connection:
            due = due_among(connection, due, run.max_ages, times.now())
    run.asked.update(question.name for question in due)
    if due:
        _ask_side_by_side(run, due)
    return bool(due)


def _ask_side_by_side(run: Run, questions: list[Question]) -> None:
    tasks: dict[str, deque[Task]] = defaultdict(deque)
    with run.progress("Asking the registries", len(questions)) as advance, Lanes() as lanes:

        def ask_batch(batch: Sequence[Question]) -> None:
            ask(run, batch)
            advance(len(batch))

        for kind in QuestionKind:
            chosen = sorted(question for question in questions if question.kind is kind)
            # One search to a task, as a paper has too few to keep every connection busy.
            for batch in batched(chosen, 1 if kind in SEARCHES else batch_size(run, kind)):
                tasks[SERVICE_OF[kind]].append(partial(ask_batch, batch))
        for service, waiting in tasks.items():
            lanes.add(partial(_take, waiting), min(run.limits[service].at_once, len(waiting)))
        lanes.wait()


def _take(tasks: deque[Task]) -> Task | None:
    return tasks.popleft() if tasks else None
