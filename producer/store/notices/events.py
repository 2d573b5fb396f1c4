"""Writing the events that count now."""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import ColumnElement, Connection, select

from producer.notices.events import Event, EventType
from producer.notices.freshness import latest_credible_time
from producer.notices.remarks import pack_remarks, unpack_remarks
from producer.store.bulk import delete_in, insert_rows, one_of
from producer.store.notices.change_log import changing_events
from producer.store.notices.tables import events


def replace_events(
    connection: Connection,
    source: str,
    found: Iterable[Event],
    origins: Collection[str] | None,
    now: int,
    first_seen: Mapping[Event, int] | None = None,
    first_read: bool = False,
) -> int:
    """Replace what these records of a source report, or all of it if `origins` is None.

    An event that stays keeps the time when it was first seen. During a feed's `first_read`, minor
    events are not logged. Returns how many events are new.
    """
    held = read_events(connection, source, origins)
    wanted = set(found)
    credible = latest_credible_time()
    seen_at = {event: at for event, at in held.items() if at <= credible}
    misdated = held.keys() - seen_at.keys()
    differing = (wanted ^ held.keys()) | misdated
    if not differing:
        return 0
    seen_at = {**(first_seen or {}), **seen_at}
    touched = {event.origin for event in differing}
    rows = [_row(e, seen_at.get(e, now)) for e in wanted if e.origin in touched]
    with changing_events(connection, {event.subject for event in differing}, now, first_read):
        delete_in(connection, events.c.origin, touched, events.c.source == source)
        insert_rows(connection, events, rows)
    return len(wanted - held.keys())


def extend_events(
    connection: Connection, source: str, first_seen: Mapping[Event, int], now: int
) -> int:
    """Add events from an account that may be older than ours, and so takes none away."""
    origins = {event.origin for event in first_seen}
    held = read_events(connection, source, origins)
    return replace_events(connection, source, [*first_seen, *held], origins, now, first_seen)


def read_events(
    connection: Connection, source: str, origins: Collection[str] | None = None
) -> dict[Event, int]:
    """A source's events, or those of some of its records, with when each was first seen."""
    scope: list[ColumnElement[bool]] = [events.c.source == source]
    if origins is not None:
        scope.append(one_of(events.c.origin, origins))
    rows = connection.execute(select(events).where(*scope)).all()
    return {
        Event(subject, source, origin, EventType(kind), day, doi, text, unpack_remarks(packed)): at
        for subject, _, origin, kind, day, doi, text, at, packed in rows
    }


def _row(event: Event, observed_at: int) -> tuple[object, ...]:
    subject, source, origin, kind, day, notice_doi, text, remarks = event
    packed = pack_remarks(remarks)
    return subject, str(source), origin, str(kind), day, notice_doi, text, observed_at, packed
