"""What `status` prints."""

from collections.abc import Iterator
from typing import Any

from producer import times
from producer.pipeline.commands.status import Backlog, Health, SourceStatus

_FAILURES_SHOWN = 20


def health(found: Health) -> Iterator[str]:
    yield f"{found.database}: {'healthy' if found.healthy else 'needs attention'}"
    yield from (f"  - {problem}" for problem in found.problems)
    yield "Feeds:"
    yield from (f"  {name:<22}{_feed(source)}" for name, source in found.sources.items())
    if found.categories:
        yield f"Categories: {', '.join(found.categories)}"
    else:
        yield "Categories: none, so no new papers are taken in; held papers are kept current"
    yield f"Records: {found.records:,}"
    for title, counts in (("References", found.states), ("Pending", found.pending)):
        yield f"{title}:"
        yield from (f"  {name:<22}{count:,}" for name, count in counts.items())
    waiting = {name: backlog for name, backlog in found.backlogs.items() if backlog.size}
    yield "Backlogs:" if waiting else "Backlogs: none"
    yield from (f"  {name:<22}{_backlog(backlog)}" for name, backlog in waiting.items())
    yield f"Failures: {len(found.failures):,}"
    for failure in found.failures[:_FAILURES_SHOWN]:
        yield f"  {failure.subject}  {times.spell_seconds(failure.failed_at)}  {failure.message}"
    if (hidden := len(found.failures) - _FAILURES_SHOWN) > 0:
        yield f"  and {hidden:,} more, which --json lists"


def health_fields(found: Health) -> dict[str, Any]:
    return found._asdict() | {
        "sources": {name: source._asdict() for name, source in found.sources.items()},
        "backlogs": {name: backlog._asdict() for name, backlog in found.backlogs.items()},
        "failures": [
            failure._asdict() | {"failed_at": times.spell_seconds(failure.failed_at)}
            for failure in found.failures
        ],
    }


def _feed(source: SourceStatus) -> str:
    if source.age_hours is None:
        parts = ["never synced"]
    else:
        age = "dated in the future" if source.age_hours < 0 else f"{source.age_hours} hours old"
        parts = [f"{age} ({source.receipt})", *([] if source.fresh else ["stale"])]
    if source.sync_unfinished:
        parts.append("sync unfinished")
    return ", ".join(parts)


def _backlog(backlog: Backlog) -> str:
    hours = backlog.oldest_hours or 0
    age = f"{hours:.1f} hours" if hours < 48 else f"{hours / 24:.0f} days"
    if backlog.days_to_drain is None:
        outlook = "growing" if backlog.growing else "not shrinking"
    elif backlog.days_to_drain <= 1:
        outlook = "the next run should drain it"
    else:
        outlook = f"about {backlog.days_to_drain:,.1f} days to drain"
    return f"{backlog.size:,}, oldest {age}, {outlook}"
