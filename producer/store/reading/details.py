"""A paper's references.json and citations.json, read from the store."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from sqlalchemy import Connection

from producer import times
from producer.details.addresses import PaperPage
from producer.details.cited_works import Assessment, Describer
from producer.details.documents import (
    CITING_PAPERS_PER_PAGE,
    citations_document,
    count_pages,
    references_document,
)
from producer.notices.evidence import Evidence
from producer.notices.mentions import Mention, warnings
from producer.notices.standing import CitedWork, find_standing
from producer.record.format import Json
from producer.store.notices.evidence import read_subjects_evidence
from producer.store.papers.lists.reference_lists import ListRow, read_lists
from producer.store.papers.metadata import PaperRow, read_papers
from producer.store.papers.output.citations import Citation, read_citations
from producer.store.papers.verdicts.rows import citing_month
from producer.store.queue.lookup_states import stored_lookup_states
from producer.store.reading import citing_papers
from producer.store.reading.own_work import read_own_work
from producer.store.reading.published import suppressed_among
from resolvers.identifiers import parse_arxiv_id
from resolvers.model.work import MetadataSource


def read_details(
    connection: Connection, arxiv_id: str, expired_before: int
) -> StoredDetails | None:
    """None if the paper is suppressed, or is neither held nor cited."""
    reference_list = read_lists(connection, [arxiv_id]).get(arxiv_id, ListRow(arxiv_id))
    if reference_list.suppressed:
        return None
    paper = read_papers(connection, [arxiv_id]).get(arxiv_id)
    if paper is None and not citing_papers.is_cited(connection, arxiv_id):
        return None
    return StoredDetails(connection, paper or PaperRow(arxiv_id), reference_list, expired_before)


class StoredDetails:
    """One paper's details. Each part is read when first asked for, so keep the connection open."""

    def __init__(
        self, connection: Connection, row: PaperRow, reference_list: ListRow, expired_before: int
    ) -> None:
        self._connection = connection
        self._row = row
        self._list = reference_list
        self._describer = Describer(expired_before)
        self.arxiv_id = row.arxiv_id
        has_verdicts = reference_list.imported or reference_list.decided_at is not None
        self.has_record = reference_list.whole and has_verdicts
        # Where each page of citing papers ended, so that reading them in order skips nothing.
        self._page_ends = {0: citing_papers.NEWEST}

    def references(self) -> Json | None:
        """None if the paper has no record."""
        if not self.has_record:
            return None
        cited_works = self.cited_works()
        not_listed = max(self._list.total - len(cited_works), 0)
        return references_document(
            self.paper, cited_works, self._list.source, self._list.imported, not_listed
        )

    def citations(self, page: int = 1) -> Json | None:
        """None if there is no such page."""
        total, not_listed, external_counts = self._citation_counts
        if not 1 <= page <= self.count_citation_pages():
            return None
        citing = self._citing_papers(page) if total else []
        return citations_document(self.paper, citing, page, total, not_listed, external_counts)

    def count_citation_pages(self) -> int:
        total, _, _ = self._citation_counts
        return count_pages(total)

    def cited_works(self) -> list[Json]:
        return [self._describer.cited_work(assessment) for assessment in self.assessments]

    @cached_property
    def assessments(self) -> list[Assessment]:
        """Every stored verdict of the paper with its evidence, in printed order."""
        connection, arxiv_id = self._connection, self.arxiv_id
        citations = read_citations(connection, [arxiv_id])[arxiv_id]
        if self._list.imported:
            citations = _with_held_papers(connection, citations)
        mentioned = (mention for each in citations for mention in each.mentions)
        evidence = read_evidence_about(connection, (each.cited for each in citations), mentioned)
        pairs = [(each.reference, each.verdict) for each in citations]
        lookups = stored_lookup_states(connection, arxiv_id, pairs)
        pages = _pages_of_cited_papers(connection, citations)

        assessments = []
        for citation, lookup in zip(citations, lookups, strict=True):
            standing = find_standing(citation.cited, evidence, citation.imported_receipts)
            assessment = Assessment(
                citation.row.reference_index,
                citation.row.part,
                citation.reference,
                citation.verdict,
                standing,
                warnings(citation.mentions, evidence, standing) if citation.mentions else (),
                # No look-up will change what an operator decided.
                lookup if citation.note is None else None,
                citation.note,
                pages.get(citation.verdict.pith_arxiv_id or ""),
                citation.work_id,
            )
            assessments.append(assessment)
        return assessments

    @cached_property
    def paper(self) -> Json:
        """The paper, with its own standing."""
        row = self._row
        work, own = read_own_work(self._connection, row, self._list.published_doi)
        standing = find_standing(own, read_evidence_about(self._connection, [own]))
        return {
            "arxiv_id": row.arxiv_id,
            "title": row.title or (work and work.title),
            "authors": list(work.authors) if work else [],
            "doi": own.doi,
            "latest_version": row.version,
            "primary_category": row.primary_category,
            "submitted_at": _spell(row.submitted_at),
            "last_updated": _spell(row.last_updated),
            "has_record": self.has_record,
            **self._describer.standing(standing),
        }

    @cached_property
    def _citation_counts(self) -> tuple[int, int, list[Json]]:
        return (
            citing_papers.count_citing_papers(self._connection, self.arxiv_id),
            citing_papers.count_unlisted_citations(self._connection, self.arxiv_id),
            citing_papers.read_external_counts(self._connection, self.arxiv_id),
        )

    def _citing_papers(self, page: int) -> list[Json]:
        pages_read = page - 1 if page - 1 in self._page_ends else 0
        skip = (page - 1 - pages_read) * CITING_PAPERS_PER_PAGE
        citing = citing_papers.read_citing_papers(
            self._connection,
            self.arxiv_id,
            self._page_ends[pages_read],
            skip,
            CITING_PAPERS_PER_PAGE,
        )
        last = citing[-1]["arxiv_id"]
        self._page_ends[page] = citing_papers.Position(citing_month(last), last)
        return citing


def read_evidence_about(
    connection: Connection, works: Iterable[CitedWork | None], mentioned: Iterable[Mention] = ()
) -> Evidence:
    """The events and receipts that these works' standings and these warnings need."""
    subjects = {mention.subject for mention in mentioned}
    for work in filter(None, works):
        subjects.update(filter(None, (work.notice_subject, work.arxiv_id)))
    return read_subjects_evidence(connection, subjects)


def _with_held_papers(connection: Connection, citations: list[Citation]) -> list[Citation]:
    """An imported `arxiv_reference` work attests nothing, but the arXiv paper that it names may."""
    named = {each.verdict.pith_arxiv_id for each in citations if each.verdict.pith_arxiv_id}
    titles = {arxiv_id: row.title for arxiv_id, row in read_papers(connection, named).items()}

    def with_paper(citation: Citation) -> Citation:
        verdict, cited = citation.verdict, citation.cited
        title = titles.get(verdict.pith_arxiv_id or "")
        if not (title and cited and verdict.work and verdict.work.source == "arxiv_reference"):
            return citation
        paper = verdict.work._replace(source=MetadataSource.PITH, title=title)
        return citation._replace(
            verdict=verdict._replace(work=paper), cited=cited._replace(metadata_source=paper.source)
        )

    return list(map(with_paper, citations))


def _pages_of_cited_papers(connection: Connection, citations: Sequence[Citation]) -> dict[str, str]:
    """The server has a page for every cited arXiv paper, unless that paper is suppressed."""
    cited = {each.verdict.pith_arxiv_id for each in citations if each.verdict.pith_arxiv_id}
    if any(each.row.imported for each in citations):
        # An imported record may give any text as an id.
        cited = {arxiv_id for arxiv_id in cited if parse_arxiv_id(arxiv_id) == (arxiv_id, None)}
    published = cited - suppressed_among(connection, cited)
    return {arxiv_id: f"/{PaperPage.OVERVIEW.path(arxiv_id)}" for arxiv_id in published}


def _spell(instant: int | None) -> str | None:
    return None if instant is None else times.spell_seconds(instant)
