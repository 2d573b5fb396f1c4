"""From what the resolvers found to the verdict on a reference."""

from collections.abc import Collection, Iterable

from resolvers.keys import identifier_key
from resolvers.local_arxiv import Versions, versions_of
from resolvers.matching.identifiers import CitedIdentifier
from resolvers.matching.ranking import Candidate
from resolvers.model.reasons import Reason
from resolvers.model.states import ResolverSource, Status
from resolvers.model.verdict import Verdict
from resolvers.parsing import is_readable
from resolvers.raw_fallback import is_searchable
from resolvers.resolution import Resolution


def verdict_of(resolution: Resolution, unregistered: Collection[str]) -> Verdict:
    verdict = _decide(resolution, unregistered)
    keys = resolution.catalog.consulted_keys
    keys.update(map(identifier_key, resolution.unheld_identifiers()))
    return verdict._replace(consulted_keys=tuple(sorted(keys)))


def _decide(resolution: Resolution, unregistered: Collection[str]) -> Verdict:
    identifiers, confirming, found = resolution.identifiers, resolution.confirming, resolution.found
    missing = [x for x in identifiers if not x.target and x.name not in unregistered]
    wrong = next((x for x in identifiers if x.is_printed and x.is_wrong), None)
    by_printed = confirming is not None and confirming.is_printed
    if wrong and wrong.target and not by_printed:
        target = wrong.target
        verdict = Verdict(
            Status.METADATA_MISMATCH, target.reason, wrong.source, target.work, target.score
        )
        return _wanting(verdict, missing)
    fault = None if by_printed else _fault(resolution, unregistered)
    if not found:
        return _wanting(_unmatched(resolution, fault, missing), missing)
    versions = _versions(found, resolution)
    by_text = ResolverSource.LOCAL_ARXIV if found.work.arxiv_id else ResolverSource.RAW_FALLBACK
    verdict = Verdict(
        _status(found, confirming, fault),
        fault or (Reason.SECOND_IDENTIFIER_WRONG if wrong else found.reason),
        confirming.source if confirming else by_text,
        found.work,
        found.score,
        versions.arxiv_id or _unheld_arxiv_id(missing),
        versions.doi,
    )
    if by_printed:
        missing = [x for x in missing if _could_add(x, found, versions)]
    return _wanting(verdict, missing, (d for d in versions.unchecked_dois if d not in unregistered))


def _status(found: Candidate, confirming: CitedIdentifier | None, fault: Reason | None) -> Status:
    if fault:
        return Status.MALFORMED_IDENTIFIER
    exact = confirming or found.reason is Reason.TITLE_AND_AUTHORS
    return Status.VERIFIED_EXACT if exact else Status.VERIFIED_FUZZY


def _fault(resolution: Resolution, unregistered: Collection[str]) -> Reason | None:
    if resolution.printed.reference.malformed_identifier:
        return Reason.IDENTIFIER_MALFORMED
    for one in resolution.identifiers:
        if one.is_printed and not one.target and one.name in unregistered:
            return Reason.IDENTIFIER_UNREGISTERED
    return None


def _unmatched(
    resolution: Resolution, fault: Reason | None, missing: list[CitedIdentifier]
) -> Verdict:
    if not resolution.identifiers and not fault and not is_readable(resolution.printed.reference):
        return Verdict(Status.PARSE_UNCERTAIN, Reason.UNREADABLE)
    if any(one.target for one in resolution.identifiers):
        reason = Reason.IDENTIFIER_UNCONFIRMED
    else:
        reason = Reason.IDENTIFIER_NOT_IN_CATALOG if missing else resolution.choice.nearest_miss()
    return Verdict(
        Status.MALFORMED_IDENTIFIER if fault else Status.UNRESOLVED,
        fault or reason,
        pith_arxiv_id=_unheld_arxiv_id(missing),
        # An identifier's registry is asked first, as its answer usually saves the search.
        searchable=not missing and is_searchable(resolution.printed),
    )


def _versions(found: Candidate, resolution: Resolution) -> Versions:
    """The catalog's own link between preprint and publication, or else the reference's."""
    versions = versions_of(found.work, resolution.catalog)
    for identifier in resolution.identifiers:
        if identifier.is_wrong:
            continue
        target = identifier.target
        if preprint := identifier.preprint:
            if found.work == preprint.work:
                versions = versions._replace(doi=target.work.doi if target else identifier.name)
            elif found is target:
                versions = versions._replace(arxiv_id=preprint.work.arxiv_id)
        if target and target.reason is Reason.IDENTIFIER_AGREES:
            work = target.work
            versions = versions._replace(
                arxiv_id=versions.arxiv_id or work.arxiv_id, doi=versions.doi or work.doi
            )
    return versions


def _unheld_arxiv_id(missing: list[CitedIdentifier]) -> str | None:
    ids = (x.name for x in missing if x.is_printed and x.source is ResolverSource.ARXIV_ID)
    return next(ids, None)


def _could_add(identifier: CitedIdentifier, found: Candidate, versions: Versions) -> bool:
    """Whether a second identifier could bring something that the confirmed one has not."""
    if identifier.source is ResolverSource.DOI:
        return not found.work.doi
    return not versions.arxiv_id


def _wanting(
    verdict: Verdict, missing: list[CitedIdentifier], stated: Iterable[str] = ()
) -> Verdict:
    dois = [x.name for x in missing if x.source is ResolverSource.DOI] + list(stated)
    if not dois and not missing:
        return verdict
    return verdict._replace(
        wanted_dois=tuple(dict.fromkeys(dois)),
        wanted_arxiv_ids=tuple(x.name for x in missing if x.source is not ResolverSource.DOI),
    )
