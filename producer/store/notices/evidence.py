"""Reading the events and receipts of a batch of works, in one statement."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    CompoundSelect,
    Connection,
    Select,
    Text,
    case,
    cast,
    literal_column,
    null,
    select,
    union_all,
)

from producer.notices.evidence import Evidence, StoredEvent
from producer.notices.remarks import Code, spell_reason, unpack_remarks
from producer.notices.standing import CitedWork
from producer.store.bulk import one_of_named
from producer.store.notices.tables import doi_aliases, events, receipts, status_cache

_EVENT_COLUMNS = events.c[
    "source", "observed_at", "type", "date", "notice_doi", "reason", "remarks"
]


def read_evidence(connection: Connection, works: Iterable[CitedWork]) -> Evidence:
    subjects = {name for work in works for name in (work.notice_subject, work.arxiv_id) if name}
    return read_subjects_evidence(connection, subjects)


def read_subjects_evidence(connection: Connection, subjects: Iterable[str]) -> Evidence:
    return _read(connection, subjects, with_receipts=True)


def read_event_evidence(connection: Connection, subjects: Iterable[str]) -> Evidence:
    """The events alone, for callers that do not ask whether a work was checked."""
    return _read(connection, subjects, with_receipts=False)


def _read(connection: Connection, subjects: Iterable[str], with_receipts: bool) -> Evidence:
    evidence = Evidence({}, defaultdict(dict), defaultdict(list))
    rows = connection.execute(_query(with_receipts), {"subjects": list(subjects)}).all()
    for kind, subject, source, observed_at, event_type, date, notice_doi, text, remarks in rows:
        if kind == "lookup":
            evidence.lookups[subject][source] = observed_at
        elif kind == "feed":
            evidence.feeds[source] = observed_at
        else:
            facts = source, observed_at, event_type, date, notice_doi
            evidence.events[subject].append(StoredEvent(*facts, *_reason_and_codes(remarks, text)))
    return evidence


def _reason_and_codes(packed: str | None, text: str | None) -> tuple[str | None, tuple[Code, ...]]:
    remarks = _unpack(packed)
    return spell_reason(remarks, text), tuple(remark.code for remark in remarks)


# Most events share their remarks.
_unpack = lru_cache(maxsize=1024)(unpack_remarks)


@cache
def _query(with_receipts: bool) -> CompoundSelect[*tuple[Any, ...]]:
    """Rows of a kind, a subject and the columns of an event, padded with nulls."""

    def rows(kind: str, subject: Any, *columns: Any) -> Select[*tuple[Any, ...]]:
        padding = [cast(null(), Text)] * (len(_EVENT_COLUMNS) - len(columns))
        return select(literal_column(f"'{kind}'"), subject, *columns, *padding)

    def asked(column: Any) -> Any:
        return one_of_named(column, "subjects")

    subject, aliases, statuses, feeds = events.c.subject, doi_aliases.c, status_cache.c, receipts.c
    own = rows("event", subject, *_EVENT_COLUMNS).where(asked(subject))
    shared = rows("event", aliases.doi, *_EVENT_COLUMNS)
    shared = shared.where(asked(aliases.doi), subject == aliases.alias)
    if not with_receipts:
        return union_all(own, shared)
    held_at = cast(case((statuses.held, statuses.observed_at)), BigInteger)
    looked_up = rows("lookup", statuses.subject, statuses.source, held_at)
    synced = rows("feed", feeds.source, feeds.source, feeds.observed_at)
    return union_all(
        own,
        shared,
        looked_up.where(asked(statuses.subject)),
        synced.where(feeds.observed_at.is_not(None)),
    )
