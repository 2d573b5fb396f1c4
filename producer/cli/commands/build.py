"""`build`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from producer import times
from producer.cli.app import WRITING, command, finish
from producer.cli.terminal import emit, say
from producer.errors import UsageError
lazy from producer.cli.reports import papers as reports

if TYPE_CHECKING:
    from producer.api import Producer


@command(*WRITING)
def build(
    producer: Producer,
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="arXiv ids or URLs.")],
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Read the references from this file."),
    ] = None,
    as_of: Annotated[
        str | None, typer.Option(metavar="TIME", help="The record's date [default: now].")
    ] = None,
    stdout: Annotated[
        bool, typer.Option("--stdout", help="Print the record instead of writing it.")
    ] = False,
    refetch: Annotated[
        bool, typer.Option("--refetch", help="Read the paper again, and ask every source afresh.")
    ] = False,
) -> None:
    """Write the citation record of each paper.

    Example: producer build 2309.06180 --from paper.pdf
    """
    try:
        moment = times.to_datetime(times.parse(as_of)) if as_of is not None else None
    except ValueError, OverflowError:
        raise UsageError(f"--as-of {as_of!r} is not a time such as 2026-08-10T12:58:00Z") from None
    built, *failures = producer.build(
        *ids, source=source, as_of=moment, write=not stdout, refetch=refetch
    )
    if stdout:
        emit([b"\n".join(paper.content or b"" for paper in built)])
    else:
        say(line for paper in built for line in reports.built(paper))
    finish(*failures, sources_count=False)
