"""Finding the verdicts that a change of the catalog may have changed.

A verdict depends only on what the catalog answered for the keys that it consulted. Each paper
keeps those keys, and each change of the catalog logs the keys that it touched. A paper is reopened
when a key of its own was touched after it was decided.
"""

from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from producer.store.bulk import insert_rows, one_of, replace_rows
from producer.store.counters import Counter, read_counter, write_counter
from producer.store.papers.tables import catalog_changes, reference_lists, verdict_keys

# Past this many keys, nearly every paper is touched, and the log is replaced by "any key".
_MOST_LOGGED_KEYS = 2_000_000
_PAPERS_PER_PAGE = 5000

_lists = reference_lists.c
_changes = catalog_changes.c


class ChangedKeys(NamedTuple):
    """Logged changes of the catalog."""

    # The generation that last touched each key.
    touched_in: dict[int, int]
    # The last generation that may have touched any key.
    all_touched_in: int

    def touch(self, packed_keys: bytes, decided_in: int) -> bool:
        """Whether one of these keys is logged as changed after the generation `decided_in`."""
        keys = memoryview(packed_keys).cast("q")
        if self.touched_in.keys().isdisjoint(keys):
            return False
        return any(self.touched_in.get(key, 0) > decided_in for key in keys)


def pack_keys(keys: Iterable[int]) -> bytes:
    return array("q", keys).tobytes()


def catalog_generation(connection: Connection) -> int:
    """A number that goes up whenever the catalog changes."""
    return read_counter(connection, Counter.CATALOG_GENERATION)


def note_changed_keys(connection: Connection, keys: Collection[int] | None) -> None:
    """Note that a look-up of these keys may now give another answer. None means any key."""
    if keys is not None and not keys:
        return
    generation = catalog_generation(connection) + 1
    write_counter(connection, Counter.CATALOG_GENERATION, generation)
    latest = select(_changes.keys_so_far).order_by(_changes.generation.desc()).limit(1)
    keys_so_far = (connection.scalar(latest) or 0) + len(keys or ())
    if keys is None or keys_so_far > _MOST_LOGGED_KEYS:
        connection.execute(catalog_changes.delete())
        insert_rows(connection, catalog_changes, [(generation, 0, None)])
    else:
        insert_rows(connection, catalog_changes, [(generation, keys_so_far, pack_keys(keys))])


def store_verdict_keys(connection: Connection, packed_keys: Mapping[str, bytes]) -> None:
    replace_rows(connection, verdict_keys, list(packed_keys.items()))


def overtaken_papers(
    connection: Connection, packed_keys: Mapping[str, bytes], decided_in: int
) -> set[str]:
    """The papers whose new verdicts another writer has outdated while they were being decided."""
    if catalog_generation(connection) == decided_in:
        return set()
    oldest_logged = connection.scalar(select(func.min(_changes.generation)))
    changed = _read_changes(connection, after=decided_in)
    log_is_incomplete = oldest_logged is None or oldest_logged > decided_in + 1
    if log_is_incomplete or changed.all_touched_in > decided_in:
        return set(packed_keys)
    return {paper for paper, keys in packed_keys.items() if changed.touch(keys, decided_in)}


def reopened_papers(
    connection: Connection, resolver_version: str, among: Collection[str] | None = None
) -> set[str]:
    """The papers that logged changes reopen, and that are not marked as pending yet."""
    newest = connection.scalar(select(func.max(_changes.generation)))
    if newest is None:
        return set()
    candidates = [_lists.catalog_generation < newest, ~_lists.pending]
    candidates += [~_lists.imported, ~_lists.suppressed]
    if among is not None:
        candidates.append(one_of(_lists.arxiv_id, among))
    oldest = connection.scalar(select(func.min(_lists.catalog_generation)).where(*candidates))
    if oldest is None:
        return set()
    changed = _read_changes(connection, after=oldest)

    # The verdicts of another resolver wait for a backfill, which an operator can review first.
    predate_everything = select(_lists.arxiv_id).where(
        *candidates,
        _lists.catalog_generation < changed.all_touched_in,
        _lists.resolver_version == resolver_version,
    )
    reopened = set(connection.scalars(predate_everything)) if changed.all_touched_in else set()
    if changed.touched_in:
        reopened.update(
            paper
            for paper, decided_in, keys in _stored_keys(connection, candidates)
            if changed.touch(keys, decided_in)
        )
    return reopened


def mark_reopened(connection: Connection, arxiv_ids: Collection[str], generation: int) -> None:
    """Make these papers pending, and drop the log up to the `generation` that showed them."""
    decided_before = _lists.catalog_generation < generation
    reopened = reference_lists.update().where(one_of(_lists.arxiv_id, arxiv_ids), decided_before)
    connection.execute(reopened.values(pending=True))
    connection.execute(catalog_changes.delete().where(_changes.generation <= generation))


def all_verdicts_are_reopened(connection: Connection) -> bool:
    """Whether a large import may log "any key": there is no verdict, or that is logged already."""
    any_key = select(_changes.generation).where(_changes["keys"].is_(None)).exists()
    any_verdict = select(verdict_keys.c.arxiv_id).exists()
    return bool(connection.scalar(select(any_key | ~any_verdict)))


def has_logged_changes(connection: Connection) -> bool:
    return connection.scalar(select(_changes.generation).limit(1)) is not None


def _read_changes(connection: Connection, after: int) -> ChangedKeys:
    logged = select(_changes.generation, _changes["keys"]).where(_changes.generation > after)
    touched_in: dict[int, int] = {}
    all_touched_in = 0
    for generation, keys in connection.execute(logged.order_by(_changes.generation)):
        if keys is None:
            all_touched_in = generation
        else:
            touched_in.update(dict.fromkeys(memoryview(keys).cast("q"), generation))
    return ChangedKeys(touched_in, all_touched_in)


def _stored_keys(
    connection: Connection, conditions: list[ColumnElement[bool]]
) -> Iterator[tuple[str, int, bytes]]:
    """Each paper with its generation and its keys, a page at a time to bound memory."""
    page = (
        select(_lists.arxiv_id, _lists.catalog_generation, verdict_keys.c["keys"])
        .join_from(reference_lists, verdict_keys, verdict_keys.c.arxiv_id == _lists.arxiv_id)
        .where(*conditions)
        .order_by(_lists.arxiv_id)
        .limit(_PAPERS_PER_PAGE)
    )
    last = ""
    while rows := connection.execute(page.where(_lists.arxiv_id > last)).all():
        yield from rows
        last = rows[-1][0]
