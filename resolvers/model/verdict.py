"""What the resolvers decided about one reference."""

from typing import NamedTuple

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
