"""The notices tables, from schema 0001 to 0002."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("scholarly_work_events", sa.Column("remarks", sa.Text()))
