"""Storing what sources say about events, and deriving from it the events that count."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Protocol

import orjson
from sqlalchemy import Connection, select

from producer import times
from producer.notices.events import Event, EventType, subject_of_work
from producer.notices.evidence import Feed
from producer.notices.remarks import pack_remarks, unpack_remarks
from producer.notices.statements import (
    Route,
    Statement,
    current_statement,
    is_disowned,
    is_later,
    keep_latest,
    mirrored_notice,
)
from producer.store.bulk import delete_in, insert_rows, one_of, pack, unpack
from producer.store.catalog.held import stated_dates
from producer.store.notices.aliases import read_aliases, store_redirects
from producer.store.notices.events import extend_events, replace_events
from producer.store.notices.pairing import pair_new_works, pair_subjects, without_identifier
from producer.store.notices.receipts import answered_since, read_feed
from producer.store.notices.tables import event_statements, events
from producer.store.notices.title_labels import store_title_labels
from resolvers.model.work import MetadataSource, Work

_CROSSREF, _OPENALEX = MetadataSource.CROSSREF.value, MetadataSource.OPENALEX.value
# The sources whose catalog entries can report events.
_REPORTING = (_CROSSREF, _OPENALEX, MetadataSource.DBLP.value)

# By origin and route.
_Held = dict[str, dict[Route, Statement]]


class WorkWithEvents(Protocol):
    """A `CrossrefRecord` or a `FlaggedWork`."""

    @property
    def work(self) -> Work: ...
    @property
    def events(self) -> tuple[Event, ...]: ...


def store_entry_events(
    connection: Connection,
    entries: Iterable[Work | WorkWithEvents],
    now: int,
    from_file: bool,
    first_read: bool = False,
) -> int:
    """Store what these entries say about events and aliases. Returns how many events are new.

    Call it after `store_works`, in the same transaction, with every entry of the batch: one
    without events can take an earlier one away, or be another record of a retracted work.
    """
    by_source: dict[str, list[tuple[Work, tuple[Event, ...]]]] = defaultdict(list)
    for entry in entries:
        work, found = (entry, ()) if isinstance(entry, Work) else (entry.work, entry.events)
        by_source[str(work.source)].append((work, found))
    added = 0
    for source, pairs in by_source.items():
        if source in _REPORTING:
            offered, current_works = _statements(connection, source, pairs, now, from_file)
            if source == _CROSSREF:
                store_redirects(connection, current_works, now, from_file)
            added += _store(connection, source, offered, now, first_read=first_read)
        works = [work for work, _ in pairs]
        store_title_labels(connection, source, works, now)
        pair_subjects(connection, without_identifier([w for w, found in pairs if found]), now)
        pair_new_works(connection, works, now)
    return added


def store_answered_events(
    connection: Connection, source: str, answers: Mapping[str, Iterable[Event]], now: int
) -> int:
    """Store a service's answers about the notices on some DOIs, also those that list none."""
    offered = [
        (doi, Statement(Route.LIVE, None, now, frozenset(found))) for doi, found in answers.items()
    ]
    return _store(connection, source, offered, now)


def store_quoted_events(connection: Connection, quoted: Sequence[tuple[Event, int]]) -> None:
    """Store the events of an imported record, each with the time when it was observed.

    They count until the source itself is read at a later time.
    """
    now = times.now()
    for source in {event.source for event, _ in quoted}:
        seen = {event: at for event, at in quoted if event.source == source}
        if source in (Feed.ARXIV, Feed.RETRACTION_WATCH):
            unread = {e: at for e, at in seen.items() if not _was_read_since(connection, e, at)}
            extend_events(connection, source, unread, now)
        else:
            offered = [
                (event.origin, Statement(Route.QUOTED, None, at, frozenset({event})))
                for event, at in seen.items()
            ]
            _store(connection, source, offered, now, seen)


def notices_unread_since(connection: Connection, since: int, limit: int) -> list[str]:
    """Crossref's notices that we hold, and that no feed or look-up has shown since then."""
    stored = event_statements.c
    query = (
        select(stored.origin)
        .where(stored.source == _CROSSREF, stored.route == Route.LIVE.value)
        .where(stored.targets.is_not(None), stored.read_at < since)
        .order_by(stored.read_at)
        .limit(limit)
    )
    return list(connection.scalars(query))


def _was_read_since(connection: Connection, event: Event, since: int) -> bool:
    if event.source == Feed.ARXIV:
        return bool(answered_since(connection, event.source, [event.subject], since))
    return (read_feed(connection, Feed.RETRACTION_WATCH).receipt_at or 0) > since


def _statements(
    connection: Connection,
    source: str,
    entries: Sequence[tuple[Work, tuple[Event, ...]]],
    now: int,
    from_file: bool,
) -> tuple[list[tuple[str, Statement]], list[Work]]:
    """One source's entries as statements by origin, and the works that are not outdated."""
    # Nearly all of a file's records report nothing, and only the catalog keeps their dates.
    reporting = [work.source_id for work, found in entries if from_file and (found or work.aliases)]
    newest = stated_dates(connection, source, reporting) if reporting else {}
    offered, current_works = [], []
    for work, found in entries:
        if from_file and not (found or work.updated or work.aliases):
            continue
        origin = subject_of_work(work) if source == _OPENALEX else work.source_id
        statement = Statement(Route.FILE if from_file else Route.LIVE, work.updated, now)
        if found:
            targets = frozenset(e.subject for e in found if e.notice_doi == origin) - {origin}
            statement = statement._replace(
                events=frozenset(found), targets=targets, ever_targets=targets
            )
        if is_later(newest.get(work.source_id), work.updated):
            dated = newest[work.source_id]
            statement = statement._replace(dated=dated, events=frozenset(), targets=frozenset())
        else:
            current_works.append(work)
        offered.append((origin, statement))
    return offered, current_works


def _store(
    connection: Connection,
    source: str,
    offered: Sequence[tuple[str, Statement]],
    now: int,
    first_seen: Mapping[Event, int] | None = None,
    first_read: bool = False,
) -> int:
    """Keep the later of each offered and held statement, and derive their events again."""
    held = _read(connection, source, {origin for origin, _ in offered})
    touched: _Held = {}
    silent_files = []
    for origin, statement in offered:
        if statement.route is Route.FILE and not (statement.events or statement.ever_targets):
            silent_files.append((origin, statement))
            continue
        routes = touched[origin] = held.setdefault(origin, {})
        routes[statement.route] = keep_latest(routes.get(statement.route), statement)
    for origin, statement in silent_files:
        if Route.FILE in held.get(origin, ()):
            routes = touched[origin] = held[origin]
            routes[Route.FILE] = keep_latest(routes[Route.FILE], statement)
    if not touched:
        return 0
    _write(connection, source, touched)

    current = {origin: current_statement(routes) for origin, routes in touched.items()}
    if source == _CROSSREF:
        current |= _read_current(connection, _papers_of_notices(connection, current))
        found = _without_disowned(connection, current)
    else:
        found = [event for statement in current.values() for event in statement.events]
    return replace_events(connection, source, found, current, now, first_seen, first_read)


def _papers_of_notices(connection: Connection, notices: Mapping[str, Statement]) -> set[str]:
    """The other records whose events depend on what these notices say."""
    named = {origin for origin, statement in notices.items() if statement.ever_targets}
    if not named:
        return set()
    repeating = select(events.c.origin, events.c.source).where(one_of(events.c.notice_doi, named))
    papers = {origin for origin, source in connection.execute(repeating) if source == _CROSSREF}
    papers.update(*(notices[origin].ever_targets for origin in named))
    return papers - notices.keys()


def _without_disowned(connection: Connection, current: Mapping[str, Statement]) -> list[Event]:
    """The events of these records, less those whose notice has been pointed elsewhere."""
    found = [event for statement in current.values() for event in statement.events]
    mirrored = {event: notice for event in found if (notice := mirrored_notice(event))}
    notices = {**_read_current(connection, set(mirrored.values()) - current.keys()), **current}
    aliases = read_aliases(connection, {event.origin for event in mirrored})
    disowned = set()
    for event, notice in mirrored.items():
        names = {event.origin, *(row.alias for row in aliases.get(event.origin, ()))}
        if notice in notices and is_disowned(event, current[event.origin], notices[notice], names):
            disowned.add(event)
    return [event for event in found if event not in disowned]


def _read_current(connection: Connection, origins: Collection[str]) -> dict[str, Statement]:
    held = _read(connection, _CROSSREF, origins)
    return {origin: current_statement(routes) for origin, routes in held.items()}


def _read(connection: Connection, source: str, origins: Collection[str]) -> _Held:
    if not origins:
        return {}
    stored = event_statements.c
    query = select(event_statements).where(stored.source == source, one_of(stored.origin, origins))
    held: _Held = defaultdict(dict)
    for row in connection.execute(query).all():
        found = frozenset(
            Event(
                subject, source, row.origin, EventType(kind), day, doi, text, unpack_remarks(codes)
            )
            for subject, kind, day, doi, text, codes in orjson.loads(row.events or "[]")
        )
        targets = frozenset(unpack(row.targets)), frozenset(unpack(row.ever_targets))
        route = Route(row.route)
        held[row.origin][route] = Statement(route, row.dated, row.read_at, found, *targets)
    return dict(held)


def _write(connection: Connection, source: str, statements: _Held) -> None:
    rows = []
    for origin, routes in statements.items():
        for route, dated, read_at, found, targets, ever_targets in routes.values():
            listed = [
                (e.subject, e.type, e.date, e.notice_doi, e.reason, pack_remarks(e.remarks))
                for e in found
            ]
            packed = orjson.dumps(listed).decode() if listed else None
            named = pack(sorted(targets)), pack(sorted(ever_targets))
            rows.append((source, origin, route.value, dated, read_at, packed, *named))
    delete_in(
        connection, event_statements.c.origin, statements, event_statements.c.source == source
    )
    insert_rows(connection, event_statements, rows)
