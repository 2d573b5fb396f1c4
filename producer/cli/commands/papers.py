"""`demo`, `explain` and `verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from producer.cli.app import app, command
from producer.cli.terminal import log, say
from producer.errors import InputError
lazy from producer.cli.reports import papers as reports
lazy from producer.example import FOLDER, run_demo
lazy from producer.record.verify import problems, read_record

if TYPE_CHECKING:
    from producer.api import Producer


@app.command()
def demo(
    output_dir: Annotated[
        Path,
        typer.Option(
            metavar="FOLDER", envvar="PRODUCER_OUTPUT_DIR", help="Where producer-demo/ is made."
        ),
    ] = Path(),
) -> None:
    """Build the bundled example, without network.

    Example: producer demo
    """
    say(reports.demo(run_demo(output_dir / FOLDER)))


@command()
def explain(
    producer: Producer,
    arxiv_id: Annotated[str, typer.Argument(metavar="ID")],
    index: Annotated[int, typer.Argument(metavar="INDEX", help="The record's reference_index.")],
) -> None:
    """Say why one reference has its state.

    Example: producer explain 2309.06180 12
    """
    say(reports.explanation(producer.explain(arxiv_id, index)))


@app.command()
def verify(files: Annotated[list[Path], typer.Argument(metavar="FILE...")]) -> None:
    """Check records: schema, digests, caps and counts.

    Example: producer verify records/paper/*/citation-record.json
    """
    failed = False
    for path in files:
        try:
            found = [f"{path}: {problem}" for problem in problems(read_record(path))]
        except InputError as error:
            found = [str(error)]
        for problem in found:
            log.error("%s", problem, extra={"event": "record_invalid"})
        say([f"{path}: {'FAILED' if found else 'ok'}"])
        failed |= bool(found)
    raise typer.Exit(int(failed))
