"""Reading the events and receipts of a batch of works, in one statement."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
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
from producer.notices.remarks import spell_reason, unpack_remarks
from producer.notices.standing import CitedWork
from producer.store.bulk import one_of_named
from producer.store.notices.tables import doi_aliases, events, receipts, status_cache
from producer.store.papers.tables import imported_receipts


def read_evidence(connection: Connection, works: Iterable[CitedWork]) -> Evidence:
    subjects = {name for work in works for name in (work.notice_subject, work.arxiv_id) if name}
    return read_subjects_evidence(connection, subjects, ())


def read_subjects_evidence(
    connection: Connection, subjects: Iterable[str], imported_records: Iterable[str]
) -> Evidence:
    evidence = Evidence({}, defaultdict(dict), defaultdict(list), defaultdict(dict))
    given = {"subjects": subjects, "papers": imported_records}
    for kind, subject, source, observed_at, *rest in connection.execute(_evidence(), given).all():
        if kind == "feed":
            evidence.feeds[source] = observed_at
        elif kind == "event":
            event_type, date, notice_doi, source_text, packed = rest
            remarks = unpack_remarks(packed)
            reason, codes = spell_reason(remarks, source_text), tuple(r.code for r in remarks)
            event = StoredEvent(source, observed_at, event_type, date, notice_doi, reason, codes)
            evidence.events[subject].append(event)
        elif kind == "imported":
            evidence.imported[subject, rest[0]][source] = observed_at
        else:
            evidence.lookups[subject][source] = observed_at
    return evidence


@cache
def _evidence() -> CompoundSelect[*tuple[Any, ...]]:
    stored, aliases, statuses = events.c, doi_aliases.c, status_cache.c
    feeds, imported = receipts.c, imported_receipts.c

    def arm(kind: str, *columns: Any) -> Select[*tuple[Any, ...]]:
        padding = [cast(null(), Text)] * (8 - len(columns))
        return select(literal_column(f"'{kind}'"), *columns, *padding)

    event = stored["source", "observed_at", "type", "date", "notice_doi", "reason", "remarks"]
    held_at = cast(case((statuses.held, statuses.observed_at)), BigInteger)
    return union_all(
        arm("event", stored.subject, *event).where(one_of_named(stored.subject, "subjects")),
        arm("event", aliases.doi, *event).where(
            one_of_named(aliases.doi, "subjects"), stored.subject == aliases.alias
        ),
        arm("lookup", statuses.subject, statuses.source, held_at).where(
            one_of_named(statuses.subject, "subjects")
        ),
        arm("feed", feeds.source, feeds.source, feeds.observed_at).where(
            feeds.observed_at.is_not(None)
        ),
        arm("imported", *imported["arxiv_id", "source", "observed_at", "observation_id"]).where(
            one_of_named(imported.arxiv_id, "papers")
        ),
    )
