"""Writing events, and finding the ones not yet reported."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import Connection, select, union

from producer.notices.events import Event, EventType
from producer.notices.remarks import pack_remarks, unpack_remarks
from producer.store.bulk import delete_in, insert_rows, one_of
from producer.store.catalog.tables import cited_works
from producer.store.notices.tables import doi_aliases, events
from producer.store.papers.staleness import outdate_subjects, with_aliases
from producer.store.papers.tables import links
from resolvers.model.work import Work


def replace_events(
    connection: Connection,
    source: str,
    found: Iterable[Event],
    origins: Collection[str] | None,
    now: int,
) -> int:
    """Replace what these records of a source report, or all of it if `origins` is None.

    An event that stays keeps the time when it was first seen. Returns how many are new.
    """
    scope = [events.c.source == source]
    if origins is not None:
        scope.append(one_of(events.c.origin, origins))
    rows = connection.execute(select(events).where(*scope)).all()
    held = {(*row[:-3], row.remarks): (row.observed_at, row.reported) for row in rows}
    wanted = {(*e[:3], str(e.type), *e[4:7], pack_remarks(e.remarks)) for e in found}
    differing = wanted ^ held.keys()
    touched = {event[2] for event in differing}
    delete_in(connection, events.c.origin, touched, events.c.source == source)
    # A row that is merely reworded is not news.
    reported = {(event[0], *event[3:5]) for event, (_, is_reported) in held.items() if is_reported}
    kept = [
        (*event[:-1], *held.get(event, (now, (event[0], *event[3:5]) in reported)), event[-1])
        for event in wanted
        if event[2] in touched
    ]
    insert_rows(connection, events, kept)
    outdate_subjects(connection, {event[0] for event in differing})
    return len(wanted - held.keys())


def add_events(connection: Connection, found: Collection[Event], now: int) -> int:
    """For an account that may be older than ours, and so must not take any event away."""
    added = 0
    for source in {event.source for event in found}:
        new = [event for event in found if event.source == source]
        origins = {event.origin for event in new}
        query = select(*events.c[Event._fields]).where(
            events.c.source == source, one_of(events.c.origin, origins)
        )
        held = [Event._make((*r[:-1], unpack_remarks(r[-1]))) for r in connection.execute(query)]
        added += replace_events(connection, source, [*new, *held], origins, now)
    return added


def store_aliases(connection: Connection, works: Iterable[Work]) -> None:
    pairs = ((work.doi, alias) for work in works for alias in work.aliases if work.doi)
    wanted = {way for a, b in pairs if a != b for way in ((a, b), (b, a))}
    if wanted:
        query = select(doi_aliases).where(one_of(doi_aliases.c.doi, {doi for doi, _ in wanted}))
        new = wanted - set(map(tuple, connection.execute(query)))
        insert_rows(connection, doi_aliases, list(new))
        outdate_subjects(connection, {doi for doi, _ in new})


def take_unreported(connection: Connection, types: Collection[str]) -> set[str]:
    """The subjects that such an event has hit since the last call, and not already before."""
    unreported = events.c.reported.is_(False)
    serious = select(events.c.subject).where(one_of(events.c.type, types))
    subjects = set(connection.scalars(serious.where(unreported)))
    known = serious.where(one_of(events.c.subject, subjects), events.c.reported.is_(True))
    reinstated = select(events.c.subject).where(events.c.type == EventType.REINSTATEMENT.value)
    subjects -= set(connection.scalars(known.where(events.c.subject.not_in(reinstated))))
    connection.execute(events.update().where(unreported).values(reported=True))
    return with_aliases(connection, subjects)


def citing_references(
    connection: Connection, subjects: Collection[str]
) -> dict[str, list[tuple[str, int, str | None]]]:
    """For each cited subject: the citing paper, the reference_index and the work's title."""
    subject, preprint = links.c.notice_subject, links.c.pith_arxiv_id
    citation = select(*links.primary_key.columns, cited_works.c.title).join_from(
        links, cited_works, cited_works.c.id == links.c.work
    )
    arms = (
        citation.add_columns(subject).where(one_of(subject, subjects)),
        citation.add_columns(preprint).where(
            one_of(preprint, subjects), cited_works.c.arxiv_id.is_not(None)
        ),
    )
    found = defaultdict(list)
    for citing, index, title, cited in connection.execute(union(*arms)):
        found[cited].append((citing, index, title))
    return found
