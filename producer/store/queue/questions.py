"""Noting the questions that each paper raises, and counting them into the queue.

Noting is one small row for each paper, so a bulk load stays fast. `refresh` counts the notes
later, which gives each distinct question one row in `lookups` and the number of papers behind it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import orjson
from sqlalchemy import Connection, Row, bindparam, func, select

from producer.store.bulk import one_of, replace_rows
from producer.store.queue.kinds import (
    COUNTS,
    STATUSES,
    Priority,
    Question,
    QuestionKind,
    catalog_questions,
)
from producer.store.queue.lookups import Demand, change_demand
from producer.store.queue.tables import question_notes
from resolvers.model.reference import Reference
from resolvers.model.verdict import Verdict

CitedWorks = Sequence[tuple[Reference, Verdict]]

# A note lists subjects under headings. These two each stand for a question to two services.
_CITED_DOIS, _PAPER = "cited", "paper"
_KINDS_UNDER: dict[str, tuple[QuestionKind, ...]] = {
    _CITED_DOIS: STATUSES,
    _PAPER: COUNTS,
    **{kind.value: (kind,) for kind in QuestionKind},
}
_NO_QUESTIONS = "{}"
_notes = question_notes.c
_NOTE_OF_PAPER = select(_notes.questions).where(_notes.arxiv_id == bindparam("paper"))


class Note(NamedTuple):
    """One paper's questions: subjects by heading, and search texts by heading and subject."""

    questions: str
    search_texts: str | None = None


def note_questions(connection: Connection, decided: Mapping[str, CitedWorks], now: int) -> None:
    """Replace these papers' questions with those that their new verdicts raise."""
    notes = {arxiv_id: note_of(arxiv_id, cited) for arxiv_id, cited in decided.items()}
    store_notes(connection, notes, now)


def forget_questions(connection: Connection, arxiv_ids: Collection[str], now: int) -> None:
    """Ask nothing more on behalf of these papers."""
    store_notes(connection, dict.fromkeys(arxiv_ids, Note(_NO_QUESTIONS)), now)


def note_of(arxiv_id: str, cited: CitedWorks) -> Note:
    """The part of `note_questions` that needs no database."""
    subjects: dict[str, set[str]] = defaultdict(set, {_PAPER: {arxiv_id}})
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for reference, verdict in cited:
        if verdict.notice_doi:
            subjects[_CITED_DOIS].add(verdict.notice_doi)
        for kind, subject, text in catalog_questions(reference, verdict):
            subjects[kind.value].add(subject)
            if text:
                texts[kind.value][subject] = text
    in_order = {heading: sorted(subjects[heading]) for heading in sorted(subjects)}
    return Note(orjson.dumps(in_order).decode(), orjson.dumps(texts).decode() if texts else None)


def store_notes(connection: Connection, notes: Mapping[str, Note], now: int) -> None:
    held = {row.arxiv_id: row for row in _read_rows(connection, notes)}
    rows = []
    for arxiv_id, note in notes.items():
        old = held.get(arxiv_id)
        if old and old.questions == note.questions:
            continue
        in_lookups = old and (old.questions if old.counted else old.earlier_questions)
        rows.append((arxiv_id, note.questions, now, False, in_lookups, note.search_texts))
    replace_rows(connection, question_notes, rows)


def noted_questions(connection: Connection, arxiv_id: str) -> set[Question] | None:
    """A paper's questions without their texts; None if they have not been noted yet."""
    noted = connection.scalar(_NOTE_OF_PAPER, {"paper": arxiv_id})
    if noted is None:
        return None
    return {
        Question(kind, subject)
        for heading, subjects in orjson.loads(noted).items()
        for kind in _KINDS_UNDER[heading]
        for subject in subjects
    }


def uncounted_notes(connection: Connection, limit: int) -> list[str]:
    query = select(_notes.arxiv_id).where(_notes.counted.is_(False)).order_by(_notes.arxiv_id)
    return list(connection.scalars(query.limit(limit)))


def uncounted_backlog(connection: Connection) -> tuple[int, int | None]:
    """How many papers' notes are not counted yet, and when the oldest was written."""
    query = select(func.count(), func.min(_notes.noted_at)).where(_notes.counted.is_(False))
    papers, oldest = connection.execute(query).one()
    return papers, oldest


def count_notes(
    connection: Connection, arxiv_ids: Collection[str], priority: Priority, now: int
) -> list[str]:
    """Queue these papers' questions with at least this priority, and drop those they gave up.

    Returns the DOIs that they want looked up.
    """
    rows = _read_rows(connection, arxiv_ids)
    changes: dict[str, Counter[str]] = defaultdict(Counter)
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for row in rows:
        before = row.questions if row.counted else row.earlier_questions
        for heading, subjects in orjson.loads(before or _NO_QUESTIONS).items():
            changes[heading].subtract(subjects)
        for heading, subjects in orjson.loads(row.questions).items():
            changes[heading].update(subjects)
        for heading, by_subject in orjson.loads(row.search_texts or _NO_QUESTIONS).items():
            texts[heading] |= by_subject
    for heading, change in changes.items():
        demand = {
            subject: Demand(more, texts[heading].get(subject))
            for subject, more in change.items()
            # A question that a paper had before is queued already, but may have to move up.
            if more or priority > Priority.NEVER_ASKED
        }
        for kind in _KINDS_UNDER[heading]:
            change_demand(connection, kind, demand, priority, now)
    just_counted = one_of(_notes.arxiv_id, [row.arxiv_id for row in rows if not row.counted])
    counted = question_notes.update().values(
        counted=True, earlier_questions=None, search_texts=None
    )
    connection.execute(counted.where(just_counted))
    return [doi for doi, more in changes[QuestionKind.DOI.value].items() if more >= 0]


def _read_rows(connection: Connection, arxiv_ids: Iterable[str]) -> Sequence[Row[tuple[object]]]:
    query = select(question_notes).where(one_of(_notes.arxiv_id, list(arxiv_ids)))
    return connection.execute(query).all()
