"""Letting the events of a work without an identifier reach the catalog's other records of it.

Retraction Watch lists thousands of papers without a DOI. A reference to one may be matched to
Crossref's record or to the preprint instead, and must still show the retraction.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, select

from producer.notices.events import subject_of_work
from producer.notices.mentions import pmid_subject
from producer.store.bulk import delete_in, insert_rows, one_of
from producer.store.catalog.lookup import StoredCatalog, read_works
from producer.store.catalog.rows import MATCH_KEYS, PreparedWork
from producer.store.notices.aliases import Alias, change_aliases
from producer.store.notices.tables import doi_aliases, pairing_keys
from resolvers.keys import END_LENGTH, identifier_key, index_keys, title_key
from resolvers.matching.compare.authors import share_authors
from resolvers.matching.same_work import is_same_work
from resolvers.matching.titles import comparable_title
from resolvers.model.work import MetadataSource, Work
from resolvers.normalise import squeeze

_NOT_KEYED_YET = ""
# Enough to tell titles apart, and few enough for PostgreSQL to index.
_KEY_LETTERS = 500


def pair_new_works(connection: Connection, works: Collection[Work], now: int) -> None:
    """Pair again only the subjects that these new or changed works are, or were, records of."""
    if not works or not _has_pairings(connection):
        return
    keys = {key for work in works for key in _keys(work)} | {_NOT_KEYED_YET}
    described = select(pairing_keys.c.subject).where(one_of(pairing_keys.c.key, keys))
    is_keyed = select(pairing_keys).where(pairing_keys.c.subject == doi_aliases.c.alias).exists()
    names = {subject_of_work(work) for work in works}
    paired = select(doi_aliases.c.alias).where(one_of(doi_aliases.c.doi, names), is_keyed)
    pair_subjects(connection, {*connection.scalars(described), *connection.scalars(paired)}, now)


def may_pair(connection: Connection, new_works: Sequence[PreparedWork]) -> Sequence[PreparedWork]:
    """Those of many works, all new to the catalog, that `pair_new_works` must be shown.

    Their match keys tell it much faster than their titles would.
    """
    texts = set(connection.scalars(select(pairing_keys.c.key).distinct()))
    if _NOT_KEYED_YET in texts:
        return new_works
    watched = set(map(_match_key, texts))
    return [work for work in new_works if not watched.isdisjoint(work[MATCH_KEYS])]


def paired_subjects(connection: Connection) -> set[str]:
    return set(connection.scalars(select(pairing_keys.c.subject)))


def without_identifier(works: Collection[Work]) -> set[str]:
    return {work.work_id for work in works if not (work.doi or work.arxiv_id)}


def pair_subjects(connection: Connection, subjects: Collection[str], now: int) -> None:
    """Bring the keys and pairings of these works, named by their work_ids, up to date."""
    if not subjects:
        return
    works = read_works(connection, subjects)
    keyed = [(key, subject) for subject, work in works.items() for key in _keys(work)]
    delete_in(connection, pairing_keys.c.subject, subjects)
    insert_rows(connection, pairing_keys, keyed)

    catalog_keys = {subject: index_keys(work) for subject, work in works.items()}
    found = StoredCatalog(connection).works_under(set().union(*catalog_keys.values()))
    wanted = {
        (subject_of_work(other), subject)
        for subject, work in works.items()
        for other in {other for key in catalog_keys[subject] for other in found.get(key, ())}
        if _is_other_record_of(work, other)
    }
    stored = select(doi_aliases.c.doi, doi_aliases.c.alias).where(
        one_of(doi_aliases.c.alias, subjects), ~doi_aliases.c.doi.startswith(pmid_subject(""))
    )
    held = {(doi, alias) for doi, alias in connection.execute(stored)}
    change_aliases(connection, held - wanted, [Alias(*pair) for pair in wanted - held], now)


def _has_pairings(connection: Connection) -> bool:
    return connection.execute(select(pairing_keys).limit(1)).first() is not None


def _match_key(pairing_key: str) -> int:
    """One of the `index_keys` of every work that has this among its `_keys`."""
    is_pmid = pairing_key.startswith(pmid_subject(""))
    return identifier_key(pairing_key) if is_pmid else title_key(pairing_key[:END_LENGTH])


def _keys(work: Work) -> list[str]:
    title = squeeze(comparable_title(work))[:_KEY_LETTERS]
    return [key for key in (title, work.pmid and pmid_subject(work.pmid)) if key]


def _is_other_record_of(work: Work, other: Work) -> bool:
    # Two entries of Retraction Watch with one title are two printings, each with its own fate.
    if other == work or work.source == other.source == MetadataSource.RETRACTION_WATCH:
        return False
    # Some of Retraction Watch's PMIDs have lost a digit, so one alone is not enough.
    if work.pmid and work.pmid == other.pmid and share_authors(work.authors, other.authors):
        return True
    return is_same_work(work, other)
