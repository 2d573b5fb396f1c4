"""The contents of a record that is still as it was imported."""

from collections import ChainMap
from contextlib import closing
from dataclasses import replace

from producer.record.contents import Contents
from producer.record.display import in_order
from producer.record.facts import Facts, ObservationRow, RecordHead
from producer.record.importing.as_published import AsPublished
from producer.record.observations import write_observations
from producer.record.parts import Parts


def imported_contents(facts: Facts, head: RecordHead, packed: str) -> Contents:
    """What was published, with the events and citing papers that have arrived since."""
    published = AsPublished.unpack(packed)
    papers = ChainMap(published.papers_over(facts.papers), facts.papers)
    # Other records may have told us of references past this one's cap.
    listed = set(published.outbound)
    rows = map(ObservationRow._make, facts.outbound[head.arxiv_id])
    outbound = [row for row in rows if row.observation_id in listed]
    with closing(Parts(replace(facts, papers=papers), published.receipts)) as parts:
        return Contents(
            papers[head.arxiv_id],
            write_observations(parts, in_order(outbound)),
            write_observations(parts, in_order(facts.inbound[head.arxiv_id])),
            head.inbound_total,
            published.standing_sources,
            published.external_source,
            published.external_observed_at,
        )
