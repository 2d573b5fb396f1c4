"""The bundled example, run through the real pipeline without network. See SOURCES.txt."""

import shlex
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from producer.api import Producer
from producer.details.summary import Summary
from producer.errors import InputError, StoreError
from producer.kinds import ImportKind
from producer.pipeline.commands.build import Built
from producer.settings import Settings
lazy from producer.pages.report import report_page

# A folder of its own, so that the demo can never replace a paper's real record.
FOLDER = "producer-demo"
DATABASE = "demo.db"

REAL_PAPER = "2606.05951"
# Faults are shown on a paper that does not exist, so that no author is blamed for them.
EXAMPLE_PAPER = "2612.99999"

_CATALOG = {
    ImportKind.ARXIV: "arxiv.jsonl",
    ImportKind.CSL: "works.csl.jsonl",
    ImportKind.RETRACTION_WATCH: "retraction-watch.csv",
}
_REFERENCE_LISTS = {REAL_PAPER: "references.txt", EXAMPLE_PAPER: "example.bib"}


class Demo(NamedTuple):
    folder: Path
    real_paper: Built
    example_paper: Built
    # What `resolve --html` makes of the example paper's bibliography.
    report: Path


def run_demo(folder: Path) -> Demo:
    """The database, the records, their pages and the report all go into `folder`."""
    data = Path(str(files(__name__)))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"cannot create {folder}: {error.strerror}") from error
    # Built unvalidated so that no PRODUCER_* variable can reach it.
    settings = Settings.model_construct(
        database_url=f"sqlite:///{folder / DATABASE}", output_dir=folder, offline=True, html=True
    )
    with Producer(settings) as producer:
        for kind, name in _CATALOG.items():
            producer.import_files(kind, data / name)
        for arxiv_id, name in _REFERENCE_LISTS.items():
            if failures := producer.build(arxiv_id, source=data / name).failed_papers:
                raise InputError(failures[arxiv_id])
        # Once more, now that both are stored: the example paper cites the real one.
        real_paper, example_paper = producer.build(REAL_PAPER, EXAMPLE_PAPER).result
    summary = Summary(example_paper.details["references"])
    report = folder / "report.html"
    report.write_bytes(report_page(summary, [_REFERENCE_LISTS[EXAMPLE_PAPER]], {}, ()))
    return Demo(folder, real_paper, example_paper, report)


def serve_command(folder: Path) -> str:
    """The command that serves the demo that was built in `folder`."""
    return shlex.join(["producer", "serve", "--database-url", f"sqlite:///{folder / DATABASE}"])
