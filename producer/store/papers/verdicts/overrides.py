"""An operator's verdicts, filed under the text of the entry that they are about."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, select

from producer.store.bulk import insert_rows, one_of
from producer.store.papers.tables import overrides, reference_lists
from resolvers.model.reference import Reference
from resolvers.model.work import stable_id
from resolvers.normalise import squeeze


class Override(NamedTuple):
    """A row of `overrides`."""

    arxiv_id: str
    text_digest: str
    part: int
    printed: str
    # A DOI, an arXiv id or a work_id; None for "no match".
    work: str | None
    note: str
    made_at: int


def entry_text(entry: Reference) -> str:
    """The entry as printed or, if only fields were supplied, those."""
    identifier = entry.doi or entry.arxiv_id or entry.linked_doi or entry.linked_arxiv_id
    fields = (*entry.authors[:1], entry.title, identifier)
    return entry.raw or ". ".join(field for field in fields if field)


def text_digest(entry: Reference) -> str:
    """Names an entry by its letters and digits, which another reader or typesetting keeps."""
    return stable_id(squeeze(entry_text(entry)))


def read_overrides(
    connection: Connection, arxiv_ids: Collection[str] | None = None
) -> dict[str, dict[tuple[str, int], Override]]:
    """The overrides of these papers, or of all, by text digest and part."""
    query = select(overrides).order_by(overrides.c.arxiv_id, overrides.c.made_at)
    if arxiv_ids is not None:
        query = query.where(one_of(overrides.c.arxiv_id, arxiv_ids))
    found: dict[str, dict[tuple[str, int], Override]] = defaultdict(dict)
    for override in map(Override._make, connection.execute(query)):
        found[override.arxiv_id][override.text_digest, override.part] = override
    return dict(found)


def store_override(connection: Connection, override: Override) -> None:
    remove_override(connection, override)
    insert_rows(connection, overrides, [override])


def remove_override(connection: Connection, override: Override) -> None:
    """Also has the paper decided again, should the command that follows be cut short."""
    paper = override.arxiv_id
    place = {"arxiv_id": paper, "text_digest": override.text_digest, "part": override.part}
    connection.execute(overrides.delete().filter_by(**place))
    # A new `decided_at` makes a run that read the paper before this change drop its result.
    reopened = {"pending": True, "decided_at": reference_lists.c.decided_at + 1}
    connection.execute(reference_lists.update().filter_by(arxiv_id=paper).values(reopened))
