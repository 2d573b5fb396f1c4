"""The values of the change log."""

from enum import StrEnum, auto
from typing import Any, NamedTuple

from producer import times
from producer.notices.mentions import Mention
from producer.notices.standing import CitedWork


class ChangeKind(StrEnum):
    EVENT_GAINED = auto()
    EVENT_LOST = auto()
    # A paper newly cites, or mentions, a work that is retracted, withdrawn or removed.
    CITES_RETRACTED = auto()
    VERDICT_CHANGED = auto()


class Decision(NamedTuple):
    """As much of one verdict as the change log needs."""

    status: str
    # Of the linked work, also on a mismatch; None without one.
    work_id: str | None = None
    title: str | None = None
    # The work whose notices the verdict shows: None without one, and on a mismatch.
    cited: CitedWork | None = None
    mentions: tuple[Mention, ...] = ()


class VerdictChange(NamedTuple):
    """A cited work that was decided for the first time, or differently than before."""

    arxiv_id: str
    reference_index: int
    part: int
    # None the first time.
    old: Decision | None
    new: Decision


class CitingEntry(NamedTuple):
    """The place in a paper's reference list that a change concerns."""

    arxiv_id: str
    reference_index: int
    part: int
    # A `MentionKind`, if the entry only mentions the work and is not linked to it.
    mention: str | None = None


class Change(NamedTuple):
    """One entry of the log."""

    logged_at: int
    kind: ChangeKind
    # What the work's events are filed under; None for a changed verdict.
    subject: str | None
    cited_by: list[CitingEntry]
    # The fields of this kind of change, as docs/notices.md lists them.
    details: dict[str, Any]

    def as_json(self) -> dict[str, Any]:
        """As `producer changes --json` prints it. Users count an entry's works from 1."""
        fields = {"time": times.spell_microseconds(self.logged_at), "kind": self.kind.value}
        work = {"subject": self.subject} if self.subject else {}
        entries = [entry._replace(part=entry.part + 1)._asdict() for entry in self.cited_by]
        is_about_work = self.kind in (ChangeKind.EVENT_GAINED, ChangeKind.EVENT_LOST)
        citing = {"cited_by": entries} if is_about_work else entries[0]
        return fields | work | citing | self.details
