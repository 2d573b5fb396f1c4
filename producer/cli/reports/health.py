"""What `status` prints."""

from collections.abc import Iterator
from typing import Any

from producer import times
from producer.pipeline.commands.status import Health

_FAILURES_SHOWN = 20


def health(found: Health) -> Iterator[str]:
    yield f"{found.database}: {'healthy' if found.healthy else 'needs attention'}"
    for name, source in found.sources.items():
        age = (
            f"{source.age_hours} hours old ({source.receipt})" if source.receipt else "never synced"
        )
        notes = ", stale" * (bool(source.receipt) and not source.fresh)
        yield f"  {name:<22}{age}{notes}{', sync unfinished' * source.sync_unfinished}"
    yield f"Records: {found.records:,}"
    for title, counts in (("References", found.states), ("Pending papers", found.pending)):
        yield f"{title}:"
        yield from (f"  {name:<22}{count:,}" for name, count in counts.items())
    yield f"Failures: {len(found.failures):,}"
    for _, subject, message, failed_at in found.failures[:_FAILURES_SHOWN]:
        yield f"  {subject}  {times.spell_seconds(failed_at)}  {message}"


def health_fields(found: Health) -> dict[str, Any]:
    return found._asdict() | {
        "sources": {name: source._asdict() for name, source in found.sources.items()},
        "failures": [
            failure._asdict() | {"failed_at": times.spell_seconds(failure.failed_at)}
            for failure in found.failures
        ],
    }
