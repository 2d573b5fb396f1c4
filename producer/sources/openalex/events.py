"""OpenAlex's retraction flag, which is reported under OpenAlex's own name."""

from producer.notices.events import Event, EventType, FlaggedWork, subject_of_work
from producer.notices.remarks import Code, remark
from producer.sources.files import fields
from producer.sources.files.fields import JsonObject
from producer.sources.openalex.works import openalex_work
from resolvers.model.work import MetadataSource, Work


def openalex_entry(item: JsonObject) -> Work | FlaggedWork:
    """One work of a snapshot or a search, with its flag if it has one."""
    work = openalex_work(item)
    if item.get("is_retracted") is not True:
        return work
    return FlaggedWork(work, (flag_event(subject_of_work(work), item),))


def flag_event(asked: str, item: JsonObject) -> Event:
    """The event of a flagged work, filed under the identifier that OpenAlex was asked for."""
    if item.get("type") == "retraction":
        kind, remarks = EventType.OTHER, [remark(Code.OPENALEX_NOTICE)]
    else:
        kind, remarks = EventType.RETRACTION, [remark(Code.OPENALEX_FLAG)]
    if (own_doi := fields.doi(item.get("doi"))) and own_doi != asked.lower():
        remarks.append(remark(Code.OPENALEX_OTHER_DOI, own_doi))
    subject = fields.subject_of(asked.lower())
    return Event(subject, MetadataSource.OPENALEX.value, asked, kind, remarks=tuple(remarks))
