"""Records from stored facts: no network, and no clock but `as_of`."""

from collections.abc import Iterator

from producer import times
from producer.notices.evidence import Feed
from producer.notices.standing import spell_receipts
from producer.record.facts import Facts, Subject
from producer.record.format import (
    CAPS,
    LANES,
    REFUSAL,
    SCHEMA,
    Json,
    context_digest,
    record_links,
    serialise,
    thesis,
)
from producer.record.observations import (
    INBOUND_ORDER,
    OUTBOUND_ORDER,
    Observations,
    Parts,
    paper_fields,
    write_observations,
)
from resolvers.model.states import Status
from resolvers.model.work import MetadataSource

_STATES = [status.value for status in Status]
_STANDING_FEEDS = (Feed.CROSSREF.value, Feed.RETRACTION_WATCH.value)


def assemble_records(facts: Facts, as_of: int) -> Iterator[tuple[Subject, bytes]]:
    """A record for each subject whose whole reference list is stored and resolved."""
    parts = Parts(facts)
    for subject in facts.subjects.values():
        if subject.outbound_total is not None:
            record = _record(parts, subject, subject.outbound_total, as_of)
            record["context_digest"] = context_digest(record)
            yield subject, serialise(record)


def assemble_cited_paper(facts: Facts, subject: Subject) -> bytes:
    """What can be said of a paper with no record: its metadata, and who cites it."""
    rows = sorted(facts.inbound[subject.arxiv_id], key=INBOUND_ORDER)
    inbound = write_observations(Parts(facts), rows, None).content
    paper = _paper(facts, subject.arxiv_id)
    return serialise({"paper": paper, "inbound": inbound, "inbound_total": subject.inbound_total})


def _record(parts: Parts, subject: Subject, total: int, as_of: int) -> Json:
    arxiv_id, facts, evidence = subject.arxiv_id, parts.facts, parts.facts.evidence
    imported = arxiv_id if subject.imported_inbound_total is not None else None
    outbound = write_observations(
        parts, sorted(facts.outbound[arxiv_id], key=OUTBOUND_ORDER), imported
    )
    inbound = write_observations(
        parts, sorted(facts.inbound[arxiv_id], key=INBOUND_ORDER), imported
    )
    inbound_total = max(subject.inbound_total, subject.imported_inbound_total or 0)
    standing = (
        evidence.imported.get((arxiv_id, ""), {})
        if imported
        else {feed: evidence.feeds[feed] for feed in _STANDING_FEEDS if feed in evidence.feeds}
    )
    paper = _paper(facts, arxiv_id)
    return {
        "as_of": times.spell_minute(as_of),
        "caps": CAPS,
        "coverage": [
            _observed_lane("reference_resolution", outbound, total),
            _notices_lane(outbound, inbound, standing),
            _observed_lane("inbound_itemization", inbound, inbound_total),
            _external_lane(subject, is_work=paper["title"] is not None),
        ],
        "external_citation_measurements": [
            {"count": count, "observed_at": times.spell_microseconds(at), "source": source}
            for source, count, at in sorted(subject.external_counts)
        ],
        "inbound": inbound.content,
        "links": record_links(arxiv_id),
        "outbound": outbound.content,
        "paper": paper,
        "reference_resolution": {
            "displayed": len(outbound.statuses),
            "state_counts": {state: outbound.statuses.count(state) for state in _STATES},
            "total_outbound_references": total,
        },
        "refusal": REFUSAL,
        "schema": SCHEMA,
        "standing_sources": spell_receipts(standing.items()),
        "thesis": thesis(arxiv_id, as_of, len(outbound.statuses), total, inbound_total),
    }


def _paper(facts: Facts, arxiv_id: str) -> Json:
    row = facts.papers[arxiv_id]
    paper = paper_fields(row)
    paper["latest_version"] = paper.pop("version")
    return paper | {"primary_category": row[3]}


def _lane(name: str, observed: int, denominator: int, observed_at: str | None) -> Json:
    note, source = LANES[name]
    return {
        "denominator": denominator,
        "lane": name,
        "note": note,
        "records_observed": observed,
        "source": source,
        "source_observed_at": observed_at,
        "state": "measured",
    }


def _observed_lane(name: str, observations: Observations, total: int) -> Json:
    return _lane(name, len(observations.statuses), total, _spell(observations.newest))


def _notices_lane(outbound: Observations, inbound: Observations, standing: dict[str, int]) -> Json:
    shown = len(outbound.statuses) + len(inbound.statuses)
    newest = times.spell_receipt(max(standing.values())) if standing else None
    lane = _lane("standing_notices", shown, shown, newest)
    if not (standing or outbound.has_receipts or inbound.has_receipts):
        lane["state"] = "unavailable"
    return lane


def _external_lane(subject: Subject, is_work: bool) -> Json:
    counts = subject.external_counts
    lane = _lane("external_citation_measurements", len(counts), len(counts) or 1, None)
    if subject.imported_external_source:
        lane["source"] = subject.imported_external_source
        lane["source_observed_at"] = _spell(subject.imported_external_observed_at)
    elif is_work:
        newest = max((at for *_, at in counts), default=subject.first_observed_at)
        lane["source"] = MetadataSource.PITH.value
        lane["source_observed_at"] = _spell(newest)
    return lane


def _spell(instant: int | None) -> str | None:
    return None if instant is None else times.spell_microseconds(instant)
