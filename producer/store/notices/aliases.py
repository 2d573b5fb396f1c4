"""Names that share a work's events: redirected DOIs, PMIDs, and rows without a DOI."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from producer.notices.statements import is_later
from producer.store.bulk import insert_rows, one_of
from producer.store.notices.change_log import changing_events
from producer.store.notices.tables import doi_aliases
from resolvers.model.work import Work


class Alias(NamedTuple):
    """A row of `doi_aliases`."""

    doi: str
    alias: str
    stated_by: str | None = None
    dated: str | None = None


def store_redirects(
    connection: Connection, works: Collection[Work], now: int, from_file: bool
) -> None:
    """Store which DOIs Crossref redirects to these works. A later record replaces the list."""
    # A reply may be trimmed to some fields, so only a file can say that there are no aliases.
    stating = {w.doi: w for w in works if w.doi and (w.aliases or (from_file and w.updated))}
    held = read_aliases(connection, stating)
    gone, new = set(), {}
    for doi, work in stating.items():
        if not (work.aliases or doi in held):
            continue
        own = {row.alias: row for row in held.get(doi, ()) if row.stated_by == doi}
        if any(is_later(row.dated, work.updated) for row in own.values()):
            continue
        for alias in own.keys() - set(work.aliases):
            is_undated = not (work.updated and own[alias].dated)
            if is_later(work.updated, own[alias].dated) or (is_undated and work.aliases):
                gone |= {(doi, alias), (alias, doi)}
        for alias in set(work.aliases) - {doi}:
            for pair in (doi, alias), (alias, doi):
                new[pair] = Alias(*pair, doi, work.updated)
    change_aliases(connection, gone, new.values(), now)


def change_aliases(
    connection: Connection, gone: Collection[tuple[str, str]], new: Iterable[Alias], now: int
) -> None:
    """Delete the pairs `gone`, and store `new` in place of any rows of the same pairs."""
    rows = {(row.doi, row.alias): row for row in new}
    pairs = {*gone, *rows}
    if not pairs:
        return
    stored = read_aliases(connection, {doi for doi, _ in pairs}).values()
    held = {(row.doi, row.alias) for each in stored for row in each} & pairs
    with changing_events(connection, {doi for doi, _ in held ^ rows.keys()}, now):
        if held:
            is_pair = doi_aliases.c.doi == bindparam("a"), doi_aliases.c.alias == bindparam("b")
            deleted = [{"a": doi, "b": alias} for doi, alias in held]
            connection.execute(doi_aliases.delete().where(*is_pair), deleted)
        insert_rows(connection, doi_aliases, list(rows.values()))


def read_aliases(connection: Connection, dois: Collection[str]) -> dict[str, list[Alias]]:
    found: dict[str, list[Alias]] = defaultdict(list)
    if dois:
        for row in connection.execute(select(doi_aliases).where(one_of(doi_aliases.c.doi, dois))):
            found[row.doi].append(Alias._make(row))
    return dict(found)
