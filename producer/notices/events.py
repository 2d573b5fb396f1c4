"""Things that happened to a work after it was published."""

from enum import StrEnum
from typing import NamedTuple

from producer.notices.remarks import Code, Remark, remark
from resolvers.model.work import MetadataSource, Work

_MAX_COMMENT_CHARACTERS = 500


class EventType(StrEnum):
    RETRACTION = "retraction"
    EXPRESSION_OF_CONCERN = "expression_of_concern"
    CORRECTION = "correction"
    WITHDRAWAL = "withdrawal"
    REMOVAL = "removal"
    REINSTATEMENT = "reinstatement"
    OTHER = "other"


# After one of these, the work no longer stands.
ENDINGS = frozenset({EventType.RETRACTION, EventType.WITHDRAWAL, EventType.REMOVAL})


class Event(NamedTuple):
    """One source's report of one notice about one work."""

    # The affected work: a lower-case DOI, an arXiv id, or the work_id of a work with neither.
    subject: str
    # "crossref", "retraction_watch", "arxiv", "openalex" or "dblp".
    source: str
    # The source's own record that reports it. Reading that record again replaces its events.
    origin: str
    type: EventType
    # As 2024-03-04.
    date: str | None = None
    notice_doi: str | None = None
    # Free text, kept as it came: Retraction Watch's reasons, or those in an imported record.
    reason: str | None = None
    remarks: tuple[Remark, ...] = ()


class FlaggedWork(NamedTuple):
    """A catalog entry that also reports events."""

    work: Work
    events: tuple[Event, ...]


def subject_of_work(work: Work) -> str:
    """What the events of this work are filed under."""
    return work.doi or work.arxiv_id or work.work_id


def arxiv_event(
    arxiv_id: str, kind: EventType, version: int, date: str | None, comments: str | None = None
) -> Event:
    """A version that withdraws a paper, brings it back, or (`OTHER`) may have withdrawn it."""
    if kind is EventType.WITHDRAWAL:
        code = Code.ARXIV_WITHDRAWN if version > 1 else Code.ARXIV_ONLY_VERSION_WITHDRAWN
    elif kind is EventType.REINSTATEMENT:
        code = Code.ARXIV_BROUGHT_BACK
    else:
        code = Code.ARXIV_MAYBE_WITHDRAWN
    remarks = [remark(code, version)]
    if comments:
        remarks.append(remark(Code.ARXIV_COMMENTS, comments[:_MAX_COMMENT_CHARACTERS]))
    return Event(arxiv_id, "arxiv", arxiv_id, kind, date, remarks=tuple(remarks))


def withdrawn_in_dblp(work: Work) -> FlaggedWork:
    """A work whose DBLP record has `publtype="withdrawn"`."""
    event = Event(
        subject_of_work(work),
        MetadataSource.DBLP.value,
        work.source_id,
        EventType.WITHDRAWAL,
        remarks=(remark(Code.DBLP_WITHDRAWN),),
    )
    return FlaggedWork(work, (event,))
