"""The papers whose references are still to be fetched."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from producer.store.bulk import insert_rows, one_of, replace_rows
from producer.store.papers.metadata import PaperRow
from producer.store.queue.tables import wanted_papers


def want_papers(connection: Connection, rows: Iterable[PaperRow]) -> None:
    """The most recently changed come first."""
    wanted = {row.arxiv_id: row.last_updated or 0 for row in rows}
    queued = select(wanted_papers.c.arxiv_id).where(one_of(wanted_papers.c.arxiv_id, wanted))
    new = wanted.keys() - connection.scalars(queued)
    insert_rows(connection, wanted_papers, [(arxiv_id, wanted[arxiv_id]) for arxiv_id in new])


def most_wanted(connection: Connection, limit: int) -> list[str]:
    newest = select(wanted_papers.c.arxiv_id).order_by(wanted_papers.c.priority.desc())
    return list(connection.scalars(newest.limit(limit)))


def stop_wanting(connection: Connection, arxiv_id: str) -> None:
    connection.execute(wanted_papers.delete().filter_by(arxiv_id=arxiv_id))


def want_last(connection: Connection, arxiv_id: str, now: int) -> None:
    replace_rows(connection, wanted_papers, [(arxiv_id, -now)])
