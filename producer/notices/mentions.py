"""Warnings that do not wait on a verdict.

An entry may print the DOI of a retracted work, or plainly describe one, and yet be linked to
another work or to none. The record cannot say so; details, pages and alerts do.
"""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import NamedTuple

from producer.notices.events import subject_of_work
from producer.notices.evidence import Evidence, StoredEvent
from producer.notices.shown_events import label_event, shown_events
from producer.notices.standing import WorkStanding, subject_doi
from producer.notices.summary import Standing
from resolvers.identifiers import parse_arxiv_id
from resolvers.model.reference import Reference
from resolvers.model.states import Status
from resolvers.model.verdict import Verdict
from resolvers.model.work import full_title

_PMID = "pmid:"


class MentionKind(StrEnum):
    # An identifier in the entry's text.
    PRINTED = auto()
    # An identifier only in a hyperlink or a hidden field.
    LINKED = auto()
    # The entry's title and authors are the work's.
    DESCRIBED = auto()


_OPENINGS = {
    MentionKind.PRINTED: "The entry prints the identifier of",
    MentionKind.LINKED: "The entry has a link to",
    MentionKind.DESCRIBED: "The entry's text describes",
}


class Mention(NamedTuple):
    """A work that an entry names, other than the one that it is linked to."""

    # A DOI, an arXiv id, "pmid:123", or the work_id of a work with no identifier.
    subject: str
    # A `MentionKind`.
    kind: str
    # Known only if the matcher met the work.
    title: str | None = None


class MentionWarning(NamedTuple):
    """A mentioned work that no longer stands."""

    mention: Mention
    standing: Standing
    # Empty if the only sign is a label on the work's title.
    events: tuple[StoredEvent, ...]

    @property
    def sentence(self) -> str:
        """The warning, in words that do not claim that the entry cites the work."""
        subject, kind, title = self.mention
        names = [spell_subject(subject), title and f'"{title}"']
        work = ", ".join(filter(None, names))
        return f"{_OPENINGS[MentionKind(kind)]} a work that is {self.standing.label}: {work}."


def mentions(reference: Reference, verdict: Verdict) -> tuple[Mention, ...]:
    """What one cited work's text prints or plainly describes, besides the linked work."""
    work = verdict.work
    linked: tuple[str | None, ...] = ()
    found: dict[str, Mention] = {}
    if work and verdict.status is Status.METADATA_MISMATCH:
        subject = subject_of_work(work)
        title = full_title(work.title, work.subtitle)
        found[subject] = Mention(subject, MentionKind.PRINTED, title)
    elif work:
        linked = (verdict.notice_doi, work.doi, work.arxiv_id, *work.aliases)

    other_pmid = reference.pmid if not work or work.pmid != reference.pmid else None
    identifiers = (
        (reference.doi, MentionKind.PRINTED),
        (reference.arxiv_id, MentionKind.PRINTED),
        (other_pmid and pmid_subject(other_pmid), MentionKind.PRINTED),
        (reference.linked_doi, MentionKind.LINKED),
        (reference.linked_arxiv_id, MentionKind.LINKED),
    )
    for identifier, kind in identifiers:
        if identifier and identifier not in linked:
            found.setdefault(identifier, Mention(identifier, kind))
    for described in verdict.described_works:
        subject = subject_of_work(described)
        if subject not in linked:
            kind_seen = found[subject].kind if subject in found else MentionKind.DESCRIBED
            title = full_title(described.title, described.subtitle)
            found[subject] = Mention(subject, kind_seen, title)
    return tuple(found.values())


def warnings(
    mentioned: Iterable[Mention], evidence: Evidence, linked: WorkStanding | None = None
) -> list[MentionWarning]:
    """The mentions that no longer stand, each work once.

    `linked` is the standing of the entry's own work, whose events need no second warning.
    """
    found = []
    told = set(linked.events) if linked else set()
    for mention in mentioned:
        reported = evidence.events.get(mention.subject, ())
        label = label_event(mention.title, "", 0)
        if not (reported or label):
            continue
        shown = shown_events(reported, subject_doi(mention.subject), label)
        standing = WorkStanding(shown).standing
        events = tuple(event for event in shown if event is not label)
        # A PMID and a DOI can lead to the same events.
        is_told = bool(events) and told.issuperset(events)
        if standing.no_longer_stands and not is_told:
            found.append(MentionWarning(mention, standing, events))
            told.update(events)
    return found


def pmid_subject(pmid: str) -> str:
    return _PMID + pmid


def spell_subject(subject: str) -> str | None:
    """A subject as people write it; None for a work_id, which tells them nothing."""
    if subject.startswith(_PMID):
        return f"PMID {subject.removeprefix(_PMID)}"
    if subject_doi(subject):
        return subject
    parsed = parse_arxiv_id(subject)
    return f"arXiv:{subject}" if parsed and parsed[0] == subject else None
