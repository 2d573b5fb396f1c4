"""Writing down who was asked what, and when."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, select

from producer.notices.evidence import Feed
from producer.notices.freshness import latest_credible_time
from producer.store.bulk import one_of, replace_rows
from producer.store.notices.tables import receipts, status_cache
from producer.store.papers.staleness import outdate_subjects


class FeedState(NamedTuple):
    """When a feed was last read to its end, and what its next sync needs to know."""

    receipt_at: int | None
    checkpoint: dict[str, Any]


def read_feed(connection: Connection, feed: Feed) -> FeedState:
    row = connection.execute(select(receipts).where(receipts.c.source == feed.value)).first()
    return FeedState(row.observed_at, orjson.loads(row.checkpoint)) if row else FeedState(None, {})


def write_feed(connection: Connection, feed: Feed, state: FeedState) -> None:
    checkpoint = orjson.dumps(state.checkpoint).decode()
    replace_rows(connection, receipts, [(feed.value, state.receipt_at, checkpoint)])


def answered_since(
    connection: Connection, source: str, subjects: Collection[str], since: int
) -> dict[str, bool]:
    """Whether the service held each subject that it has answered for since then.

    An answer dated in the future does not count.
    """
    query = select(status_cache.c.subject, status_cache.c.held).where(
        one_of(status_cache.c.subject, subjects),
        status_cache.c.source == source,
        status_cache.c.observed_at > since,
        status_cache.c.observed_at <= latest_credible_time(),
    )
    return dict(connection.execute(query).all())


def store_statuses(
    connection: Connection, source: str, held: Mapping[str, bool], now: int, expired_before: int
) -> None:
    """Store whether a service held each subject. Renewing a fresh answer outdates no record."""
    fresh = answered_since(connection, source, held, expired_before)
    rows = [(subject, source, is_held, now) for subject, is_held in held.items()]
    replace_rows(connection, status_cache, rows, status_cache.c.source == source)
    outdate_subjects(connection, [s for s, is_held in held.items() if fresh.get(s) != is_held])
