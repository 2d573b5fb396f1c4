"""`refresh` and `status`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from producer.cli.app import WRITING, AsJson, command, finish
from producer.cli.terminal import log, say, say_json
lazy from producer.cli.reports import alerts, corpus
lazy from producer.cli.reports import health as health_report

if TYPE_CHECKING:
    from producer.api import Producer


@command(*WRITING)
def refresh(
    producer: Producer,
    everything: Annotated[bool, typer.Option("--all", help="Rewrite every record.")] = False,
) -> None:
    """Sync, take in new papers, make look-ups and write what is out of date.

    The cron job: without a terminal it prints only alerts and what someone must act on.

    Example: producer refresh --log-json
    """
    if (outcome := producer.refresh(everything, alerts.print_alerts)) is None:
        log.warning("another refresh is already running", extra={"event": "refresh_skipped"})
        return
    (written, _), *failures = outcome
    log.info("%d records written", written, extra={"event": "refresh_done", "written": written})
    if sys.stdout.isatty():
        say([corpus.written(written)])
    finish(*failures, sources_count=True)


@command()
def status(
    producer: Producer,
    as_json: AsJson = False,
    check: Annotated[
        bool, typer.Option("--check", help="Exit with 1 if anything needs attention.")
    ] = False,
) -> None:
    """Show the feeds' ages, the backlogs and failures.

    Example: producer status --check --json
    """
    health = producer.status()
    if as_json:
        say_json([health_report.health_fields(health)])
    else:
        say(health_report.health(health))
    raise typer.Exit(int(check and not health.healthy))
