"""The tables of the catalog."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Integer,
    LargeBinary,
    Table,
    Text,
)
from sqlalchemy.schema import ForeignKeyConstraint

from producer.store.schema import Key, RowId, key_column, metadata, partial_index, required, table
from resolvers.model.work import MetadataSource, Work


def _work_columns() -> list[Column[Any]]:
    """One column for each field of `Work`, in its order."""
    optional = [Column[Any](name, Integer if name == "year" else Text) for name in Work._fields[2:]]
    return [required("metadata_source", Text), required("source_id", Text), *optional]


WORK_COLUMN_NAMES = tuple(column.name for column in _work_columns())

# Each work as it is shown. Rows are only appended and updated, so an id never names another work.
# Find a row through the identity index: a B-tree of random UUIDs costs too much to load.
cited_works = Table(
    "cited_works",
    metadata,
    key_column("id", RowId),
    required("work_id", Key),
    # When a field that records show last changed.
    required("observed_at", BigInteger),
    # No source describes the work any more. The row stays for the links that still name it.
    required("removed", Boolean),
    *_work_columns(),
)

# What each source last said. A work that has no rows here is its own, only statement.
work_statements = Table(
    "work_statements",
    metadata,
    key_column("work", BigInteger),
    key_column("position", Integer),
    required("secondhand", Boolean),
    *_work_columns(),
    ForeignKeyConstraint(["work"], ["cited_works.id"], name="statement_of_a_work"),
)

# Retraction Watch comes as a whole file, so we must be able to list what we hold of it.
_WATCH = MetadataSource.RETRACTION_WATCH.value
partial_index("watch_works", cited_works.c.metadata_source == _WATCH, cited_works.c.id)
partial_index(
    "watch_statements", work_statements.c.metadata_source == _WATCH, work_statements.c.work
)

# The identity index and the match index; see `indexes.py` and `segments.py`.
index_segments = table(
    "index_segments",
    key_column("id", Integer),
    required("index_name", Key),
    required("size", BigInteger),
    required("bits", Integer),
)
index_segments.append_constraint(CheckConstraint("size >= 0", name="size_is_a_count"))
index_buckets = Table(
    "index_buckets", metadata, key_column("id", RowId), required("entries", LargeBinary)
)

# The parts of files that an unfinished import has stored; see `import_progress.py`.
imported_parts = table(
    "imported_parts",
    key_column("file"),
    key_column("member", Integer),
    key_column("piece", Integer),
    required("failed", BigInteger),
    required("problems", Text),
    required("kind", Key),
)
