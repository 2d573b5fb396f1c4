"""Storing what sources say about works, and keeping the shown works and the indexes in step."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from sqlalchemy import Connection

from producer import times
from producer.store.catalog.changes import CatalogChanges
from producer.store.catalog.held import HeldWork, read_held_works, works_stated_by
from producer.store.catalog.indexes import IDENTITY_INDEX
from producer.store.catalog.rows import PreparedWork, from_columns, identity_keys, prepare
from producer.store.catalog.statements import Statement, is_same_entry, latest_account
from resolvers.model.work import Work


class StoredWorks(NamedTuple):
    added: int = 0
    # Works that are now shown differently, or that no source describes any more.
    changed: int = 0
    # Works that were left without a statement, as their entry now gives another identifier.
    displaced: int = 0
    # Works of which an earlier statement was replaced, even if they are shown as before.
    restated: int = 0
    # The work_ids of all but the works that are described for the first and only time.
    described_before: Collection[str] = ()


def store_works(
    connection: Connection, works: Iterable[Work], now: int, secondhand: bool = False
) -> StoredWorks:
    """Store what sources say. A secondhand statement never outranks a source's own word."""
    return store_prepared(connection, prepare(list(works)), now, secondhand)


def store_prepared(
    connection: Connection, works: Sequence[PreparedWork], now: int, secondhand: bool = False
) -> StoredWorks:
    """`store_works` for works that `prepare` has been called on, in their order of arrival."""
    if not works:
        return StoredWorks()
    changes = CatalogChanges(connection, now)
    key_counts = Counter(chain.from_iterable(keys for _, _, keys, _ in works))
    found = IDENTITY_INDEX.find(connection, key_counts)
    shared_keys = found.keys() | {key for key, count in key_counts.items() if count > 1}
    held = read_held_works(connection, {id_ for ids in found.values() for id_ in ids})
    current = _CurrentStatements(held)
    for work in works:
        work_id, columns, keys, _ = work
        # Nearly all of a first load: a work that nothing else describes is its own statement.
        if not secondhand and shared_keys.isdisjoint(keys):
            changes.add_work(work)
        else:
            current.offer(work_id, keys, Statement(from_columns(columns), secondhand))
    restated = displaced = 0
    for work_id, statements in current.of_work.items():
        changes.set_statements(work_id, held.get(work_id), statements)
        before = held[work_id].statements if work_id in held else None
        restated += any(old not in statements for old in before or ())
        displaced += not statements and before != ()
    changes.write()
    return StoredWorks(changes.added, changes.changed, displaced, restated, current.of_work.keys())


def remove_statements(
    connection: Connection, source: str, source_ids: Collection[str], now: int | None = None
) -> None:
    """Forget entries that a source no longer has. The next best statement of each work is shown."""
    if not source_ids:
        return
    gone = {(source, source_id, False) for source_id in source_ids}
    changes = CatalogChanges(connection, now or times.now())
    for work_id, held in works_stated_by(connection, source, source_ids).items():
        kept = [
            statement
            for statement in held.statements
            if (statement.work.source, statement.work.source_id, statement.secondhand) not in gone
        ]
        changes.set_statements(work_id, held, kept)
    changes.write()


class _CurrentStatements:
    """The statements about some works, in memory, while a batch of new ones is applied."""

    def __init__(self, held: dict[str, HeldWork]) -> None:
        self.of_work = {work_id: list(work.statements) for work_id, work in held.items()}
        self._work_ids: defaultdict[int, set[str]] = defaultdict(set)
        for work_id, statements in self.of_work.items():
            self._list_under(identity_keys(work_id, (each.work for each in statements)), work_id)

    def offer(self, work_id: str, keys: Collection[int], offered: Statement) -> None:
        """Take in a statement, in place of its entry's earlier account under whichever work."""
        if offered in self.of_work.get(work_id, ()):
            return
        for other_id in sorted(set().union(*(self._work_ids[key] for key in keys))):
            statements = self.of_work[other_id]
            for earlier in [each for each in statements if is_same_entry(each, offered)]:
                statements.remove(earlier)
                offered = offered._replace(work=latest_account(earlier.work, offered.work))
        # The account that was held may have been the later one, and of another DOI.
        work_id = offered.work.work_id
        self.of_work.setdefault(work_id, []).append(offered)
        self._list_under(keys, work_id)

    def _list_under(self, keys: Iterable[int], work_id: str) -> None:
        for key in keys:
            self._work_ids[key].add(work_id)
