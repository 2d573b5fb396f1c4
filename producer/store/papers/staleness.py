"""Which records a change outdates. Called in the transaction that makes the change."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, select, union

from producer.store.bulk import one_of
from producer.store.notices.tables import doi_aliases
from producer.store.papers.tables import links, record_files, reference_lists

# The resolver version of verdicts that came with an imported record.
IMPORTED = "imported"


def outdate_papers(connection: Connection, arxiv_ids: Collection[str]) -> None:
    if arxiv_ids:
        _outdate(connection, one_of(record_files.c.arxiv_id, arxiv_ids))


def outdate_links(connection: Connection, column: Any, values: Collection[Any]) -> None:
    """The records at both ends of each link whose `column` is one of `values`."""
    if values:
        chosen = one_of(column, values)
        ends = union(*(select(links.c[end]).where(chosen) for end in _ENDS))
        _outdate(connection, record_files.c.arxiv_id.in_(ends))


def outdate_subjects(connection: Connection, subjects: Collection[str]) -> None:
    """The records that show notices about these DOIs or arXiv ids."""
    if subjects:
        outdate_links(connection, links.c.notice_subject, with_aliases(connection, subjects))
        outdate_links(connection, links.c.pith_arxiv_id, subjects)


def with_aliases(connection: Connection, subjects: Collection[str]) -> set[str]:
    """These subjects, and those that show their events."""
    showing = select(doi_aliases.c.doi).where(one_of(doi_aliases.c.alias, subjects))
    return {*subjects, *connection.scalars(showing)}


def reopen_links(connection: Connection, *conditions: ColumnElement[bool]) -> None:
    """Have the papers with such links resolved again. Imported ones wait for a backfill."""
    citing = select(links.c.citing_arxiv_id).where(
        links.c.resolver_version != IMPORTED, *conditions
    )
    connection.execute(
        reference_lists.update().where(reference_lists.c.arxiv_id.in_(citing)).values(pending=True)
    )


_ENDS = ("citing_arxiv_id", "pith_arxiv_id")


def _outdate(connection: Connection, condition: ColumnElement[bool]) -> None:
    revision = record_files.c.revision
    connection.execute(record_files.update().where(condition).values(revision=revision + 1))
