"""`changes`."""

from typing import TYPE_CHECKING, Annotated

import typer

from producer.cli.app import AsJson, command
from producer.cli.terminal import say, say_json
lazy from producer.cli.reports.alerts import change_lines

if TYPE_CHECKING:
    from producer.api import Producer


@command()
def changes(
    producer: Producer,
    since: Annotated[
        str,
        typer.Option(
            metavar="TIME", help="A date or time in UTC (2027-01-04T06:00), or an age (36h, 7d)."
        ),
    ],
    as_json: AsJson = False,
) -> None:
    """List what happened: events on cited works, new citations of retracted ones, changed verdicts.

    Example: producer changes --since 7d
    """
    found = producer.changes(since)
    if as_json:
        say_json(change.as_json() for change in found)
    else:
        say(change_lines(found))
