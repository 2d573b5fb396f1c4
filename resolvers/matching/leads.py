"""Where the identifiers of a reference lead."""

from typing import NamedTuple

from resolvers.arxiv_id import arxiv_ids_of, held_paper, printed_arxiv_id
from resolvers.doi import dois_of, registered_work, stating_preprints
from resolvers.matching.choice import Candidate
from resolvers.matching.cited import Cited
from resolvers.matching.identified import CONFIRMED, check_identified, is_displaced
from resolvers.matching.shelf import Shelf
from resolvers.model.reasons import Reason
from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource
from resolvers.model.work import Work


class Lead(NamedTuple):
    """One identifier. It is `printed` unless only a hyperlink or a hidden field gives it."""

    identifier: str
    source: ResolverSource
    printed: bool
    # The work that it names, if the catalog has it.
    named: Candidate | None = None
    # The one arXiv paper that states this DOI and agrees with the reference.
    preprint: Candidate | None = None

    @property
    def is_wrong(self) -> bool:
        return self.named is not None and self.named.reason is Reason.IDENTIFIER_OF_OTHER_WORK

    @property
    def confirmed(self) -> Candidate | None:
        """The cited work. A DOI that only arXiv knows can confirm a paper but accuse nobody."""
        if self.named is None:
            return self.preprint
        return self.named if self.named.reason in CONFIRMED else None


def leads_of(reference: Reference) -> list[Lead]:
    """DOIs first, and of each kind the printed one first."""
    if not (
        reference.doi or reference.arxiv_id or reference.linked_doi or reference.linked_arxiv_id
    ):
        return []
    printed = (reference.doi, printed_arxiv_id(reference))
    return [
        *(Lead(doi, ResolverSource.DOI, doi in printed) for doi in dois_of(reference)),
        *(Lead(id_, ResolverSource.ARXIV_ID, id_ in printed) for id_ in arxiv_ids_of(reference)),
    ]


def follow(lead: Lead, cited: Cited, shelf: Shelf, min_similarity: float) -> Lead:
    def check(work: Work | None) -> Candidate | None:
        candidate = check_identified(cited, work, min_similarity) if work else None
        # A hyperlink may belong to the next entry, so the text must bear it out.
        if not lead.printed and candidate and candidate.reason is Reason.IDENTIFIER_ALONE:
            return candidate._replace(reason=Reason.TOO_LITTLE_EVIDENCE)
        return candidate

    if lead.source is ResolverSource.ARXIV_ID:
        return lead._replace(named=check(held_paper(lead.identifier, shelf)))
    preprints = map(check, stating_preprints(lead.identifier, shelf))
    agreeing = [p for p in preprints if p and p.reason is Reason.IDENTIFIER_AGREES]
    return lead._replace(
        named=check(registered_work(lead.identifier, shelf)),
        preprint=agreeing[0] if len(agreeing) == 1 else None,
    )


def weigh_against(lead: Lead, described: Candidate) -> Lead:
    """`described` is the work that the reference's text alone would mean."""
    if lead.named and is_displaced(lead.named, described):
        return lead._replace(named=lead.named._replace(reason=Reason.IDENTIFIER_OF_OTHER_WORK))
    return lead


def best_lead(leads: list[Lead]) -> Lead | None:
    """The confirmed one that leaves least doubt."""
    return min((lead for lead in leads if lead.confirmed), key=_doubt, default=None)


def _doubt(lead: Lead) -> tuple[bool, bool, bool]:
    agrees = lead.confirmed is not None and lead.confirmed.reason is Reason.IDENTIFIER_AGREES
    return not lead.printed, not agrees, lead.named is None
