"""A notice's events, summed up in one word for people."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

from producer.notices.events import EventType

RecordEvent = Mapping[str, Any]


class Standing(StrEnum):
    """The most serious first."""

    RETRACTED = "retracted"
    RETRACTED_AND_REPLACED = "retracted_and_replaced"
    WITHDRAWN = "withdrawn"
    REMOVED = "removed"
    EXPRESSION_OF_CONCERN = "expression_of_concern"
    REINSTATED = "reinstated"
    CORRECTED = "corrected"
    OTHER = "other"
    # No event is held. Only the notice's receipts say whether anyone looked.
    NONE = "none"

    @property
    def label(self) -> str:
        return self.replace("_", " ")

    @property
    def rank(self) -> int:
        """The sort key, 0 being the most serious: members themselves compare as strings."""
        return _RANKS[self]

    @property
    def no_longer_stands(self) -> bool:
        """Whether the work is retracted, withdrawn or removed."""
        return self.rank <= Standing.REMOVED.rank


_RANKS = {member: rank for rank, member in enumerate(Standing)}
_STANDING_OF: dict[str, Standing] = {
    EventType.RETRACTION: Standing.RETRACTED,
    EventType.WITHDRAWAL: Standing.WITHDRAWN,
    EventType.REMOVAL: Standing.REMOVED,
    EventType.EXPRESSION_OF_CONCERN: Standing.EXPRESSION_OF_CONCERN,
    EventType.REINSTATEMENT: Standing.REINSTATED,
    EventType.CORRECTION: Standing.CORRECTED,
}


def standing(events: Sequence[RecordEvent]) -> Standing:
    """Where a work stands now, judged by the events' dates and never by their order."""
    reinstatements = [event for event in events if event["type"] == EventType.REINSTATEMENT]
    in_force = [
        event for event in events if not any(_lifts(later, event) for later in reinstatements)
    ]
    worst = min(
        (_STANDING_OF.get(event["type"], Standing.OTHER) for event in in_force),
        key=lambda member: member.rank,
        default=Standing.NONE,
    )
    if worst is Standing.RETRACTED and _replaced(in_force):
        return Standing.RETRACTED_AND_REPLACED
    return worst


def _date(event: RecordEvent) -> str:
    """An undated flag, such as a label on the title, sorts before every date."""
    return event.get("date") or ""


def _lifts(reinstatement: RecordEvent, event: RecordEvent) -> bool:
    # A journal's decision says nothing about the preprint, nor arXiv's about the article.
    same_copy = (reinstatement.get("source") == "arxiv") == (event.get("source") == "arxiv")
    # The same day counts: Retraction Watch may keep the retraction's date on a reinstated row.
    return (
        same_copy
        and event["type"] != EventType.REINSTATEMENT
        and _date(event) <= _date(reinstatement)
    )


def _replaced(events: Sequence[RecordEvent]) -> bool:
    retractions = [event for event in events if event["type"] == EventType.RETRACTION]
    return any(
        "retract and replace" in (event.get("reason") or "").casefold()
        and not any(_retracts_again(retraction, event) for retraction in retractions)
        for event in events
    )


def _retracts_again(retraction: RecordEvent, replacement: RecordEvent) -> bool:
    """Two sources often date one notice differently, so a later date alone is not enough."""
    notices = {retraction.get("notice_doi"), replacement.get("notice_doi")} - {None}
    another_notice = len(notices) == 2 or retraction.get("source") == replacement.get("source")
    return another_notice and _date(retraction) > _date(replacement)
