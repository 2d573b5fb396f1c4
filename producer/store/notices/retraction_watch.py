"""Storing a Retraction Watch file: its events, its papers and their PMIDs."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from producer.notices.events import Event
from producer.notices.evidence import Feed
from producer.notices.mentions import pmid_subject
from producer.sources.retraction_watch.events import RetractionWatchFile
from producer.store.bulk import delete_in, insert_rows
from producer.store.catalog.held import source_ids
from producer.store.catalog.works import remove_statements, store_works
from producer.store.notices.aliases import Alias, change_aliases
from producer.store.notices.events import extend_events, read_events, replace_events
from producer.store.notices.pairing import pair_subjects, paired_subjects, without_identifier
from producer.store.notices.tables import doi_aliases, status_cache
from producer.store.papers.staleness import outdate_subjects
from resolvers.model.work import Work

_SOURCE = Feed.RETRACTION_WATCH.value


def add_rows(connection: Connection, file: RetractionWatchFile, now: int) -> int:
    """Store a file that may be partial, and so takes nothing away. Returns the new events."""
    ids = [work.source_id for work in file.works]
    held = {event.origin: event.subject for event in read_events(connection, _SOURCE, ids)}
    # If its Record ID now names another paper, both stay until a whole file decides.
    works = [
        work._replace(source_id=work.doi)
        if work.doi and held.get(work.source_id, work.doi) != work.doi
        else work
        for work in file.works
    ]
    store_works(connection, works, now)
    added = extend_events(connection, _SOURCE, dict.fromkeys(file.events, now), now)
    _store_pmids(connection, _pmid_pairs(file), set(), now)
    pair_subjects(connection, without_identifier(works), now)
    return added


def replace_rows(
    connection: Connection,
    file: RetractionWatchFile,
    changed_works: Collection[Work],
    kept: Collection[Event],
    now: int,
    first_read: bool,
) -> int:
    """Store a whole file in place of our copy, except that the rows of `kept` stay.

    The catalog is known to hold the file's other works than `changed_works` as they are.
    """
    store_works(connection, changed_works, now)
    listed = {work.source_id for work in file.works} | {event.origin for event in kept}
    remove_statements(connection, _SOURCE, source_ids(connection, _SOURCE) - listed, now)
    added = replace_events(
        connection, _SOURCE, [*file.events, *kept], None, now, first_read=first_read
    )

    kept_subjects = {event.subject for event in kept}
    pmids, held_pmids = _pmid_pairs(file), _held_pmid_pairs(connection)
    gone = {pair for pair in held_pmids - pmids if pair[1] not in kept_subjects}
    _store_pmids(connection, pmids - held_pmids, gone, now)
    pair_subjects(connection, paired_subjects(connection) | without_identifier(file.works), now)
    _withhold_receipt(connection, file.unreadable.dois, now)
    return added


def _pmid_pairs(file: RetractionWatchFile) -> set[tuple[str, str]]:
    return {(pmid_subject(pmid), subject) for pmid, subject in file.pmids}


def _held_pmid_pairs(connection: Connection) -> set[tuple[str, str]]:
    name = doi_aliases.c.doi
    query = select(name, doi_aliases.c.alias).where(name.startswith(pmid_subject("")))
    return {(pmid, subject) for pmid, subject in connection.execute(query)}


def _store_pmids(
    connection: Connection, new: set[tuple[str, str]], gone: set[tuple[str, str]], now: int
) -> None:
    change_aliases(connection, gone, [Alias(*pair) for pair in new], now)


def _withhold_receipt(connection: Connection, dois: Collection[str], now: int) -> None:
    """The file says something about these DOIs that we could not read, so they are not clean."""
    is_ours = status_cache.c.source == _SOURCE
    held = set(connection.scalars(select(status_cache.c.subject).where(is_ours)))
    delete_in(connection, status_cache.c.subject, held - set(dois), is_ours)
    insert_rows(connection, status_cache, [(doi, _SOURCE, False, now) for doi in set(dois) - held])
    outdate_subjects(connection, held ^ set(dois))
