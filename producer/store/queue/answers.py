"""The citation counts that outside services give for our papers."""

from collections.abc import Mapping

from sqlalchemy import Connection

from producer.store.bulk import replace_rows
from producer.store.papers.staleness import outdate_papers
from producer.store.queue.tables import external_counts


def store_counts(
    connection: Connection, source: str, counts: Mapping[str, int | None], now: int
) -> None:
    rows = [(arxiv_id, source, count, now) for arxiv_id, count in counts.items()]
    replace_rows(connection, external_counts, rows, external_counts.c.source == source)
    outdate_papers(connection, counts)
