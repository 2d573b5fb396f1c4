"""`backfill`: parsing and deciding stored references again, and rewriting what changed."""

from producer import times
from producer.pipeline.deciding.changes import Changes
from producer.pipeline.run import Run
from producer.pipeline.stages.resolving import (
    OnChange,
    code_versions,
    reopen_papers,
    resolve_in_batches,
)
from producer.pipeline.stages.writing import write_records
from producer.store.counters import Counter, read_counter, write_counter
from producer.store.papers.output.record_files import changed_records
from producer.store.papers.verdicts.pending import papers_to_backfill
lazy from producer.pipeline.night.night import work_through_queue


def backfill(
    run: Run, everything: bool, dry_run: bool, on_change: OnChange | None = None
) -> tuple[int, Changes]:
    """Returns how many records were written, and how the verdicts changed."""
    if not dry_run:
        reopen_papers(run)
    with run.database.read() as connection:
        # An interrupted full backfill is finished by the next, with or without --all.
        started = read_counter(connection, Counter.FULL_BACKFILL_STARTED_AT)
        if everything and not started:
            started = times.now()
        due = papers_to_backfill(connection, code_versions(run), decided_before=started)
    if dry_run:
        return 0, resolve_in_batches(run, due, dry_run=True, on_change=on_change)

    _note_full_backfill(run, started)
    changes = resolve_in_batches(run, due, on_change=on_change)
    _note_full_backfill(run, 0)
    written = _write_changed(run)
    if not run.settings.offline:
        written.update(work_through_queue(run))
        written.update(_write_changed(run))
    return len(written), changes


def _write_changed(run: Run) -> set[str]:
    with run.database.read() as connection:
        changed = changed_records(connection)
    return set(write_records(run, changed))


def _note_full_backfill(run: Run, started: int) -> None:
    with run.database.write() as connection:
        write_counter(connection, Counter.FULL_BACKFILL_STARTED_AT, started)
