"""Everything that a batch of records shows, read in five statements."""

from collections.abc import Collection
from functools import cache
from typing import Any

from sqlalchemy import (
    CompoundSelect,
    Connection,
    Select,
    case,
    cast,
    func,
    literal_column,
    null,
    select,
    true,
    tuple_,
    union_all,
)

from producer.record.facts import Facts, Subject
from producer.record.format import CAP
from producer.store import schema
from producer.store.bulk import one_of_named
from producer.store.catalog.tables import cited_works
from producer.store.notices.evidence import read_subjects_evidence
from producer.store.papers.staleness import IMPORTED
from producer.store.papers.tables import (
    imported_records,
    links,
    papers,
    record_files,
    reference_lists,
)
from producer.store.queue.tables import external_counts

_WORKS = select(
    *cited_works.c["id", "work_id", "imported_for", "observed_at", "metadata_source"],
    *cited_works.c["title", "subtitle", "year", "venue", "doi", "arxiv_id"],
).where(one_of_named(cited_works.c.id, "works"))
_PAPERS = select(*list(papers.c)[:7]).where(one_of_named(papers.c.arxiv_id, "papers"))


def read_facts(connection: Connection, arxiv_ids: Collection[str]) -> Facts:
    given = {"papers": arxiv_ids}
    facts = Facts()
    for *fields, source, count, observed_at in connection.execute(_subjects(), given).all():
        subject = facts.subjects.setdefault(fields[0], Subject._make((*fields, [])))
        if count is not None:
            subject.external_counts.append((source, count, observed_at))

    rows = connection.execute(_observations(connection.dialect.name), given).all()
    for row in rows:
        cited = row[0]
        (facts.inbound[cited] if cited else facts.outbound[row[1]]).append(row)
    _, citing, _, _, _, _, work_ids, cited_ids, subjects, *_ = (
        zip(*rows, strict=True) if rows else [()] * 9
    )

    works = connection.execute(_WORKS, {"works": set(work_ids) - {None}}).all()
    facts.works = {work[0]: work for work in works}
    preprints = {work[10] for work in works}
    shown = {*arxiv_ids, *citing, *cited_ids, *preprints} - {None}
    facts.papers = {row[0]: row for row in connection.execute(_PAPERS, {"papers": shown}).all()}
    imported = [s.arxiv_id for s in facts.subjects.values() if s.imported_inbound_total is not None]
    facts.evidence = read_subjects_evidence(connection, {*subjects, *preprints} - {None}, imported)
    return facts


@cache
def _subjects() -> Select[*tuple[Any, ...]]:
    lists, files = reference_lists, record_files
    imported, counts = imported_records, external_counts
    paper = papers.c.arxiv_id
    inbound = select(func.count()).where(
        links.c.pith_arxiv_id == paper, links.c.citing_arxiv_id != paper
    )
    joined: Any = papers
    for table in (lists, files, imported, counts):
        joined = joined.outerjoin(table, table.c.arxiv_id == paper)
    return (
        select(
            paper,
            papers.c.first_observed_at,
            case((lists.c.whole & lists.c.resolver_version.is_not(None), lists.c.total)),
            inbound.scalar_subquery(),
            *files.c["revision", "has_pages"],
            *imported.c["inbound_total", "external_source", "external_observed_at"],
            *counts.c["source", "count", "observed_at"],
        )
        .select_from(joined)
        .where(one_of_named(paper, "papers"))
    )


@cache
def _observations(dialect: str) -> CompoundSelect[*tuple[Any, ...]]:
    """Rows as `producer.record.observations` unpacks them; inbound ones name the cited paper."""
    columns = (
        *links.c["citing_arxiv_id", "reference_index", "citing_month", "status", "resolver_source"],
        *links.c["work", "pith_arxiv_id", "notice_subject", "observed_at"],
        case((links.c.resolver_version == IMPORTED, literal_column("1"))),
        *links.c["source", "source_observed_at", "observation_id", "title", "year"],
    )
    key = links.c["citing_arxiv_id", "reference_index"]
    outbound = select(cast(null(), schema.Key), *columns).where(
        one_of_named(links.c.citing_arxiv_id, "papers"), links.c.position <= CAP
    )

    citing = links.alias("citing")
    oldest = (
        select(*citing.c["citing_arxiv_id", "reference_index"])
        .where(citing.c.pith_arxiv_id == papers.c.arxiv_id)
        .where(citing.c.citing_arxiv_id != papers.c.arxiv_id)
        .order_by(*citing.c["citing_month", "citing_arxiv_id", "reference_index"])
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
