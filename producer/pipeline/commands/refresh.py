"""`refresh`: keeping the whole corpus up to date."""

from producer import times
from producer.pipeline.commands.status import backlog_problems, describe_backlogs
from producer.pipeline.night.night import Night
from producer.pipeline.run import Run, log
from producer.pipeline.stages.alerts import NewlyRetracted, ShowAlerts, report_alerts
from producer.pipeline.stages.resolving import resolve_pending
from producer.pipeline.stages.writing import records_due, write_records
from producer.store.queue.backlogs import measure_queue, note_backlogs


def refresh(
    run: Run, everything: bool, show_alerts: ShowAlerts | None = None
) -> tuple[int, list[NewlyRetracted]]:
    """Returns how many records were written, and what has been retracted since the last run."""
    if run.settings.offline:
        written: set[str] = set()
        resolve_pending(run)
    else:
        written = Night(run).work()
        _note_what_is_left(run)
    written.update(write_records(run, records_due(run, everything)))
    return len(written), report_alerts(run, show_alerts)


def _note_what_is_left(run: Run) -> None:
    with run.database.read() as connection:
        sizes = measure_queue(connection)
    with run.database.write() as connection:
        note_backlogs(connection, sizes.backlogs, times.now())
        backlogs = describe_backlogs(run, connection, sizes)
    for problem in backlog_problems(run, backlogs):
        log.warning("%s", problem, extra={"event": "backlog_behind"})
