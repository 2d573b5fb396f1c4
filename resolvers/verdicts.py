"""From what the resolvers found to the verdict on a reference."""

from collections.abc import Collection

from resolvers.doi import is_foreign_doi
from resolvers.keys import identifier_key
from resolvers.local_arxiv import Versions, versions_of
from resolvers.matching.findings import FieldReport, check_fields
from resolvers.matching.identifiers import CitedIdentifier
from resolvers.matching.ranking import Candidate
from resolvers.model.findings import Field, Finding
from resolvers.model.reasons import Reason
from resolvers.model.states import ResolverSource, Status
from resolvers.model.verdict import Verdict
from resolvers.parsing import is_readable
from resolvers.raw_fallback import is_searchable
from resolvers.resolution import Resolution

# A PMID has no field, and no registry that we ask.
_FIELDS = {ResolverSource.DOI: Field.DOI, ResolverSource.ARXIV_ID: Field.ARXIV_ID}
_EXACT = frozenset({Reason.IDENTIFIER_AGREES, Reason.IDENTIFIER_ALONE, Reason.TITLE_AND_AUTHORS})


def verdict_of(resolution: Resolution, unregistered: Collection[str]) -> Verdict:
    """`unregistered` must cover the resolution's `unheld_identifiers`."""
    # Identifiers that the catalog lacks, and that may yet turn out to exist.
    missing = [
        one
        for one in resolution.identifiers
        if not one.target and one.source in _FIELDS and one.name not in unregistered
    ]
    wrong = [one for one in resolution.identifiers if one.is_printed and one.is_wrong]
    if wrong and not resolution.is_confirmed_by_printed:
        verdict = _mismatch(wrong[0], missing)
    elif found := resolution.found:
        verdict = _linked(resolution, found, missing, unregistered)
    else:
        verdict = _unmatched(resolution, missing, unregistered)
    keys = resolution.catalog.consulted_keys
    keys.update(map(identifier_key, resolution.unheld_identifiers()))
    return verdict._replace(
        described_works=resolution.described_works(verdict), consulted_keys=tuple(sorted(keys))
    )


def _mismatch(wrong: CitedIdentifier, missing: list[CitedIdentifier]) -> Verdict:
    target = wrong.target
    assert target is not None
    return Verdict(
        Status.METADATA_MISMATCH,
        target.reason,
        wrong.source,
        target.work,
        target.score,
        wanted_dois=_names(missing, ResolverSource.DOI),
        wanted_arxiv_ids=_names(missing, ResolverSource.ARXIV_ID),
    )


def _linked(
    resolution: Resolution,
    found: Candidate,
    missing: list[CitedIdentifier],
    unregistered: Collection[str],
) -> Verdict:
    """The verdict on a reference whose work was found."""
    versions = _link_versions(resolution, found)
    assert found.comparison is not None
    report = check_fields(found.comparison, resolution.other_versions)
    if resolution.identifiers:
        report = _with_identifiers(report, resolution, found, versions)

    reason = found.reason
    if reason is Reason.IDENTIFIER_RETITLED and not _doubts_title(report):
        reason = Reason.IDENTIFIER_AGREES  # Another version has the printed title.
    is_exact = reason in _EXACT and not report.findings
    status = Status.VERIFIED_EXACT if is_exact else Status.VERIFIED_FUZZY
    pith_arxiv_id = versions.arxiv_id or _unheld_arxiv_id(missing)
    if resolution.is_confirmed_by_printed:
        if any(one.is_printed and one.is_wrong for one in resolution.identifiers):
            status, reason = Status.VERIFIED_FUZZY, Reason.SECOND_IDENTIFIER_WRONG
        missing = [one for one in missing if _could_add(one, found, versions)]
    elif fault := _identifier_fault(resolution, unregistered):
        status, reason = Status.MALFORMED_IDENTIFIER, fault

    wanted_dois = _names(missing, ResolverSource.DOI)
    for doi in versions.unchecked_dois:
        if doi not in unregistered and doi not in wanted_dois:
            wanted_dois += (doi,)
    by_text = ResolverSource.LOCAL_ARXIV if found.work.arxiv_id else ResolverSource.RAW_FALLBACK
    return Verdict(
        status,
        reason,
        resolution.confirming.source if resolution.confirming else by_text,
        found.work,
        found.score,
        pith_arxiv_id=pith_arxiv_id,
        notice_doi=versions.doi,
        wanted_dois=wanted_dois,
        wanted_arxiv_ids=_names(missing, ResolverSource.ARXIV_ID),
        wanted_versions=report.wanted_versions,
        findings=report.findings,
        unconfirmed=report.unconfirmed,
    )


def _unmatched(
    resolution: Resolution, missing: list[CitedIdentifier], unregistered: Collection[str]
) -> Verdict:
    fault = _identifier_fault(resolution, unregistered)
    printed, identifiers = resolution.printed, resolution.identifiers
    if not identifiers and not fault and not is_readable(printed.reference):
        return Verdict(Status.PARSE_UNCERTAIN, Reason.UNREADABLE)
    report = FieldReport()
    if led_somewhere := [one for one in identifiers if one.target]:
        reason = Reason.IDENTIFIER_UNCONFIRMED
        # Either the identifier or the field is wrong, so say what the two disagree on.
        target = led_somewhere[0].target
        if led_somewhere[0].is_printed and target and target.comparison:
            report = check_fields(target.comparison, tuple)
    elif missing or (identifiers and not printed.reference.authors and not printed.has_title):
        reason = Reason.IDENTIFIER_NOT_IN_CATALOG
    else:
        reason = resolution.choice.nearest_miss()
    return Verdict(
        Status.MALFORMED_IDENTIFIER if fault else Status.UNRESOLVED,
        fault or reason,
        pith_arxiv_id=_unheld_arxiv_id(missing),
        wanted_dois=_names(missing, ResolverSource.DOI),
        wanted_arxiv_ids=_names(missing, ResolverSource.ARXIV_ID),
        # An identifier's registry is asked first, as its answer usually saves the search.
        searchable=not missing and is_searchable(printed),
        wanted_versions=report.wanted_versions,
        findings=report.findings,
    )


def _identifier_fault(resolution: Resolution, unregistered: Collection[str]) -> Reason | None:
    if resolution.printed.reference.malformed_identifier:
        return Reason.IDENTIFIER_MALFORMED
    for one in resolution.identifiers:
        if one.is_printed and not one.target and one.name in unregistered:
            return Reason.IDENTIFIER_UNREGISTERED
    return None


def _link_versions(resolution: Resolution, found: Candidate) -> Versions:
    """The catalog's own link between preprint and publication, or else the reference's."""
    versions = versions_of(found.work, resolution.works_of_same_title)
    if not (versions.doi or found.work.arxiv_id or resolution.confirming):
        versions = versions._replace(doi=resolution.doi_of_second_entry())
    for identifier in resolution.identifiers:
        if identifier.is_wrong:
            continue
        target, preprint = identifier.target, identifier.preprint
        if preprint and found.work == preprint.work:
            versions = versions._replace(doi=target.work.doi if target else identifier.name)
        elif preprint and found is target:
            versions = versions._replace(arxiv_id=preprint.work.arxiv_id)
        if target and target.reason is Reason.IDENTIFIER_AGREES:
            versions = versions._replace(
                arxiv_id=versions.arxiv_id or target.work.arxiv_id,
                doi=versions.doi or target.work.doi,
            )
    return versions


def _with_identifiers(
    report: FieldReport, resolution: Resolution, found: Candidate, versions: Versions
) -> FieldReport:
    """Adds what is known of the printed DOI and arXiv id."""
    findings, unconfirmed = report.findings, report.unconfirmed
    for identifier in resolution.identifiers:
        field = _FIELDS.get(identifier.source)
        if not field or not identifier.is_printed or identifier.confirmed:
            continue
        own = versions.doi if field is Field.DOI else versions.arxiv_id
        if identifier.is_wrong or (field is Field.DOI and is_foreign_doi(identifier, found)):
            findings += (Finding(field, identifier.name, own),)
        elif identifier.name != own:
            unconfirmed += (field,)
    return FieldReport(findings, unconfirmed, report.wanted_versions)


def _doubts_title(report: FieldReport) -> bool:
    faulted = [finding.field for finding in report.findings]
    return Field.TITLE in faulted or Field.TITLE in report.unconfirmed


def _names(identifiers: list[CitedIdentifier], source: ResolverSource) -> tuple[str, ...]:
    return tuple(one.name for one in identifiers if one.source is source) if identifiers else ()


def _unheld_arxiv_id(missing: list[CitedIdentifier]) -> str | None:
    """A printed id counts as a citation of that paper, even before we hold it."""
    for identifier in missing:
        if identifier.is_printed and identifier.source is ResolverSource.ARXIV_ID:
            return identifier.name
    return None


def _could_add(identifier: CitedIdentifier, found: Candidate, versions: Versions) -> bool:
    """Whether a second identifier could bring something that the confirmed one has not."""
    if identifier.source is ResolverSource.DOI:
        return not found.work.doi
    return not versions.arxiv_id
