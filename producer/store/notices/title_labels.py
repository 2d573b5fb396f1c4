"""Storing the label on a catalog title, such as "RETRACTED:", as an event of its work.

A citation of the work's preprint then shows it too, and the change log notices it.
"""

from collections.abc import Sequence

from sqlalchemy import Connection

from producer.notices.events import Event, subject_of_work
from producer.notices.title_labels import labelled_event
from producer.store.catalog.held import read_statements
from producer.store.notices.events import read_events, replace_events
from producer.store.notices.pairing import pair_subjects, without_identifier
from resolvers.model.work import MetadataSource, Work

# The other sources report a label among their own events.
_SOURCES = frozenset(
    {MetadataSource.CSL, MetadataSource.DATACITE, MetadataSource.DBLP, MetadataSource.OPENALEX}
)
# Keeps these events apart from those that the same entry reports outright.
_ORIGIN = "title:"


def store_title_labels(
    connection: Connection, source: str, works: Sequence[Work], now: int
) -> None:
    """Make the events follow the titles that the catalog now holds for these entries."""
    if source not in _SOURCES:
        return
    held = read_events(connection, source, [_ORIGIN + work.source_id for work in works])
    ids = {event.origin.removeprefix(_ORIGIN) for event in held}
    ids.update(work.source_id for work in works if labelled_event(work.title))
    if not ids:
        return
    stated = read_statements(connection, source, ids)
    labels = {work: label for work in stated if (label := labelled_event(work.title))}
    found = [
        Event(subject_of_work(w), source, _ORIGIN + w.source_id, kind, remarks=(remark,))
        for w, (kind, remark) in labels.items()
    ]
    replace_events(connection, source, found, [_ORIGIN + source_id for source_id in ids], now)
    pair_subjects(connection, without_identifier(labels), now)
