"""Everything stored about each work that a paper cites, without a record's cap."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from producer.notices.mentions import Mention
from producer.notices.standing import CitedWork, subject_doi
from producer.record.facts import WorkFacts
from producer.record.importing.as_published import AsPublished
from producer.record.importing.kept_works import kept_work
from producer.store.bulk import one_of
from producer.store.catalog.lookup import StoredCatalog
from producer.store.catalog.tables import cited_works
from producer.store.papers.lists.entries import read_references
from producer.store.papers.tables import imported_records, links
from producer.store.papers.verdicts.mentions import read_mentions
from producer.store.papers.verdicts.rows import VerdictRow, read_verdicts, unpack_details
from resolvers.model.findings import Finding
from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource, Status
from resolvers.model.verdict import Verdict
from resolvers.model.work import Work


class Citation(NamedTuple):
    """One work that a paper cites: what was printed, and what was decided."""

    # With `reference_index`, `part`, `source`, `observed_at` and whether it is `imported`.
    row: VerdictRow
    reference: Reference
    # Without `consulted_keys`, `described_works` and `further_works`.
    verdict: Verdict
    # As the record shows it. An imported work's does not follow from `verdict.work`.
    work_id: str | None
    # The work whose notices apply, and an imported record's receipts: see `find_standing`.
    cited: CitedWork | None
    imported_receipts: Mapping[str, int] | None
    mentions: tuple[Mention, ...]
    # Set if an operator gave the verdict.
    note: str | None


def read_citations(connection: Connection, arxiv_ids: Collection[str]) -> dict[str, list[Citation]]:
    """Each paper's cited works in printed order; none if it is undecided or suppressed."""
    verdicts = read_verdicts(connection, arxiv_ids)
    entries, mentions = read_references(connection, verdicts), read_mentions(connection, verdicts)
    rows = [row for of_paper in verdicts.values() for row in of_paper.values()]
    catalog = StoredCatalog(connection)
    row_ids = {row.work for row in rows if row.work is not None}
    works = catalog.works_by_row_id(row_ids)
    receipts = _imported_receipts(connection, {row.citing_arxiv_id for row in rows if row.imported})

    found: dict[str, list[Citation]] = defaultdict(list)
    for paper, of_paper in verdicts.items():
        printed = [work for entry in entries[paper].values() for work in entry.cited_works]
        for row, reference in zip(of_paper.values(), printed, strict=True):
            work, work_id, observed_at = None, row.own_work_id, 0
            if row.work is not None:
                work = works[row.work]
                work_id, observed_at = work.work_id, catalog.observed_at(work)
            elif row.kept_work:
                kept = kept_work(row.kept_work, row.own_work_id, row.title, row.year)
                work, observed_at = _as_work(kept), kept.observed_at
            details = unpack_details(row.details)
            note = details.pop("note", None)
            citation = Citation(
                row,
                reference,
                _verdict(row, work, details),
                work_id,
                _cited_work(row, work, observed_at),
                receipts.get(paper, {}).get(row.observation_id or ""),
                mentions[paper].get(row.place, ()),
                note,
            )
            found[paper].append(citation)
    return found


def read_cited_works(
    connection: Connection, arxiv_ids: Collection[str]
) -> dict[str, list[CitedWork]]:
    """The catalog works whose notices these papers show, past the cap too."""
    query = (
        select(
            links.c.citing_arxiv_id,
            *cited_works.c["metadata_source", "title", "observed_at"],
            links.c.notice_subject,
            cited_works.c.arxiv_id,
        )
        .join_from(links, cited_works, cited_works.c.id == links.c.work)
        .where(one_of(links.c.citing_arxiv_id, arxiv_ids))
        .where(links.c.status != Status.METADATA_MISMATCH.value)
    )
    found: dict[str, list[CitedWork]] = defaultdict(list)
    for citing, *work in connection.execute(query).all():
        found[citing].append(CitedWork._make(work))
    return found


def _imported_receipts(
    connection: Connection, arxiv_ids: Collection[str]
) -> dict[str, Mapping[str, Mapping[str, int]]]:
    if not arxiv_ids:
        return {}
    records = imported_records.c
    query = select(records.arxiv_id, records.as_published).where(
        one_of(records.arxiv_id, arxiv_ids), records.as_published.is_not(None)
    )
    rows = connection.execute(query)
    return {row.arxiv_id: AsPublished.unpack(row.as_published).receipts for row in rows}


def _as_work(kept: WorkFacts) -> Work:
    return Work(
        kept.metadata_source or "",
        kept.work_id or "",
        kept.title,
        year=kept.year,
        venue=kept.venue,
        doi=kept.doi,
        arxiv_id=kept.arxiv_id,
    )


def _cited_work(row: VerdictRow, work: Work | None, observed_at: int) -> CitedWork | None:
    if work is None or row.status == Status.METADATA_MISMATCH:
        return None
    return CitedWork(work.source, work.title, observed_at, row.notice_subject, work.arxiv_id)


def _verdict(row: VerdictRow, work: Work | None, details: dict[str, Any]) -> Verdict:
    findings = tuple(Finding._make(finding) for finding in details.pop("findings", ()))
    searchable = details.pop("searchable", False)
    lists: dict[str, Any] = {name: tuple(values) for name, values in details.items()}
    return Verdict(
        Status(row.status),
        row.reason,
        ResolverSource(row.resolver_source) if row.resolver_source else None,
        work,
        row.score,
        row.pith_arxiv_id,
        subject_doi(row.notice_subject) if work else None,
        searchable=searchable,
        findings=findings,
        **lists,
    )
