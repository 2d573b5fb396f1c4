"""Writing a batch of changes to the catalog: rows, statements, indexes and what depends on them."""

from collections.abc import Collection, Iterable, Sequence
from itertools import count

from sqlalchemy import Connection, func, select

from producer.errors import StoreError
from producer.store.bulk import Values, delete_in, insert_rows, upsert_rows
from producer.store.catalog.held import HeldWork
from producer.store.catalog.indexes import IDENTITY_INDEX, MATCH_INDEX
from producer.store.catalog.lookup import require_match_index
from producer.store.catalog.rows import PreparedWork, identity_keys, to_columns
from producer.store.catalog.statements import Statement, shown_work
from producer.store.catalog.tables import cited_works, work_statements
from producer.store.counters import Counter, read_counter
from producer.store.papers.staleness import outdate_works
from producer.store.papers.verdicts.reopening import all_verdicts_are_reopened, note_changed_keys
from resolvers.catalog import MAX_WORKS_PER_KEY
from resolvers.keys import index_keys, is_identifier_key
from resolvers.model.work import MetadataSource, Work

_WORKS_IN_A_SMALL_BATCH = 2500


class _IndexChanges:
    """The keys that rows gain and lose in one index."""

    def __init__(self) -> None:
        self.gained: list[tuple[int, Collection[int]]] = []
        self.lost: list[tuple[int, Collection[int]]] = []

    def replace(self, row_id: int, old: Iterable[int], new: Iterable[int]) -> None:
        before, after = set(old), set(new)
        self.gained.append((row_id, after - before))
        self.lost.append((row_id, before - after))


class CatalogChanges:
    """Collects changes to works, and writes them with a few statements."""

    def __init__(self, connection: Connection, now: int) -> None:
        require_match_index(connection)
        if read_counter(connection, Counter.NEXT_KEYS_VERSION):
            raise StoreError("another version is rebuilding the match index; try again later")
        self.added = self.changed = 0
        self._connection, self._now = connection, now
        self._new_row_ids = count((connection.scalar(select(func.max(cited_works.c.id))) or 0) + 1)
        self._new_rows: list[Values] = []
        self._updated_rows: list[Values] = []
        self._statements: dict[int, list[Values]] = {}
        self._identity, self._matching = _IndexChanges(), _IndexChanges()
        # The old keys of changed works. With the gained ones, all whose answer may have changed.
        self._old_keys: set[int] = set()
        self._outdated_rows: list[int] = []

    def add_work(self, work: PreparedWork) -> int:
        """Give a new work its row, and return the row's id."""
        work_id, columns, own_identity_keys, match_keys = work
        row_id = next(self._new_row_ids)
        self._new_rows.append((row_id, work_id, self._now, False, *columns))
        self._identity.gained.append((row_id, own_identity_keys))
        self._matching.gained.append((row_id, match_keys))
        self.added += 1
        return row_id

    def set_statements(
        self, work_id: str, held: HeldWork | None, statements: Sequence[Statement]
    ) -> None:
        """Make these a work's statements, and derive its row from them."""
        if set(statements) == set(held.statements if held else ()):
            return
        shown = shown_work(statements) if statements else None
        keys = identity_keys(work_id, (statement.work for statement in statements))
        if held:
            row_id = held.row_id
            old_keys = identity_keys(work_id, (statement.work for statement in held.statements))
            self._identity.replace(row_id, old_keys, keys)
            self._show(work_id, held, shown)
        elif shown:
            row_id = self.add_work((work_id, to_columns(shown), keys, tuple(index_keys(shown))))
        is_own_statement = shown is not None and list(statements) == [Statement(shown)]
        self._statements[row_id] = [
            (row_id, position, secondhand, *to_columns(work))
            for position, (work, secondhand) in enumerate([] if is_own_statement else statements)
        ]

    def _show(self, work_id: str, held: HeldWork, new: Work | None) -> None:
        """Put a work in its row, or with None, mark the row as removed."""
        old = held.shown if held.statements else None
        if new == old:
            return
        row_work, observed_at = new or held.shown, held.observed_at
        if _as_in_records(row_work) != _as_in_records(held.shown):
            observed_at = self._now
        row = held.row_id, work_id, observed_at, new is None, *to_columns(row_work)
        self._updated_rows.append(row)
        # Sources date an entry anew for changes to fields that we do not keep.
        if old and new and old._replace(updated=new.updated) == new:
            return
        old_keys = index_keys(old) if old else set()
        self._matching.replace(held.row_id, old_keys, index_keys(new) if new else ())
        self._old_keys |= old_keys
        self._outdated_rows.append(held.row_id)
        self.changed += 1

    def write(self) -> None:
        connection = self._connection
        changed_keys = self._changed_keys()
        crowded_before = _crowded(connection, changed_keys or ())

        insert_rows(connection, cited_works, self._new_rows)
        upsert_rows(connection, cited_works, self._updated_rows)
        delete_in(connection, work_statements.c.work, self._statements)
        statement_rows = [row for rows in self._statements.values() for row in rows]
        insert_rows(connection, work_statements, statement_rows)
        for index, changes in ((IDENTITY_INDEX, self._identity), (MATCH_INDEX, self._matching)):
            index.remove(connection, changes.lost)
            index.add(connection, changes.gained)

        if changed_keys:
            # A key that was crowded and still is gives the same answer as before: none.
            changed_keys -= _crowded(connection, crowded_before)
        note_changed_keys(connection, changed_keys)
        outdate_works(connection, self._outdated_rows)

    def _changed_keys(self) -> set[int] | None:
        """The keys that may now be answered differently. None if there is no need to list them."""
        is_large = self.added + self.changed > _WORKS_IN_A_SMALL_BATCH
        if is_large and all_verdicts_are_reopened(self._connection):
            return None
        return self._old_keys.union(*(keys for _, keys in self._matching.gained))


def _crowded(connection: Connection, keys: Iterable[int]) -> set[int]:
    """Those of these keys that too many works share for a look-up to answer."""
    limited = [key for key in keys if not is_identifier_key(key)]
    found = MATCH_INDEX.find(connection, limited, MAX_WORKS_PER_KEY + 1)
    return {key for key, row_ids in found.items() if len(row_ids) > MAX_WORKS_PER_KEY}


def _as_in_records(work: Work) -> Values:
    # An arXiv paper's venue is its authors' journal-ref, which records leave out.
    venue = None if work.source == MetadataSource.PITH else work.venue
    return work.source, work.title, work.subtitle, work.year, venue
