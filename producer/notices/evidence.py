"""What is on hand when a work's standing is written down."""

from enum import StrEnum
from typing import Any, NamedTuple

from producer import times
from producer.notices.remarks import Code


class Feed(StrEnum):
    """A source that can be mirrored whole."""

    CROSSREF = "crossref"
    RETRACTION_WATCH = "retraction_watch"
    ARXIV = "arxiv"


CROSSREF_LOOKUP = "crossref_status_cache"
OPENALEX_LOOKUP = "openalex_status_cache"


class StoredEvent(NamedTuple):
    """An event as it is shown."""

    source: str
    observed_at: int
    type: str
    date: str | None
    notice_doi: str | None
    # For people only. Logic reads `codes`.
    reason: str | None
    codes: tuple[Code, ...] = ()

    def as_json(self) -> dict[str, Any]:
        """As a record lists it."""
        return {
            "date": self.date,
            "notice_doi": self.notice_doi,
            "observed_at": times.spell_microseconds(self.observed_at),
            "reason": self.reason,
            "source": self.source,
            "type": self.type,
        }


class Evidence(NamedTuple):
    """The events and receipts of a batch of works."""

    # When each feed was last read whole.
    feeds: dict[str, int]
    # By subject and service: when it answered, or None if it does not hold the subject.
    lookups: dict[str, dict[str, int | None]]
    events: dict[str, list[StoredEvent]]
