"""Records from stored facts: no network, and no clock but `as_of`."""

from collections.abc import Iterator
from contextlib import closing

from producer import times
from producer.notices.standing import spell_receipts
from producer.record.contents import Contents, own_contents
from producer.record.display import in_order
from producer.record.facts import Facts, PaperFacts, RecordHead
from producer.record.format import (
    CAPS,
    LANES,
    REFUSAL,
    SCHEMA,
    Json,
    record_links,
    seal,
    serialise,
    thesis,
)
from producer.record.importing.contents import imported_contents
from producer.record.observations import Observations, write_observations
from producer.record.parts import Parts, paper_fields
from resolvers.model.states import Status

_STATES = [status.value for status in Status]


def assemble_records(facts: Facts, as_of: int) -> Iterator[tuple[RecordHead, bytes]]:
    """A record for each paper whose whole reference list is stored and decided."""
    with closing(Parts(facts)) as parts:
        for head in facts.heads.values():
            if head.outbound_total is None:
                continue
            if head.as_published:
                contents = imported_contents(facts, head, head.as_published)
            else:
                contents = own_contents(parts, head)
            yield head, seal(_record(head, contents, head.outbound_total, as_of), as_of)


def assemble_cited_paper(facts: Facts, head: RecordHead) -> bytes:
    """What can be said of a paper with no record: its metadata, and who cites it."""
    with closing(Parts(facts)) as parts:
        inbound = write_observations(parts, in_order(facts.inbound[head.arxiv_id])).content
    paper = _paper(facts.papers[head.arxiv_id])
    return serialise({"paper": paper, "inbound": inbound, "inbound_total": head.inbound_total})


def _record(head: RecordHead, contents: Contents, total: int, as_of: int) -> Json:
    """The fields that the context digest covers."""
    outbound, inbound, inbound_total = contents.outbound, contents.inbound, contents.inbound_total
    displayed = len(outbound.statuses)
    return {
        "caps": CAPS,
        "coverage": [
            _observed_lane("reference_resolution", outbound, total),
            _notices_lane(contents),
            _observed_lane("inbound_itemization", inbound, inbound_total),
            _external_lane(contents, len(head.external_counts)),
        ],
        "external_citation_measurements": [
            {"count": count, "observed_at": times.spell_microseconds(at), "source": source}
            for source, count, at in sorted(head.external_counts)
        ],
        "inbound": inbound.content,
        "links": record_links(head.arxiv_id),
        "outbound": outbound.content,
        "paper": _paper(contents.paper),
        "reference_resolution": {
            "displayed": displayed,
            "state_counts": {state: outbound.statuses.count(state) for state in _STATES},
            "total_outbound_references": total,
        },
        "refusal": REFUSAL,
        "schema": SCHEMA,
        "standing_sources": spell_receipts(contents.standing_sources.items()),
        "thesis": thesis(head.arxiv_id, as_of, displayed, total, inbound_total),
    }


def _paper(paper: PaperFacts) -> Json:
    fields = paper_fields(paper)
    fields["latest_version"] = fields.pop("version")
    fields["primary_category"] = paper.primary_category
    return fields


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


def _notices_lane(contents: Contents) -> Json:
    outbound, inbound, feeds = contents.outbound, contents.inbound, contents.standing_sources
    shown = len(outbound.statuses) + len(inbound.statuses)
    newest = times.spell_receipt(max(feeds.values())) if feeds else None
    lane = _lane("standing_notices", shown, shown, newest)
    if not (feeds or outbound.has_receipts or inbound.has_receipts):
        lane["state"] = "unavailable"
    return lane


def _external_lane(contents: Contents, sources: int) -> Json:
    observed_at = _spell(contents.external_observed_at)
    lane = _lane("external_citation_measurements", sources, max(sources, 1), observed_at)
    if contents.external_source:
        lane["source"] = contents.external_source
    return lane


def _spell(instant: int | None) -> str | None:
    return None if instant is None else times.spell_microseconds(instant)
