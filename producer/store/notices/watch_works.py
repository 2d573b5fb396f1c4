"""Keeping the catalog in step with Retraction Watch, whose rows are works as well as events."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from producer.store.bulk import delete_in, insert_rows, one_of
from producer.store.catalog.lookup import StoredCatalog
from producer.store.catalog.works import disown_works, read_works
from producer.store.notices.tables import doi_aliases, events
from producer.store.papers.staleness import outdate_subjects
from resolvers.keys import twin_keys
from resolvers.matching.authors import share_authors
from resolvers.matching.titles import full_title, is_generic
from resolvers.model.work import MetadataSource, Work
from resolvers.normalise import squeeze

_SOURCE = MetadataSource.RETRACTION_WATCH.value
# Either side of the DOIs in the index of subjects.
_NOT_A_DOI = (events.c.subject < "10.") | (events.c.subject >= "10/")


def watched_subjects(connection: Connection) -> set[str]:
    return set(connection.scalars(select(events.c.subject).filter_by(source=_SOURCE)))


def drop_unwatched(connection: Connection, subjects: Collection[str]) -> None:
    """A row that is gone, or whose DOI was corrected, no longer attests its work."""
    ids = [Work("", "", None, doi=s).work_id if s.startswith("10.") else s for s in subjects]
    disown_works(connection, ids, _SOURCE)


def pair_rows_without_doi(connection: Connection) -> None:
    """Let such a row's events reach the catalog's other record of the same paper."""
    subjects = connection.execute(select(events.c.subject, events.c.source).where(_NOT_A_DOI))
    rows = read_works(connection, {subject for subject, source in subjects if source == _SOURCE})
    keys = {work_id: twin_keys(work) for work_id, work in rows.items()}
    shelf = StoredCatalog(connection).works_under(set().union(*keys.values()))
    wanted = {
        (other.doi or other.work_id, work_id)
        for work_id, work in rows.items()
        for key in keys[work_id]
        for other in shelf.get(key, ())
        if other.source != _SOURCE and not other.arxiv_id and _is_same_paper(work, other)
    }
    held = set(
        map(tuple, connection.execute(select(doi_aliases).where(one_of(doi_aliases.c.alias, rows))))
    )
    if wanted != held:
        ends = {end for pair in wanted ^ held for end in pair}
        delete_in(connection, doi_aliases.c.alias, rows)
        insert_rows(connection, doi_aliases, list(wanted))
        outdate_subjects(connection, ends)


def _is_same_paper(row: Work, other: Work) -> bool:
    # The year matters: many retractions are of a second printing of a sound paper.
    title = squeeze(full_title(row))
    same_title = title == squeeze(full_title(other)) and not is_generic(title)
    return same_title and row.year == other.year and share_authors(row.authors, other.authors)
