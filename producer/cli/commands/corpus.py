"""`backfill` and `migrate`."""

from typing import TYPE_CHECKING, Annotated

import typer

from producer.cli.app import WRITING, command, finish
from producer.cli.terminal import say, say_json
lazy from producer.cli.reports import corpus as corpus_reports

if TYPE_CHECKING:
    from producer.api import Producer
    from producer.pipeline.deciding.changes import ChangedVerdict


@command(*WRITING)
def backfill(
    producer: Producer,
    everything: Annotated[bool, typer.Option("--all", help="Resolve every reference.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the changes and store nothing.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print every change, with the old and the new work.")
    ] = False,
) -> None:
    """Resolve again what may have changed.

    Takes what an older parser or resolver decided, and what a change of the catalog touches.

    Example: producer backfill --dry-run
    """

    def print_change(change: ChangedVerdict) -> None:
        say_json([corpus_reports.change_fields(change)])

    outcome = producer.backfill(everything, dry_run, print_change if as_json else None)
    (written, changes), *failures = outcome
    if not as_json:
        say(corpus_reports.changes(changes, with_examples=dry_run))
        say(["Dry run: nothing was stored." if dry_run else corpus_reports.written(written)])
    finish(*failures, sources_count=True)


@command()
def migrate(producer: Producer) -> None:
    """Set up or upgrade the database schema.

    Example: producer migrate --database-url postgresql:///producer
    """
    done = "schema upgraded" if producer.migrate() else "schema already up to date"
    say([f"{producer.database.name}: {done}"])
