"""Each feature through the command and the Python API, on a small input and on a large one.

    python -m benchmarks.interfaces FOLDER

FOLDER is one that `benchmarks.scale` has loaded on SQLite; its database is copied. Times are
CPU time (a median, for quick features), and the command's include starting Python.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import orjson

from benchmarks.corpus import MOST_CITED, paper_id
from benchmarks.cpu import child_cpu_seconds
from producer.api import Producer
from producer.example import run_demo
from producer.extraction.formats import extract_references
from producer.record.verify import problems, read_record
from producer.settings import Settings

ROUNDS = 3
# A slow feature is not run again once it has taken this long.
ENOUGH_SECONDS = 1
SIZES = (50, 10_000)
# A name, the command's arguments, and the same through the API.
Feature = tuple[str, list[object] | None, Callable[[], object] | None]


def features(producer: Producer, raws: list[str], scratch: Path) -> Iterator[Feature]:
    paper, record = paper_id(777), scratch / "paper" / MOST_CITED / "citation-record.json"
    yield "--help", ["--help"], None
    yield "demo", ["demo"], partial(run_demo, scratch / "demo")
    yield "status", ["status"], producer.status
    yield "explain", ["explain", paper, 1], partial(producer.explain, paper, 1)
    yield "build, stored paper", ["build", paper], partial(producer.build, paper)
    yield "build, most cited", ["build", MOST_CITED], partial(producer.build, MOST_CITED)
    yield "build --html", ["build", paper_id(778), "--html"], None
    yield "references", None, partial(producer.references, paper)
    yield "citations, most cited", None, partial(producer.citations, MOST_CITED)
    yield "build --html, most cited", ["build", MOST_CITED, "--html"], None
    yield "export", ["export", scratch / "all.csv"], partial(producer.export, scratch / "all.csv")
    yield "verify", ["verify", record], lambda: problems(read_record(record))
    for size in SIZES:
        items = "".join(f"\\bibitem{{k{n}}} {raw}\n" for n, raw in enumerate(raws[:size]))
        content = f"\\begin{{thebibliography}}{{9}}\n{items}\\end{{thebibliography}}".encode()
        (bbl := scratch / f"{size}.bbl").write_bytes(content)
        (text := scratch / f"{size}.txt").write_text("\n".join(raws[:size]))
        yield f"extract, {size}", ["extract", bbl], partial(extract_references, content)
        yield f"resolve, {size}", ["resolve", text], partial(producer.resolve, raws[:size])
        yield f"resolve --json, {size}", ["resolve", text, "--json"], None
        yield f"resolve --html, {size}", ["resolve", text, "--html", scratch / "report.html"], None
        build = partial(producer.build, "2701.00002", source=bbl)
        yield f"build --from, {size}", ["build", "2701.00001", "--from", bbl], build


def milliseconds(action: Callable[[], object], before: Callable[[], object]) -> str:
    seconds: list[float] = []
    while len(seconds) < ROUNDS and sum(seconds) < ENOUGH_SECONDS:
        before()
        started = time.process_time() + child_cpu_seconds()
        action()
        seconds.append(time.process_time() + child_cpu_seconds() - started)
    return f"{statistics.median(seconds) * 1000:,.0f}"


def main(folder: Path, scratch: Path) -> None:
    url = f"sqlite:///{shutil.copy(folder / 'scale.db', scratch)}"
    given = {"database_url": url, "output_dir": scratch, "offline": True, "workers": 1}
    environment = os.environ | {f"PRODUCER_{name.upper()}": str(v) for name, v in given.items()}
    with (folder / "references.jsonl").open("rb") as lines:
        raws = [orjson.loads(line)["raw"] for line in islice(lines, max(SIZES))]
    (other := scratch / "other.txt").write_text(raws[-1])
    print("| feature | command, ms | Python, ms |\n|---|---|---|")
    with Producer(Settings(**given)) as producer:

        def forget_lists() -> None:
            """Or a later round would find its list stored and resolved already."""
            for paper in ("2701.00001", "2701.00002"):
                producer.build(paper, source=other)

        for name, arguments, call in features(producer, raws, scratch):
            command = [sys.executable, "-m", "producer", *map(str, arguments or ())]
            run = partial(subprocess.run, command, env=environment, check=True, capture_output=True)
            cells = (
                milliseconds(action, forget_lists) if action else ""
                for action in (arguments and run, call)
            )
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
