"""Imported records, from schema 0001 to 0002: each gathers what it shows into one row."""

import json
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op
from producer.sql.steps_0002.columns import KEY, key, required

_OUTBOUND = sa.text("""
    SELECT observation_id FROM old_paper_reference_links
    WHERE citing_arxiv_id = :paper AND position IS NOT NULL
""")
_INBOUND = sa.text("""
    SELECT citing_month, citing_arxiv_id, reference_index FROM paper_reference_links
    WHERE pith_arxiv_id = :paper AND citing_arxiv_id <> :paper
    ORDER BY citing_month, citing_arxiv_id, reference_index LIMIT 100
""")
_IMPORTED_IDS = sa.text("""
    SELECT observation_id FROM paper_reference_links
    WHERE imported AND (citing_arxiv_id = :paper OR pith_arxiv_id = :paper)
""")
_RECEIPTS = sa.text(
    "SELECT observation_id, source, observed_at FROM imported_receipts WHERE arxiv_id = :paper"
)
_PAPERS = sa.text("""
    SELECT arxiv_id, title, version, primary_category, submitted_at, last_updated, observed_at
    FROM papers WHERE secondhand AND arxiv_id IN (
        SELECT pith_arxiv_id FROM paper_reference_links WHERE citing_arxiv_id = :paper
        UNION SELECT citing_arxiv_id FROM paper_reference_links WHERE pith_arxiv_id = :paper
        UNION SELECT CAST(:paper AS TEXT)
    )
""")


def upgrade() -> None:
    table = op.create_table(
        "imported_records",
        key("arxiv_id"),
        required("as_of", sa.BigInteger),
        required("as_of_month", sa.Integer),
        required("inbound_total", sa.Integer),
        required("unlisted", sa.Integer),
        sa.Column("last_month", sa.Integer),
        sa.Column("last_arxiv_id", KEY),
        sa.Column("last_index", sa.Integer),
        sa.Column("as_published", sa.Text),
    )
    connection = op.get_bind()
    for record in connection.execute(sa.text("SELECT * FROM old_imported_records")).all():
        connection.execute(table.insert().values(_row(connection, record)))


def _row(connection: sa.Connection, record: sa.Row[Any]) -> tuple[Any, ...]:
    paper = {"paper": record.arxiv_id}
    receipts: dict[str, dict[str, int]] = defaultdict(dict)
    for observation_id in connection.scalars(_IMPORTED_IDS, paper):
        receipts[observation_id] = {}
    for observation_id, source, observed_at in connection.execute(_RECEIPTS, paper):
        receipts[observation_id][source] = observed_at
    as_published = {
        "outbound": list(connection.scalars(_OUTBOUND, paper)),
        "standing_sources": receipts.pop("", {}),
        "receipts": receipts,
        "papers": [list(row) for row in connection.execute(_PAPERS, paper)],
        "external_source": record.external_source,
        "external_observed_at": record.external_observed_at,
    }
    listed = connection.execute(_INBOUND, paper).all()
    day = datetime.fromtimestamp(record.as_of / 1e6, UTC)
    return (
        record.arxiv_id,
        record.as_of,
        day.year * 100 + day.month,
        record.inbound_total,
        max(record.inbound_total - len(listed), 0),
        *(listed[-1] if listed else (0, "", 0)),
        json.dumps(as_published),
    )
