"""Letting a Retraction Watch row without a DOI reach the catalog's own record of its paper."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from producer.notices.events import subject_of_work
from producer.notices.mentions import pmid_subject
from producer.store.bulk import delete_in, insert_rows, one_of
from producer.store.catalog.lookup import StoredCatalog, read_works
from producer.store.notices.aliases import Alias, change_aliases
from producer.store.notices.tables import doi_aliases, watch_keys
from resolvers.keys import index_keys
from resolvers.matching.compare.authors import share_authors
from resolvers.matching.same_work import is_same_work
from resolvers.matching.titles import comparable_title
from resolvers.model.work import MetadataSource, Work
from resolvers.normalise import squeeze

_NOT_KEYED_YET = ""


def pair_with_watch_rows(connection: Connection, works: Collection[Work], now: int) -> None:
    """Pair again only the rows that these new or changed works are, or were, the paper of."""
    if not works or connection.execute(select(watch_keys).limit(1)).first() is None:
        return
    keys = {key for work in works for key in _keys(work)} | {_NOT_KEYED_YET}
    described = select(watch_keys.c.subject).where(one_of(watch_keys.c.key, keys))
    # A work whose DOI was corrected leaves its pairing behind, but the title finds that row.
    paired = select(doi_aliases.c.alias).where(
        one_of(doi_aliases.c.doi, {subject_of_work(work) for work in works}),
        doi_aliases.c.alias.in_(select(watch_keys.c.subject)),
    )
    pair_rows(connection, {*connection.scalars(described), *connection.scalars(paired)}, now)


def rows_without_doi(connection: Connection) -> set[str]:
    return set(connection.scalars(select(watch_keys.c.subject)))


def pair_rows(connection: Connection, subjects: Collection[str], now: int) -> None:
    """Bring the keys and pairings of these rows, named by their work_ids, up to date."""
    if not subjects:
        return
    rows = read_works(connection, subjects)
    delete_in(connection, watch_keys.c.subject, subjects)
    insert_rows(connection, watch_keys, [(k, s) for s, row in rows.items() for k in _keys(row)])

    catalog_keys = {subject: index_keys(row) for subject, row in rows.items()}
    candidates = StoredCatalog(connection).works_under(set().union(*catalog_keys.values()))
    wanted = {
        (subject_of_work(other), subject)
        for subject, row in rows.items()
        for key in catalog_keys[subject]
        for other in candidates.get(key, ())
        if _is_same_paper(row, other)
    }
    stored = select(doi_aliases.c.doi, doi_aliases.c.alias).where(
        one_of(doi_aliases.c.alias, subjects), ~doi_aliases.c.doi.startswith(pmid_subject(""))
    )
    held = {(doi, alias) for doi, alias in connection.execute(stored)}
    change_aliases(connection, held - wanted, [Alias(*pair) for pair in wanted - held], now)


def _keys(work: Work) -> list[str]:
    return [key for key in (_title(work), work.pmid and pmid_subject(work.pmid)) if key]


def _title(work: Work) -> str:
    # Long enough to tell papers apart, and short enough for PostgreSQL to index.
    return squeeze(comparable_title(work))[:500]


def _is_same_paper(row: Work, other: Work) -> bool:
    if other.source == MetadataSource.RETRACTION_WATCH or other.arxiv_id:
        return False
    if row.pmid and row.pmid == other.pmid:
        # Some of the file's PMIDs have lost a digit, so one alone is not enough.
        return share_authors(row.authors, other.authors) or is_same_work(row, other)
    return is_same_work(row, other)


def pair_rows_without_doi(connection: Connection) -> None:
    """Goes once its callers use `store_entry_events`."""
    pair_rows(connection, rows_without_doi(connection), 0)
