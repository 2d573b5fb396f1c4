"""Each paper's references, as they were read."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import Connection, select

from producer.store.bulk import Values, delete_in, insert_rows, one_of, pack, replace_rows, unpack
from producer.store.papers.metadata import PaperRow, store_paper_rows
from producer.store.papers.record_files import expect_records
from producer.store.papers.staleness import IMPORTED, outdate_links
from producer.store.papers.tables import (
    imported_receipts,
    imported_records,
    links,
    paper_references,
    reference_lists,
)
from resolvers.model.reference import Reference


class NewList(NamedTuple):
    arxiv_id: str
    source: str
    # By reference_index, ascending.
    references: dict[int, Reference]
    version: int | None = None


class ListRow(NamedTuple):
    arxiv_id: str
    whole: bool
    source: str | None
    version: int | None
    total: int
    observed_at: int
    pending: bool
    online_due_at: int | None = None
    resolver_version: str | None = None
    catalog_generation: int | None = None
    decided_at: int | None = None
    verified_exact: int | None = None
    verified_fuzzy: int | None = None
    metadata_mismatch: int | None = None
    malformed_identifier: int | None = None
    parse_uncertain: int | None = None
    unresolved: int | None = None

    @property
    def imported(self) -> bool:
        return self.resolver_version == IMPORTED

    def lags(self, paper: PaperRow) -> bool:
        """Whether arXiv has a version of the paper that this list does not cover."""
        if not self.whole:
            return True
        if self.version:
            return (paper.version or 0) > self.version
        return (paper.last_updated or 0) > self.observed_at


def read_lists(connection: Connection, arxiv_ids: Collection[str]) -> dict[str, ListRow]:
    query = select(reference_lists).where(one_of(reference_lists.c.arxiv_id, arxiv_ids))
    return {row[0]: ListRow._make(row) for row in connection.execute(query).all()}


def read_references(
    connection: Connection, arxiv_ids: Collection[str]
) -> dict[str, dict[int, Reference]]:
    key = paper_references.primary_key.columns
    query = select(*key, *(paper_references.c[name] for name in Reference._fields[:9]))
    query = query.where(one_of(key[0], arxiv_ids)).order_by(*key)
    found: dict[str, dict[int, Reference]] = defaultdict(dict)
    for citing, index, raw, title, authors, *rest in connection.execute(query).all():
        found[citing][index] = Reference(raw, title, unpack(authors), *rest)
    return found


def store_lists(connection: Connection, lists: Iterable[NewList], now: int) -> list[str]:
    """Replace the papers' lists. Returns the papers whose list is new or different."""
    offered = {new.arxiv_id: new for new in lists}
    held = read_lists(connection, offered)
    own = {id_: old for id_, old in held.items() if old.whole and not old.imported}
    same = []
    for arxiv_id, references in read_references(connection, own).items():
        new, version = offered[arxiv_id], own[arxiv_id].version
        if new.references == references or (new.version and new.version < (version or 0)):
            del offered[arxiv_id]
            if (new.version or 0) > (version or 0):
                same.append(own[arxiv_id]._replace(version=new.version))
    drop_references(connection, offered.keys() & held.keys())
    store_paper_rows(
        connection, [PaperRow(id_, observed_at=now, first_observed_at=now) for id_ in offered]
    )
    fresh = [
        ListRow(new.arxiv_id, True, new.source, new.version, len(new.references), now, True, now)
        for new in offered.values()
    ]
    replace_rows(connection, reference_lists, same + fresh)
    rows = [
        reference_row(new.arxiv_id, index, reference)
        for new in offered.values()
        for index, reference in new.references.items()
    ]
    insert_rows(connection, paper_references, rows)
    expect_records(connection, offered)
    return list(offered)


def drop_references(
    connection: Connection, arxiv_ids: Collection[str], up_to: int | None = None
) -> None:
    """`up_to` is the last reference_index to drop, if not all."""
    outdate_links(connection, links.c.citing_arxiv_id, arxiv_ids)
    for table in (links, paper_references):
        within = [] if up_to is None else [table.c.reference_index <= up_to]
        delete_in(connection, table.c.citing_arxiv_id, arxiv_ids, *within)
    forget_imported(connection, arxiv_ids)


def forget_imported(connection: Connection, arxiv_ids: Collection[str]) -> None:
    """From here on, these papers' records rest on our own receipts and counts."""
    delete_in(connection, imported_records.c.arxiv_id, arxiv_ids)
    delete_in(connection, imported_receipts.c.arxiv_id, arxiv_ids)


def reference_row(citing: str, index: int, reference: Reference) -> Values:
    raw, title, authors, *rest = reference[:9]
    return (citing, index, title, *rest, pack(authors), raw)
