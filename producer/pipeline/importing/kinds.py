"""Which importer reads which kind of file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from producer.errors import InputError
from producer.kinds import ImportKind
from producer.pipeline.importing.catalog.loading import import_catalog
from producer.pipeline.importing.papers import import_papers
from producer.pipeline.importing.records import import_record
from producer.pipeline.importing.references import import_references
from producer.pipeline.importing.result import Imported
from producer.pipeline.importing.retraction_watch import import_retraction_watch
from producer.pipeline.run import Run
from producer.pipeline.stages.resolving import resolve_pending
from producer.store.catalog.lookup import has_works

_ONE_FILE: dict[ImportKind, Callable[[Run, Path, Imported], None]] = {
    ImportKind.RECORDS: import_record,
    ImportKind.RETRACTION_WATCH: import_retraction_watch,
}
_REFERENCE_LISTS = {
    ImportKind.REFERENCES: import_references,
    ImportKind.PAPERS: import_papers,
}


def import_files(run: Run, kind: ImportKind, paths: Sequence[Path]) -> Imported:
    """Import files of one kind. A bad file is reported, and the others are still read."""
    result = Imported()
    if kind in _REFERENCE_LISTS:
        _REFERENCE_LISTS[kind](run, paths, result)
        with run.database.read() as connection:
            has_catalog = has_works(connection)
        # Without a catalog the lists wait for the next build or refresh, when there may be one.
        if has_catalog:
            resolve_pending(run)
        return result
    if kind not in _ONE_FILE:
        import_catalog(run, kind.value, paths, result)
        return result
    if kind is ImportKind.RECORDS:
        paths = [file for path in paths for file in sorted(path.rglob("*.json")) or [path]]
    for path in paths:
        try:
            _ONE_FILE[kind](run, path, result)
        except InputError as error:
            result.fail(error)
    return result
