"""The tables of papers and their references, from schema 0001 to 0002.

Every verdict stays as it was. Works that only a reference or an imported record attests leave the
catalog, and are kept on the verdicts that show them.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op
from producer.sql.steps_0002 import imported_records
from producer.sql.steps_0002.columns import KEY, create_table, key, required, where

_STATES = (
    "verified_exact", "verified_fuzzy", "metadata_mismatch", "malformed_identifier",
    "parse_uncertain", "unresolved",
)  # fmt: skip
_REBUILT = ("reference_lists", "paper_references", "paper_reference_links", "imported_records")
_OLD_INDEXES = (
    "lists_pending", "lists_by_online_due", "links_inbound", "links_by_work", "links_by_subject",
)  # fmt: skip
_NOT_OF_THE_CATALOG = "(imported_for <> '' OR metadata_source = 'raw_reference')"


def upgrade() -> None:
    for index in _OLD_INDEXES:
        op.drop_index(index)
    for table in _REBUILT:
        op.rename_table(table, f"old_{table}")
    op.execute("ALTER TABLE papers RENAME COLUMN imported TO secondhand")
    op.add_column("papers", sa.Column("updated", sa.Text()))

    _move_lists()
    _move_references()
    _move_verdicts()
    imported_records.upgrade()
    _create_empty_tables()

    op.execute(f"DELETE FROM cited_works WHERE {_NOT_OF_THE_CATALOG}")
    for table in [f"old_{table}" for table in _REBUILT]:
        op.drop_table(table)
    op.drop_table("imported_receipts")


def _move_lists() -> None:
    create_table(
        "reference_lists",
        key("arxiv_id"),
        required("whole", sa.Boolean),
        sa.Column("source", sa.Text),
        sa.Column("version", sa.Integer),
        sa.Column("dated", sa.BigInteger),
        required("total", sa.Integer),
        required("observed_at", sa.BigInteger),
        *(required(name, sa.Boolean) for name in ("pending", "imported", "suppressed")),
        sa.Column("reader_version", sa.Integer),
        sa.Column("parser_version", sa.Integer),
        sa.Column("resolver_version", sa.Text),
        sa.Column("catalog_generation", sa.BigInteger),
        sa.Column("decided_at", sa.BigInteger),
        *(sa.Column(state, sa.Integer) for state in _STATES),
        sa.Column("published_doi", KEY),
    )
    # Version 0 of the reader and the parser stands for the first release.
    op.execute(f"""
        INSERT INTO reference_lists
        SELECT arxiv_id, whole, source, version, NULL, total, observed_at, pending,
            coalesce(resolver_version, '') = 'imported', false,
            CASE WHEN source <> 'supplied' THEN 0 END, 0,
            nullif(resolver_version, 'imported'), catalog_generation, decided_at,
            {", ".join(_STATES)}, NULL
        FROM old_reference_lists
    """)
    for flag in ("pending", "suppressed"):
        is_set = where(sa.column(flag).is_(True))
        op.create_index(f"lists_{flag}", "reference_lists", ["arxiv_id"], **is_set)
    is_known = where(sa.column("published_doi").is_not(None))
    op.create_index("lists_by_published_doi", "reference_lists", ["published_doi"], **is_known)


def _place_columns() -> list[sa.Column[Any]]:
    return [key("citing_arxiv_id"), key("reference_index", sa.Integer), key("part", sa.Integer)]


def _text_columns(names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.Text) for name in names.split()]


def _move_references() -> None:
    create_table(
        "paper_references",
        *_place_columns(),
        required("raw", sa.Text),
        *_text_columns("title authors"),
        sa.Column("year", sa.Integer),
        *_text_columns("doi arxiv_id linked_doi linked_arxiv_id malformed_identifier"),
        *_text_columns("venue volume page pmid kind notice_dois key supplied excerpt"),
    )
    kept = """citing_arxiv_id, reference_index, raw, title, authors, year, doi, arxiv_id,
        linked_doi, linked_arxiv_id, malformed_identifier"""
    op.execute(
        f"INSERT INTO paper_references (part, {kept}) SELECT 0, {kept} FROM old_paper_references"
    )


def _verdict_columns() -> list[sa.Column[Any]]:
    return [
        *_place_columns(),
        required("citing_month", sa.Integer),
        required("source", sa.Text),
        required("source_observed_at", sa.BigInteger),
        sa.Column("observation_id", sa.Text),
        required("status", sa.Text),
        sa.Column("resolver_source", sa.Text),
        sa.Column("work", sa.BigInteger),
        sa.Column("pith_arxiv_id", KEY),
        sa.Column("notice_subject", KEY),
        sa.Column("title", sa.Text),
        sa.Column("year", sa.Integer),
        *_text_columns("own_work_id kept_work"),
        required("imported", sa.Boolean),
        required("observed_at", sa.BigInteger),
        required("reason", sa.Text),
        sa.Column("score", sa.Double),
        sa.Column("details", sa.Text),
    ]


def _move_verdicts() -> None:
    table = "paper_reference_links"
    known_status = sa.CheckConstraint(sa.column("status").in_(_STATES), "known_status")
    create_table(table, *_verdict_columns(), known_status)
    create_table("suppressed_links", *_verdict_columns())
    json_object = "json_object" if op.get_bind().dialect.name == "sqlite" else "json_build_object"
    op.execute(f"""
        INSERT INTO {table}
        SELECT citing_arxiv_id, reference_index, 0, citing_month, source, source_observed_at,
            observation_id, status, resolver_source,
            CASE WHEN kept.id IS NULL THEN work END, pith_arxiv_id, notice_subject,
            coalesce(kept.title || ': ' || nullif(kept.subtitle, ''), kept.title, link.title),
            coalesce(kept.year, link.year), kept.work_id,
            CASE WHEN kept.id IS NOT NULL THEN CAST({json_object}(
                'metadata_source', kept.metadata_source, 'venue', kept.venue, 'doi', kept.doi,
                'arxiv_id', kept.arxiv_id, 'observed_at', kept.observed_at
            ) AS TEXT) END,
            resolver_version = 'imported', link.observed_at, reason, score, NULL
        FROM old_{table} AS link
        LEFT JOIN cited_works AS kept ON kept.id = link.work AND {_NOT_OF_THE_CATALOG}
    """)
    inbound = ["pith_arxiv_id", "citing_month", "citing_arxiv_id", "reference_index", "part"]
    indexes = {
        "links_inbound": inbound,
        "links_by_work": ["work"],
        "links_by_subject": ["notice_subject"],
    }
    for name, columns in indexes.items():
        op.create_index(name, table, columns, **where(sa.column(columns[0]).is_not(None)))


def _create_empty_tables() -> None:
    create_table(
        "reference_mentions",
        *_place_columns(),
        key("subject"),
        required("kind", sa.Text),
        sa.Column("title", sa.Text),
    )
    op.create_index("mentions_by_subject", "reference_mentions", ["subject"])
    op.create_table("verdict_keys", key("arxiv_id"), required("keys", sa.LargeBinary))
    op.create_table(
        "catalog_changes",
        key("generation", sa.BigInteger().with_variant(sa.Integer(), "sqlite")),
        required("keys_so_far", sa.BigInteger),
        sa.Column("keys", sa.LargeBinary),
    )
    create_table(
        "overrides",
        key("arxiv_id"),
        key("text_digest"),
        key("part", sa.Integer),
        required("printed", sa.Text),
        sa.Column("work", sa.Text),
        required("note", sa.Text),
        required("made_at", sa.BigInteger),
    )
