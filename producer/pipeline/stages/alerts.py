"""Telling the operator what has happened to cited works since the last `refresh`."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from producer import times
from producer.notices.changes import Change, ChangeKind, CitingEntry
from producer.notices.events import ENDINGS
from producer.notices.summary import Standing
from producer.pipeline.run import Run, log
from producer.store.notices.change_reading import (
    LogPosition,
    alerts_after,
    last_change_id,
    read_reported,
    write_reported,
)


class NewlyRetracted(NamedTuple):
    """A work that no longer stands, and that is newly retracted or newly cited."""

    # A DOI or an arXiv id; the work_id of a work with neither.
    subject: str
    title: str | None
    standing: Standing
    # Each paper that cites or mentions it, with the reference_index.
    cited_by: list[tuple[str, int]]


class WorkAlert(NamedTuple):
    """Everything that the log says about one work since the last report."""

    subject: str
    title: str | None
    standing: Standing
    # Whether we learnt only now that it no longer stands.
    has_just_fallen: bool
    # The entries that have not been told before that it no longer stands.
    newly_affected: list[CitingEntry]
    event_changes: list[Change]
    # The time of its first change.
    since: int


ShowAlerts = Callable[[Sequence[WorkAlert]], object]


def report_alerts(run: Run, show: ShowAlerts | None = None) -> list[NewlyRetracted]:
    """Log and `show` what is unreported, and only then mark it: a crash repeats it."""
    with run.database.read() as connection:
        reported = read_reported(connection)
        reached = LogPosition(last_change_id(connection), times.now())
        changes = list(alerts_after(connection, reported))
    by_subject = defaultdict(list)
    for change in changes:
        by_subject[change.subject or ""].append(change)
        fields = change.as_json() | {"event": change.kind.value}
        fields["logged_at"] = fields.pop("time")
        log.info("%s: %s", change.kind.replace("_", " "), change.subject, extra=fields)
    alerts = [_alert(subject, found, reported.at) for subject, found in sorted(by_subject.items())]
    if show:
        show(alerts)
    with run.database.write() as connection:
        write_reported(connection, reached)
    return [
        NewlyRetracted(*alert[:3], sorted({entry[:2] for entry in alert.newly_affected}))
        for alert in alerts
        if alert.newly_affected
    ]


def _alert(subject: str, changes: Sequence[Change], last_report_at: int) -> WorkAlert:
    """Sum up one work's changes. A work that fell and was reinstated since affects nobody."""
    standing = Standing(changes[-1].details["standing"])
    has_just_fallen = False
    affected: dict[tuple[str, int, int], CitingEntry] = {}
    for change in changes if standing.no_longer_stands else ():
        if change.kind is ChangeKind.CITES_RETRACTED:
            has_just_fallen |= _was_learnt_since(change, last_report_at)
        elif Standing(change.details["previous_standing"]).no_longer_stands:
            continue
        else:
            has_just_fallen = True
        affected |= {entry[:3]: entry for entry in change.cited_by}
    title = next(filter(None, (change.details["title"] for change in changes)), None)
    event_changes = [change for change in changes if change.kind is not ChangeKind.CITES_RETRACTED]
    entries = [affected[place] for place in sorted(affected)]
    since = min(change.logged_at for change in changes)
    return WorkAlert(subject, title, standing, has_just_fallen, entries, event_changes, since)


def _was_learnt_since(citation: Change, since: int) -> bool:
    endings = [event for event in citation.details["events"] if event["type"] in ENDINGS]
    return bool(endings) and all(times.parse(event["observed_at"]) > since for event in endings)
