"""Pack the entries of the catalog's indexes into buckets. Each had a row of its own."""

from collections import defaultdict
from itertools import pairwise
from struct import Struct

import sqlalchemy as sa
from alembic import op

from producer.store.bulk import insert_rows

revision = "0003"
down_revision = "0002"

# The layout is spelt out, as that in `store/catalog/segments.py` may move on.
_ENTRY = Struct(">qI")
_ENTRIES_PER_BUCKET = 48
_ENTRIES_PER_STEP = 400_000
_IN_RANGE = sa.text(
    'SELECT "key", work FROM index_entries WHERE segment = :id AND "key" BETWEEN :low AND :high'
)


def upgrade() -> None:
    row_id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    buckets = op.create_table(
        "index_buckets",
        sa.Column("id", row_id, primary_key=True, autoincrement=False),
        sa.Column("entries", sa.LargeBinary(), nullable=False),
    )
    op.add_column(
        "index_segments", sa.Column("bits", sa.Integer(), nullable=False, server_default="1")
    )
    for segment, size in (
        op.get_bind().execute(sa.text("SELECT id, size FROM index_segments")).all()
    ):
        _pack_segment(buckets, segment, size)
    op.drop_table("index_entries")


def _pack_segment(buckets: sa.Table, segment: int, estimated_size: int) -> None:
    connection = op.get_bind()
    bits = max((estimated_size // _ENTRIES_PER_BUCKET).bit_length(), 1)
    # A power of two, so that no bucket lies in two steps.
    steps = 1 << (estimated_size // _ENTRIES_PER_STEP).bit_length()
    size = 0
    for low, end in pairwise((step << 64) // steps - (1 << 63) for step in range(steps + 1)):
        entries = connection.execute(_IN_RANGE, {"id": segment, "low": low, "high": end - 1}).all()
        packed: defaultdict[int, bytearray] = defaultdict(bytearray)
        for key, row in entries:
            packed[(segment << 32) + (key >> (64 - bits))] += _ENTRY.pack(key, row)
        insert_rows(connection, buckets, sorted(packed.items()))
        size += len(entries)
    op.execute(f"UPDATE index_segments SET size = {size}, bits = {bits} WHERE id = {segment}")
