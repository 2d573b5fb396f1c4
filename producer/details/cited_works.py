"""One cited work as references.json holds it: what was printed, what was found, how it stands."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from producer import times
from producer.details.explanations import explanation
from producer.notices.mentions import MentionWarning
from producer.notices.standing import UNATTESTED, WorkStanding, spell_receipts
from producer.notices.summary import Standing
from producer.record.format import Json
from resolvers.model.reasons import Reason
from resolvers.model.reference import Reference
from resolvers.model.states import Status
from resolvers.model.verdict import Verdict
from resolvers.model.work import Work, full_title

# The two values of `standing` that are no `Standing`: a work with no event is one or the other.
NO_EVENT = "no_event_found"
NOT_CHECKED = "not_checked"
# The two values of `reason` that no resolver gives.
SOURCE_UNAVAILABLE = "source_unavailable"
NOT_SEARCHED_YET = "not_searched_yet"


class Lookup(Protocol):
    """How far the outside search for an unmatched reference went."""

    @property
    def outcome(self) -> str: ...
    @property
    def sources(self) -> Sequence[str]: ...
    @property
    def asked_at(self) -> int | None: ...


class Assessment(NamedTuple):
    """All that is known about one cited work, whether it was stored or resolved just now."""

    reference_index: int
    # 0 for the entry's first work, as in the store. The JSON counts from 1.
    part: int
    reference: Reference
    verdict: Verdict
    standing: WorkStanding
    warnings: Sequence[MentionWarning] = ()
    lookup: Lookup | None = None
    # An operator's, if the verdict is an override.
    note: str | None = None
    # The address of the cited arXiv paper's page, if it has one.
    cited_paper: str | None = None
    # If it is known already. An imported record has ids of its own.
    work_id: str | None = None


class Describer:
    """Makes the JSON of cited works. A check made before `expired_before` is stale."""

    def __init__(self, expired_before: int) -> None:
        self._expired_before = expired_before
        # Most works of a list share one standing, which is then spelt out once.
        self._standings: dict[WorkStanding, Json] = {}

    def cited_work(self, assessment: Assessment) -> Json:
        reference, verdict = assessment.reference, assessment.verdict
        # A work made from a reference's own text was not found anywhere.
        work = verdict.work if verdict.work and verdict.work.source not in UNATTESTED else None
        lookup = _lookup(assessment.lookup)
        return {
            "reference_index": assessment.reference_index,
            "part": assessment.part + 1,
            "key": reference.key,
            "printed": _printed(reference),
            "status": verdict.status,
            "matched": work is not None and verdict.status != Status.METADATA_MISMATCH,
            "resolver_source": verdict.resolver_source,
            "reason": _reason(verdict, assessment.lookup),
            "lookup": lookup,
            "explanation": explanation(verdict.reason, lookup),
            "findings": [finding._asdict() for finding in verdict.findings],
            "unconfirmed": list(verdict.unconfirmed),
            "work": work and _work(work, verdict, assessment.work_id),
            "pith_arxiv_id": verdict.pith_arxiv_id,
            "cited_paper": assessment.cited_paper,
            **self.standing(assessment.standing),
            "warnings": [_warning(warning) for warning in assessment.warnings],
            "note": assessment.note,
        }

    def standing(self, found: WorkStanding) -> Json:
        """The keys that say how a work stands now, and on what evidence."""
        if found not in self._standings:
            self._standings[found] = self._spell_standing(found)
        return self._standings[found]

    def _spell_standing(self, found: WorkStanding) -> Json:
        standing, checked_at = found.standing, found.checked_at
        without_events = NOT_CHECKED if found.unchecked else NO_EVENT
        return {
            "standing": without_events if standing is Standing.NONE else standing.value,
            "no_longer_stands": standing.no_longer_stands,
            "events": [event.as_json() for event in found.events],
            "check": {
                "receipts": spell_receipts(found.receipts),
                "checked_at": None if checked_at is None else times.spell_seconds(checked_at),
                "stale": found.is_stale(self._expired_before),
                "why_not": found.unchecked and found.unchecked.value,
            },
        }


def _reason(verdict: Verdict, lookup: Lookup | None) -> str:
    """The resolvers know only the catalog, so their "nothing found" needs the services' answers."""
    if lookup and verdict.status == Status.UNRESOLVED:
        if lookup.outcome == "could_not_ask":
            return SOURCE_UNAVAILABLE
        if lookup.outcome == "not_asked" and verdict.reason == Reason.NO_CANDIDATE:
            return NOT_SEARCHED_YET
    return verdict.reason


def _printed(reference: Reference) -> Json:
    return {
        "text": reference.own_text,
        "entry": reference.raw if reference.own_text != reference.raw else None,
        "title": reference.title,
        "authors": list(reference.authors),
        "year": reference.year,
        "venue": reference.venue,
        "volume": reference.volume,
        "page": reference.page,
        "doi": reference.doi,
        "arxiv_id": reference.arxiv_id,
        "pmid": reference.pmid,
        "linked_doi": reference.linked_doi,
        "linked_arxiv_id": reference.linked_arxiv_id,
        "malformed_identifier": reference.malformed_identifier,
    }


def _work(work: Work, verdict: Verdict, work_id: str | None) -> Json:
    return {
        "work_id": work_id or work.work_id,
        "metadata_source": work.source,
        "kind": work.kind,
        "title": full_title(work.title, work.subtitle),
        "authors": list(work.authors),
        "year": work.year,
        "venue": work.venue,
        "volume": work.volume,
        "page": work.page,
        # As in the record, an arXiv paper shows the DOI of its published version.
        "doi": work.doi or verdict.notice_doi,
        "arxiv_id": work.arxiv_id,
    }


def _lookup(lookup: Lookup | None) -> Json | None:
    if lookup is None:
        return None
    return {
        "outcome": str(lookup.outcome),
        "sources": list(lookup.sources),
        "asked_at": None if lookup.asked_at is None else times.spell_seconds(lookup.asked_at),
    }


def _warning(warning: MentionWarning) -> Json:
    return {
        "subject": warning.mention.subject,
        "named_by": str(warning.mention.kind),
        "title": warning.mention.title,
        "standing": warning.standing.value,
        "events": [event.as_json() for event in warning.events],
        "message": warning.sentence,
    }
