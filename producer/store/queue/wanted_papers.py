"""The papers whose reference lists are to be fetched: new ones, and new versions of held ones."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    case,
    false,
    func,
    literal,
    or_,
    select,
    true,
)

from producer import times
from producer.categories import ALL_CATEGORIES
from producer.extraction.reference_list import READER_VERSION
from producer.notices.freshness import latest_credible_time
from producer.paper import Paper
from producer.store.bulk import delete_in, insert_rows, one_of, replace_rows
from producer.store.papers.tables import papers, reference_lists
from producer.store.queue.tables import followed_categories, paper_categories, wanted_papers

# The wait for a paper's files doubles from one day up to 2**8.
_DOUBLINGS = 9

_wanted, _lists = wanted_papers.c, reference_lists.c
_HELD = _lists.whole.is_(True)
# arXiv has a version that the stored list does not cover, or there is no list.
_LAGS = case(
    (_lists.whole.is_not(True), true()),
    (_lists.version.is_not(None), func.coalesce(papers.c.version, 0) > _lists.version),
    else_=func.coalesce(papers.c.last_updated, 0) > func.coalesce(_lists.dated, _lists.observed_at),
)
_NEEDS_FETCHING = _LAGS & _lists.suppressed.is_not(True)
_PAPERS_WITH_LISTS = papers.outerjoin(reference_lists, _lists.arxiv_id == papers.c.arxiv_id)
_STILL_WANTED = (
    select(papers.c.arxiv_id)
    .select_from(_PAPERS_WITH_LISTS)
    .where(papers.c.arxiv_id == _wanted.arxiv_id, _NEEDS_FETCHING)
    .exists()
)
_UNTRIED = (_wanted.misses == 0) & _wanted.refused_by.is_(None)


class WantedPaper(NamedTuple):
    arxiv_id: str
    changed_at: int


def note_harvest(
    connection: Connection, found: Collection[Paper], categories: Collection[str], now: int
) -> None:
    """Queue the harvested papers that are in `categories` or held, unless their list is current.

    Call it after their metadata is stored.
    """
    listed = {paper.arxiv_id: "".join(f" {c.lower()}" for c in paper.categories) for paper in found}
    replace_rows(connection, paper_categories, list(listed.items()))
    harvested = one_of(papers.c.arxiv_id, listed)
    _want(connection, harvested & (_HELD | _is_followed(categories)), now)


def update_wanted(connection: Connection, categories: Collection[str], now: int) -> None:
    """Bring the queue in line with the `categories` setting and with what has been imported."""
    before = set(connection.scalars(select(followed_categories.c.category)))
    if before - set(categories):
        kept = _papers_where(_HELD | _is_followed(categories), papers.c.arxiv_id)
        connection.execute(wanted_papers.delete().where(_wanted.arxiv_id.not_in(kept)))
    connection.execute(wanted_papers.delete().where(~_STILL_WANTED))
    _want(connection, _HELD | _is_followed(set(categories) - before), now)
    connection.execute(followed_categories.delete())
    insert_rows(connection, followed_categories, [(category,) for category in set(categories)])


def next_papers(connection: Connection, limit: int | None, now: int) -> list[WantedPaper]:
    """The papers that are due, the most recently changed first."""
    cutoffs = [
        literal(now - times.by_the_next_run(times.DAY << n), BigInteger) for n in range(_DOUBLINGS)
    ]
    cutoff = case(dict(enumerate(cutoffs, 1)), value=_wanted.misses, else_=cutoffs[-1])
    waited = (
        (_wanted.misses == 0)
        | (_wanted.missed_at <= cutoff)
        | (_wanted.missed_at > latest_credible_time())
    )
    # The same reader would refuse the same files again.
    readable = _wanted.refused_by.is_(None) | (_wanted.refused_by != READER_VERSION)
    query = select(_wanted.arxiv_id, _wanted.changed_at).where(waited, readable, _STILL_WANTED)
    rows = connection.execute(query.order_by(_wanted.changed_at.desc()).limit(limit))
    return [WantedPaper._make(row) for row in rows]


def wanted_backlog(connection: Connection) -> tuple[int, int | None]:
    """How many papers have not been tried yet, and when the first of them was queued."""
    query = select(func.count(), func.min(_wanted.queued_at)).where(_UNTRIED, _STILL_WANTED)
    size, oldest = connection.execute(query).one()
    return size, oldest


def count_without_file(connection: Connection) -> int:
    """How many papers will be tried again because arXiv gave no file."""
    missed = (_wanted.misses > 0) & _wanted.refused_by.is_(None)
    return connection.scalar(select(func.count()).where(missed, _STILL_WANTED)) or 0


def has_current_list(connection: Connection, arxiv_id: str) -> bool:
    query = _papers_where((papers.c.arxiv_id == arxiv_id) & ~_LAGS, papers.c.arxiv_id)
    return connection.scalar(query) is not None


def stop_wanting(connection: Connection, arxiv_id: str) -> None:
    delete_in(connection, _wanted.arxiv_id, [arxiv_id])


def note_no_file(connection: Connection, arxiv_id: str, now: int) -> None:
    tried = wanted_papers.update().where(_wanted.arxiv_id == arxiv_id)
    connection.execute(tried.values(misses=_wanted.misses + 1, missed_at=now, refused_by=None))


def note_refusal(connection: Connection, arxiv_id: str) -> None:
    tried = wanted_papers.update().where(_wanted.arxiv_id == arxiv_id)
    connection.execute(tried.values(refused_by=READER_VERSION))


def _want(connection: Connection, chosen: ColumnElement[bool], now: int) -> None:
    """Queue the chosen papers that need it. A new version starts with no failed attempts."""
    changed_at = func.coalesce(papers.c.last_updated, 0)
    queued = select(_wanted.arxiv_id).where(_wanted.arxiv_id == papers.c.arxiv_id)
    superseded = queued.where(_wanted.changed_at != changed_at).correlate(papers).exists()
    stale = _papers_where(chosen & superseded, papers.c.arxiv_id)
    delete_in(connection, _wanted.arxiv_id, connection.scalars(stale).all())
    columns = papers.c.arxiv_id, changed_at, literal(now, BigInteger), literal(0)
    new = _papers_where(chosen & _NEEDS_FETCHING & ~queued.correlate(papers).exists(), *columns)
    names = ["arxiv_id", "changed_at", "queued_at", "misses"]
    connection.execute(wanted_papers.insert().from_select(names, new))


def _papers_where(condition: ColumnElement[bool], *columns: ColumnElement[Any]) -> Select[Any]:
    return select(*columns).select_from(_PAPERS_WITH_LISTS).where(condition)


def _is_followed(categories: Collection[str]) -> ColumnElement[bool]:
    """Whether a harvested paper is in one of these categories; "cs" takes in "cs.dc" too."""
    if not categories:
        return false()
    harvested = select(paper_categories).where(paper_categories.c.arxiv_id == papers.c.arxiv_id)
    if ALL_CATEGORIES not in categories:
        listed = paper_categories.c.categories + " "
        names = [f" {category.lower()}{end}" for category in categories for end in " ."]
        harvested = harvested.where(or_(*map(listed.contains, names)))
    return harvested.correlate(papers).exists()
