"""The bundled example, run through the real pipeline without network."""

from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from producer.api import Producer
from producer.errors import InputError, StoreError
from producer.kinds import ImportKind
from producer.pipeline.commands.answers import Answer
from producer.pipeline.commands.build import Built
from producer.pipeline.stages.fetching import read_file
from producer.settings import Settings

PAPER = "2606.05951"
_CATALOG = {
    ImportKind.ARXIV: "arxiv.jsonl",
    ImportKind.CSL: "works.csl.jsonl",
    ImportKind.RETRACTION_WATCH: "retraction-watch.csv",
}


class Demo(NamedTuple):
    built: Built
    # A short bibliography that cites a retracted paper.
    bibliography: list[Answer]


def run_demo(folder: Path) -> Demo:
    """The database, the record and its pages all go into `folder`."""
    data = Path(str(files(__name__)))
    database = folder / "demo.db"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"cannot create {folder}: {error.strerror}") from error
    # Built unvalidated so that no PRODUCER_* variable can reach it.
    settings = Settings.model_construct(
        database_url=f"sqlite:///{database}", output_dir=folder, offline=True, html=True
    )
    with Producer(settings) as producer:
        for kind, name in _CATALOG.items():
            producer.import_files(kind, data / name)
        built, failures, _ = producer.build(PAPER, source=data / "references.txt")
        if failures:
            raise InputError(failures[PAPER])
        bibliography = read_file(data / "retracted.txt")
        return Demo(built[0], producer.resolve(bibliography.references).result)
