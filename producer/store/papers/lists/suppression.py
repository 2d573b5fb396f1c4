"""Taking a paper out of everything published, and putting it back. Nothing is lost meanwhile."""

from collections.abc import Collection

from sqlalchemy import Connection, Table, select

from producer.store.bulk import delete_in, one_of
from producer.store.papers.lists.reference_lists import ListRow, read_lists, write_lists
from producer.store.papers.metadata import outdate_records_showing
from producer.store.papers.tables import (
    links,
    reference_lists,
    reference_mentions,
    suppressed_links,
)


def set_suppressed(connection: Connection, arxiv_id: str, suppressed: bool) -> bool:
    """Returns whether that changed anything. A paper may be suppressed before it has a list."""
    row = read_lists(connection, [arxiv_id]).get(arxiv_id, ListRow(arxiv_id))
    if row.suppressed == suppressed:
        return False
    if suppressed:
        outdate_records_showing(connection, [arxiv_id])
        hide_verdicts(connection, [arxiv_id])
    else:
        unhide_verdicts(connection, [arxiv_id])
        outdate_records_showing(connection, [arxiv_id])
    # Changes of the catalog pass a suppressed paper by, so it is decided again on its return.
    is_due = row.pending or (row.decided_at is not None and not row.imported)
    write_lists(connection, [row._replace(suppressed=suppressed, pending=is_due)])
    return True


def hide_verdicts(connection: Connection, arxiv_ids: Collection[str]) -> None:
    """Move these papers' verdicts to where no record, page or export reads them."""
    _move_verdicts(connection, links, suppressed_links, arxiv_ids)
    delete_in(connection, reference_mentions.c.citing_arxiv_id, arxiv_ids)


def unhide_verdicts(connection: Connection, arxiv_ids: Collection[str]) -> None:
    _move_verdicts(connection, suppressed_links, links, arxiv_ids)


def suppressed_papers(connection: Connection) -> list[str]:
    lists = reference_lists.c
    query = select(lists.arxiv_id).where(lists.suppressed).order_by(lists.arxiv_id)
    return list(connection.scalars(query))


def _move_verdicts(
    connection: Connection, source: Table, target: Table, arxiv_ids: Collection[str]
) -> None:
    if arxiv_ids:
        theirs = select(source).where(one_of(source.c.citing_arxiv_id, arxiv_ids))
        connection.execute(target.insert().from_select(list(target.c), theirs))
        delete_in(connection, source.c.citing_arxiv_id, arxiv_ids)
