"""Writing the catalog of works: one row per work, whatever the order of arrival."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from producer.notices.title_labels import labelled_event
from producer.store.bulk import Values, insert_rows, one_of, pack, replace_rows
from producer.store.catalog.lookup import WORK_COLUMNS, work_from_row
from producer.store.catalog.tables import cited_works, work_keys
from producer.store.counters import Counter, advance_catalog, read_counter, write_counter
from producer.store.papers.staleness import outdate_links, reopen_links
from producer.store.papers.tables import links
from resolvers.keys import KEYS_VERSION, index_keys, twin_keys
from resolvers.matching.titles import full_title
from resolvers.model.reference import Reference
from resolvers.model.work import MetadataSource, Work
from resolvers.resolve import raw_work

_AUTHORITY = {source.value: rank for rank, source in enumerate(MetadataSource)}
_RAW = MetadataSource.RAW_REFERENCE.value
_REINDEX_BATCH = 50_000


class StoredWorks(NamedTuple):
    row_ids: dict[str, int]
    added: int
    changed: int


class _Held(NamedTuple):
    row_id: int
    work: Work
    observed_at: int


def store_works(connection: Connection, works: Iterable[Work], now: int) -> StoredWorks:
    offered: dict[str, Work] = {}
    for work in works:
        rival = offered.setdefault(work_id := work.work_id, work)
        if rival is not work:
            offered[work_id] = _prefer(rival, work)
    held = _read_held(connection, offered)
    row_ids = {work_id: old.row_id for work_id, old in held.items()}
    new = [work_id for work_id in offered if work_id not in held]
    row_ids.update(zip(new, next_row_ids(connection, len(new)), strict=True))
    insert_rows(connection, cited_works, [work_row(row_ids[i], i, offered[i], now) for i in new])
    changed = _update(connection, held, offered, now)
    written = {row_ids[work_id]: offered[work_id] for work_id in new} | changed
    if attested := {row_id: work for row_id, work in written.items() if work.source != _RAW}:
        _reopen_verdicts(connection, attested)
        _index(connection, attested)
        advance_catalog(connection)
    return StoredWorks(row_ids, len(new), len(changed))


def find_row_ids(
    connection: Connection, works: Mapping[Work, str]
) -> tuple[dict[str, int], list[Work]]:
    """The rows of these works' work_ids, and the works that `store_works` would write."""
    held = _read_held(connection, set(works.values()))
    unsettled = [
        work
        for work, work_id in works.items()
        if not (old := held.get(work_id)) or _prefer(old.work, work) != old.work
    ]
    return {work_id: old.row_id for work_id, old in held.items()}, unsettled


def read_works(connection: Connection, work_ids: Collection[str]) -> dict[str, Work]:
    return {work_id: held.work for work_id, held in _read_held(connection, work_ids).items()}


def disown_works(connection: Connection, work_ids: Collection[str], source: str) -> None:
    """Those that only `source` attests leave the index. Their rows stay, as links name them."""
    held = {i: h for i, h in _read_held(connection, work_ids).items() if h.work.source == source}
    if held:
        row_ids = [old.row_id for old in held.values()]
        _unindex(connection, held.values())
        connection.execute(
            cited_works.update()
            .where(one_of(cited_works.c.id, row_ids))
            .values(metadata_source=_RAW)
        )
        reopen_links(connection, one_of(links.c.work, row_ids))
        outdate_links(connection, links.c.work, row_ids)
        advance_catalog(connection)


def next_row_ids(connection: Connection, count: int) -> range:
    last = connection.scalar(select(func.max(cited_works.c.id))) or 0
    return range(last + 1, last + 1 + count)


def work_row(row_id: int, work_id: str, work: Work, now: int, imported_for: str = "") -> Values:
    lists = pack(work.stated_dois), pack(work.aliases)
    return (row_id, work_id, imported_for, now, *work[:4], pack(work.authors), *work[5:12], *lists)


def index_is_current(connection: Connection) -> bool:
    return read_counter(connection, Counter.KEYS_VERSION) == KEYS_VERSION


def rebuild_index(connection: Connection) -> None:
    connection.execute(work_keys.delete())
    catalog = (
        select(*WORK_COLUMNS)
        .where(cited_works.c.imported_for == "", cited_works.c.metadata_source != _RAW)
        .order_by(cited_works.c.id)
        .limit(_REINDEX_BATCH)
    )
    last = 0
    while rows := connection.execute(catalog.where(cited_works.c.id > last)).all():
        _index(connection, {row[0]: work_from_row(row) for row in rows})
        advance_catalog(connection)
        last = rows[-1][0]
    write_counter(connection, Counter.KEYS_VERSION, KEYS_VERSION)


def _prefer(held: Work, offered: Work) -> Work:
    """A source's newer account of its own entry wins; otherwise a fixed order decides."""
    newer_account = offered[:2] == held[:2] and offered.source != _RAW
    is_fuller = offered.title and (offered.authors or not held.authors)
    best = offered if newer_account and is_fuller else min(offered, held, key=_rank)
    if held.aliases or offered.aliases:
        return best._replace(aliases=tuple(sorted({*held.aliases, *offered.aliases})))
    return best


def _rank(work: Work) -> Values:
    if work.source == _RAW:
        return True, work.title or "", work.year is None, work.year, work.authors
    # A RETRACTED label may be the only sign of a retraction.
    lacking = not work.title, not labelled_event(work.title), not work.authors
    return False, *lacking, _AUTHORITY[work.source], work.source_id


def _read_held(connection: Connection, work_ids: Collection[str]) -> dict[str, _Held]:
    query = select(*WORK_COLUMNS).where(
        one_of(cited_works.c.work_id, work_ids), cited_works.c.imported_for == ""
    )
    rows = map(tuple, connection.execute(query).all())
    return {row[1]: _Held(row[0], work_from_row(row), row[-1]) for row in rows}


def _update(
    connection: Connection, held: dict[str, _Held], offered: dict[str, Work], now: int
) -> dict[int, Work]:
    changed, rows, outdated = {}, [], []
    for work_id, old in held.items():
        if (
            offered[work_id] == old.work
            or (work := _prefer(old.work, offered[work_id])) == old.work
        ):
            continue
        changed[old.row_id] = work
        visible = _as_shown(work) != _as_shown(old.work)
        rows.append(work_row(old.row_id, work_id, work, now if visible else old.observed_at))
        outdated += [old.row_id] * visible
    replace_rows(connection, cited_works, rows)
    outdate_links(connection, links.c.work, outdated)
    _unindex(connection, [old for old in held.values() if old.row_id in changed])
    return changed


def _unindex(connection: Connection, works: Iterable[_Held]) -> None:
    entries = [{"old": key, "row": old.row_id} for old in works for key in index_keys(old.work)]
    if entries:
        entry = (work_keys.c.key == bindparam("old")) & (work_keys.c.work == bindparam("row"))
        connection.execute(work_keys.delete().where(entry), entries)


def _as_shown(work: Work) -> Values:
    venue = None if work.source == MetadataSource.PITH else work.venue
    return work.source, work.title, work.subtitle, work.year, venue


def _index(connection: Connection, works: dict[int, Work]) -> None:
    entries = [(key, row_id) for row_id, work in works.items() for key in index_keys(work)]
    # In key order, each page of the index is visited once.
    entries.sort(key=lambda entry: entry[0])
    insert_rows(connection, work_keys, entries)


def _reopen_verdicts(connection: Connection, works: dict[int, Work]) -> None:
    """These works may be what a reference printed, or another version of what it matched."""
    if connection.execute(select(links.c.reference_index).limit(1)).first() is None:
        return
    keys = {key for work in works.values() for key in twin_keys(work)}
    twins = connection.scalars(select(work_keys.c.work).where(one_of(work_keys.c.key, keys)))
    # A retracted paper cannot wait for a backfill to be matched to the references that name it.
    watched = (w for w in works.values() if w.source == MetadataSource.RETRACTION_WATCH)
    named = [own.work_id for w in watched if (own := raw_work(Reference(title=full_title(w))))]
    stand_ins = (held.row_id for held in _read_held(connection, named).values())
    reopen_links(connection, one_of(links.c.work, {*twins, *works, *stand_ins}))
    arxiv_ids = [work.arxiv_id for work in works.values() if work.arxiv_id]
    reopen_links(connection, one_of(links.c.pith_arxiv_id, arxiv_ids))
    dois = [doi for work in works.values() for doi in (work.doi, *work.aliases) if doi]
    reopen_links(connection, one_of(links.c.notice_subject, dois))
