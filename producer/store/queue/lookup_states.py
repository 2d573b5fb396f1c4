"""Why an unmatched reference is still unmatched: nobody asked, asking failed, or it was in vain."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from sqlalchemy import Connection, select

from producer.store.bulk import one_of_named
from producer.store.queue.kinds import (
    IDENTIFIERS,
    SEARCHES,
    SERVICE_OF,
    Question,
    catalog_questions,
    identifier_questions,
    search_questions,
)
from producer.store.queue.lookups import Lookup
from producer.store.queue.questions import noted_questions
from producer.store.queue.tables import lookups
from resolvers.model.reference import Reference
from resolvers.model.verdict import Verdict

_LOOKUPS = select(lookups).where(one_of_named(lookups.c.question, "subjects"))


class LookupOutcome(StrEnum):
    NOT_ASKED = auto()
    COULD_NOT_ASK = auto()
    NOT_FOUND = auto()


class LookupState(NamedTuple):
    outcome: LookupOutcome
    # The services that are yet to be asked, that failed, or that were asked in vain.
    sources: tuple[str, ...]
    # For NOT_FOUND, the time of the oldest answer.
    asked_at: int | None = None


def lookup_states(
    connection: Connection, pairs: Sequence[tuple[Reference, Verdict]]
) -> list[LookupState | None]:
    """For verdicts straight from `resolve`. None: it is matched, or no service could help."""
    asked = [
        [] if verdict.work else catalog_questions(reference, verdict)
        for reference, verdict in pairs
    ]
    return _states(connection, asked)


def stored_lookup_states(
    connection: Connection, arxiv_id: str, pairs: Sequence[tuple[Reference, Verdict]]
) -> list[LookupState | None]:
    """The same for one paper's stored verdicts, which do not say what they wait for."""
    if all(verdict.work for _, verdict in pairs):
        return [None] * len(pairs)
    noted = noted_questions(connection, arxiv_id)
    asked = [[] if verdict.work else _noted_among(reference, noted) for reference, verdict in pairs]
    return _states(connection, asked)


def _noted_among(reference: Reference, noted: set[Question] | None) -> list[Question]:
    identifiers = identifier_questions(reference)
    if noted is None:
        # An imported record, or a paper that has had no backfill since an upgrade.
        return identifiers or search_questions(reference)
    possible = identifiers + search_questions(reference)
    return [question for question in possible if question._replace(text=None) in noted]


def _states(connection: Connection, asked: list[list[Question]]) -> list[LookupState | None]:
    asked = [[q for q in questions if q.kind in (*IDENTIFIERS, *SEARCHES)] for questions in asked]
    subjects = {question.subject for questions in asked for question in questions}
    rows = connection.execute(_LOOKUPS, {"subjects": subjects}).all() if subjects else ()
    held = {(row.kind, row.question): row for row in map(Lookup._make, rows)}
    return [_state(questions, held) if questions else None for questions in asked]


def _state(questions: list[Question], held: dict[tuple[str, str], Lookup]) -> LookupState:
    """Only answers to all of a reference's questions make it "not found"."""
    failed, unasked, answered = set(), set(), []
    for kind, subject, _ in questions:
        row = held.get((kind.value, subject))
        if row and row.answered_at:
            answered.append(row.answered_at)
        elif row and row.failed_source:
            failed.add(row.failed_source)
        else:
            unasked.add(SERVICE_OF[kind])
    if failed:
        return LookupState(LookupOutcome.COULD_NOT_ASK, tuple(sorted(failed)))
    if unasked:
        return LookupState(LookupOutcome.NOT_ASKED, tuple(sorted(unasked)))
    sources = sorted({SERVICE_OF[question.kind] for question in questions})
    return LookupState(LookupOutcome.NOT_FOUND, tuple(sources), min(answered))
