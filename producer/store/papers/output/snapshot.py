"""Everything that a batch of records shows, read in five statements."""

from collections.abc import Collection
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    CompoundSelect,
    Connection,
    Select,
    case,
    cast,
    literal_column,
    null,
    select,
    true,
    tuple_,
    union_all,
)

from producer.record.facts import (
    ExternalCount,
    Facts,
    ObservationRow,
    PaperFacts,
    RecordHead,
    WorkFacts,
)
from producer.record.format import CAP
from producer.record.importing.kept_works import kept_arxiv_ids
from producer.store.bulk import one_of_named
from producer.store.catalog.tables import cited_works
from producer.store.notices.evidence import read_subjects_evidence
from producer.store.papers.imported.totals import inbound_total
from producer.store.papers.output.plain_rows import distinct, plain_rows
from producer.store.papers.tables import (
    imported_records,
    links,
    papers,
    record_files,
    reference_lists,
)
from producer.store.queue.tables import external_counts
from producer.store.schema import Key

_OWNER = itemgetter(*map(ObservationRow._fields.index, ("inbound_of", "citing_arxiv_id")))
_WORKS = select(cited_works.c.id, *cited_works.c[WorkFacts._fields]).where(
    one_of_named(cited_works.c.id, "works")
)
_SUPPRESSED = select(reference_lists.c.arxiv_id).where(reference_lists.c.suppressed.is_(True))
_PAPERS = select(*papers.c[PaperFacts._fields]).where(
    one_of_named(papers.c.arxiv_id, "papers"), papers.c.arxiv_id.not_in(_SUPPRESSED)
)


def read_facts(connection: Connection, arxiv_ids: Collection[str]) -> Facts:
    heads = _read_heads(connection, arxiv_ids)
    rows = plain_rows(connection, _observations(connection.dialect.name), {"papers": arxiv_ids})

    def named(field: str) -> set[Any]:
        return distinct(rows, ObservationRow._fields.index(field))

    works = read_work_facts(connection, named("work"))
    preprints = {work.arxiv_id for work in works.values() if work.arxiv_id}
    preprints.update(kept_arxiv_ids(named("kept_work")))

    shown_papers = {*arxiv_ids, *named("citing_arxiv_id"), *named("pith_arxiv_id"), *preprints}
    paper_rows = plain_rows(connection, _PAPERS, {"papers": shown_papers})
    held_papers = {paper.arxiv_id: paper for paper in map(PaperFacts._make, paper_rows)}
    evidence = read_subjects_evidence(connection, named("notice_subject") | preprints)

    facts = Facts(heads, works, held_papers, evidence)
    for (cited, citing), of_paper in groupby(rows, _OWNER):
        (facts.inbound[cited] if cited else facts.outbound[citing]).extend(of_paper)
    return facts


def read_work_facts(connection: Connection, row_ids: Collection[int]) -> dict[int, WorkFacts]:
    rows = plain_rows(connection, _WORKS, {"works": row_ids})
    return {row[0]: WorkFacts._make(row[1:]) for row in rows}


def _read_heads(connection: Connection, arxiv_ids: Collection[str]) -> dict[str, RecordHead]:
    heads: dict[str, RecordHead] = {}
    for *fields, source, count, observed_at in connection.execute(_heads(), {"papers": arxiv_ids}):
        head = RecordHead._make((*fields, []))
        head = heads.setdefault(head.arxiv_id, head)
        if count is not None:
            head.external_counts.append(ExternalCount(source, count, observed_at))
    return heads


@cache
def _heads() -> Select[*tuple[Any, ...]]:
    """The fields of a `RecordHead`, once with each of the paper's external counts."""
    lists, paper = reference_lists.c, papers.c.arxiv_id
    has_verdicts = lists.imported | lists.decided_at.is_not(None)
    joined: Any = papers
    for table in (reference_lists, record_files, imported_records, external_counts):
        joined = joined.outerjoin(table, table.c.arxiv_id == paper)
    return (
        select(
            paper,
            papers.c.first_observed_at,
            case((lists.whole & has_verdicts & ~lists.suppressed, lists.total)),
            inbound_total(paper),
            lists.suppressed.is_(True),
            *record_files.c["revision", "has_pages"],
            imported_records.c.as_published,
            *external_counts.c["source", "count", "observed_at"],
        )
        .select_from(joined)
        .where(one_of_named(paper, "papers"))
    )


@cache
def _observations(dialect: str) -> CompoundSelect[*tuple[Any, ...]]:
    """The fields of an `ObservationRow`: all outbound ones, and the first hundred inbound."""
    names = ["observed_at" if name == "resolved_at" else name for name in ObservationRow._fields]
    columns = links.c[*names[1:]]
    outbound = select(cast(null(), Key), *columns).where(
        one_of_named(links.c.citing_arxiv_id, "papers")
    )

    key = links.c["citing_arxiv_id", "reference_index", "part"]
    citing = links.alias("citing")
    oldest = (
        select(*citing.c["citing_arxiv_id", "reference_index", "part"])
        .where(citing.c.pith_arxiv_id == papers.c.arxiv_id)
        .where(citing.c.citing_arxiv_id != papers.c.arxiv_id)
        .order_by(*citing.c["citing_month", "citing_arxiv_id", "reference_index", "part"])
        .limit(literal_column(str(CAP)))
        .correlate(papers)
    )
    # Either way the index is read for the first hundred only, however often a paper is cited.
    if dialect == "sqlite":
        cited = papers.join(links, tuple_(*key).in_(oldest))
    else:
        first = oldest.lateral("first")
        cited = papers.join(first, true()).join(links, tuple_(*key) == tuple_(*first.c))
    inbound = (
        select(papers.c.arxiv_id, *columns)
        .select_from(cited)
        .where(one_of_named(papers.c.arxiv_id, "papers"))
    )
    return union_all(outbound, inbound)
