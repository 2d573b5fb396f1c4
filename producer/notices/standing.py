"""A work's standing notice: its events, and the receipts of the sources that cover it."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from producer import times
from producer.notices.crossref_review import is_notice, without_overruled
from producer.notices.evidence import (
    CROSSREF_LOOKUP,
    Evidence,
    Feed,
    StoredEvent,
)
from producer.notices.title_labels import labelled_event
from resolvers.model.states import Status
from resolvers.model.verdict import Verdict
from resolvers.model.work import MetadataSource

Notice = dict[str, Any]

ARXIV_DOI_PREFIX = "10.48550/"
# DataCite prefixes common in references: arXiv, Zenodo, Dagstuhl, figshare, Dryad, OSF,
# Dataverse, ResearchGate, PANGAEA, Mendeley Data.
_OTHER_REGISTRIES = (
    ARXIV_DOI_PREFIX, "10.5281/", "10.4230/", "10.6084/", "10.5061/", "10.17605/",
    "10.7910/", "10.13140/", "10.1594/", "10.17632/",
)  # fmt: skip
# Works that rest on a reference's own text.
UNATTESTED = frozenset({MetadataSource.RAW_REFERENCE.value, "arxiv_reference"})


class Unavailable(StrEnum):
    NO_WORK = "canonical_work_link_unavailable"
    NO_IDENTIFIER = "work_has_no_identifier"
    NOT_CHECKED = "sources_not_checked"


class CitedWork(NamedTuple):
    """As much of a matched work as its standing depends on."""

    metadata_source: str
    title: str | None
    observed_at: int
    notice_subject: str | None
    # Only if the work is the arXiv paper itself: a preprint's standing is not its article's.
    arxiv_id: str | None

    @property
    def doi(self) -> str | None:
        return subject_doi(self.notice_subject)


Receipts = tuple[tuple[str, int], ...]


class Finding(NamedTuple):
    """A standing notice before it is spelt out. Most works in a batch share one."""

    events: tuple[StoredEvent, ...]
    receipts: Receipts
    unavailable: Unavailable | None

    def notice(self) -> Notice:
        notice: Notice = {
            "events": [
                event._asdict() | {"observed_at": times.spell_microseconds(event.observed_at)}
                for event in self.events
            ],
            "reason": self.unavailable and self.unavailable.value,
            "source_receipts": spell_receipts(self.receipts),
            "state": "unavailable" if self.unavailable else "measured",
        }
        if not self.unavailable:
            dated = [at for _, at in self.receipts] + [event.observed_at for event in self.events]
            newest = times.spell_receipt(max(dated))
            count = len(self.events)
            found = {0: "No event", 1: "1 event"}.get(count, f"{count} events")
            notice["observation"] = f"{found} found in the named queried sources as of {newest}."
        return notice


def notice_subject(verdict: Verdict) -> str | None:
    """What a verdict's events are filed under, besides its arXiv id."""
    work = verdict.work
    if work is None:
        return next(iter(verdict.wanted_dois), None)
    if verdict.notice_doi or work.arxiv_id or verdict.status is Status.METADATA_MISMATCH:
        return verdict.notice_doi
    return work.work_id


def subject_doi(subject: str | None) -> str | None:
    return subject if subject and subject.startswith("10.") else None


def may_be_crossrefs(doi: str, metadata_source: str | None = None) -> bool:
    return metadata_source != MetadataSource.DATACITE and not doi.startswith(_OTHER_REGISTRIES)


def standing_notice(work: CitedWork | None, evidence: Evidence) -> Notice:
    return find_standing(work, evidence).notice()


def find_standing(
    work: CitedWork | None, evidence: Evidence, imported: Mapping[str, int] | None = None
) -> Finding:
    """An imported observation's receipts stand in place of our own."""
    attested = work is not None and work.metadata_source not in UNATTESTED
    events = _events(work, evidence, attested) if work else ()
    if imported is not None:
        receipts = tuple(imported.items())
    else:
        receipts = _covering_receipts(work, evidence) if work and attested else ()
    if events or receipts:
        return Finding(events, receipts, None)
    if work is None or not attested:
        return Finding((), (), Unavailable.NO_WORK)
    identified = work.doi or work.arxiv_id
    return Finding((), (), Unavailable.NOT_CHECKED if identified else Unavailable.NO_IDENTIFIER)


def spell_receipts(receipts: Iterable[tuple[str, int]]) -> list[dict[str, str]]:
    return [
        {"observed_at": times.spell_receipt(observed_at), "source": source}
        for source, observed_at in sorted(receipts)
    ]


def _covering_receipts(work: CitedWork, evidence: Evidence) -> Receipts:
    feeds, lookups = evidence.feeds, evidence.lookups
    found = []
    if (doi := work.doi) and not doi.startswith(ARXIV_DOI_PREFIX):
        answers = lookups.get(doi)
        disowned = answers and CROSSREF_LOOKUP in answers and not answers[CROSSREF_LOOKUP]
        if answers:
            found += [
                (source, observed_at) for source, observed_at in answers.items() if observed_at
            ]
        if "retraction_watch" in feeds:
            found.append(("retraction_watch", feeds["retraction_watch"]))
        if "crossref" in feeds and not disowned and may_be_crossrefs(doi, work.metadata_source):
            found.append(("crossref", feeds["crossref"]))
    if work.arxiv_id in lookups and (read_at := lookups[work.arxiv_id].get("arxiv")):
        # A complete harvest would have brought any change to the record since it was read.
        found.append(("arxiv", max(read_at, feeds.get("arxiv", 0))))
    return tuple(found)


def _events(work: CitedWork, evidence: Evidence, attested: bool) -> tuple[StoredEvent, ...]:
    held, label = evidence.events, attested and labelled_event(work.title)
    if not (label or work.notice_subject in held or work.arxiv_id in held):
        return ()
    found = without_overruled(
        [*held.get(work.notice_subject or "", ()), *held.get(work.arxiv_id or "", ())]
    )
    if label and not is_notice(found) and not any(event.type == label[0] for event in found):
        source = Feed.ARXIV if work.metadata_source == MetadataSource.PITH else work.metadata_source
        found.append(
            StoredEvent(str(source), work.observed_at, str(label[0]), None, None, label[1])
        )
    # A notice and its paper both tell Crossref of one event; the fuller account stands.
    found.sort(key=lambda e: (-len(e.reason or ""), e.observed_at, e.reason or "", e.date or ""))
    distinct: dict[tuple[str | None, ...], StoredEvent] = {}
    for event in found:
        two_sided = event.source == "crossref" and event.notice_doi not in (None, work.doi)
        identity = event.source, event.type, event.notice_doi, None if two_sided else event.date
        distinct.setdefault(identity, event)
    return tuple(sorted(distinct.values(), key=_oldest_first))


def _oldest_first(event: StoredEvent) -> tuple[str, ...]:
    return event.date or "9999", event.source, event.type, event.notice_doi or ""
