"""The papers that cite a paper, each once and newest first, read from the index of citations."""

from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, func, select, tuple_

from producer import times
from producer.record.format import Json
from producer.store.papers.imported.totals import inbound_total
from producer.store.papers.tables import imported_records, links, papers
from producer.store.queue.tables import external_counts


class Position(NamedTuple):
    """A place in the order of citing papers: the month in a paper's id, as YYYYMM, and the id."""

    month: int
    arxiv_id: str


NEWEST = Position(999_999, "")

_CITED = bindparam("cited", type_=links.c.pith_arxiv_id.type)
# A paper that cites itself is not among its citing papers, as in the record.
_IS_CITATION = (links.c.pith_arxiv_id == _CITED) & (links.c.citing_arxiv_id != _CITED)
_POSITION = links.c["citing_month", "citing_arxiv_id"]
_CITING = select(*_POSITION).where(_IS_CITATION).group_by(*_POSITION)
_COUNT = select(func.count()).select_from(_CITING.subquery())
_ANY = select(links.c.citing_arxiv_id).where(_IS_CITATION).limit(1)
_EXTERNAL_COUNTS = (
    select(*external_counts.c["source", "count", "observed_at"])
    .where(external_counts.c.arxiv_id == _CITED, external_counts.c["count"].is_not(None))
    .order_by(external_counts.c.source)
)


def is_cited(connection: Connection, arxiv_id: str) -> bool:
    return connection.scalar(_ANY, {"cited": arxiv_id}) is not None


def count_citing_papers(connection: Connection, arxiv_id: str) -> int:
    return connection.execute(_COUNT, {"cited": arxiv_id}).scalar_one()


def count_unlisted_citations(connection: Connection, arxiv_id: str) -> int:
    """The citations that an imported record counted, and that we cannot name."""
    return connection.scalar(_unlisted(), {"cited": arxiv_id}) or 0


def read_citing_papers(
    connection: Connection, arxiv_id: str, after: Position, skip: int, limit: int
) -> list[Json]:
    """Up to `limit` citing papers, leaving out the first `skip` of those older than `after`."""
    given = {"cited": arxiv_id, "skip": skip, "limit": limit, **after._asdict()}
    found: dict[str, Json] = {}
    rows = connection.execute(_page(), given).all()
    for citing, title, submitted_at, reference_index, part, status in rows:
        if citing not in found:
            found[citing] = {
                "arxiv_id": citing,
                "title": title,
                "submitted_at": None if submitted_at is None else times.spell_seconds(submitted_at),
                "references": [],
            }
        place = {"reference_index": reference_index, "part": part + 1, "status": status}
        found[citing]["references"].append(place)
    return list(found.values())


def read_external_counts(connection: Connection, arxiv_id: str) -> list[Json]:
    return [
        {"source": source, "count": count, "observed_at": times.spell_microseconds(observed_at)}
        for source, count, observed_at in connection.execute(_EXTERNAL_COUNTS, {"cited": arxiv_id})
    ]


@cache
def _page() -> Select[*tuple[Any, ...]]:
    older = tuple_(*_POSITION) < tuple_(bindparam("month"), bindparam("arxiv_id"))
    page = (
        _CITING.where(older)
        .order_by(*(column.desc() for column in _POSITION))
        .offset(bindparam("skip"))
        .limit(bindparam("limit"))
        .subquery("page")
    )
    places = links.alias("places")
    in_that_paper = (
        (places.c.pith_arxiv_id == _CITED)
        & (places.c.citing_month == page.c.citing_month)
        & (places.c.citing_arxiv_id == page.c.citing_arxiv_id)
    )
    # Outer joins keep SQLite from starting at all the citations instead of at the page.
    joined = page.outerjoin(places, in_that_paper).outerjoin(
        papers, papers.c.arxiv_id == page.c.citing_arxiv_id
    )
    place = places.c["reference_index", "part"]
    return (
        select(page.c.citing_arxiv_id, papers.c.title, papers.c.submitted_at, *place)
        .add_columns(places.c.status)
        .select_from(joined)
        .order_by(page.c.citing_month.desc(), page.c.citing_arxiv_id.desc(), *place)
    )


@cache
def _unlisted() -> Select[Any]:
    held = select(func.count()).where(_IS_CITATION).scalar_subquery()
    imported = imported_records.c
    return select(inbound_total(imported.arxiv_id) - held).where(
        imported.arxiv_id == _CITED, imported.unlisted > 0
    )
