"""Each paper's reference list as a whole: where it came from, and which one to keep."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from producer.extraction.reference_list import READER_VERSION
from producer.store.bulk import delete_in, one_of, one_of_named, replace_rows
from producer.store.papers.lists.entries import (
    Entries,
    count_cited_works,
    read_references,
    replace_entries,
)
from producer.store.papers.metadata import PaperRow, store_paper_rows
from producer.store.papers.output.record_files import expect_records
from producer.store.papers.staleness import outdate_links
from producer.store.papers.tables import (
    imported_records,
    links,
    reference_lists,
    reference_mentions,
    suppressed_links,
)
from resolvers.model.states import Status
from resolvers.parsing import PARSER_VERSION

_LISTS = select(reference_lists).where(one_of_named(reference_lists.c.arxiv_id, "papers"))


class NewList(NamedTuple):
    """A list as it was just read."""

    arxiv_id: str
    source: str
    references: Entries
    # The paper's version or, where that is unknown, the date of its file.
    version: int | None = None
    dated: int | None = None
    # None for entries that were supplied one by one, which no reader had to find.
    reader_version: int | None = READER_VERSION


class ListRow(NamedTuple):
    """A row of `reference_lists`."""

    arxiv_id: str
    whole: bool = False
    source: str | None = None
    version: int | None = None
    dated: int | None = None
    total: int = 0
    observed_at: int = 0
    pending: bool = False
    imported: bool = False
    suppressed: bool = False
    reader_version: int | None = None
    parser_version: int | None = None
    resolver_version: str | None = None
    catalog_generation: int | None = None
    decided_at: int | None = None
    verified_exact: int | None = None
    verified_fuzzy: int | None = None
    metadata_mismatch: int | None = None
    malformed_identifier: int | None = None
    parse_uncertain: int | None = None
    unresolved: int | None = None
    published_doi: str | None = None

    @property
    def states(self) -> dict[str, int]:
        """How many cited works are in each state."""
        return {status.value: getattr(self, status) or 0 for status in Status}


def read_lists(connection: Connection, arxiv_ids: Collection[str]) -> dict[str, ListRow]:
    rows = connection.execute(_LISTS, {"papers": arxiv_ids}).all()
    return {row.arxiv_id: row for row in map(ListRow._make, rows)}


def write_lists(connection: Connection, rows: Sequence[ListRow]) -> None:
    replace_rows(connection, reference_lists, rows)


def store_lists(connection: Connection, lists: Iterable[NewList], now: int) -> list[str]:
    """Keep each paper's newest list. Returns the papers whose list is new or different."""
    lists = list(lists)
    unknown = [PaperRow(new.arxiv_id, observed_at=now, first_observed_at=now) for new in lists]
    papers = store_paper_rows(connection, unknown)
    held = read_lists(connection, papers)
    own = {paper: row for paper, row in held.items() if row.whole and not row.imported}

    offered: dict[str, NewList] = {}
    for new in lists:
        rival = offered.get(new.arxiv_id) or own.get(new.arxiv_id)
        if not (rival and _is_older(new, rival, papers[new.arxiv_id])):
            offered[new.arxiv_id] = new

    confirmed = []
    for paper, entries in read_references(connection, own.keys() & offered).items():
        if entries == offered[paper].references and own[paper].source == offered[paper].source:
            confirmed.append(_confirmed(own[paper], offered.pop(paper)))
    replaced = [_new_row(new, held.get(paper), now) for paper, new in offered.items()]

    drop_verdicts(connection, offered.keys() & held)
    write_lists(connection, confirmed + replaced)
    replace_entries(connection, {paper: new.references for paper, new in offered.items()})
    expect_records(connection, offered)
    return list(offered)


def drop_verdicts(connection: Connection, arxiv_ids: Collection[str]) -> None:
    """Forget what was decided or imported about these papers' references."""
    outdate_links(connection, links.c.citing_arxiv_id, arxiv_ids)
    for table in (links, suppressed_links, reference_mentions):
        delete_in(connection, table.c.citing_arxiv_id, arxiv_ids)
    forget_as_published(connection, arxiv_ids)


def forget_as_published(connection: Connection, arxiv_ids: Collection[str]) -> None:
    """From here on, these papers' records rest on our own receipts and metadata."""
    if arxiv_ids:
        theirs = imported_records.update().where(one_of(imported_records.c.arxiv_id, arxiv_ids))
        connection.execute(theirs.values(as_published=None))


def _is_older(new: NewList, rival: NewList | ListRow, paper: PaperRow) -> bool:
    """Whether `new` is known to come from an earlier version of the paper than `rival`."""
    if new.version and rival.version:
        return new.version < rival.version
    if new.dated and rival.dated:
        return new.dated < rival.dated
    if not (paper.version and paper.last_updated):
        return False
    # One has a version and the other a date; the latest version's date connects them.
    if new.dated and rival.version:
        return new.dated < paper.last_updated and rival.version >= paper.version
    if new.version and rival.dated:
        return new.version < paper.version and rival.dated >= paper.last_updated
    return False


def _confirmed(held: ListRow, same: NewList) -> ListRow:
    """The stored list, now known to be what this file and today's code give too."""
    row = held._replace(reader_version=same.reader_version, parser_version=PARSER_VERSION)
    if same.version or same.dated:
        return row._replace(version=same.version, dated=same.dated)
    return row


def _new_row(new: NewList, held: ListRow | None, now: int) -> ListRow:
    return ListRow(
        new.arxiv_id,
        whole=True,
        source=new.source,
        version=new.version,
        dated=new.dated,
        total=count_cited_works(new.references),
        observed_at=now,
        pending=True,
        suppressed=bool(held and held.suppressed),
        reader_version=new.reader_version,
        parser_version=PARSER_VERSION,
    )
