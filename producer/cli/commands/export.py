"""`export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from producer.cli.app import command
from producer.cli.terminal import say

if TYPE_CHECKING:
    from producer.api import Producer


@command("workers")
def export(
    producer: Producer,
    file: Annotated[Path, typer.Argument(metavar="FILE", help=".csv, .jsonl or .parquet.")],
    with_events: Annotated[
        bool, typer.Option("--with-events", help="Only citations with an event or a warning.")
    ] = False,
) -> None:
    """Write every citation as one row of a file.

    Example: producer export flagged.csv --with-events
    """
    say([f"{file}: {producer.export(file, with_events=with_events):,} rows"])
