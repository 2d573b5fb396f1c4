"""The catalog tables, from schema 0001 to 0002.

Each row of `cited_works` keeps its id, fields and time, and becomes its source's statement. The
match index is of keys that are no longer used, so it is dropped; `producer migrate` builds the new
one afterwards, resumably.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op
from producer.sql.steps_0002.columns import key

from producer.store.bulk import insert_rows
from producer.store.catalog.rows import entry_id, identity_key

_KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_OLD_FIELDS = (
    *("title", "subtitle", "authors", "year", "venue", "volume", "page", "edition"),
    *("doi", "arxiv_id", "stated_dois", "aliases"),
)
_NEW_FIELDS = ("kind", "version", "pmid", "short_venues", "earlier_versions", "updated")
_ROWS_PER_STEP = 100_000


def upgrade() -> None:
    op.drop_table("work_keys")
    op.execute("DELETE FROM counters WHERE name = 'keys_version'")
    _widen_works()
    _create_tables()
    _index_identities()


def _widen_works() -> None:
    op.drop_index("works_by_work_id", "cited_works")
    # With a default, PostgreSQL adds the column without rewriting the table.
    removed = sa.Column[Any]("removed", sa.Boolean(), nullable=False, server_default=sa.false())
    op.add_column("cited_works", removed)
    with op.batch_alter_table("cited_works") as works:
        works.drop_column("imported_for")
        works.alter_column("removed", server_default=None)
        works.alter_column("metadata_source", nullable=False)
        for name in _NEW_FIELDS:
            works.add_column(sa.Column(name, sa.Text()))


def _create_tables() -> None:
    op.create_table(
        "work_statements",
        key("work", sa.BigInteger()),
        key("position", sa.Integer()),
        sa.Column("secondhand", sa.Boolean(), nullable=False),
        sa.Column("metadata_source", sa.Text(), nullable=False),
        sa.Column("source_id", sa.Text(), nullable=False),
        *(
            sa.Column(name, sa.Integer() if name == "year" else sa.Text())
            for name in (*_OLD_FIELDS, *_NEW_FIELDS)
        ),
        sa.ForeignKeyConstraint(["work"], ["cited_works.id"], name="statement_of_a_work"),
    )
    from_watch = sa.text("metadata_source = 'retraction_watch'")
    where: dict[str, Any] = {"sqlite_where": from_watch, "postgresql_where": from_watch}
    op.create_index("watch_works", "cited_works", ["id"], **where)
    op.create_index("watch_statements", "work_statements", ["work"], **where)
    op.create_table(
        "index_segments",
        key("id", sa.Integer()),
        sa.Column("index_name", _KEY, nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.CheckConstraint("size >= 0", name="size_is_a_count"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "index_entries",
        key("segment", sa.Integer()),
        key("key", sa.BigInteger()),
        key("work", sa.BigInteger()),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "imported_parts",
        key("file", _KEY),
        key("member", sa.Integer()),
        key("piece", sa.Integer()),
        sa.Column("failed", sa.BigInteger(), nullable=False),
        sa.Column("problems", sa.Text(), nullable=False),
        sa.Column("kind", _KEY, nullable=False),
        sqlite_with_rowid=False,
    )


def _index_identities() -> None:
    """Fill the identity index. The keys are hashed here, and the database sorts them."""
    connection = op.get_bind()
    page = sa.text(
        "SELECT id, work_id, metadata_source, source_id, title FROM cited_works"
        f" WHERE id > :last ORDER BY id LIMIT {_ROWS_PER_STEP}"
    )
    unsorted = op.create_table(
        "unsorted_keys", sa.Column("key", sa.BigInteger()), sa.Column("work", sa.BigInteger())
    )
    last = size = 0
    while rows := connection.execute(page, {"last": last}).all():
        entries = [
            (key, row_id)
            for row_id, work_id, source, source_id, title in rows
            for key in {identity_key(work_id), identity_key(entry_id(source, source_id, title))}
        ]
        insert_rows(connection, unsorted, entries)
        last, size = rows[-1].id, size + len(entries)
    if size:
        op.execute(f"INSERT INTO index_segments VALUES (1, 'identity', {size})")
        op.execute('INSERT INTO index_entries SELECT 1, "key", work FROM unsorted_keys ORDER BY 2')
    op.drop_table("unsorted_keys")
