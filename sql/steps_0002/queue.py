"""The queue tables, from schema 0001 to 0002.

Every answer stays an answer. The papers' questions are noted by the next `backfill`.
"""

import time

import sqlalchemy as sa
from alembic import op
from producer.sql.steps_0002.columns import create_table, key, required, where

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
    op.create_table(
        "question_notes",
        key("arxiv_id"),
        required("questions", sa.Text()),
        required("noted_at", sa.BigInteger()),
        required("counted", sa.Boolean()),
        sa.Column("earlier_questions", sa.Text()),
        sa.Column("search_texts", sa.Text()),
    )
    _partial_index("notes_to_count", "question_notes", ["arxiv_id", "noted_at"], "counted", False)
    create_table(
        "backlog_sizes",
        key("backlog"),
        key("measured_at", sa.BigInteger()),
        required("size", sa.BigInteger()),
    )
    create_table("request_turns", key("name"), required("taken", sa.Double()))


def _upgrade_lookups() -> None:
    _set_aside("lookups")
    create_table(
        "lookups",
        key("question"),
        key("kind"),
        sa.Column("text", sa.Text()),
        required("papers", sa.Integer()),
        required("queued", sa.Boolean()),
        required("priority", sa.Integer()),
        required("queued_at", sa.BigInteger()),
        required("times_answered", sa.Integer()),
        sa.Column("answered_at", sa.BigInteger()),
        required("unregistered", sa.Boolean()),
        required("failures", sa.Integer()),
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
    create_table(
        "wanted_papers",
        key("arxiv_id"),
        required("changed_at", sa.BigInteger()),
        required("queued_at", sa.BigInteger()),
        required("misses", sa.Integer()),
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
    create_table("followed_categories", key("category"))
    create_table("paper_categories", key("arxiv_id"), required("categories", sa.Text()))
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


def _partial_index(name: str, table: str, columns: list[str], flag: str, value: bool) -> None:
    op.create_index(name, table, columns, **where(sa.column(flag).is_(value)))
