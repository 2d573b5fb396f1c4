"""The tables of papers, their references and their records."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    Text,
)

from producer.store.schema import (
    Key,
    key_column,
    partial_index,
    required,
    table,
)
from resolvers.model.states import Status

papers = table(
    "papers",
    key_column("arxiv_id"),
    Column("title", Text),
    Column("version", Integer),
    Column("primary_category", Text),
    Column("submitted_at", BigInteger),
    Column("last_updated", BigInteger),
    required("observed_at", BigInteger),
    required("first_observed_at", BigInteger),
    required("withdrawal_hinted", Boolean),
    required("imported", Boolean),
)


reference_lists = table(
    "reference_lists",
    key_column("arxiv_id"),
    # False for a paper known only through another record's inbound observations.
    required("whole", Boolean),
    # Null for an imported list, whose links each name their own.
    Column("source", Text),
    Column("version", Integer),
    required("total", Integer),
    required("observed_at", BigInteger),
    # Not resolved yet, or a work has arrived that bears on one of its verdicts.
    required("pending", Boolean),
    # When to ask the outside services about this paper next.
    Column("online_due_at", BigInteger),
    Column("resolver_version", Text),
    Column("catalog_generation", BigInteger),
    Column("decided_at", BigInteger),
    *(Column(status.value, Integer) for status in Status),
)


partial_index("lists_pending", reference_lists.c.pending.is_(True), reference_lists.c.arxiv_id)


Index("lists_by_online_due", reference_lists.c.online_due_at)


paper_references = table(
    "paper_references",
    key_column("citing_arxiv_id"),
    key_column("reference_index", Integer),
    Column("title", Text),
    Column("year", Integer),
    Column("doi", Text),
    Column("arxiv_id", Text),
    Column("linked_doi", Text),
    Column("linked_arxiv_id", Text),
    Column("malformed_identifier", Text),
    Column("authors", Text),
    required("raw", Text),
)


# All that a record shows of a reference is here, so assembling never reads the raw text's pages.
links = table(
    "paper_reference_links",
    key_column("citing_arxiv_id"),
    key_column("reference_index", Integer),
    # YYYYMM of the citing paper's id, which orders inbound observations.
    required("citing_month", Integer),
    # 1, 2, 3 ... whatever gaps `reference_index` has; null outside the displayed part of an
    # imported list.
    Column("position", Integer),
    required("source", Text),
    required("source_observed_at", BigInteger),
    # Kept only for imported observations; ours follow from the primary key.
    Column("observation_id", Text),
    required("status", Text),
    Column("resolver_source", Text),
    Column("work", BigInteger),
    Column("pith_arxiv_id", Key),
    # The DOI whose notices apply, or the work_id of a work with no identifier. With no work, the
    # printed DOI, so that the verdict can be reopened when that work arrives.
    Column("notice_subject", Key),
    # The reference's own, where there is no work.
    Column("title", Text),
    Column("year", Integer),
    required("observed_at", BigInteger),
    required("reason", Text),
    Column("score", Double),
    required("resolver_version", Text),
)


partial_index(
    "links_inbound",
    links.c.pith_arxiv_id.is_not(None),
    links.c.pith_arxiv_id,
    links.c.citing_month,
    links.c.citing_arxiv_id,
    links.c.reference_index,
)


partial_index("links_by_work", links.c.work.is_not(None), links.c.work)


partial_index("links_by_subject", links.c.notice_subject.is_not(None), links.c.notice_subject)


imported_records = table(
    "imported_records",
    key_column("arxiv_id"),
    required("as_of", BigInteger),
    required("inbound_total", Integer),
    required("external_source", Text),
    Column("external_observed_at", BigInteger),
)


imported_receipts = table(
    "imported_receipts",
    key_column("arxiv_id"),
    # Empty for the record's `standing_sources`.
    key_column("observation_id"),
    key_column("source"),
    required("observed_at", BigInteger),
)


# A file is up to date while the revisions agree and the file on disk bears `stamp`.
record_files = table(
    "record_files",
    key_column("arxiv_id"),
    required("revision", BigInteger),
    required("written_revision", BigInteger),
    Column("stamp", Text),
    required("has_pages", Boolean),
    # The feed receipts as they stood when it was written, in the order of `Feed`.
    Column("crossref", BigInteger),
    Column("retraction_watch", BigInteger),
    Column("arxiv", BigInteger),
)
