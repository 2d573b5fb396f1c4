"""The queue tables, from schema 0001 to 0002.

Every answer stays an answer. The papers' questions are noted by the next `backfill`.
"""

import time
from typing import Any

import sqlalchemy as sa
from alembic import op

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")

# Each gives question, kind, unregistered and observed_at.
_ANSWERS = (
    """SELECT question, unregistered, observed_at,
              CASE WHEN question LIKE '10.%' THEN 'doi'
                   WHEN question LIKE 'search:%' THEN 'search'
                   ELSE 'arxiv_id' END AS kind
       FROM lookups_0001""",
    """SELECT subject AS question, false AS unregistered, observed_at,
              CASE WHEN source LIKE 'crossref%' THEN 'crossref_status'
                   ELSE 'openalex_status' END AS kind
       FROM retraction_status_cache WHERE source LIKE 'crossref%' OR source LIKE 'openalex%'""",
    """SELECT arxiv_id AS question, false AS unregistered, observed_at, source || '_count' AS kind
       FROM external_counts WHERE source IN ('crossref', 'openalex')""",
)


def upgrade() -> None:
    _upgrade_lookups()
    _upgrade_wanted_papers()
    _create(
        "question_notes",
        _key("arxiv_id"),
        _required("questions", sa.Text()),
        _required("noted_at", sa.BigInteger()),
        _required("counted", sa.Boolean()),
        sa.Column("earlier_questions", sa.Text()),
        sa.Column("search_texts", sa.Text()),
    )
    _partial_index("notes_to_count", "question_notes", ["arxiv_id"], "counted", False)
    _create(
        "backlog_sizes",
        _key("backlog"),
        _key("measured_at", sa.BigInteger()),
        _required("size", sa.BigInteger()),
    )
    _create("request_turns", _key("name"), _required("taken", sa.Double()))


def _upgrade_lookups() -> None:
    _set_aside("lookups")
    _create(
        "lookups",
        _key("question"),
        _key("kind"),
        sa.Column("text", sa.Text()),
        _required("papers", sa.Integer()),
        _required("queued", sa.Boolean()),
        _required("priority", sa.Integer()),
        _required("queued_at", sa.BigInteger()),
        _required("times_answered", sa.Integer()),
        sa.Column("answered_at", sa.BigInteger()),
        _required("unregistered", sa.Boolean()),
        _required("failures", sa.Integer()),
        sa.Column("failed_source", sa.Text()),
    )
    for answers in _ANSWERS:
        op.execute(
            f"""INSERT INTO lookups (question, kind, papers, queued, priority, queued_at,
                                     times_answered, answered_at, unregistered, failures)
                SELECT question, kind, 0, false, 0, observed_at, 1, observed_at, unregistered, 0
                FROM ({answers}) AS answers"""
        )
    op.drop_table("lookups_0001")
    order = ["kind", "priority", "papers", "queued_at"]
    _partial_index("lookups_queued", "lookups", order, "queued", True)


def _upgrade_wanted_papers() -> None:
    _set_aside("wanted_papers")
    _create(
        "wanted_papers",
        _key("arxiv_id"),
        _required("changed_at", sa.BigInteger()),
        _required("queued_at", sa.BigInteger()),
        _required("misses", sa.Integer()),
        sa.Column("missed_at", sa.BigInteger()),
        sa.Column("refused_by", sa.Integer()),
    )
    op.execute(
        f"""INSERT INTO wanted_papers (arxiv_id, changed_at, queued_at, misses)
            SELECT arxiv_id, COALESCE(papers.last_updated, 0), {time.time_ns() // 1000}, 0
            FROM wanted_papers_0001 LEFT JOIN papers USING (arxiv_id)"""
    )
    op.drop_table("wanted_papers_0001")
    op.create_index("wanted_by_date", "wanted_papers", ["changed_at"])
    _create("followed_categories", _key("category"))
    _create("paper_categories", _key("arxiv_id"), _required("categories", sa.Text()))
    # Schema 0001 kept only a paper's primary category.
    op.execute(
        """INSERT INTO paper_categories (arxiv_id, categories)
           SELECT arxiv_id, ' ' || lower(primary_category) FROM papers
           WHERE primary_category IS NOT NULL AND arxiv_id IN
               (SELECT subject FROM retraction_status_cache WHERE source = 'arxiv')"""
    )


def _set_aside(name: str) -> None:
    """Free a table's name, and that of its primary key, by moving its rows to NAME_0001."""
    op.execute(f"CREATE TABLE {name}_0001 AS SELECT * FROM {name}")
    op.drop_table(name)


def _create(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(name, *columns, sqlite_with_rowid=False)


def _key(name: str, kind: Any = KEY) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _partial_index(name: str, table: str, columns: list[str], flag: str, value: bool) -> None:
    condition = sa.column(flag).is_(value)
    op.create_index(name, table, columns, sqlite_where=condition, postgresql_where=condition)
