"""`import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from producer.cli.app import command
from producer.cli.terminal import log, say
from producer.kinds import ImportKind
lazy from producer.cli.reports import imports

if TYPE_CHECKING:
    from producer.api import Producer


@command("workers", "scheduler", name="import")
def import_files(
    producer: Producer,
    kind: Annotated[ImportKind, typer.Argument(case_sensitive=False)],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Plain or gzipped.")],
) -> None:
    """Load a catalog, notices, references or records.

    A catalog may be given as files, folders, or a tar or zip. After an interruption, the same
    command goes on where it stopped.

    `papers` takes folders of files named by arXiv id, and arXiv's bulk tar files.
    `records` takes folders too.

    Example: producer import arxiv arxiv-metadata-oai-snapshot.json
    """
    result = producer.import_files(kind, *files)
    for problem in result.problems:
        log.error("%s", problem, extra={"event": "import_failed"})
    say(imports.imported(kind, result))
    raise typer.Exit(int(result.failed > 0))
