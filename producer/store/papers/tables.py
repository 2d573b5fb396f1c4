"""The tables of papers, their references and their records. docs/store.md describes each."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from producer.store.schema import Key, RowId, key_column, metadata, partial_index, required, table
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
    # These facts were quoted by an imported record, and arXiv has not given them itself.
    required("secondhand", Boolean),
    # When arXiv last changed this description, by its own clock.
    Column("updated", Text),
)

reference_lists = table(
    "reference_lists",
    key_column("arxiv_id"),
    # False for a paper known only through another record's inbound observations.
    required("whole", Boolean),
    # Null for an imported list, whose verdicts each name their own.
    Column("source", Text),
    # The paper's version that was read or, where that is unknown, the date of its file.
    Column("version", Integer),
    Column("dated", BigInteger),
    # Cited works, which may outnumber the entries.
    required("total", Integer),
    required("observed_at", BigInteger),
    # The next `refresh` decides these references again.
    required("pending", Boolean),
    # The verdicts came with an imported record, and stay until a backfill.
    required("imported", Boolean),
    required("suppressed", Boolean),
    # The versions of the code behind the entries, their fields and their verdicts.
    Column("reader_version", Integer),
    Column("parser_version", Integer),
    Column("resolver_version", Text),
    # The state of the catalog that the verdicts rest on.
    Column("catalog_generation", BigInteger),
    Column("decided_at", BigInteger),
    *(Column(status.value, Integer) for status in Status),
    # The DOI of the paper's own published version, whose notices its pages show.
    Column("published_doi", Key),
)
partial_index(
    "lists_by_published_doi",
    reference_lists.c.published_doi.is_not(None),
    reference_lists.c.published_doi,
)
partial_index("lists_pending", reference_lists.c.pending.is_(True), reference_lists.c.arxiv_id)
partial_index(
    "lists_suppressed", reference_lists.c.suppressed.is_(True), reference_lists.c.arxiv_id
)


def _place_columns() -> list[Column[Any]]:
    """The key of one cited work. `part` counts the works of one entry from 0."""
    return [
        key_column("citing_arxiv_id"),
        key_column("reference_index", Integer),
        key_column("part", Integer),
    ]


# One row for each work that an entry cites, as printed. Part 0 holds the entry's whole text.
paper_references = table(
    "paper_references",
    *_place_columns(),
    required("raw", Text),
    Column("title", Text),
    Column("authors", Text),
    Column("year", Integer),
    Column("doi", Text),
    Column("arxiv_id", Text),
    Column("linked_doi", Text),
    Column("linked_arxiv_id", Text),
    Column("malformed_identifier", Text),
    Column("venue", Text),
    Column("volume", Text),
    Column("page", Text),
    Column("pmid", Text),
    Column("kind", Text),
    Column("notice_dois", Text),
    Column("key", Text),
    Column("supplied", Text),
    Column("excerpt", Text),
)


def _verdict_columns() -> list[Column[Any]]:
    return [
        *_place_columns(),
        # YYYYMM of the citing paper's id, which orders inbound observations.
        required("citing_month", Integer),
        required("source", Text),
        required("source_observed_at", BigInteger),
        # Kept only for imported observations; ours follow from the primary key.
        Column("observation_id", Text),
        required("status", Text),
        Column("resolver_source", Text),
        # A row of `cited_works`.
        Column("work", BigInteger),
        Column("pith_arxiv_id", Key),
        # What the work's notices are filed under: its DOI, or its work_id if it has no identifier.
        Column("notice_subject", Key),
        # With no catalog work: the reference's own title and year, and the id that they share
        # with other references of that title.
        Column("title", Text),
        Column("year", Integer),
        Column("own_work_id", Text),
        # JSON: the other fields of a work that is shown as an imported record gave it.
        Column("kept_work", Text),
        required("imported", Boolean),
        required("observed_at", BigInteger),
        required("reason", Text),
        Column("score", Double),
        # JSON: findings, unconfirmed fields, open questions and an operator's note, if any.
        Column("details", Text),
    ]


# All that a record shows of a reference is here, so assembling never reads the printed text.
links = table("paper_reference_links", *_verdict_columns())
links.append_constraint(CheckConstraint(links.c.status.in_(map(str, Status)), "known_status"))
partial_index(
    "links_inbound",
    links.c.pith_arxiv_id.is_not(None),
    *links.c["pith_arxiv_id", "citing_month", "citing_arxiv_id", "reference_index", "part"],
)
partial_index("links_by_work", links.c.work.is_not(None), links.c.work)
partial_index("links_by_subject", links.c.notice_subject.is_not(None), links.c.notice_subject)

# The verdicts of suppressed papers wait here, where nothing that publishes looks.
suppressed_links = table("suppressed_links", *_verdict_columns())

# Works that an entry prints or describes besides the one that it is linked to, for warnings.
reference_mentions = table(
    "reference_mentions",
    *_place_columns(),
    key_column("subject"),
    required("kind", Text),
    Column("title", Text),
)
Index("mentions_by_subject", reference_mentions.c.subject)

# The catalog keys that a paper's verdicts rest on, as packed 64-bit numbers.
verdict_keys = Table(
    "verdict_keys", metadata, key_column("arxiv_id"), required("keys", LargeBinary)
)

# The keys that have changed since all papers were last compared with them.
catalog_changes = Table(
    "catalog_changes",
    metadata,
    key_column("generation", RowId),
    # In this row and the earlier ones.
    required("keys_so_far", BigInteger),
    # Null if any key may have changed.
    Column("keys", LargeBinary),
)

# An operator's verdicts. They follow an entry's text, wherever it stands in the list.
overrides = table(
    "overrides",
    key_column("arxiv_id"),
    key_column("text_digest"),
    key_column("part", Integer),
    required("printed", Text),
    # A DOI, an arXiv id or a work_id; null for "no match".
    Column("work", Text),
    required("note", Text),
    required("made_at", BigInteger),
)

imported_records = Table(
    "imported_records",
    metadata,
    key_column("arxiv_id"),
    required("as_of", BigInteger),
    required("as_of_month", Integer),
    required("inbound_total", Integer),
    # Citations that the record counts but does not list, and the last one that it lists.
    required("unlisted", Integer),
    Column("last_month", Integer),
    Column("last_arxiv_id", Key),
    Column("last_index", Integer),
    # JSON: what the record shows in place of our own facts. Null after a backfill.
    Column("as_published", Text),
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
