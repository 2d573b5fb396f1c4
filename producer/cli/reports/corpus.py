"""What `backfill`, `override` and `suppress` print."""

from collections.abc import Iterator, Sequence
from typing import Any

from producer.pipeline.commands.corrections import ListedOverride
from producer.pipeline.deciding.changes import GONE, NEW, ChangedVerdict, Changes, VerdictSummary
from resolvers.model.states import Status
from resolvers.model.work import full_title


def written(count: int) -> str:
    return f"Records written: {count:,}"


def changes(found: Changes, with_examples: bool) -> Iterator[str]:
    """A matrix of old and new states."""
    changed = found.counts.total()
    yield f"Papers: {found.papers:,}. References: {found.references:,}. Changed: {changed:,}."
    if not changed:
        return
    columns = [new for new in (*Status, GONE) if any(to == new for _, to in found.counts)]
    yield f"{'from / to':<22}" + "".join(f"{new:>22}" for new in columns)
    for old in (NEW, *Status):
        if any(row := [found.counts[old, new] for new in columns]):
            yield f"{old:<22}" + "".join(f"{count:>22,}" for count in row)
    if with_examples:
        for (old, new), examples in sorted(found.examples.items()):
            yield f"{old} -> {new}{' (another work or link)' if old == new else ''}"
            yield from (f"  {example}" for example in examples)


def change_fields(change: ChangedVerdict) -> dict[str, Any]:
    """One line of `backfill --json`."""
    return {
        "arxiv_id": change.arxiv_id,
        "reference_index": change.reference_index,
        "part": change.part + 1,
        "printed": change.printed,
        "old": change.old and _verdict_fields(change.old),
        "new": change.new and _verdict_fields(change.new),
    }


def overrides(listed: Sequence[ListedOverride]) -> Iterator[str]:
    if not listed:
        yield "No overrides."
    for override in listed:
        index = override.reference_index
        place = "(no entry has this text now)" if index is None else f"#{index}"
        if override.part > 1:
            place += f", work {override.part}"
        yield f"{override.arxiv_id} {place} -> {override.work or 'no match'}  {override.made_at}"
        yield f"  printed: {override.printed}"
        yield f"  note: {override.note}"


def _verdict_fields(verdict: VerdictSummary) -> dict[str, Any]:
    row, work = verdict.row, verdict.work
    fields: dict[str, Any] = {
        "status": row.status,
        "reason": row.reason,
        "resolver_source": row.resolver_source,
        "pith_arxiv_id": row.pith_arxiv_id,
        "notice_subject": row.notice_subject,
        # What a record shows in place of a work.
        "printed_title": None if work else row.title,
        "printed_year": None if work else row.year,
        "work": None,
    }
    if work:
        fields["work"] = {
            "work_id": work.work_id,
            "title": full_title(work.title, work.subtitle),
            "year": work.year,
            "doi": work.doi,
            "arxiv_id": work.arxiv_id,
        }
    return fields
