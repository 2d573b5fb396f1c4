"""How often a paper is cited, when an imported record counted citations that it did not list."""

from typing import Any

from sqlalchemy import ColumnElement, case, func, select, tuple_

from producer.store.papers.tables import imported_records, links


def inbound_total(paper: ColumnElement[Any]) -> ColumnElement[Any]:
    """The total for `paper`, in a query that joins its row of `imported_records`, if any.

    A record lists its oldest citations, so the unlisted ones lie between the last listed one and
    the record's date. A citation that we hold in that span may be one of them, and is not counted
    twice. Any other is new. The total is thus never more than the evidence shows.
    """
    imported = imported_records.c
    citations = (
        select(func.count())
        .where(links.c.pith_arxiv_id == paper, links.c.citing_arxiv_id != paper)
        .correlate_except(links)
    )
    held = citations.scalar_subquery()
    order = tuple_(*links.c["citing_month", "citing_arxiv_id", "reference_index"])
    after_last_listed = order > tuple_(*imported["last_month", "last_arxiv_id", "last_index"])
    before_the_record = links.c.citing_month <= imported.as_of_month
    maybe_unlisted = citations.where(after_last_listed, before_the_record).scalar_subquery()

    known = _larger(held, held - maybe_unlisted + imported.unlisted)
    return case((imported.unlisted > 0, _larger(known, imported.inbound_total)), else_=held)


def _larger(first: ColumnElement[Any], second: ColumnElement[Any]) -> ColumnElement[Any]:
    # The two databases name this function differently.
    return case((first > second, first), else_=second)
