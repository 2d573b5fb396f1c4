"""What an imported record shows in place of our own facts, until a backfill."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import orjson

from producer import times
from producer.record.facts import PaperFacts
from producer.record.format import Json
from producer.record.importing.published import named_papers

# When each source was asked.
Receipts = dict[str, int]


class AsPublished(NamedTuple):
    # The ids of the outbound observations that it displays.
    outbound: list[str]
    # By observation id. They say nothing about a work outside this record.
    receipts: dict[str, Receipts]
    standing_sources: Receipts
    papers: list[PaperFacts]
    # The lane of external counts.
    external_source: str
    external_observed_at: int | None

    def pack(self) -> str:
        return orjson.dumps(self._asdict(), default=list).decode()

    @classmethod
    def unpack(cls, packed: str) -> Self:
        fields = orjson.loads(packed)
        fields["papers"] = [PaperFacts._make(paper) for paper in fields["papers"]]
        return cls(**fields)

    def papers_over(self, held: Mapping[str, PaperFacts]) -> dict[str, PaperFacts]:
        """The record's own descriptions, of those held papers that have had no new version."""
        return {
            paper.arxiv_id: paper
            for paper in self.papers
            if paper.arxiv_id in held
            and (held[paper.arxiv_id].version or 0) <= (paper.version or 0)
        }


def as_published(record: Json) -> AsPublished:
    lanes = {lane["lane"]: lane for lane in record["coverage"]}
    external = lanes["external_citation_measurements"]
    return AsPublished(
        outbound=[observation["observation_id"] for observation in record["outbound"]],
        receipts={
            observation["observation_id"]: _receipts(
                observation["standing_notice"]["source_receipts"]
            )
            for observation in record["outbound"] + record["inbound"]
        },
        standing_sources=_receipts(record["standing_sources"]),
        papers=[paper_facts(paper) for paper in named_papers(record)],
        external_source=external["source"],
        external_observed_at=_optional_time(external["source_observed_at"]),
    )


def paper_facts(paper: Json) -> PaperFacts:
    """One of `named_papers`. Only the record's own paper gives its category."""
    return PaperFacts(
        paper["arxiv_id"],
        paper["title"],
        paper["version"],
        paper.get("primary_category"),
        _optional_time(paper["submitted_at"]),
        _optional_time(paper["last_updated"]),
        times.parse(paper["snapshot_observed_at"]),
    )


def _receipts(listed: list[Json]) -> Receipts:
    return {receipt["source"]: times.parse(receipt["observed_at"]) for receipt in listed}


def _optional_time(text: str | None) -> int | None:
    return times.parse(text) if text else None
