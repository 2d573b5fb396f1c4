"""The parts of a record that differ between our own records and imported ones."""

from collections.abc import Mapping
from typing import NamedTuple

from producer.notices.evidence import Feed
from producer.record.display import displayed_outbound, in_order
from producer.record.facts import PaperFacts, RecordHead
from producer.record.observations import Observations, write_observations
from producer.record.parts import Parts
from resolvers.model.work import MetadataSource

_STANDING_FEEDS = (Feed.CROSSREF.value, Feed.RETRACTION_WATCH.value)


class Contents(NamedTuple):
    paper: PaperFacts
    outbound: Observations
    inbound: Observations
    inbound_total: int
    # The time of each whole feed's receipt.
    standing_sources: Mapping[str, int]
    # For the lane of external counts; None if the paper is not a work of the catalog.
    external_source: str | None
    external_observed_at: int | None


def own_contents(parts: Parts, head: RecordHead) -> Contents:
    """The contents of a record that rests on our own verdicts and receipts."""
    facts, arxiv_id = parts.facts, head.arxiv_id
    paper, feeds = facts.papers[arxiv_id], facts.evidence.feeds
    counted_at = [count.observed_at for count in head.external_counts]
    is_work = paper.title is not None
    return Contents(
        paper,
        write_observations(parts, displayed_outbound(facts, facts.outbound[arxiv_id])),
        write_observations(parts, in_order(facts.inbound[arxiv_id])),
        head.inbound_total,
        {feed: feeds[feed] for feed in _STANDING_FEEDS if feed in feeds},
        MetadataSource.PITH.value if is_work else None,
        max(counted_at, default=head.first_observed_at) if is_work else None,
    )
