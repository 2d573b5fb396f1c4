"""One segment of an index: a hash table on disk, from 64-bit keys to rows of `cited_works`.

The first bits of a key choose its *bucket*, which is one row of `index_buckets` with some fifty
entries packed together. A database spends as much on a row of one entry as on a row of fifty.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, pairwise, starmap
from struct import Struct
from typing import NamedTuple

import orjson
from sqlalchemy import ColumnElement, func, select
lazy import numpy as np

from producer.store.bulk import insert_rows, replace_rows
from producer.store.catalog.tables import index_buckets, index_segments
from producer.store.database import Connection

# A key, and the id of a row that has it.
Entry = tuple[int, int]
# The id of a row, and keys that it has.
RowKeys = tuple[int, Collection[int]]

# A packed entry, as `struct` and as NumPy spell it. Only writers pay for importing NumPy.
_ENTRY = Struct(">qI")
_ENTRY_FIELDS = [("key", ">i8"), ("row_id", ">u4")]
_KEY = Struct(">q")
_KEY_BITS = 64
# The id of a bucket is that of its segment, followed by this many bits.
_BUCKET_ID_BITS = 32
# Averages. A new segment starts at half of the first or more, and is full at the second.
_ENTRIES_PER_NEW_BUCKET = 48
_MOST_ENTRIES_PER_BUCKET = 96

_BUCKETS_WORTH_A_PLAN = 200
_READ_BUCKETS = {
    "sqlite": """
        SELECT bucket.id, entries
        FROM json_each(?) AS asked CROSS JOIN index_buckets AS bucket ON bucket.id = asked.value""",
    "postgresql": """
        SELECT id, entries FROM index_buckets
        WHERE id = ANY(ARRAY(SELECT json_array_elements_text(%s::json)::bigint))""",
}


class Segment(NamedTuple):
    """A row of `index_segments`, as it stood when it was read."""

    id: int
    # How many entries it holds.
    size: int
    # How many bits of a key choose the bucket. An empty bucket needs no row.
    bits: int

    def has_room_for(self, more_entries: int) -> bool:
        return self.size + more_entries <= _MOST_ENTRIES_PER_BUCKET << self.bits

    def find(
        self, connection: Connection, keys: Collection[int], most: int
    ) -> Iterator[tuple[int, list[int]]]:
        """Each of these keys that has entries here, with up to `most` of its row ids."""
        bucket_ids = self._bucket_ids(keys)
        buckets = _read_buckets(connection, set(bucket_ids))
        for key, bucket in zip(keys, map(buckets.get, bucket_ids), strict=True):
            if bucket and (start := bucket.find(packed_key := _KEY.pack(key))) >= 0:
                row_ids: list[int] = []
                while start >= 0 and len(row_ids) < most:
                    # The same bytes may, by chance, straddle two entries.
                    if start % _ENTRY.size == 0:
                        row_ids.append(_ENTRY.unpack_from(bucket, start)[1])
                    start = bucket.find(packed_key, start + 1)
                if row_ids:
                    yield key, row_ids

    def add(self, connection: Connection, packed_entries: bytes) -> None:
        middle = self._middle
        added = {middle + number: more for number, more in _by_bucket(packed_entries, self.bits)}
        held = _read_buckets(connection, added)
        buckets = [(id_, held.get(id_, b"") + more) for id_, more in added.items()]
        replace_rows(connection, index_buckets, buckets)
        self._grow(connection, count_entries(packed_entries))

    def remove(self, connection: Connection, entries: set[Entry]) -> None:
        """Remove those of these entries that are here."""
        bucket_ids = self._bucket_ids(key for key, _ in entries)
        held = _read_buckets(connection, set(bucket_ids))
        touched = {
            bucket_id: held[bucket_id]
            for entry, bucket_id in zip(entries, bucket_ids, strict=True)
            if _ENTRY.pack(*entry) in held.get(bucket_id, b"")
        }
        buckets, removed = [], 0
        for bucket_id, bucket in touched.items():
            kept = [entry for entry in _ENTRY.iter_unpack(bucket) if entry not in entries]
            buckets.append((bucket_id, b"".join(starmap(_ENTRY.pack, kept))))
            removed += count_entries(bucket) - len(kept)
        replace_rows(connection, index_buckets, buckets)
        self._grow(connection, -removed)

    def take_out(self, connection: Connection, part: int, parts: int) -> bytes:
        """Remove and return the packed entries in one of so many equal ranges of keys."""
        in_range = self._in_range(part, parts)
        packed = b"".join(connection.scalars(select(index_buckets.c.entries).where(in_range)).all())
        connection.execute(index_buckets.delete().where(in_range))
        self._grow(connection, -count_entries(packed))
        return packed

    def delete(self, connection: Connection) -> None:
        """Call this once all entries are taken out."""
        connection.execute(index_segments.delete().filter_by(id=self.id))

    @property
    def _middle(self) -> int:
        """The id of bucket 0. Keys are signed, and so are the numbers of their buckets."""
        return self.id << _BUCKET_ID_BITS

    def _bucket_ids(self, keys: Iterable[int]) -> list[int]:
        middle, shift = self._middle, _KEY_BITS - self.bits
        return [middle + (key >> shift) for key in keys]

    def _in_range(self, part: int, parts: int) -> ColumnElement[bool]:
        buckets = 1 << self.bits
        first = self._middle - buckets // 2
        start, end = (first + buckets * each // parts for each in (part, part + 1))
        return index_buckets.c.id.between(start, end - 1)

    def _grow(self, connection: Connection, count: int) -> None:
        if count:
            own_row = index_segments.update().filter_by(id=self.id)
            connection.execute(own_row.values(size=index_segments.c.size + count))


def new_segment(connection: Connection, index_name: str, expected_size: int) -> Segment:
    last_id = connection.scalar(select(func.max(index_segments.c.id))) or 0
    bits = max((expected_size // _ENTRIES_PER_NEW_BUCKET).bit_length(), 1)
    segment = Segment(last_id + 1, 0, bits)
    insert_rows(connection, index_segments, [(segment.id, index_name, 0, bits)])
    return segment


def pack_entries(rows: Sequence[RowKeys]) -> bytes:
    row_ids, keys = [row_id for row_id, _ in rows], [own for _, own in rows]
    counts = list(map(len, keys))
    entries = np.empty(sum(counts), _ENTRY_FIELDS)
    entries["key"] = np.fromiter(chain.from_iterable(keys), np.int64)
    entries["row_id"] = np.array(row_ids, np.uint32).repeat(counts)
    return entries.tobytes()


def count_entries(packed_entries: bytes) -> int:
    return len(packed_entries) // _ENTRY.size


def _by_bucket(packed_entries: bytes, bits: int) -> Iterator[tuple[int, bytes]]:
    """The number of each bucket that gets any of these entries, with those entries, in order."""
    entries = np.frombuffer(packed_entries, _ENTRY_FIELDS)
    numbers = entries["key"] >> (_KEY_BITS - bits)
    in_order = entries.take(numbers.argsort()).tobytes()
    distinct_numbers, counts = np.unique(numbers, return_counts=True)
    ends = (counts.cumsum() * _ENTRY.size).tolist()
    for number, (start, end) in zip(distinct_numbers.tolist(), pairwise([0, *ends]), strict=True):
        yield number, in_order[start:end]


def _read_buckets(connection: Connection, bucket_ids: Collection[int]) -> dict[int, bytes]:
    """Through the driver itself, as every look-up of the catalog comes here."""
    if not bucket_ids:
        return {}
    dialect = connection.dialect.name
    options = {"binary": True} if dialect == "postgresql" else {}
    if options and len(bucket_ids) > _BUCKETS_WORTH_A_PLAN:
        # A plan that PostgreSQL kept from when the table was tiny would scan it whole.
        options["prepare"] = False
    with closing(connection.connection.cursor()) as cursor:
        asked = orjson.dumps(sorted(bucket_ids)).decode()
        cursor.execute(_READ_BUCKETS[dialect], (asked,), **options)
        return dict(cursor.fetchall())
