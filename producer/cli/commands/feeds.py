"""`sync`."""

from typing import TYPE_CHECKING, Annotated

import typer

from producer.cli.app import command, finish
from producer.cli.terminal import say

if TYPE_CHECKING:
    from producer.api import Producer


@command()
def sync(
    producer: Producer,
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...", help="crossref, retraction_watch or arxiv [default: each]."
        ),
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Read each feed from its start, not only what is new.")
    ] = False,
) -> None:
    """Bring the stored feeds up to date.

    Example: producer sync crossref --full
    """
    synced, *failures = producer.sync(*sources or (), full=full)
    say(f"{s.feed}: {s.records:,} records read, {s.new_events:,} new events" for s in synced)
    finish(*failures, sources_count=True)
