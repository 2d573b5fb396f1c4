"""The self-contained HTML file that `resolve --html` writes."""

from collections.abc import Collection, Mapping, Sequence
from importlib.metadata import version

from producer import times
from producer.details.summary import Summary
from producer.pages.links import Links
from producer.pages.render import render


def report_page(
    summary: Summary,
    files: Sequence[str],
    unread_files: Mapping[str, str],
    failed_sources: Collection[str],
) -> bytes:
    """`files` were checked. The report also says what was not, lest it pass for complete."""
    return render(
        "report.html",
        Links("", static=True),
        summary=summary,
        files=files,
        unread_files=unread_files,
        failed_sources=failed_sources,
        made_at=times.spell_seconds(times.now()),
        version=version("producer"),
    )
