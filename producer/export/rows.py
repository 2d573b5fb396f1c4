"""One row for each work that a paper cites. docs/export.md describes the columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import orjson

from producer import times
from producer.notices.evidence import Evidence
from producer.notices.mentions import Mention, warnings
from producer.notices.standing import WorkStanding, find_standing, subject_doi
from producer.record.facts import WorkFacts
from producer.record.importing.kept_works import kept_work
from producer.record.parts import NO_WORK, cited_work
from resolvers.model.findings import Finding
from resolvers.model.states import Status
from resolvers.model.work import full_title

COLUMNS = (
    "citing_arxiv_id", "reference_index", "part", "key", "printed", "printed_doi",
    "printed_arxiv_id", "status", "reason", "pith_arxiv_id",
    "work_id", "doi", "arxiv_id", "title", "year",
    "standing", "checked_at", "events", "warnings",
    "findings", "unconfirmed", "note",
)  # fmt: skip
NUMBERS = ("reference_index", "part", "year")
LISTS = ("events", "warnings", "findings", "unconfirmed")

# The values of `COLUMNS`. A list is held as JSON text, and is None when it is empty.
ExportRow = tuple[Any, ...]
Mentions = Mapping[str, Mapping[tuple[int, int], tuple[Mention, ...]]]

_MISMATCH = Status.METADATA_MISMATCH.value
_WITHOUT_WORK = (None,) * 5
_WITHOUT_DETAILS = (None,) * 3


def export_rows(
    citations: Iterable[Sequence[Any]],
    works: Mapping[int, WorkFacts],
    mentions: Mentions,
    evidence: Evidence,
    only_with_events: bool,
) -> Iterator[ExportRow]:
    """The rows of a batch. What recurs within it, a work or a standing, is worked out once."""

    @cache
    def linked(row_id: int, subject: str | None) -> tuple[ExportRow, WorkStanding]:
        return _work_columns(works[row_id], subject, evidence)

    standing_columns, detail_columns = cache(_standing_columns), cache(_detail_columns)
    for (
        row_id, subject, citing, index, part, status, reason, cited, details,
        kept, kept_id, kept_title, kept_year, printed, key, printed_doi, printed_arxiv_id,
    ) in citations:  # fmt: skip
        if row_id is not None:
            work, standing = linked(row_id, subject)
        elif kept:
            as_imported = kept_work(kept, kept_id, kept_title, kept_year)
            work, standing = _work_columns(as_imported, subject, evidence)
        else:
            work, standing = _WITHOUT_WORK, NO_WORK
        if status == _MISMATCH:
            standing = NO_WORK
        warned = None
        if citing in mentions and (mentioned := mentions[citing].get((index, part))):
            warned = _json([found.sentence for found in warnings(mentioned, evidence, standing)])
        if only_with_events and not (standing.events or warned):
            continue
        yield (
            citing, index, part + 1, key, printed or kept_title, printed_doi, printed_arxiv_id,
            status, reason, cited, *work, *standing_columns(standing), warned,
            *(detail_columns(details) if details else _WITHOUT_DETAILS),
        )  # fmt: skip


def _work_columns(
    work: WorkFacts, subject: str | None, evidence: Evidence
) -> tuple[ExportRow, WorkStanding]:
    doi = work.doi or subject_doi(subject)
    columns = work.work_id, doi, work.arxiv_id, full_title(work.title, work.subtitle), work.year
    return columns, find_standing(cited_work(work, subject), evidence)


def _standing_columns(found: WorkStanding) -> ExportRow:
    if found.events:
        standing = found.standing.value
    else:
        standing = "not_checked" if found.unchecked else "no_event_found"
    checked_at = times.spell_seconds(found.checked_at) if found.checked_at else None
    return standing, checked_at, _json([event.as_json() for event in found.events])


def _detail_columns(packed: str) -> ExportRow:
    details = orjson.loads(packed)
    findings = [Finding._make(finding)._asdict() for finding in details.get("findings", ())]
    return _json(findings), _json(details.get("unconfirmed")), details.get("note")


def _json(values: list[Any] | None) -> str | None:
    return orjson.dumps(values).decode() if values else None
