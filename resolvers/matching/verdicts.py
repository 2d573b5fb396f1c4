"""From what an inquiry found to the state of the reference."""

from collections.abc import Collection, Iterable

from resolvers.local_arxiv import Versions, source_of, versions_of
from resolvers.matching.choice import Candidate
from resolvers.matching.inquiry import Inquiry
from resolvers.matching.leads import Lead
from resolvers.matching.shelf import Shelf
from resolvers.model.reasons import Reason
from resolvers.model.states import ResolverSource, Status
from resolvers.model.verdict import Verdict
from resolvers.parsing import is_readable
from resolvers.raw_fallback import is_searchable


def verdict_of(inquiry: Inquiry, shelf: Shelf, unregistered: Collection[str]) -> Verdict:
    leads, lead, found = inquiry.leads, inquiry.lead, inquiry.found
    missing = [x for x in leads if not x.named and x.identifier not in unregistered]
    wrong = next((x for x in leads if x.printed and x.is_wrong), None)
    vouched = lead is not None and lead.printed
    if wrong and wrong.named and not vouched:
        work, score, reason = wrong.named
        return _wanting(
            Verdict(Status.METADATA_MISMATCH, reason, wrong.source, work, score), missing
        )
    fault = None if vouched else _fault(inquiry, unregistered)
    if not found:
        return _wanting(_unmatched(inquiry, fault, missing), missing)
    versions = _versions(found, leads, shelf)
    verdict = Verdict(
        _status(found, lead, fault),
        fault or (Reason.SECOND_IDENTIFIER_WRONG if wrong else found.reason),
        lead.source if lead else source_of(found.work),
        found.work,
        found.score,
        versions.arxiv_id or _unheld_arxiv_id(missing),
        versions.doi,
    )
    if vouched:
        missing = [x for x in missing if _could_add(x, found, versions)]
    return _wanting(verdict, missing, (d for d in versions.unchecked_dois if d not in unregistered))


def _status(found: Candidate, lead: Lead | None, fault: Reason | None) -> Status:
    if fault:
        return Status.MALFORMED_IDENTIFIER
    exact = lead or found.reason is Reason.TITLE_AND_AUTHORS
    return Status.VERIFIED_EXACT if exact else Status.VERIFIED_FUZZY


def _fault(inquiry: Inquiry, unregistered: Collection[str]) -> Reason | None:
    if inquiry.cited.reference.malformed_identifier:
        return Reason.IDENTIFIER_MALFORMED
    if any(x.printed and not x.named and x.identifier in unregistered for x in inquiry.leads):
        return Reason.IDENTIFIER_UNREGISTERED
    return None


def _unmatched(inquiry: Inquiry, fault: Reason | None, missing: list[Lead]) -> Verdict:
    if not inquiry.leads and not fault and not is_readable(inquiry.cited.reference):
        return Verdict(Status.PARSE_UNCERTAIN, Reason.UNREADABLE)
    if any(lead.named for lead in inquiry.leads):
        reason = Reason.IDENTIFIER_UNCONFIRMED
    else:
        reason = Reason.IDENTIFIER_NOT_IN_CATALOG if missing else inquiry.choice.nearest_miss()
    return Verdict(
        Status.MALFORMED_IDENTIFIER if fault else Status.UNRESOLVED,
        fault or reason,
        pith_arxiv_id=_unheld_arxiv_id(missing),
        # An identifier's registry is asked first, as its answer usually saves the search.
        searchable=not missing and is_searchable(inquiry.cited),
    )


def _versions(found: Candidate, leads: list[Lead], shelf: Shelf) -> Versions:
    """The catalog's own link between preprint and publication, or else the reference's."""
    versions = versions_of(found.work, shelf)
    for lead in leads:
        if lead.is_wrong:
            continue
        if preprint := lead.preprint:
            if found.work == preprint.work:
                doi = lead.named.work.doi if lead.named else lead.identifier
                versions = versions._replace(doi=doi)
            elif found is lead.named:
                versions = versions._replace(arxiv_id=preprint.work.arxiv_id)
        if lead.named and lead.named.reason is Reason.IDENTIFIER_AGREES:
            work = lead.named.work
            versions = versions._replace(
                arxiv_id=versions.arxiv_id or work.arxiv_id, doi=versions.doi or work.doi
            )
    return versions


def _unheld_arxiv_id(missing: list[Lead]) -> str | None:
    ids = (x.identifier for x in missing if x.printed and x.source is ResolverSource.ARXIV_ID)
    return next(ids, None)


def _could_add(lead: Lead, found: Candidate, versions: Versions) -> bool:
    """Whether a second identifier could bring something that the confirmed one has not."""
    if lead.source is ResolverSource.DOI:
        return not found.work.doi
    return not versions.arxiv_id


def _wanting(verdict: Verdict, missing: list[Lead], stated: Iterable[str] = ()) -> Verdict:
    dois = [x.identifier for x in missing if x.source is ResolverSource.DOI] + list(stated)
    if not dois and not missing:
        return verdict
    return verdict._replace(
        wanted_dois=tuple(dict.fromkeys(dois)),
        wanted_arxiv_ids=tuple(x.identifier for x in missing if x.source is not ResolverSource.DOI),
    )
