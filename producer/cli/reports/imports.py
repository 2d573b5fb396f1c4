"""The summary of an import."""

from collections.abc import Iterator

from producer.kinds import ImportKind
lazy from producer.pipeline.importing.result import Imported

_UNITS = {
    ImportKind.RECORDS: "records",
    ImportKind.REFERENCES: "papers",
    ImportKind.PAPERS: "papers",
    ImportKind.RETRACTION_WATCH: "rows",
}


def imported(kind: ImportKind, result: Imported) -> Iterator[str]:
    counts = f"{result.read:,} read, {result.stored:,} new or changed, {result.failed:,} failed"
    yield f"{_UNITS.get(kind, 'works').capitalize()}: {counts}"
    if result.displaced:
        yield f"Replaced by a later entry with the same id and another DOI: {result.displaced:,}"
    yield from result.remarks
