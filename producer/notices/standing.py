"""A cited work's standing, and whether it was checked. Records, terminal and pages all ask here."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from producer import times
from producer.notices.evidence import CROSSREF_LOOKUP, Evidence, Feed, StoredEvent
from producer.notices.freshness import is_fresh
from producer.notices.shown_events import label_event, shown_events
from producer.notices.summary import Standing, standing
from resolvers.identifiers import ARXIV_DOI_PREFIX
from resolvers.model.states import Status
from resolvers.model.verdict import Verdict
from resolvers.model.work import MetadataSource

# A record's `standing_notice`.
NoticeJson = dict[str, Any]
# Each source that was asked, and when.
Receipts = tuple[tuple[str, int], ...]

# DataCite prefixes common in references: arXiv, Zenodo, Dagstuhl, figshare, Dryad, OSF,
# Dataverse, ResearchGate, PANGAEA, Mendeley Data.
_OTHER_REGISTRIES = (
    ARXIV_DOI_PREFIX, "10.5281/", "10.4230/", "10.6084/", "10.5061/", "10.17605/",
    "10.7910/", "10.13140/", "10.1594/", "10.17632/",
)  # fmt: skip
# Works that rest on a reference's own text.
UNATTESTED = frozenset({MetadataSource.RAW_REFERENCE.value, "arxiv_reference"})
# Plain strings, as this module runs for every cited work of every record.
_ARXIV, _CROSSREF, _WATCH = Feed.ARXIV.value, Feed.CROSSREF.value, Feed.RETRACTION_WATCH.value


class Unchecked(StrEnum):
    """Why nothing can be said about a work. Records know only the first three."""

    NO_WORK = "canonical_work_link_unavailable"
    NO_IDENTIFIER = "work_has_no_identifier"
    NOT_CHECKED = "sources_not_checked"
    # arXiv has answered for the preprint, but nobody has for its published version.
    PREPRINT_ONLY = "preprint_only"
    # An imported record lists receipts of sources that cannot have known the work.
    RECEIPTS_DO_NOT_COVER = "receipts_do_not_cover"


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


class WorkStanding(NamedTuple):
    """What is known about notices on one work. Most works in a batch share an equal one."""

    events: tuple[StoredEvent, ...] = ()
    # Only those that cover the work.
    receipts: Receipts = ()
    # None if the work has events, or was checked and has none.
    unchecked: Unchecked | None = None
    # What an imported record claims, and repeats in place of `receipts`, true or not.
    imported_receipts: Receipts | None = None

    @property
    def standing(self) -> Standing:
        """The events in one word. `NONE` means clean only if `unchecked` is None."""
        return _standing_of(self.events) if self.events else Standing.NONE

    @property
    def record_receipts(self) -> Receipts:
        """The receipts that a record lists."""
        return self.receipts if self.imported_receipts is None else self.imported_receipts

    @property
    def checked_at(self) -> int | None:
        """When the work was last checked; with a preprint and an article, the older check."""
        of_preprint = [at for source, at in self.receipts if source == _ARXIV]
        of_article = [at for source, at in self.receipts if source != _ARXIV]
        return min((max(each) for each in (of_preprint, of_article) if each), default=None)

    def is_stale(self, expired_before: int) -> bool:
        """Whether the work was checked, but too long ago or at a time in the future."""
        checked_at = self.checked_at
        return checked_at is not None and not is_fresh(checked_at, expired_before)

    def notice(self) -> NoticeJson:
        """As a record's `standing_notice`."""
        receipts = self.record_receipts
        notice: NoticeJson = {
            "events": [event.as_json() for event in self.events],
            "reason": None,
            "source_receipts": spell_receipts(receipts),
            "state": "measured",
        }
        if not (self.events or receipts):
            is_known = self.unchecked in (Unchecked.NO_WORK, Unchecked.NO_IDENTIFIER)
            reason = self.unchecked if is_known else Unchecked.NOT_CHECKED
            return notice | {"reason": str(reason), "state": "unavailable"}
        observed = [at for _, at in receipts] + [event.observed_at for event in self.events]
        newest = times.spell_receipt(max(observed))
        count = len(self.events)
        found = {0: "No event", 1: "1 event"}.get(count, f"{count} events")
        notice["observation"] = f"{found} found in the named queried sources as of {newest}."
        return notice


def find_standing(
    work: CitedWork | None, evidence: Evidence, imported: Mapping[str, int] | None = None
) -> WorkStanding:
    """Decide a work's standing and whether it was checked.

    `work` is None for a reference with no work, and for a mismatch. `imported` holds the receipts
    of an imported observation, which stand in place of our own.
    """
    claimed = None if imported is None else tuple(imported.items())
    if work is None:
        return WorkStanding((), (), Unchecked.NO_WORK, claimed)
    attested = work.metadata_source not in UNATTESTED
    events = _events(work, evidence, attested)
    if not attested:
        return WorkStanding(events, (), None if events else Unchecked.NO_WORK, claimed)

    doi = work.doi
    published_doi = None if not doi or doi.startswith(ARXIV_DOI_PREFIX) else doi
    if claimed is None:
        receipts = _own_receipts(work, published_doi, evidence)
    else:
        receipts = _credible_receipts(work, published_doi, claimed)
    if events:
        return WorkStanding(events, receipts, None, claimed)
    if published_doi and len(receipts) == 1 and receipts[0][0] == _ARXIV:
        return WorkStanding((), (), Unchecked.PREPRINT_ONLY, claimed)
    if receipts:
        return WorkStanding((), receipts, None, claimed)
    if not (doi or work.arxiv_id):
        return WorkStanding((), (), Unchecked.NO_IDENTIFIER, claimed)
    why = Unchecked.RECEIPTS_DO_NOT_COVER if claimed else Unchecked.NOT_CHECKED
    return WorkStanding((), (), why, claimed)


def cited_work(verdict: Verdict, observed_at: int) -> CitedWork | None:
    """The work whose notices a verdict shows. `observed_at` is that of its catalog row."""
    work = verdict.work
    if work is None or verdict.status is Status.METADATA_MISMATCH:
        return None
    return CitedWork(work.source, work.title, observed_at, notice_subject(verdict), work.arxiv_id)


def notice_subject(verdict: Verdict) -> str | None:
    """What a verdict's events are filed under, besides its arXiv id."""
    work = verdict.work
    if work is None:
        return None
    if verdict.notice_doi or work.arxiv_id or verdict.status is Status.METADATA_MISMATCH:
        return verdict.notice_doi
    return work.work_id


def subject_doi(subject: str | None) -> str | None:
    return subject if subject and subject.startswith("10.") else None


def may_be_crossrefs(doi: str, metadata_source: str | None = None) -> bool:
    return metadata_source != MetadataSource.DATACITE and not doi.startswith(_OTHER_REGISTRIES)


def spell_receipts(receipts: Iterable[tuple[str, int]]) -> list[dict[str, str]]:
    return [
        {"observed_at": times.spell_receipt(observed_at), "source": source}
        for source, observed_at in sorted(receipts)
    ]


# A much-cited work is judged again for each of its citations.
@lru_cache(maxsize=1 << 14)
def _standing_of(events: tuple[StoredEvent, ...]) -> Standing:
    return standing([event._asdict() for event in events])


def _own_receipts(work: CitedWork, published_doi: str | None, evidence: Evidence) -> Receipts:
    feeds, lookups = evidence.feeds, evidence.lookups
    found = []
    if published_doi:
        # None is the answer of a source that does not hold the DOI, or whose row was unreadable.
        answers = lookups.get(published_doi, {})
        if answers:
            found = [(source, at) for source, at in answers.items() if at]
        if _WATCH in feeds and _WATCH not in answers:
            found.append((_WATCH, feeds[_WATCH]))
        in_crossref, source_of_work = answers.get(CROSSREF_LOOKUP, True), work.metadata_source
        if _CROSSREF in feeds and in_crossref and may_be_crossrefs(published_doi, source_of_work):
            found.append((_CROSSREF, feeds[_CROSSREF]))
    if work.arxiv_id in lookups and (read_at := lookups[work.arxiv_id].get(_ARXIV)):
        # A complete harvest would have brought any change to the record since it was read.
        found.append((_ARXIV, max(read_at, feeds.get(_ARXIV, 0))))
    return tuple(found)


def _credible_receipts(work: CitedWork, published_doi: str | None, claimed: Receipts) -> Receipts:
    """Those of an imported record's receipts that can be about this work."""
    if published_doi:
        return claimed
    if not (work.doi or work.arxiv_id):
        return ()
    return tuple((source, at) for source, at in claimed if source not in (_CROSSREF, _WATCH))


def _events(work: CitedWork, evidence: Evidence, attested: bool) -> tuple[StoredEvent, ...]:
    held = evidence.events
    label = label_event(work.title, work.metadata_source, work.observed_at) if attested else None
    if not (label or work.notice_subject in held or work.arxiv_id in held):
        return ()
    reported = [*held.get(work.notice_subject or "", ()), *held.get(work.arxiv_id or "", ())]
    return shown_events(reported, work.doi, label)
