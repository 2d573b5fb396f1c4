"""Look-ups and citation counts that were answered."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, select

from producer.store.bulk import one_of, replace_rows
from producer.store.counters import advance_catalog
from producer.store.papers.staleness import outdate_papers
from producer.store.queue.tables import external_counts, lookups


def counted_since(
    connection: Connection, source: str, arxiv_ids: Collection[str], since: int
) -> set[str]:
    counts = external_counts.c
    query = select(counts.arxiv_id).where(
        one_of(counts.arxiv_id, arxiv_ids), counts.source == source, counts.observed_at > since
    )
    return set(connection.scalars(query))


def store_counts(
    connection: Connection, source: str, counts: Mapping[str, int | None], now: int
) -> None:
    rows = [(arxiv_id, source, count, now) for arxiv_id, count in counts.items()]
    replace_rows(connection, external_counts, rows, external_counts.c.source == source)
    outdate_papers(connection, counts)


def asked_since(connection: Connection, questions: Collection[str], since: int) -> set[str]:
    query = select(lookups.c.question).where(
        one_of(lookups.c.question, questions), lookups.c.observed_at > since
    )
    return set(connection.scalars(query))


def store_lookups(connection: Connection, unregistered: Mapping[str, bool], now: int) -> None:
    """For each question that got an answer: whether it names an identifier that does not exist."""
    replace_rows(connection, lookups, [(*answer, now) for answer in unregistered.items()])
    if any(unregistered.values()):
        advance_catalog(connection)
