"""The queue of distinct questions: what is asked next, what was answered, and when to ask again."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Connection, bindparam, case, func, literal, select

from producer import times
from producer.notices.freshness import latest_credible_time
from producer.store.bulk import delete_in, insert_rows, one_of, one_of_named
from producer.store.notices.tables import events
from producer.store.papers.verdicts.reopening import note_changed_keys
from producer.store.queue.kinds import (
    COUNTS,
    IDENTIFIERS,
    STATUSES,
    Priority,
    Question,
    QuestionKind,
    subject_of_text,
)
from producer.store.queue.tables import lookups
from resolvers.keys import identifier_key

_lookups = lookups.c
_QUEUED = _lookups.queued.is_(True)
# These run several times a second all night, so they are built once.
_OF_KIND = select(lookups).where(_lookups.kind == bindparam("kind"))
_BY_SUBJECT = _OF_KIND.where(one_of_named(_lookups.question, "subjects"))
_HEAD = (
    _OF_KIND.where(_QUEUED, _lookups.priority >= bindparam("lowest"))
    .order_by(_lookups.priority.desc(), _lookups.papers.desc(), _lookups.queued_at.desc())
    .limit(bindparam("limit"))
)
# A question that has failed this often is probably at fault itself, and goes to the back.
FAILURES_BEFORE_DEMOTION = 5
# An identifier that was missing this few times is often one that is about to be registered.
_EARLY_MISSES = 3
# A verdict stops asking for an unregistered identifier, so the queue follows it up this often.
_FOLLOW_UPS = 6
# A search that found nothing waits up to this many times `miss_max_age_days`.
_LONGEST_SEARCH_WAIT = 12


class Lookup(NamedTuple):
    """A row of `lookups`."""

    question: str
    kind: str
    text: str | None = None
    papers: int = 0
    queued: bool = False
    priority: int = Priority.REPEAT.value
    queued_at: int = 0
    times_answered: int = 0
    answered_at: int | None = None
    unregistered: bool = False
    failures: int = 0
    failed_source: str | None = None


class Demand(NamedTuple):
    # How many more papers need the answer; negative if fewer do.
    papers: int
    text: str | None


class MaxAges(NamedTuple):
    """The settings that say when an answer is old, in microseconds."""

    receipt: int
    miss: int


def read_lookups(
    connection: Connection, kind: QuestionKind, subjects: Collection[str]
) -> dict[str, Lookup]:
    rows = connection.execute(_BY_SUBJECT, {"kind": kind.value, "subjects": subjects}).all()
    return {row.question: row for row in map(Lookup._make, rows)}


def change_demand(
    connection: Connection,
    kind: QuestionKind,
    demand: Mapping[str, Demand],
    priority: Priority,
    now: int,
) -> None:
    """Queue the unanswered questions that papers need, and drop those that none needs any more."""
    held = read_lookups(connection, kind, demand)
    earlier = _searched_by_text(connection, kind, demand, held)
    changed = []
    for subject, (more, text) in demand.items():
        old = held.get(subject)
        row = old or earlier.get(subject) or Lookup(subject, kind.value)
        if kind is QuestionKind.VERSIONS and not row.papers:
            row = row._replace(answered_at=None)
        row = row._replace(papers=row.papers + more, text=row.text or text)
        if not row.papers:
            row = row._replace(text=None, queued=False)
        elif row.answered_at is None and row.failures < FAILURES_BEFORE_DEMOTION:
            since = row.queued_at if row.queued else now
            raised = max(row.priority, priority.value)
            row = row._replace(queued=True, priority=raised, queued_at=since)
        if row != old:
            changed.append(row)
    _store(connection, kind, changed)


def note_answers(
    connection: Connection,
    kind: QuestionKind,
    answered: Collection[str],
    now: int,
    unregistered: Collection[str] = (),
) -> None:
    """Take answered questions out of the queue. Call it with the storing of their answers."""
    held = read_lookups(connection, kind, answered)
    rows, turned = [], []
    for subject in answered:
        old = held.get(subject) or Lookup(subject, kind.value)
        row = old._replace(
            queued=False,
            times_answered=old.times_answered + 1,
            answered_at=now,
            unregistered=subject in unregistered,
            failures=0,
            failed_source=None,
        )
        rows.append(row)
        if row.unregistered != old.unregistered:
            turned.append(identifier_key(subject))
    _store(connection, kind, rows)
    if turned:
        note_changed_keys(connection, turned)


def note_failures(
    connection: Connection, kind: QuestionKind, failed: Mapping[str, str], down: Collection[str]
) -> None:
    """Note which service could not be asked about each subject. An earlier answer stays.

    The failure of a service that is `down` is not held against the question.
    """
    held = read_lookups(connection, kind, failed)
    rows = []
    for subject, source in failed.items():
        row = held.get(subject) or Lookup(subject, kind.value)
        row = row._replace(failures=row.failures + (source not in down), failed_source=source)
        if row.failures >= FAILURES_BEFORE_DEMOTION:
            row = row._replace(priority=Priority.REPEAT.value)
        rows.append(row)
    _store(connection, kind, rows)


def due_among(
    connection: Connection, questions: Iterable[Question], max_ages: MaxAges, now: int
) -> list[Question]:
    """Those that were never answered, or whose answer is old enough to ask again."""
    names = {question: _names_of(question) for question in questions}
    query = select(_lookups.kind, _lookups.question).where(
        one_of(_lookups.question, {name for each in names.values() for name in each}),
        _lookups.answered_at.is_not(None),
        ~_is_old(max_ages, now),
        ~_QUEUED,
        # A verdict asks for versions only while we lack them, as after a paper's next version.
        _lookups.kind != QuestionKind.VERSIONS.value,
    )
    settled = {(row.kind, row.question) for row in connection.execute(query)}
    return [q for q in names if not any((q.kind.value, name) in settled for name in names[q])]


def queue_old_answers(connection: Connection, max_ages: MaxAges, now: int) -> None:
    """Queue again the questions that are still needed and whose wait is over."""
    followed_up = _lookups.unregistered & (_lookups.times_answered <= _FOLLOW_UPS)
    early_miss = _is_kind(IDENTIFIERS) & (_lookups.times_answered <= _EARLY_MISSES)
    of_new_paper = _lookups.priority > Priority.NEVER_ASKED.value
    priority = case((early_miss & of_new_paper, _lookups.priority), else_=Priority.REPEAT.value)
    connection.execute(
        lookups.update()
        .where(~_QUEUED, (_lookups.papers > 0) | followed_up, _is_old(max_ages, now))
        .values(queued=True, queued_at=now, priority=priority)
    )


def queue_warnings(connection: Connection, now: int, among: Collection[str] | None = None) -> None:
    """Put first the missing DOIs that a source has reported an event about since we last asked."""
    reported = select(events.c.subject).where(
        events.c.subject == _lookups.question,
        events.c.observed_at > func.coalesce(_lookups.answered_at, 0),
    )
    named = select(events.c.subject)
    connection.execute(
        lookups.update()
        .where(_lookups.question.in_(named) if among is None else one_of(_lookups.question, among))
        .where(_lookups.kind == QuestionKind.DOI.value, _lookups.papers > 0, reported.exists())
        .where(_lookups.failures < FAILURES_BEFORE_DEMOTION)
        .values(
            queued=True,
            priority=Priority.WARNING.value,
            queued_at=case((_QUEUED, _lookups.queued_at), else_=now),
        )
    )


def next_lookups(
    connection: Connection, kind: QuestionKind, lowest: Priority, limit: int
) -> list[Lookup]:
    """The head of the queue: the highest priority, then the most cited, then the newest."""
    values = {"kind": kind.value, "lowest": lowest.value, "limit": limit}
    return list(map(Lookup._make, connection.execute(_HEAD, values).all()))


def _is_old(max_ages: MaxAges, now: int) -> ColumnElement[bool]:
    """Whether an answer is due again. One that is dated in the future always is.

    A receipt or a count is renewed at a fixed age. Any other question is only still needed
    because its answer did not help, so its wait doubles each time.
    """
    doubling = range(12)
    for_identifier = [min(times.DAY << n, max_ages.miss) for n in doubling]
    for_search = [max_ages.miss * min(1 << n, _LONGEST_SEARCH_WAIT) for n in doubling]
    answered_before = case(
        (_is_kind((*STATUSES, *COUNTS)), _cutoff(max_ages.receipt, now)),
        (_is_kind(IDENTIFIERS), _cutoff_by_misses(for_identifier, now)),
        else_=_cutoff_by_misses(for_search, now),
    )
    return (_lookups.answered_at <= answered_before) | (
        _lookups.answered_at > latest_credible_time()
    )


def _cutoff_by_misses(waits: list[int], now: int) -> ColumnElement[int]:
    cutoffs = {misses: _cutoff(wait, now) for misses, wait in enumerate(waits, 1)}
    return case(cutoffs, value=_lookups.times_answered, else_=_cutoff(waits[-1], now))


def _cutoff(wait: int, now: int) -> ColumnElement[int]:
    return literal(now - times.by_the_next_run(wait), BigInteger)


def _is_kind(kinds: Iterable[QuestionKind]) -> ColumnElement[bool]:
    return _lookups.kind.in_([kind.value for kind in kinds])


def _names_of(question: Question) -> set[str]:
    """The subjects under which its answer may be stored."""
    if question.kind is QuestionKind.SEARCH and question.text:
        return {question.subject, subject_of_text(question.text)}
    return {question.subject}


def _searched_by_text(
    connection: Connection, kind: QuestionKind, demand: Mapping[str, Demand], held: Collection[str]
) -> dict[str, Lookup]:
    """For new searches, the answer that is stored under the same text, if there is one."""
    if kind is not QuestionKind.SEARCH:
        return {}
    new = {subject_of_text(d.text): s for s, d in demand.items() if d.text and s not in held}
    return {
        new[name]: Lookup(new[name], kind.value)._replace(
            times_answered=row.times_answered, answered_at=row.answered_at
        )
        for name, row in read_lookups(connection, kind, new).items()
    }


def _store(connection: Connection, kind: QuestionKind, rows: Collection[Lookup]) -> None:
    """Replace rows. One that was never tried and that no paper needs is not kept."""
    subjects = [row.question for row in rows]
    delete_in(connection, _lookups.question, subjects, _lookups.kind == kind.value)
    kept = sorted(row for row in rows if row.papers or row.answered_at or row.failed_source)
    insert_rows(connection, lookups, kept)
