"""Commands about the whole corpus."""

from typing import TYPE_CHECKING, Annotated

import typer

from producer.cli.app import WRITING, command, finish
from producer.cli.terminal import say

if TYPE_CHECKING:
    from producer.api import Producer


@command(*WRITING)
def backfill(
    producer: "Producer",
    everything: Annotated[bool, typer.Option("--all", help="Resolve every reference.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the changes and store nothing.")
    ] = False,
) -> None:
    """Resolve again what may have changed.

    Takes what older resolvers decided or a grown catalog may change, and rewrites those records.

    Example: producer backfill --dry-run
    """
    from producer.cli.reports import corpus as corpus_reports

    (written, changes), *failures = producer.backfill(everything, dry_run)
    say(corpus_reports.changes(changes, with_examples=dry_run))
    say(["Dry run: nothing was stored." if dry_run else corpus_reports.written(written)])
    finish(*failures, sources_count=True)


@command()
def migrate(producer: "Producer") -> None:
    """Set up or upgrade the database schema.

    Example: producer migrate --database-url postgresql:///producer
    """
    done = "schema upgraded" if producer.migrate() else "schema already up to date"
    say([f"{producer.database.name}: {done}"])
