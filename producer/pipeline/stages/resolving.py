"""The stage that gives stored references their verdicts. It asks no outside service."""

from collections.abc import Callable, Iterable
from functools import partial

from producer.pipeline.deciding.changes import ChangedVerdict, Changes, describe, find_differences
from producer.pipeline.deciding.decisions import JustStored, decide
from producer.pipeline.deciding.storing import prepare, store_decisions
from producer.pipeline.run import Job, Run
from producer.pipeline.workers import for_batches
from producer.store.papers.verdicts.pending import CodeVersions, pending_papers
from producer.store.papers.verdicts.reopening import (
    catalog_generation,
    has_logged_changes,
    mark_reopened,
    reopened_papers,
)
from producer.store.queue.health import Stage
from resolvers.parsing import PARSER_VERSION
from resolvers.resolve import resolver_version

OnChange = Callable[[ChangedVerdict], object]


def code_versions(run: Run) -> CodeVersions:
    return CodeVersions(PARSER_VERSION, resolver_version(run.job.thresholds))


def resolve_pending(run: Run) -> Changes:
    """Decide the papers that are new, and those that a change of the catalog has reopened."""
    reopen_papers(run)
    with run.database.read() as connection:
        pending = pending_papers(connection)
    return resolve_in_batches(run, pending)


def reopen_papers(run: Run) -> None:
    """Compare every paper's keys with the logged changes of the catalog, outside the write lock."""
    with run.database.read() as connection:
        if not has_logged_changes(connection):
            return
        generation = catalog_generation(connection)
        reopened = reopened_papers(connection, code_versions(run).resolver)
    with run.database.write() as connection:
        mark_reopened(connection, reopened, generation)


def resolve_in_batches(
    run: Run, arxiv_ids: Iterable[str], dry_run: bool = False, on_change: OnChange | None = None
) -> Changes:
    """Decide these papers on all workers. `on_change` is given each verdict that changes."""
    resolve_batch = partial(_resolve_batch, dry_run=dry_run, list_changes=on_change is not None)
    total = Changes()
    for changes, listed in for_batches(
        run, Stage.RESOLVING, resolve_batch, arxiv_ids, record=not dry_run
    ):
        total += changes
        if on_change:
            for change in listed:
                on_change(change)
    return total


def resolve_papers(
    job: Job, arxiv_ids: list[str], just_stored: JustStored | None = None
) -> Changes:
    """Decide a few papers in this process."""
    changes, _ = _resolve_batch(job, arxiv_ids, just_stored=just_stored)
    return changes


def _resolve_batch(
    job: Job,
    arxiv_ids: list[str],
    dry_run: bool = False,
    list_changes: bool = False,
    just_stored: JustStored | None = None,
) -> tuple[Changes, list[ChangedVerdict]]:
    with job.database.read() as connection:
        decisions = decide(connection, arxiv_ids, job.thresholds, just_stored)
        differences = list(find_differences(decisions))
        in_records = [difference for difference in differences if difference.reaches_record]
        listed = describe(connection, in_records) if list_changes else []
    if not dry_run:
        prepared = prepare(decisions, differences)
        with job.database.write() as connection:
            store_decisions(connection, prepared)

    papers = decisions.papers.values()
    changes = Changes(len(papers), sum(len(paper.works) for paper in papers))
    for difference in in_records:
        changes.note(difference)
    return changes, listed
