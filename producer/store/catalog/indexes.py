"""Indexes from hashed keys to rows of `cited_works`, which stay cheap to load at any size.

Hashed keys are random. Added to one large table, each would rewrite a page of its own. So an index
is kept in a few segments (as a log-structured merge tree is): a large batch of keys gets a segment
of its own, and segments are merged later, in key order. A look-up asks every segment.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, select

from producer.store.catalog.segments import (
    RowKeys,
    Segment,
    count_entries,
    new_segment,
    pack_entries,
)
from producer.store.catalog.tables import index_segments
from producer.store.database import Connection, Database
from resolvers.keys import KEYS_VERSION

# Merging into a segment rewrites it, which is worth it while it is at most this much larger.
_SIZE_RATIO_WHILE_LOADING = 2
# What a load leaves is asked by every look-up, so then a merge may rewrite more.
_SIZE_RATIO_AFTER_A_LOAD = 4
# Fewer keys than this are cheap to add anywhere, and start no segment.
_KEYS_WORTH_A_SEGMENT = 20_000
# A merge fills this many buckets in one transaction, so that other writers wait a second at most.
_BUCKETS_PER_STEP = 8192
_NO_LIMIT = 1 << 62

_SEGMENTS = (
    select(*index_segments.c[Segment._fields])
    .filter_by(index_name=bindparam("name"))
    .order_by(index_segments.c.size.desc(), index_segments.c.id)
)


class KeyIndex(NamedTuple):
    name: str
    # A load merges segments once there are more than this.
    max_segments: int = 16

    def find(
        self, connection: Connection, keys: Collection[int], most: int = _NO_LIMIT
    ) -> dict[int, list[int]]:
        """Up to `most` row ids for each of these keys that has any."""
        if not keys:
            return {}
        distinct_keys = list(set(keys))
        found: dict[int, list[int]] = {}
        for segment in self.segments(connection):
            for key, row_ids in segment.find(connection, distinct_keys, most):
                found[key] = (found[key] + row_ids)[:most] if key in found else row_ids
        return found

    def add(self, connection: Connection, keys: Sequence[RowKeys]) -> None:
        if any(own for _, own in keys):
            entries = pack_entries(keys)
            self._segment_for(connection, count_entries(entries)).add(connection, entries)

    def remove(self, connection: Connection, keys: Iterable[RowKeys]) -> None:
        if entries := {(key, row_id) for row_id, own in keys for key in own}:
            for segment in self.segments(connection):
                segment.remove(connection, entries)

    def segments(self, connection: Connection) -> list[Segment]:
        """The largest first."""
        return list(map(Segment._make, connection.execute(_SEGMENTS, {"name": self.name}).all()))

    def merge(self, database: Database, *, while_loading: bool = False) -> None:
        """Merge segments of like size. Look-ups give the same answers at every step."""
        with database.read() as connection:
            segments = self.segments(connection)
        too_many = len(segments) > (self.max_segments if while_loading else 1)
        ratio = _SIZE_RATIO_WHILE_LOADING if while_loading else _SIZE_RATIO_AFTER_A_LOAD
        if not too_many or not _worth_merging(segments, ratio):
            return
        with database.lock("merge-index", wait=True):
            with database.write() as connection:
                chosen = _worth_merging(self.segments(connection), ratio)
                if not chosen:
                    return
                target = self._segment_to_hold(connection, chosen)
            _empty_segments(database, [each for each in chosen if each != target], into=target)

    def drop(self, database: Database) -> None:
        with database.lock("merge-index", wait=True):
            with database.read() as connection:
                segments = self.segments(connection)
            if segments:
                _empty_segments(database, segments, into=None)

    def _segment_for(self, connection: Connection, count: int) -> Segment:
        """Where so many new keys go."""
        if count >= _KEYS_WORTH_A_SEGMENT:
            return new_segment(connection, self.name, count)
        segments = self.segments(connection)
        for segment in reversed(segments):
            if segment.has_room_for(count):
                return segment
        # Doubling the room keeps the segments few in a store that no load ever merges.
        held = sum(segment.size for segment in segments)
        return new_segment(connection, self.name, max(held, _KEYS_WORTH_A_SEGMENT))

    def _segment_to_hold(self, connection: Connection, chosen: list[Segment]) -> Segment:
        """The largest of these segments that has room for the others, or else a new one."""
        total = sum(segment.size for segment in chosen)
        for segment in chosen:
            if segment.has_room_for(total - segment.size):
                return segment
        return new_segment(connection, self.name, total)


def match_index(keys_version: int) -> KeyIndex:
    """The index of `resolvers.keys.index_keys`. Each version of those keys has its own."""
    return KeyIndex(f"match-{keys_version}")


MATCH_INDEX = match_index(KEYS_VERSION)
# The index of `rows.identity_keys`. A load reads it for every work, so it has fewer segments.
IDENTITY_INDEX = KeyIndex("identity", max_segments=4)


def merge_indexes(database: Database, *, while_loading: bool = False) -> None:
    """Call this between the batches of a large load, and once more after it."""
    for index in (IDENTITY_INDEX, MATCH_INDEX):
        index.merge(database, while_loading=while_loading)


def _worth_merging(segments: list[Segment], ratio: int) -> list[Segment]:
    """The largest segment that does not dwarf all the smaller ones together, and those."""
    for place, segment in enumerate(segments[:-1]):
        if segment.size <= ratio * sum(smaller.size for smaller in segments[place + 1 :]):
            return segments[place:]
    return []


def _empty_segments(database: Database, segments: list[Segment], into: Segment | None) -> None:
    """Move the entries of these segments into another, or discard them, a key range at a time."""

    def move(connection: Connection, part: int, parts: int) -> None:
        entries = [segment.take_out(connection, part, parts) for segment in segments]
        if into:
            into.add(connection, b"".join(entries))

    most_buckets = max(1 << segment.bits for segment in (*segments, into) if segment)
    steps = max(most_buckets // _BUCKETS_PER_STEP, 1)
    for step in range(steps):
        with database.write() as connection:
            move(connection, step, steps)
    with database.write() as connection:
        # Another writer may have added keys to a range that was done.
        move(connection, 0, 1)
        for segment in segments:
            segment.delete(connection)
