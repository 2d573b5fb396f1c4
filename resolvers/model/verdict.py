"""What the resolvers decided about one reference."""

from typing import NamedTuple

from resolvers.model.findings import Finding
from resolvers.model.states import ResolverSource, Status
from resolvers.model.work import Work


class Verdict(NamedTuple):
    status: Status
    reason: str
    resolver_source: ResolverSource | None = None
    work: Work | None = None
    score: float | None = None
    # The arXiv paper that this reference counts as a citation of: the work, its preprint, or a
    # printed id that the catalog lacks. Never set on a mismatch.
    pith_arxiv_id: str | None = None
    # The DOI whose notices apply: the work's, or its published version's. Never set on a mismatch.
    notice_doi: str | None = None
    # Identifiers that the catalog lacks and whose registry's answer could change this verdict.
    wanted_dois: tuple[str, ...] = ()
    wanted_arxiv_ids: tuple[str, ...] = ()
    # Whether a bibliographic search could find what the catalog lacks.
    searchable: bool = False
    # arXiv papers whose earlier versions could clear a finding.
    wanted_versions: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    # The printed fields that nothing we hold confirms or contradicts.
    unconfirmed: tuple[str, ...] = ()
    # Works that the text plainly describes, though the verdict does not link them.
    described_works: tuple[Work, ...] = ()
    # Every catalog key that this verdict rests on, found or not. While the catalog's answers for
    # these stay the same, so does the verdict.
    consulted_keys: tuple[int, ...] = ()
    # One for each of the reference's `further_works`.
    further_works: tuple[Verdict, ...] = ()
