"""Which records a change outdates. Called in the transaction that makes the change."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, select, union

from producer.store.bulk import one_of
from producer.store.notices.tables import doi_aliases
from producer.store.papers.tables import links, record_files, reference_lists, reference_mentions


def outdate_papers(connection: Connection, arxiv_ids: Collection[str]) -> None:
    if arxiv_ids:
        _outdate(connection, one_of(record_files.c.arxiv_id, arxiv_ids))


def outdate_pages(connection: Connection, arxiv_ids: Collection[str]) -> None:
    """For a change that only pages show, which leaves a paper without pages alone."""
    if arxiv_ids:
        _outdate(connection, record_files.c.has_pages & one_of(record_files.c.arxiv_id, arxiv_ids))


def outdate_links(connection: Connection, column: Any, values: Collection[Any]) -> None:
    """Outdate the records at both ends of each link whose `column` is one of `values`."""
    if values:
        chosen = one_of(column, values)
        citing = select(links.c.citing_arxiv_id).where(chosen)
        cited = select(links.c.pith_arxiv_id).where(chosen)
        _outdate(connection, record_files.c.arxiv_id.in_(union(citing, cited)))


def outdate_works(connection: Connection, row_ids: Collection[int]) -> None:
    """Outdate the records that show these rows of `cited_works`."""
    outdate_links(connection, links.c.work, row_ids)


def outdate_subjects(connection: Connection, subjects: Collection[str]) -> None:
    """Outdate the records and pages that show notices about these DOIs or arXiv ids."""
    if not subjects:
        return
    named = with_aliases(connection, subjects)
    outdate_links(connection, links.c.notice_subject, named)
    outdate_links(connection, links.c.pith_arxiv_id, subjects)
    # Only pages show a warning about a mentioned work, or a notice about the paper itself.
    mentions = reference_mentions.c
    mentioning = select(mentions.citing_arxiv_id).where(one_of(mentions.subject, named))
    files = record_files.c
    _outdate(connection, files.has_pages & files.arxiv_id.in_(mentioning))
    outdate_pages(connection, named)
    lists = reference_lists.c
    published_as = select(lists.arxiv_id).where(one_of(lists.published_doi, named))
    _outdate(connection, files.has_pages & files.arxiv_id.in_(published_as))


def with_aliases(connection: Connection, subjects: Collection[str]) -> set[str]:
    """These subjects, and those that show their events."""
    showing = select(doi_aliases.c.doi).where(one_of(doi_aliases.c.alias, subjects))
    return {*subjects, *connection.scalars(showing)}


def _outdate(connection: Connection, condition: ColumnElement[bool]) -> None:
    revision = record_files.c.revision
    connection.execute(record_files.update().where(condition).values(revision=revision + 1))
