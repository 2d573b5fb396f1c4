"""The tables of the catalog."""

from sqlalchemy import (
    BigInteger,
    Column,
    Index,
    Integer,
    Table,
    Text,
)

from producer.store.schema import (
    Key,
    RowId,
    key_column,
    metadata,
    required,
    table,
)

cited_works = Table(
    "cited_works",
    metadata,
    key_column("id", RowId),
    required("work_id", Key),
    # The imported record that this row belongs to; empty for the catalog's own rows.
    required("imported_for", Key),
    required("observed_at", BigInteger),
    Column("metadata_source", Text),
    required("source_id", Text),
    Column("title", Text),
    Column("subtitle", Text),
    Column("authors", Text),
    Column("year", Integer),
    Column("venue", Text),
    Column("volume", Text),
    Column("page", Text),
    Column("edition", Text),
    Column("doi", Text),
    Column("arxiv_id", Text),
    Column("stated_dois", Text),
    Column("aliases", Text),
    Index("works_by_work_id", "work_id", "imported_for", unique=True),
)


# The match index: hashes of identifiers, title ends and author + volume + page.
work_keys = table("work_keys", key_column("key", BigInteger), key_column("work", BigInteger))
