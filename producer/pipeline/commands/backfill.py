"""`backfill`: deciding stored references again."""

from functools import partial

from producer import times
from producer.pipeline.commands.refresh import complete_due
from producer.pipeline.run import Run
from producer.pipeline.stages.resolving import Changes, resolve_papers, resolve_pending
from producer.pipeline.stages.writing import write_records
from producer.pipeline.workers import for_batches
from producer.store.counters import Counter, read_counter, write_counter
from producer.store.papers.pending import papers_to_backfill
from producer.store.papers.record_files import changed_records
from producer.store.queue.health import Stage
from resolvers.resolve import resolver_version


def backfill(run: Run, everything: bool, dry_run: bool) -> tuple[int, Changes]:
    """Returns how many records were written, and how the verdicts changed."""
    with run.database.read() as connection:
        # An interrupted full backfill is finished by the next, with or without --all.
        started = read_counter(connection, Counter.FULL_BACKFILL_STARTED_AT)
        started = started or (times.now() if everything else 0)
        due = papers_to_backfill(connection, resolver_version(run.job.thresholds), started)
    if not dry_run:
        _note_full_backfill(run, started)
    decide = partial(resolve_papers, dry_run=dry_run)
    changes = sum(for_batches(run, Stage.RESOLVING, decide, due, record=not dry_run), Changes())
    if dry_run:
        return 0, changes
    _note_full_backfill(run, 0)
    if not run.settings.offline:
        complete_due(run, [])
        resolve_pending(run)
    with run.database.read() as connection:
        touched = changed_records(connection)
    return len(write_records(run, touched)), changes


def _note_full_backfill(run: Run, started: int) -> None:
    with run.database.write() as connection:
        write_counter(connection, Counter.FULL_BACKFILL_STARTED_AT, started)
