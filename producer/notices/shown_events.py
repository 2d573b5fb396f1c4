"""From everything that sources report about one work to the events that are shown."""

from collections.abc import Sequence

from producer.notices.events import EventType
from producer.notices.evidence import Feed, StoredEvent
from producer.notices.remarks import Code, spell_reason
from producer.notices.title_labels import labelled_event
from resolvers.model.work import MetadataSource

_NOTICE_CODES = frozenset({Code.IS_NOTICE, Code.IS_NOTICE_ABOUT_SEVERAL, Code.OPENALEX_NOTICE})


def label_event(title: str | None, metadata_source: str, observed_at: int) -> StoredEvent | None:
    """The event that a label on a catalog work's title, such as "RETRACTED:", amounts to."""
    label = labelled_event(title)
    if not label:
        return None
    source = Feed.ARXIV if metadata_source == MetadataSource.PITH else metadata_source
    reason, codes = spell_reason([label.remark]), (label.remark.code,)
    return StoredEvent(str(source), observed_at, str(label.type), None, None, reason, codes)


def shown_events(
    reported: Sequence[StoredEvent], doi: str | None, label: StoredEvent | None = None
) -> tuple[StoredEvent, ...]:
    """One event for each notice and source, oldest first.

    A label on a catalog's title, such as the `label` on the title that is shown, counts only if
    no source reports that type of event outright.
    """
    stored_labels = sorted(filter(_is_catalog_label, reported), key=_oldest_first)
    events = _without_overruled([event for event in reported if event not in stored_labels])
    if not _is_notice(events, doi):
        for each in filter(None, (label, *stored_labels)):
            if all(event.type != each.type for event in events):
                events.append(each)
    distinct: dict[tuple[str | None, ...], StoredEvent] = {}
    for event in sorted(events, key=_fullest_first):
        # A notice and its paper both tell Crossref of one event, at times with two dates.
        two_sided = event.source == Feed.CROSSREF and event.notice_doi not in (None, doi)
        identity = event.source, event.type, event.notice_doi, None if two_sided else event.date
        distinct.setdefault(identity, event)
    return tuple(sorted(distinct.values(), key=_oldest_first))


def _is_catalog_label(event: StoredEvent) -> bool:
    return event.codes == (Code.TITLE_LABEL,) and event.source != Feed.CROSSREF


def _is_notice(events: Sequence[StoredEvent], doi: str | None) -> bool:
    """Whether the work is itself a notice. A label on its title then speaks of another work."""
    for event in events:
        if _NOTICE_CODES.intersection(event.codes):
            return True
        # An imported record's events have no codes, but show the same shape.
        names_itself = doi is not None and event.notice_doi == doi
        is_quoted = event.source == Feed.CROSSREF and not event.codes
        if is_quoted and names_itself and event.type == EventType.OTHER:
            return True
    return False


def _without_overruled(events: Sequence[StoredEvent]) -> list[StoredEvent]:
    """Drop an unconfirmed retraction whose notice shows that only a correction was retracted."""
    overruled = {event.notice_doi for event in events if Code.CORRECTION_TAKEN_BACK in event.codes}
    return [
        event
        for event in events
        if not (event.notice_doi in overruled and Code.UNCONFIRMED in event.codes)
    ]


def _fullest_first(event: StoredEvent) -> tuple[int, str, str, int]:
    reason = event.reason or ""
    return -len(reason), reason, event.date or "", event.observed_at


def _oldest_first(event: StoredEvent) -> tuple[str, ...]:
    return event.date or "9999", event.source, event.type, event.notice_doi or ""
