"""OpenAlex's retraction flag, which is reported under OpenAlex's own name."""

from typing import NamedTuple

from producer.notices.events import Event, EventType
from producer.sources.files import fields
from producer.sources.files.fields import Item
from producer.sources.openalex.works import openalex_work
from resolvers.model.work import MetadataSource, Work

_FLAGGED = "OpenAlex flags this work as retracted; it names no notice, and the flag can be wrong."


class FlaggedWork(NamedTuple):
    work: Work
    events: tuple[Event, ...]


def openalex_entry(item: Item) -> Work | FlaggedWork:
    work = openalex_work(item)
    if item.get("is_retracted") is not True:
        return work
    return FlaggedWork(work, (flag_event(work.doi or work.arxiv_id or work.work_id, item),))


def flag_event(asked: str, item: Item) -> Event:
    kind, reason = EventType.RETRACTION, _FLAGGED
    if item.get("type") == "retraction":
        kind, reason = EventType.OTHER, "OpenAlex lists this DOI as a retraction notice."
    if (own_doi := fields.doi(item.get("doi"))) and own_doi != asked.lower():
        reason += f" It files the work under {own_doi}."
    subject = fields.subject_of(asked.lower())
    return Event(subject, MetadataSource.OPENALEX, asked, kind, reason=reason)
