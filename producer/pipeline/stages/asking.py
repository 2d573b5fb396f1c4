"""Putting questions to the services, for the night's queue and for single commands alike."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from producer import times
from producer.batches import batched
from producer.pipeline.run import Run
from producer.pipeline.stages import checks, lookups
from producer.store.queue.kinds import SEARCHES, Question, QuestionKind
from producer.store.queue.lookups import due_among, note_failures

# Asks and stores the answers. Returns the subjects that got none, with the service that failed.
Asker = Callable[[Run, Sequence[Question]], Mapping[str, str]]

_ASKERS: dict[QuestionKind, Asker] = {
    QuestionKind.DOI: lookups.ask_dois,
    QuestionKind.ARXIV_ID: lookups.ask_arxiv_ids,
    QuestionKind.SEARCH: lookups.search_crossref,
    QuestionKind.CROSSREF_STATUS: checks.check_at_crossref,
    QuestionKind.OPENALEX_STATUS: checks.check_at_openalex,
    QuestionKind.CROSSREF_COUNT: checks.count_at_crossref,
    QuestionKind.OPENALEX_COUNT: checks.count_at_openalex,
}


def ask(run: Run, questions: Sequence[Question]) -> Mapping[str, str]:
    """Ask questions of one kind. Returns the unanswered subjects, with the service that failed."""
    kind = questions[0].kind
    failed = _ASKERS[kind](run, questions)
    if failed:
        with run.database.write() as connection:
            note_failures(connection, kind, failed)
    return failed


def ask_due(run: Run, questions: Iterable[Question], always: bool = False) -> bool:
    """Ask those that have no recent answer and that this command has not asked. Whether any."""
    fresh = {q[:2]: q for q in questions if q[:2] not in run.asked and q.kind in _ASKERS}
    due = list(fresh.values())
    if due and not (always or run.refetch):
        with run.database.read() as connection:
            due = due_among(connection, due, run.max_ages, times.now())
    run.asked.update(question[:2] for question in due)
    for kind in QuestionKind:
        chosen = sorted(question for question in due if question.kind is kind)
        for batch in batched(chosen, 5 if kind in SEARCHES else 500):
            ask(run, batch)
    return bool(due)
