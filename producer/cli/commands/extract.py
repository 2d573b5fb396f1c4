"""`extract`."""

from pathlib import Path
from typing import Annotated

import typer

from producer.cli.app import AsJson, app, finish
from producer.cli.terminal import say, say_json
from producer.errors import InputError


@app.command()
def extract(
    files: Annotated[list[str], typer.Argument(metavar="FILE...")],
    as_json: AsJson = False,
    workers: Annotated[int, typer.Option(min=1, metavar="N", help="Processes to read with.")] = 1,
) -> None:
    """Print the references of papers.

    Reads PDF, arXiv source, .tex, .bbl, .bib, GROBID TEI, plain text and JSON Lines.

    Example: producer extract --json paper.pdf
    """
    from producer.cli.reports.json_fields import reference_fields
    from producer.extraction.documents import Document
    from producer.extraction.isolation import extract_each

    failures = {}
    for document, outcome in extract_each((Document(f, Path(f)) for f in files), workers):
        name = document.name.encode(errors="replace").decode()
        if isinstance(outcome, InputError):
            failures[name] = str(outcome).removeprefix(f"{Path(name)}: ")
        elif as_json:
            numbered = enumerate(outcome.references, 1)
            say_json(
                {"file": name, "reference_index": i, **reference_fields(r)} for i, r in numbered
            )
        else:
            say([f"{name}: {len(outcome.references)} references ({outcome.source})"])
            say(f"[{i}] {r.raw or r.title or ''}" for i, r in enumerate(outcome.references, 1))
    finish(failures, {}, sources_count=False)
