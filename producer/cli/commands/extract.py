"""`extract`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from producer.cli.app import AsJson, app, finish
from producer.cli.terminal import say, say_json
from producer.errors import InputError
lazy from producer.cli.reports.json_fields import reference_fields
lazy from producer.extraction.documents import Document
lazy from producer.extraction.isolation import extract_each

if TYPE_CHECKING:
    from producer.extraction.reference_list import ReferenceList


def read_named_files(
    files: Sequence[str], workers: int = 1
) -> Iterator[tuple[str, ReferenceList | InputError]]:
    """Each argument's printable name, with its references or with why it has none."""
    for document, outcome in extract_each((Document(file, Path(file)) for file in files), workers):
        yield document.name.encode(errors="replace").decode(), outcome


@app.command()
def extract(
    files: Annotated[list[str], typer.Argument(metavar="FILE...")],
    as_json: AsJson = False,
    workers: Annotated[int, typer.Option(min=1, metavar="N", help="Processes to read with.")] = 1,
) -> None:
    """Print the references of papers.

    Reads PDF, LaTeX (a folder, a zip, arXiv's source, .tex or .bbl), .bib, CSL-JSON, GROBID TEI,
    plain text and JSON Lines. "-" is standard input.

    Example: producer extract --json paper.pdf
    """
    failures = {}
    for name, outcome in read_named_files(files, workers):
        if isinstance(outcome, InputError):
            failures[name] = str(outcome)
        elif as_json:
            numbered = enumerate(outcome.references, 1)
            say_json(
                {"file": name, "reference_index": i, **reference_fields(r)} for i, r in numbered
            )
        else:
            say([f"{name}: {len(outcome.references)} references ({outcome.source})"])
            say(f"[{i}] {r.raw or r.title or ''}" for i, r in enumerate(outcome.references, 1))
    finish(failures, {}, sources_count=False)
