"""The entries of reference lists: one row for each work that an entry cites, as printed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from sqlalchemy import Connection, select

from producer.store.bulk import Values, delete_in, insert_rows, one_of_named, pack, unpack
from producer.store.papers.tables import paper_references
from resolvers.model.reference import Reference

# One paper's entries by `reference_index`, ascending.
Entries = dict[int, Reference]

_REFERENCES = (
    select(paper_references)
    .where(one_of_named(paper_references.c.citing_arxiv_id, "papers"))
    .order_by(*paper_references.primary_key)
)


def read_references(connection: Connection, arxiv_ids: Collection[str]) -> dict[str, Entries]:
    """Each paper's entries, with their further works."""
    rows = connection.execute(_REFERENCES, {"papers": arxiv_ids}).all()
    found: dict[str, Entries] = defaultdict(dict)
    for citing, index, _, raw, title, authors, *middle, notice_dois, key, supplied, excerpt in rows:
        last_fields = unpack(notice_dois), key, unpack(supplied), excerpt, ()
        reference = Reference._make((raw, title, unpack(authors), *middle, *last_fields))
        entries = found[citing]
        if first := entries.get(index):
            reference = first._replace(further_works=(*first.further_works, reference))
        entries[index] = reference
    return found


def replace_entries(connection: Connection, lists: Mapping[str, Entries]) -> None:
    """Store these entries in place of all that their papers had."""
    delete_in(connection, paper_references.c.citing_arxiv_id, lists)
    rows = [row for citing, entries in lists.items() for row in _rows(citing, entries)]
    insert_rows(connection, paper_references, rows)


def count_cited_works(entries: Entries) -> int:
    return sum(len(entry.cited_works) for entry in entries.values())


def reference_row(citing: str, index: int, part: int, reference: Reference) -> Values:
    raw, title, authors, *middle, notice_dois, key, supplied, excerpt, _ = reference
    last_fields = pack(notice_dois), key, pack(supplied), excerpt
    return (citing, index, part, raw, title, pack(authors), *middle, *last_fields)


def _rows(citing: str, entries: Entries) -> Iterator[Values]:
    for index, entry in entries.items():
        for part, reference in enumerate(entry.cited_works):
            yield reference_row(citing, index, part, reference)
