"""Trains the parser's model, resolvers/parsing/tagger/model.json.

    python -m benchmarks.parser_training SAMPLES

SAMPLES holds gold/parsing and catalog. Only the training half of gold/parsing is read, so the other
half measures the result.
"""

import gzip
import io
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.parser_accuracy import is_held_out, read_rows
from producer.paper import Paper
from producer.sources.catalogs import read_catalog
from resolvers.model.work import Work
from resolvers.parsing.tagger.model import save_model
from resolvers.parsing.tagger.training import train

EVERY_NTH_WORK = 12


def sample_works(catalog: Path) -> Iterator[Work]:
    for path in sorted(catalog.glob("*.jsonl.gz")):
        kind = "arxiv" if path.name.startswith("arxiv") else "csl"
        with gzip.open(path) as lines:
            sample = io.BytesIO(b"".join(islice(lines, 0, None, EVERY_NTH_WORK)))
        for entry in read_catalog(kind, sample):
            work = entry.work if isinstance(entry, Paper) else entry
            if isinstance(work, Work) and work.title and work.authors:
                yield work


def main(samples: Path) -> None:
    rows = [row for row in read_rows(samples / "gold/parsing") if not is_held_out(row)]
    save_model(train(rows, list(sample_works(samples / "catalog"))))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
