"""Indexes from hashed keys to rows of `cited_works`, which stay cheap to load at any size.

Hashed keys are random. Inserted into one large B-tree, each would rewrite a page of its own. So an
index is kept in a few segments (as a log-structured merge tree is): a large batch of keys goes
into a small segment, and segments are merged later, in key order. A look-up asks every segment.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from typing import Any, NamedTuple

import orjson
from sqlalchemy import ColumnElement, bindparam, func, insert, literal, literal_column, select

from producer.store.bulk import insert_rows
from producer.store.catalog.tables import index_entries, index_segments
from producer.store.database import Connection, Database
from resolvers.keys import KEYS_VERSION

# Adding keys to a segment rewrites it, which is worth it while it is at most this much larger.
_SIZE_RATIO = 8
# After a load few segments are left, so a merge can wait until it moves more for what it rewrites.
_SIZE_RATIO_AFTER_A_LOAD = 4
# Fewer keys than this are cheap to insert anywhere, and start no segment.
_KEYS_WORTH_A_SEGMENT = 20_000
# A merge moves this many keys in one transaction, so that other writers wait a second at most.
_KEYS_PER_STEP = 400_000
_KEYS_WORTH_A_PLAN = 200
_NO_LIMIT = 1 << 62

# Each key is looked up by itself, so that the limit stops the reading of a crowded key early.
_FIND = {
    "sqlite": """
        SELECT asked.value, (
            SELECT group_concat(work) FROM (
                SELECT work FROM index_entries AS entry
                WHERE segment IN (SELECT id FROM index_segments WHERE index_name = :name)
                AND entry.key = asked.value LIMIT :most))
        FROM json_each(:keys) AS asked""",
    "postgresql": """
        SELECT asked, string_agg(work::text, ',')
        FROM unnest(ARRAY(SELECT json_array_elements_text(%(keys)s::json)::bigint)) AS asked,
        LATERAL (
            SELECT work FROM index_entries
            WHERE segment = ANY(ARRAY(SELECT id FROM index_segments WHERE index_name = %(name)s))
            AND key = asked LIMIT %(most)s) AS found
        GROUP BY asked""",
}
_SQLITE_INSERT = """
    INSERT INTO index_entries SELECT ?, own.value, CAST(work.key AS INTEGER)
    FROM json_each(?) AS work, json_each(work.value) AS own ORDER BY 2"""


class Segment(NamedTuple):
    id: int
    # How many keys were added. It only guides merging, so removals are not counted.
    size: int


class KeyIndex(NamedTuple):
    """One index. Its methods take keys as pairs of a row id and that row's keys."""

    name: str
    # A load merges segments once there are more than this.
    max_segments: int = 16

    def find(
        self, connection: Connection, keys: Collection[int], most: int = _NO_LIMIT
    ) -> dict[int, list[str]]:
        """Up to `most` row ids, as text, for each of these keys that has any."""
        if not keys:
            return {}
        values = {"name": self.name, "keys": orjson.dumps(sorted(keys)).decode(), "most": most}
        dialect = connection.dialect.name
        # A plan that PostgreSQL kept from when the table was tiny would scan it for every key.
        plan_anew = dialect == "postgresql" and len(keys) > _KEYS_WORTH_A_PLAN
        options = {"prepare": False} if plan_anew else {}
        with closing(connection.connection.cursor()) as cursor:
            cursor.execute(_FIND[dialect], values, **options)
            return {key: ids.split(",") for key, ids in cursor.fetchall() if ids}

    def add(self, connection: Connection, keys: Sequence[tuple[int, Collection[int]]]) -> None:
        count = sum(len(own) for _, own in keys)
        if not count:
            return
        segment = self._segment_for(connection, count)
        _insert_in_key_order(connection, segment, keys)
        _grow(connection, segment, count)

    def remove(self, connection: Connection, keys: Iterable[tuple[int, Collection[int]]]) -> None:
        entries = [{"old": key, "row": row_id} for row_id, own in keys for key in own]
        if entries:
            is_entry = (
                _in_segments(self.segments(connection)),
                index_entries.c.key == bindparam("old"),
                index_entries.c.work == bindparam("row"),
            )
            connection.execute(index_entries.delete().where(*is_entry), entries)

    def segments(self, connection: Connection) -> list[Segment]:
        """The largest first."""
        query = select(*index_segments.c["id", "size"]).filter_by(index_name=self.name)
        found = map(Segment._make, connection.execute(query))
        return sorted(found, key=lambda segment: (-segment.size, segment.id))

    def merge(self, database: Database, *, while_loading: bool = False) -> None:
        """Merge segments of like size. Look-ups give the same answers at every step."""
        with database.read() as connection:
            segments = self.segments(connection)
        too_many = len(segments) > (self.max_segments if while_loading else 1)
        ratio = _SIZE_RATIO if while_loading else _SIZE_RATIO_AFTER_A_LOAD
        if not too_many or not _worth_merging(segments, ratio):
            return
        with database.lock("merge-index", wait=True):
            with database.read() as connection:
                chosen = _worth_merging(self.segments(connection), ratio)
            if chosen:
                _empty_segments(database, chosen[1:], into=chosen[0])

    def drop(self, database: Database) -> None:
        with database.lock("merge-index", wait=True):
            with database.read() as connection:
                segments = self.segments(connection)
            if segments:
                _empty_segments(database, segments, into=None)

    def _segment_for(self, connection: Connection, count: int) -> int:
        if segments := self.segments(connection):
            smallest = segments[-1]
            if count < _KEYS_WORTH_A_SEGMENT or smallest.size <= count * _SIZE_RATIO:
                return smallest.id
        new_id = (connection.scalar(select(func.max(index_segments.c.id))) or 0) + 1
        insert_rows(connection, index_segments, [(new_id, self.name, 0)])
        return new_id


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


def _insert_in_key_order(
    connection: Connection, segment: int, keys: Sequence[tuple[int, Collection[int]]]
) -> None:
    """In key order, each page of the segment is visited once."""
    if connection.dialect.name == "sqlite":
        # SQLite takes the JSON apart and sorts it in half the time that Python needs.
        by_row = orjson.dumps(dict(keys), default=list, option=orjson.OPT_NON_STR_KEYS)
        connection.exec_driver_sql(_SQLITE_INSERT, (segment, by_row.decode()))
        return
    entries = [(segment, key, row_id) for row_id, own in keys for key in own]
    # Floats sort faster than 64-bit integers, and are near enough.
    entries.sort(key=lambda entry: float(entry[1]))
    insert_rows(connection, index_entries, entries)


def _worth_merging(segments: list[Segment], ratio: int) -> list[Segment]:
    """The largest segment that does not dwarf all the smaller ones together, and those."""
    for place, segment in enumerate(segments[:-1]):
        if segment.size <= ratio * sum(smaller.size for smaller in segments[place + 1 :]):
            return segments[place:]
    return []


def _empty_segments(database: Database, segments: list[Segment], into: Segment | None) -> None:
    """Move the entries of these segments into another, or discard them, a key range at a time."""
    size = sum(segment.size for segment in segments)
    for in_range in _key_ranges(size // _KEYS_PER_STEP + 1):
        with database.write() as connection:
            _move(connection, _in_segments(segments) & in_range, into)
    with database.write() as connection:
        # Another writer may have added keys to a range that was done.
        _move(connection, _in_segments(segments), into)
        emptied = index_segments.c.id.in_([segment.id for segment in segments])
        connection.execute(index_segments.delete().where(emptied))
        if into:
            _grow(connection, into.id, size)


def _key_ranges(count: int) -> Iterator[ColumnElement[bool]]:
    """Conditions that divide the 64-bit keys evenly."""
    bounds = [(step << 64) // count - (1 << 63) for step in range(count + 1)]
    return (index_entries.c.key.between(low, high - 1) for low, high in pairwise(bounds))


def _move(connection: Connection, chosen: ColumnElement[bool], into: Segment | None) -> None:
    if into:
        entry = index_entries.c["key", "work"]
        moved = select(literal(into.id), *entry).where(chosen).order_by(*entry)
        connection.execute(insert(index_entries).from_select(list(index_entries.c), moved))
    connection.execute(index_entries.delete().where(chosen))


def _in_segments(segments: list[Segment]) -> ColumnElement[bool]:
    ids: list[Any] = [literal_column(str(segment.id)) for segment in segments]
    return index_entries.c.segment.in_(ids)


def _grow(connection: Connection, segment: int, count: int) -> None:
    size = index_segments.c.size
    connection.execute(index_segments.update().filter_by(id=segment).values(size=size + count))
