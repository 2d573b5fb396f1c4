"""Writing the log of what happened, in the transaction that makes each change."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, select

from producer.notices.changes import Change, ChangeKind, CitingEntry, Decision, VerdictChange
from producer.notices.events import EventType
from producer.notices.evidence import Evidence, StoredEvent
from producer.notices.mentions import warnings
from producer.notices.shown_events import shown_events
from producer.notices.standing import UNATTESTED, WorkStanding, find_standing, subject_doi
from producer.notices.summary import Standing
from producer.store.bulk import insert_rows, one_of
from producer.store.notices.change_reading import last_change_id
from producer.store.notices.citers import Citers, read_citers
from producer.store.notices.evidence import read_event_evidence
from producer.store.notices.tables import change_log
from producer.store.papers.staleness import outdate_subjects, with_aliases

# A feed's first read brings decades of these, and they are no news.
_MINOR_EVENTS = (EventType.CORRECTION, EventType.OTHER)


class _FallenWork(NamedTuple):
    """A work that no longer stands, as one entry cites or mentions it."""

    subject: str
    title: str | None
    standing: Standing
    events: tuple[StoredEvent, ...]
    mention: str | None = None


@contextmanager
def changing_events(
    connection: Connection, subjects: Collection[str], now: int, first_read: bool = False
) -> Iterator[None]:
    """Around a change to these subjects' events: log it for cited works, and outdate records."""
    showing = with_aliases(connection, subjects) if subjects else set()
    citers = read_citers(connection, showing) if showing else {}
    before = read_event_evidence(connection, citers) if citers else None
    yield
    outdate_subjects(connection, showing)
    if before is not None:
        after = read_event_evidence(connection, citers)
        changes = [
            change
            for subject in sorted(citers)
            for change in _event_changes(subject, citers[subject], before, after, now)
            if not (first_read and change.details["notice"]["type"] in _MINOR_EVENTS)
        ]
        _append(connection, changes)


def log_verdicts(connection: Connection, changes: Sequence[VerdictChange], now: int) -> None:
    """Log changed verdicts, and new citations of works that no longer stand.

    A first verdict is not a change, so a bulk load logs only its citations of such works.
    """
    if not changes:
        return
    logged = [
        Change(now, ChangeKind.VERDICT_CHANGED, None, [_entry(change)], details)
        for change in changes
        if change.old and (details := _verdict_details(change.old, change.new))
    ]
    _append(connection, logged + _new_citations(connection, changes, now))


def _event_changes(
    subject: str, citers: Citers, before: Evidence, after: Evidence, now: int
) -> Iterator[Change]:
    doi = subject_doi(subject)
    old, new = (shown_events(each.events.get(subject, ()), doi) for each in (before, after))
    was, standing = WorkStanding(old).standing, WorkStanding(new).standing
    # An entry that only mentions the work is told of nothing but its fall or return.
    has_turned = was.no_longer_stands != standing.no_longer_stands
    entries = [entry for entry in citers.entries if has_turned or not entry.mention]
    lost, gained = _only_in(old, new), _only_in(new, old)
    details = {"title": citers.title, "standing": standing, "previous_standing": was}
    for kind, found in (ChangeKind.EVENT_LOST, lost), (ChangeKind.EVENT_GAINED, gained):
        for event in found if entries else ():
            yield Change(now, kind, subject, entries, details | {"notice": event.as_json()})


def _only_in(events: Sequence[StoredEvent], others: Sequence[StoredEvent]) -> list[StoredEvent]:
    """An event whose reason or date was merely corrected is the same event."""
    unmatched = Counter((event.source, event.type, event.notice_doi) for event in others)
    found = []
    for event in events:
        identity = event.source, event.type, event.notice_doi
        unmatched[identity] -= 1
        if unmatched[identity] < 0:
            found.append(event)
    return found


def _verdict_details(old: Decision, new: Decision) -> dict[str, Any] | None:
    if (old.status, _work_name(old)) == (new.status, _work_name(new)):
        return None
    return {"old": _decision_json(old), "new": _decision_json(new)}


def _work_name(decision: Decision) -> str | None:
    """What tells the linked work from another. An imported record has work_ids of its own."""
    cited = decision.cited
    if cited and cited.metadata_source in UNATTESTED:
        return None
    return (cited and (cited.arxiv_id or cited.doi)) or decision.work_id


def _decision_json(decision: Decision) -> dict[str, str | None]:
    cited = decision.cited
    return {
        "status": str(decision.status),
        "work_id": decision.work_id,
        "title": decision.title,
        "doi": cited.doi if cited else None,
        "arxiv_id": cited.arxiv_id if cited else None,
    }


def _new_citations(
    connection: Connection, changes: Sequence[VerdictChange], now: int
) -> list[Change]:
    """One change for each entry that has come to name a work that no longer stands."""
    named = {subject for change in changes for subject in _subjects(change.new)}
    evidence = read_event_evidence(connection, named)
    found = []
    for change in changes:
        if fallen := _fallen_works(change.new, evidence):
            known = _fallen_works(change.old, evidence) if change.old else []
            told = {(work.subject, work.mention is None) for work in known}
            found += [
                (_entry(change, work.mention), work)
                for work in fallen
                if (work.subject, work.mention is None) not in told
            ]
    # A new version of a paper, or its list imported again, repeats its citations.
    logged = _logged_citations(connection, {entry.arxiv_id for entry, _ in found})
    return [
        Change(now, ChangeKind.CITES_RETRACTED, work.subject, [entry], _work_details(work))
        for entry, work in found
        if work.subject not in logged[entry.arxiv_id]
    ]


def _subjects(decision: Decision) -> set[str]:
    cited = decision.cited
    linked = (cited.notice_subject, cited.arxiv_id) if cited else ()
    return {*filter(None, linked), *(mention.subject for mention in decision.mentions)}


def _fallen_works(decision: Decision, evidence: Evidence) -> list[_FallenWork]:
    cited = decision.cited
    linked = find_standing(cited, evidence)
    found = []
    if cited and linked.standing.no_longer_stands:
        names = [name for name in (cited.notice_subject, cited.arxiv_id) if name]
        subject = max(names, key=lambda name: _has_fallen(name, evidence), default=decision.work_id)
        found.append(_FallenWork(subject or "", decision.title, linked.standing, linked.events))
    for mention, standing, events in warnings(decision.mentions, evidence, linked):
        subject, kind, title = mention
        found.append(_FallenWork(subject, title, standing, events, str(kind)))
    return found


def _has_fallen(subject: str, evidence: Evidence) -> bool:
    return WorkStanding(tuple(evidence.events.get(subject, ()))).standing.no_longer_stands


def _work_details(work: _FallenWork) -> dict[str, Any]:
    events = [event.as_json() for event in work.events]
    return {"title": work.title, "standing": work.standing, "events": events}


def _logged_citations(connection: Connection, papers: Collection[str]) -> Mapping[str, set[str]]:
    logged = defaultdict(set)
    if papers:
        paper = change_log.c.citing_arxiv_id
        query = select(paper, change_log.c.subject).where(one_of(paper, papers))
        for arxiv_id, subject in connection.execute(query):
            logged[arxiv_id].add(subject)
    return logged


def _entry(change: VerdictChange, mention: str | None = None) -> CitingEntry:
    return CitingEntry(change.arxiv_id, change.reference_index, change.part, mention)


def _append(connection: Connection, changes: Sequence[Change]) -> None:
    if not changes:
        return
    last_id = last_change_id(connection)
    rows = []
    for number, (logged_at, kind, subject, cited_by, details) in enumerate(changes, last_id + 1):
        paper = cited_by[0].arxiv_id if kind is ChangeKind.CITES_RETRACTED else None
        texts = orjson.dumps(list(map(tuple, cited_by))).decode(), orjson.dumps(details).decode()
        rows.append((number, logged_at, kind.value, subject, paper, *texts))
    insert_rows(connection, change_log, rows)
