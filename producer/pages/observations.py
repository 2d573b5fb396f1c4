"""One observation of a record, as far as its evidence supports it.

An imported record keeps its own claims, even "No event found" about a work that nobody could
have looked up. Templates read these views and never the claims themselves.
"""

from collections.abc import Sequence
from typing import NamedTuple

from producer.notices.standing import ARXIV_DOI_PREFIX
from producer.notices.summary import Standing, standing
from producer.pages.glossary import OWN_TEXT, UNCHECKED
from producer.record.format import Json
from resolvers.model.states import VERIFIED, Status

_WHOLE_FEEDS = frozenset({"crossref", "retraction_watch"})


class Notice(NamedTuple):
    standing: Standing = Standing.NONE
    events: Sequence[Json] = ()
    # Only those that cover the work.
    receipts: Sequence[Json] = ()
    # Why nothing can be said about the work; None if it has events or receipts.
    unchecked: str | None = None


class Observation(NamedTuple):
    number: int
    # A key of `glossary.STATES`.
    state: str
    title: str | None
    arxiv_id: str | None
    # Whether `arxiv_id` names a paper that has a page on the server.
    held: bool
    # Whether the reference is tied to a work that an outside source attests.
    matched: bool
    # Whether `work` is such a work, but not the one that the reference describes.
    other_work: bool
    notice: Notice
    work: Json
    resolution: Json
    citing_paper: Json


def read_observation(observation: Json) -> Observation:
    citation, resolution = observation["citation"], observation["resolution"]
    work, paper = citation["cited_work"], citation["cited_paper"]
    state = resolution["status"]
    attested = _is_attested(work, paper)
    if state in VERIFIED and not attested:
        state = OWN_TEXT
    matched = attested and state != Status.METADATA_MISMATCH
    return Observation(
        number=citation["reference_index"],
        state=state,
        title=work["title"] or (paper and paper["title"]),
        arxiv_id=work["pith_arxiv_id"] or work["arxiv_id"],
        held=paper is not None,
        matched=matched,
        other_work=attested and not matched,
        notice=_read_notice(observation["standing_notice"], work, state, attested),
        work=work,
        resolution=resolution,
        citing_paper=citation["citing_paper"],
    )


def _is_attested(work: Json, held_paper: Json | None) -> bool:
    if work["metadata_source"] == "arxiv_reference":
        return held_paper is not None
    return work["metadata_source"] not in (None, "raw_reference")


def _read_notice(notice: Json, work: Json, state: str, attested: bool) -> Notice:
    events = notice["events"]
    if state == Status.METADATA_MISMATCH:
        why = "another_work" if attested else "canonical_work_link_unavailable"
        return Notice(events=events, unchecked=UNCHECKED[why])
    receipts = [
        receipt
        for receipt in notice["source_receipts"]
        if attested and _covers(receipt["source"], work)
    ]
    if events:
        return Notice(standing(events), events, receipts)
    if _has_publishers_doi(work) and [receipt["source"] for receipt in receipts] == ["arxiv"]:
        return Notice(unchecked=UNCHECKED["preprint_only"])
    if receipts and notice["state"] == "measured":
        return Notice(receipts=receipts)
    reason = notice["reason"] or _why_uncovered(work, attested)
    return Notice(unchecked=UNCHECKED.get(reason, reason))


def _covers(source: str, work: Json) -> bool:
    return _has_publishers_doi(work) if source in _WHOLE_FEEDS else _has_identifier(work)


def _has_publishers_doi(work: Json) -> bool:
    return bool(work["doi"]) and not work["doi"].startswith(ARXIV_DOI_PREFIX)


def _has_identifier(work: Json) -> bool:
    return bool(work["doi"] or work["arxiv_id"] or work["pith_arxiv_id"])


def _why_uncovered(work: Json, attested: bool) -> str:
    if not attested:
        return "canonical_work_link_unavailable"
    return "receipts_do_not_cover" if _has_identifier(work) else "work_has_no_identifier"
