"""An index gives the same answers however its entries lie in segments and buckets."""

import random
from itertools import count

import pytest
from sqlalchemy import func, select

from producer.store.catalog import indexes, segments
from producer.store.catalog.indexes import KeyIndex
from producer.store.catalog.tables import index_buckets

INDEX = KeyIndex("test", max_segments=2)
_chance = random.Random(1)
KEYS = [-(2**63), -1, 0, 1, 2**63 - 1, *(_chance.getrandbits(64) - 2**63 for _ in range(60))]


@pytest.fixture
def database(site, monkeypatch):
    """With limits so low that a few dozen keys fill a segment, and a merge takes many steps."""
    monkeypatch.setattr(indexes, "_KEYS_WORTH_A_SEGMENT", 9)
    monkeypatch.setattr(indexes, "_BUCKETS_PER_STEP", 16)
    monkeypatch.setattr(segments, "_ENTRIES_PER_NEW_BUCKET", 2)
    monkeypatch.setattr(segments, "_MOST_ENTRIES_PER_BUCKET", 4)
    site.migrate()
    return site.database


def add(database, held, rows):
    """Give these rows four keys each, in the index and in `held`."""
    new = {row: random.Random(row).sample(KEYS, 4) for row in rows}
    held |= new
    with database.write() as connection:
        INDEX.add(connection, list(new.items()))


def check(database, held):
    """Assert that the index holds just these rows' keys, and return its segments."""
    expected = sorted((key, row) for row, own in held.items() for key in own)
    with database.read() as connection:
        found = INDEX.find(connection, KEYS + KEYS)
        assert sorted((key, row) for key, rows in found.items() for row in rows) == expected
        limited = INDEX.find(connection, KEYS, most=3)
        assert all(len(set(limited[key])) == min(len(rows), 3) for key, rows in found.items())
        stored_bytes = connection.scalar(select(func.sum(func.length(index_buckets.c.entries))))
        in_use = INDEX.segments(connection)
    assert sum(segment.size for segment in in_use) == len(expected) == (stored_bytes or 0) / 12
    return in_use


def test_any_history_of_additions_removals_and_merges(database):
    chance, held, most_segments = random.Random(1), {}, 0
    for step in range(40):
        add(database, held, range(step * 10, step * 10 + chance.choice([1, 2, 9])))
        gone = chance.choice(list(held))
        with database.write() as connection:
            INDEX.remove(connection, [(gone, held.pop(gone)), (9999, KEYS)])
        most_segments = max(most_segments, len(check(database, held)))
        INDEX.merge(database, while_loading=True)
    INDEX.merge(database)
    assert len(check(database, held)) < most_segments
    INDEX.drop(database)
    assert check(database, {}) == []


def test_an_index_that_grows_by_single_rows_keeps_few_segments_and_none_overfull(database):
    held = {}
    for row in range(200):
        add(database, held, [row])
    in_use = check(database, held)
    assert 1 < len(in_use) <= 5
    assert all(segment.has_room_for(0) for segment in in_use)


@pytest.mark.parametrize("killed_at", [None, 0, 2])
def test_a_merge_loses_nothing_to_other_writers_or_a_kill(database, monkeypatch, killed_at):
    held, steps, write = {}, count(-1), database.write
    for first in range(0, 80, 10):
        add(database, held, range(first, first + 10))

    def write_after_another_writer():
        step = next(steps)
        with monkeypatch.context() as patch:
            patch.setattr(database, "write", write)
            add(database, held, [1000 + step])
        check(database, held)
        if step == killed_at:
            raise KeyboardInterrupt
        return write()

    monkeypatch.setattr(database, "write", write_after_another_writer)
    if killed_at is not None:
        with pytest.raises(KeyboardInterrupt):
            INDEX.merge(database)
    INDEX.merge(database)
    assert len(check(database, held)) == 1
    assert next(steps) > 4


def test_bytes_that_straddle_two_entries_are_no_key(site):
    site.migrate()
    with site.database.write() as connection:
        # Packed, the row id 5 and the first half of the key 0 spell the key 5 << 32.
        INDEX.add(connection, [(5, [0]), (5, [1]), (6, [2])])
        assert INDEX.find(connection, [5 << 32, 0]) == {0: [5]}
