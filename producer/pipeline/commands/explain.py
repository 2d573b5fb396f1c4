"""`explain`: why one entry has its verdict."""

from typing import NamedTuple

from producer.errors import InputError
from producer.pipeline.deciding.fields import current_entries
from producer.pipeline.run import Run
from producer.record.format import Json
from producer.store.catalog.lookup import StoredCatalog
from producer.store.database import Connection
from producer.store.papers.lists.entries import read_references
from producer.store.papers.lists.reference_lists import ListRow, read_lists
from producer.store.papers.verdicts.rows import VerdictRow, read_verdicts
from producer.store.reading.details import read_details
from resolvers.model.reference import Reference
from resolvers.model.verdict import Verdict
from resolvers.resolve import Candidate, explain


class Explanation(NamedTuple):
    reference: Reference
    # The verdict in the record, and the one that today's catalog and resolvers give.
    stored: VerdictRow | None
    verdict: Verdict
    candidates: list[Candidate]
    # Of the resolvers that gave the stored verdict; None for an imported one.
    resolver_version: str | None = None
    # Set if the stored verdict is an operator's.
    note: str | None = None
    # The stored verdict as references.json holds it, with its findings and notices.
    details: Json | None = None
    further_works: tuple[Explanation, ...] = ()


def explain_reference(run: Run, arxiv_id: str, index: int) -> Explanation:
    with run.database.read() as connection:
        row, entry = stored_entry(connection, arxiv_id, index)
        verdicts = read_verdicts(connection, [arxiv_id])[arxiv_id]
        described = _described_parts(run, connection, arxiv_id, index)
        catalog = StoredCatalog(connection)
        explanations = []
        for part, reference in enumerate(entry.cited_works):
            alone = reference._replace(further_works=())
            verdict, candidates = explain(alone, catalog, run.job.thresholds)
            stored = verdicts.get((index, part))
            details = described.get(part)
            note = details["note"] if details else None
            version = row.resolver_version
            explanations.append(
                Explanation(reference, stored, verdict, candidates, version, note, details)
            )
    first, *further = explanations
    return first._replace(further_works=tuple(further))


def _described_parts(
    run: Run, connection: Connection, arxiv_id: str, index: int
) -> dict[int, Json]:
    details = read_details(connection, arxiv_id, run.expired_before)
    cited_works = details.cited_works() if details else []
    return {each["part"] - 1: each for each in cited_works if each["reference_index"] == index}


def stored_entry(connection: Connection, arxiv_id: str, index: int) -> tuple[ListRow, Reference]:
    """A paper's list, and one entry of it as today's parser reads it."""
    entries = read_references(connection, [arxiv_id])[arxiv_id]
    if not entries:
        raise InputError(f"no references of {arxiv_id} are stored; build it first")
    if index not in entries:
        span = f"{min(entries)} to {max(entries)}"
        raise InputError(f"{arxiv_id} has no reference {index}; its references run from {span}")
    row = read_lists(connection, [arxiv_id])[arxiv_id]
    return row, current_entries(row, {index: entries[index]})[index]
