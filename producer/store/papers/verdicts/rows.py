"""The stored verdict on each work that a paper cites."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, bindparam, select

from producer.store.bulk import insert_rows, one_of_named
from producer.store.papers.lists.reference_lists import ListRow, read_lists
from producer.store.papers.staleness import outdate_papers
from producer.store.papers.tables import links
from resolvers.identifiers import arxiv_year_month
from resolvers.model.states import Status
from resolvers.model.verdict import Verdict

# The `reference_index` of an entry, and which of its works is meant, from 0.
Place = tuple[int, int]

# What `details` keeps of a `Verdict`. Most verified references have none of it.
_DETAILS = (
    "findings", "unconfirmed", "wanted_dois", "wanted_arxiv_ids", "wanted_versions", "searchable",
)  # fmt: skip
_VERDICTS = (
    select(links)
    .where(one_of_named(links.c.citing_arxiv_id, "papers"))
    .order_by(*links.primary_key)
)


class VerdictRow(NamedTuple):
    """A row of `paper_reference_links`."""

    citing_arxiv_id: str
    reference_index: int
    part: int
    citing_month: int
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
    own_work_id: str | None
    kept_work: str | None
    imported: bool
    observed_at: int
    reason: str
    score: float | None
    details: str | None

    @property
    def place(self) -> Place:
        return self.reference_index, self.part

    @property
    def conclusion(self) -> tuple[object, ...]:
        """What was decided. While this stays the same, the verdict keeps its time."""
        subjects = self.pith_arxiv_id, self.notice_subject
        own_work = self.own_work_id, self.title, self.year
        return self.status, self.resolver_source, self.work, *subjects, *own_work


# One paper's verdicts.
Verdicts = dict[Place, VerdictRow]


def citing_month(arxiv_id: str) -> int:
    """YYYYMM of a paper's id."""
    year, month = arxiv_year_month(arxiv_id)
    return year * 100 + month


def pack_details(verdict: Verdict, note: str | None) -> str | None:
    """The `details` column, for a verdict and the note of the operator who gave it."""
    details = {name: value for name in _DETAILS if (value := getattr(verdict, name))}
    if note is not None:
        details["note"] = note
    return orjson.dumps(details, default=list).decode() if details else None


def unpack_details(packed: str | None) -> dict[str, Any]:
    return orjson.loads(packed) if packed else {}


def read_verdicts(connection: Connection, arxiv_ids: Collection[str]) -> dict[str, Verdicts]:
    """Each paper's verdicts, in printed order."""
    found: dict[str, Verdicts] = defaultdict(dict)
    for row in map(VerdictRow._make, connection.execute(_VERDICTS, {"papers": arxiv_ids}).all()):
        found[row.citing_arxiv_id][row.reference_index, row.part] = row
    return found


def still_current(connection: Connection, as_read: Mapping[str, ListRow]) -> dict[str, ListRow]:
    """The lists that no other run has replaced, decided or suppressed since they were read."""
    return {
        arxiv_id: row
        for arxiv_id, row in read_lists(connection, as_read).items()
        if row.observed_at == as_read[arxiv_id].observed_at
        and row.decided_at == as_read[arxiv_id].decided_at
        and not row.suppressed
    }


def replace_verdicts(
    connection: Connection, old: Mapping[str, Verdicts], new: Mapping[str, Verdicts]
) -> None:
    """Write the rows of `new` that differ from `old`, and outdate the records that show them."""
    added: list[VerdictRow] = []
    removed: list[VerdictRow] = []
    for arxiv_id, after in new.items():
        before = old.get(arxiv_id, {})
        if after != before:
            added += (row for place, row in after.items() if row != before.get(place))
            removed += (row for place, row in before.items() if row != after.get(place))
    delete_verdicts(connection, removed)
    insert_rows(connection, links, added)
    ends = {end for row in added + removed for end in (row.citing_arxiv_id, row.pith_arxiv_id)}
    outdate_papers(connection, [arxiv_id for arxiv_id in ends if arxiv_id])


def delete_verdicts(connection: Connection, rows: Collection[VerdictRow]) -> None:
    if rows:
        at_place = links.delete().where(
            links.c.citing_arxiv_id == bindparam("citing"),
            links.c.reference_index == bindparam("index"),
            links.c.part == bindparam("number"),
        )
        places = [
            {"citing": row.citing_arxiv_id, "index": row.reference_index, "number": row.part}
            for row in rows
        ]
        connection.execute(at_place, places)


def count_states(verdicts: Iterable[VerdictRow]) -> dict[str, Any]:
    """The counting columns of `reference_lists`."""
    counts = Counter(row.status for row in verdicts)
    return {status.value: counts[status] for status in Status}
