"""references.json and citations.json as wholes. The schemas beside this file describe each key."""

from collections.abc import Sequence
from typing import Protocol

from producer.details.addresses import (
    CITATIONS_SCHEMA,
    REFERENCES_SCHEMA,
    SCHEMAS_FOLDER,
    PaperPage,
)
from producer.record.format import Json

CITING_PAPERS_PER_PAGE = 100


class PaperDetails(Protocol):
    """One paper's details, read when asked for and all from one snapshot of the database."""

    def references(self) -> Json | None:
        """None if the paper has no record."""

    def citations(self, page: int = 1) -> Json | None:
        """None past the last page."""


def references_document(
    paper: Json, cited_works: list[Json], source: str | None, imported: bool, not_listed: int
) -> Json:
    arxiv_id = paper["arxiv_id"]
    return {
        "schema": "producer.references.v1",
        "paper": paper,
        "source": source,
        "imported": imported,
        "total": len(cited_works),
        "not_listed": not_listed,
        "references": cited_works,
        "links": {
            "html": f"/{PaperPage.RECORD.path(arxiv_id)}",
            "record": f"/{PaperPage.RECORD_JSON.path(arxiv_id)}",
            "citations": f"/{PaperPage.CITATIONS_JSON.path(arxiv_id)}",
            "schema": f"/{SCHEMAS_FOLDER}/{REFERENCES_SCHEMA}",
        },
    }


def count_pages(citing_papers: int) -> int:
    """A paper that nobody cites has one page, which is empty."""
    return max(1, -(-citing_papers // CITING_PAPERS_PER_PAGE))


def citations_document(
    paper: Json,
    citing_papers: list[Json],
    page: int,
    total: int,
    not_listed: int,
    external_counts: Sequence[Json],
) -> Json:
    """One page of the `total` citing papers."""
    arxiv_id, pages = paper["arxiv_id"], count_pages(total)

    def address_of(number: int) -> str | None:
        exists = 1 <= number <= pages
        return f"/{PaperPage.CITATIONS_JSON.path(arxiv_id, number)}" if exists else None

    return {
        "schema": "producer.citations.v1",
        "paper": paper,
        "total": total,
        "not_listed": not_listed,
        "page": page,
        "pages": pages,
        "page_size": CITING_PAPERS_PER_PAGE,
        "citing_papers": citing_papers,
        "external_counts": external_counts,
        "links": {
            "html": f"/{PaperPage.OVERVIEW.path(arxiv_id, page)}",
            "previous": address_of(page - 1),
            "next": address_of(page + 1),
            "schema": f"/{SCHEMAS_FOLDER}/{CITATIONS_SCHEMA}",
        },
    }
