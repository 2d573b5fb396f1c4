"""`refresh` and `backfill`: keeping the whole corpus up to date."""

from producer import times
from producer.notices.evidence import Feed
from producer.pipeline.run import Run
from producer.pipeline.stages.alerts import NewlyRetracted, newly_retracted
from producer.pipeline.stages.feeds import sync_feeds
from producer.pipeline.stages.fetching import fetch_lists
from producer.pipeline.stages.online import complete_online
from producer.pipeline.stages.resolving import resolve_pending
from producer.pipeline.stages.writing import records_due, write_records
from producer.store.queue.wanted_papers import next_papers


def refresh(run: Run, everything: bool) -> tuple[int, list[NewlyRetracted]]:
    """Returns how many records were written, and what has been retracted since the last run."""
    if not run.settings.offline:
        sync_feeds(run, Feed)
        with run.database.read() as connection:
            wanted = next_papers(connection, run.settings.papers_per_refresh, times.now())
        fetch_lists(run, [paper.arxiv_id for paper in wanted])
        complete_due(run, [paper.arxiv_id for paper in wanted])
    resolve_pending(run)
    written = write_records(run, records_due(run, everything))
    return len(written), newly_retracted(run)


def complete_due(run: Run, first: list[str]) -> None:
    complete_online(run, first)
