"""Reading every citation, a range of papers at a time, for `export`."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, and_, func, select

from producer.store.bulk import one_of_named
from producer.store.papers.output.plain_rows import distinct, plain_rows
from producer.store.papers.tables import links, paper_references, reference_lists

_PAPERS_PER_PAGE = 10_000
_printed = paper_references.c
_same_place = and_(*(column == _printed[column.name] for column in links.primary_key))

_CITATIONS = (
    select(
        *links.c["work", "notice_subject", "citing_arxiv_id", "reference_index", "part"],
        *links.c["status", "reason", "pith_arxiv_id", "details"],
        *links.c["kept_work", "own_work_id", "title", "year"],
        func.coalesce(_printed.excerpt, _printed.raw),
        *_printed["key", "doi", "arxiv_id"],
    )
    .join_from(links, paper_references, _same_place)
    .where(one_of_named(links.c.citing_arxiv_id, "papers"))
    .order_by(*links.primary_key)
)


class Graph(NamedTuple):
    """Some papers' citations, and the distinct things that they name."""

    # In printed order, as `producer.export.rows` unpacks them.
    rows: Sequence[Sequence[Any]]
    row_ids: set[int]
    subjects: set[str]
    kept_works: set[str]


def citing_papers(connection: Connection) -> Iterator[str]:
    """Every paper that has a list and is not suppressed, by id."""
    lists = reference_lists.c
    page = select(lists.arxiv_id).where(~lists.suppressed).order_by(lists.arxiv_id)
    last = ""
    while ids := connection.scalars(
        page.where(lists.arxiv_id > last).limit(_PAPERS_PER_PAGE)
    ).all():
        yield from ids
        last = ids[-1]


def read_graph(connection: Connection, arxiv_ids: Collection[str]) -> Graph:
    rows = plain_rows(connection, _CITATIONS, {"papers": arxiv_ids})
    columns = list(_CITATIONS.selected_columns.keys())
    named = [
        distinct(rows, columns.index(name)) for name in ("work", "notice_subject", "kept_work")
    ]
    return Graph(rows, *named)
