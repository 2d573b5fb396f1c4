"""Which papers a page may link to."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from producer.store.bulk import one_of_named
from producer.store.papers.tables import record_files, reference_lists

_SUPPRESSED = select(reference_lists.c.arxiv_id).where(
    one_of_named(reference_lists.c.arxiv_id, "papers"), reference_lists.c.suppressed
)
_WITH_PAGES = select(record_files.c.arxiv_id).where(
    one_of_named(record_files.c.arxiv_id, "papers"), record_files.c.has_pages
)


def suppressed_among(connection: Connection, arxiv_ids: Collection[str]) -> set[str]:
    return set(connection.scalars(_SUPPRESSED, {"papers": arxiv_ids})) if arxiv_ids else set()


def with_pages_among(connection: Connection, arxiv_ids: Collection[str]) -> set[str]:
    """Those whose pages are in the output folder, or are being written there."""
    return set(connection.scalars(_WITH_PAGES, {"papers": arxiv_ids})) if arxiv_ids else set()
