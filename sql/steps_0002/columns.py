"""Shorthands for spelling tables out."""

from typing import Any

import sqlalchemy as sa
from alembic import op

# Byte order on both databases, so that they sort alike.
KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def create_table(name: str, *parts: sa.Column[Any] | sa.Constraint) -> None:
    op.create_table(name, *parts, sqlite_with_rowid=False)


def key(name: str, kind: Any = KEY) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def where(condition: sa.ColumnElement[bool]) -> dict[str, Any]:
    """The options of a partial index."""
    return {"sqlite_where": condition, "postgresql_where": condition}
