"""The verdict on each reference."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from producer.notices.standing import CitedWork
from producer.store.bulk import insert_rows, one_of, replace_rows
from producer.store.catalog.tables import cited_works
from producer.store.papers.reference_lists import ListRow, forget_imported, read_lists
from producer.store.papers.staleness import IMPORTED, outdate_papers
from producer.store.papers.tables import links, paper_references, reference_lists
from resolvers.identifiers import arxiv_year_month
from resolvers.model.reference import Reference
from resolvers.model.states import Status


class Link(NamedTuple):
    citing_arxiv_id: str
    reference_index: int
    citing_month: int
    position: int | None
    source: str
    source_observed_at: int
    observation_id: str | None
    status: str
    resolver_source: str | None
    work: int | None
    pith_arxiv_id: str | None
    notice_subject: str | None
    title: str | None
    year: int | None
    observed_at: int
    reason: str
    score: float | None
    resolver_version: str

    @property
    def origin(self) -> tuple[object, ...]:
        """The fields before the verdict, which no resolver changes."""
        return self[:7]

    @property
    def shown(self) -> tuple[object, ...]:
        """The part of a verdict that reaches a record."""
        return self[7:14]


def citing_month(arxiv_id: str) -> int:
    year, month = arxiv_year_month(arxiv_id)
    return year * 100 + month


def read_links(connection: Connection, arxiv_ids: Collection[str]) -> dict[str, dict[int, Link]]:
    found: dict[str, dict[int, Link]] = defaultdict(dict)
    query = select(links).where(one_of(links.c.citing_arxiv_id, arxiv_ids))
    for link in map(Link._make, connection.execute(query).all()):
        found[link.citing_arxiv_id][link.reference_index] = link
    return found


def read_cited_works(
    connection: Connection, arxiv_ids: Collection[str]
) -> dict[str, dict[int, CitedWork]]:
    """The works that these papers cite, by reference_index, past the cap too."""
    query = (
        select(
            *links.primary_key.columns,
            *cited_works.c["metadata_source", "title", "observed_at"],
            links.c.notice_subject,
            cited_works.c.arxiv_id,
        )
        .join_from(links, cited_works, cited_works.c.id == links.c.work)
        .where(one_of(links.c.citing_arxiv_id, arxiv_ids))
        .where(links.c.status != Status.METADATA_MISMATCH.value)
    )
    found: dict[str, dict[int, CitedWork]] = defaultdict(dict)
    for citing, index, *work in connection.execute(query).all():
        found[citing][index] = CitedWork._make(work)
    return found


def still_current(connection: Connection, seen: Mapping[str, ListRow]) -> dict[str, ListRow]:
    """The lists that no other run has replaced or decided since they were read."""
    return {
        arxiv_id: row
        for arxiv_id, row in read_lists(connection, seen).items()
        if (row.observed_at, row.decided_at)
        == (seen[arxiv_id].observed_at, seen[arxiv_id].decided_at)
    }


def store_verdicts(
    connection: Connection,
    lists: Collection[ListRow],
    old: Mapping[str, Mapping[int, Link]],
    new: Mapping[str, Mapping[int, Link]],
    version: str,
) -> None:
    """Store these lists' links in place of `old`, and outdate the records that differ."""
    rows: list[Link] = []
    replaced = []
    outdated: set[str | None] = set()
    for arxiv_id in (row.arxiv_id for row in lists):
        before = old.get(arxiv_id, {})
        for index, link in new[arxiv_id].items():
            was = before.get(index)
            if was and was[:-1] == link[:-1]:
                continue
            rows.append(link)
            if was:
                replaced.append({"citing": arxiv_id, "index": index})
            # An imported verdict that stands loses its imported receipts.
            if not was or was.shown != link.shown or was.resolver_version == IMPORTED:
                outdated |= {arxiv_id, link.pith_arxiv_id, was and was.pith_arxiv_id}
    if replaced:
        place: dict[str, object] = {
            "citing_arxiv_id": bindparam("citing"),
            "reference_index": bindparam("index"),
        }
        connection.execute(links.delete().filter_by(**place), replaced)
    insert_rows(connection, links, rows)
    # Most verdicts outlast a resolver, and a new version on them touches no index.
    papers = one_of(links.c.citing_arxiv_id, [row.arxiv_id for row in lists])
    confirmed = links.update().where(papers, links.c.resolver_version != version)
    connection.execute(confirmed.values(resolver_version=version))
    counted = [with_counts(row, new[row.arxiv_id].values()) for row in lists]
    replace_rows(connection, reference_lists, counted)
    outdate_papers(connection, [paper for paper in outdated if paper])


def with_counts(row: ListRow, decided: Iterable[Link]) -> ListRow:
    counts = Counter(link.status for link in decided)
    return ListRow._make((*row[: -len(Status)], *(counts[status] for status in Status)))


def adopt_references(connection: Connection, mended: Mapping[str, Mapping[int, Reference]]) -> None:
    """Make imported references our own, with their titles and years mended."""
    for arxiv_id, references in mended.items():
        for index, reference in references.items():
            connection.execute(
                paper_references.update()
                .filter_by(citing_arxiv_id=arxiv_id, reference_index=index)
                .values(title=reference.title, year=reference.year)
            )
    forget_imported(connection, mended)
