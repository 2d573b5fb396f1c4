"""Summaries of imports, nightly runs, backfills and health."""

from collections.abc import Iterator

from producer.pipeline.stages.resolving import NEW, Changes
from resolvers.model.states import Status


def written(count: int) -> str:
    return f"Records written: {count:,}"


def changes(found: Changes, with_examples: bool) -> Iterator[str]:
    changed = found.counts.total()
    yield f"Papers: {found.papers:,}. References: {found.references:,}. Changed: {changed:,}."
    if not changed:
        return
    columns = [new for new in Status if any(to == new for _, to in found.counts)]
    yield f"{'from / to':<22}" + "".join(f"{new:>22}" for new in columns)
    for old in (NEW, *Status):
        if any(row := [found.counts[old, new] for new in columns]):
            yield f"{old:<22}" + "".join(f"{count:>22,}" for count in row)
    for (old, new), examples in sorted(found.examples.items()) if with_examples else ():
        yield f"{old} -> {new}{' (another work or link)' if old == new else ''}"
        yield from (f"  {example}" for example in examples)
