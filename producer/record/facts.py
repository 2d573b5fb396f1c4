"""What the store hands to the assembler for one batch of records."""

from collections import defaultdict
from collections.abc import Mapping, MutableMapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from producer.notices.evidence import Evidence

# The fields of an `ObservationRow`, left a plain tuple: regenerating arXiv reads 200 million.
Row = tuple[Any, ...]


class ObservationRow(NamedTuple):
    """One work that one paper cites, with its verdict."""

    # The record that shows it as inbound; None in the citing paper's own record.
    inbound_of: str | None
    citing_month: int
    citing_arxiv_id: str
    reference_index: int
    part: int
    status: str
    resolver_source: str | None
    resolved_at: int
    work: int | None
    pith_arxiv_id: str | None
    notice_subject: str | None
    source: str
    source_observed_at: int
    observation_id: str | None
    title: str | None
    year: int | None
    own_work_id: str | None
    kept_work: str | None


class WorkFacts(NamedTuple):
    """A cited work, as far as a record shows it."""

    work_id: str | None
    observed_at: int
    metadata_source: str | None
    title: str | None
    subtitle: str | None = None
    year: int | None = None
    venue: str | None = None
    doi: str | None = None
    arxiv_id: str | None = None


class PaperFacts(NamedTuple):
    """An arXiv paper, as far as a record shows it."""

    arxiv_id: str
    title: str | None
    version: int | None
    primary_category: str | None
    submitted_at: int | None
    last_updated: int | None
    observed_at: int


class ExternalCount(NamedTuple):
    source: str
    citations: int
    observed_at: int


class RecordHead(NamedTuple):
    """A paper that a record was asked for, with its totals."""

    arxiv_id: str
    first_observed_at: int
    # None unless the paper's whole list is stored and decided.
    outbound_total: int | None
    inbound_total: int
    suppressed: bool
    revision: int
    has_pages: bool
    # JSON, for a record that is still as it was imported.
    as_published: str | None
    external_counts: list[ExternalCount]


@dataclass
class Facts:
    heads: dict[str, RecordHead]
    works: Mapping[int, WorkFacts]
    # Without the suppressed ones.
    papers: MutableMapping[str, PaperFacts]
    evidence: Evidence
    outbound: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    inbound: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
