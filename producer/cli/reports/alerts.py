"""Alerts about cited works that no longer stand."""

from collections.abc import Iterator, Sequence

from producer.pipeline.stages.alerts import NewlyRetracted

_CITING_SHOWN = 50


def newly_retracted(works: Sequence[NewlyRetracted]) -> Iterator[str]:
    for subject, title, standing, cited_by in works:
        yield f"Newly {standing.label}: {subject}  {title or ''}".rstrip()
        for paper, index in cited_by[:_CITING_SHOWN]:
            yield f"  cited by arXiv:{paper} #{index}"
        if len(cited_by) > _CITING_SHOWN:
            yield f"  and {len(cited_by) - _CITING_SHOWN:,} more"
