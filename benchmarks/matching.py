"""Resolve labelled reference strings with `producer` and with the peer, in one run.

    python -m benchmarks.matching CATALOG GOLD --peer-python PYTHON3.12 --folder FOLDER

CATALOG holds arxiv.jsonl.gz and *.csl.jsonl.gz; GOLD holds JSON Lines with `raw`, `expect` and
`accept`. CPU time covers start-up, parsing and the database, but not loading the catalog.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks import peer
from benchmarks.cpu import child_cpu_seconds, server_cpu_seconds
from producer.files import open_input
from producer.paper import Paper
from producer.sources.catalogs import read_catalog
from resolvers.model.work import Work

_PRODUCER = Path(sys.executable).with_name("producer")


def catalog_files(folder: Path) -> list[tuple[str, Path]]:
    published = [("csl", path) for path in sorted(folder.glob("*.csl.jsonl.gz"))]
    return [("arxiv", folder / "arxiv.jsonl.gz"), *published]


def catalog_works(folder: Path) -> Iterator[Work]:
    for kind, path in catalog_files(folder):
        with open_input(path) as stream:
            for entry in read_catalog(kind, stream):
                work = entry.work if isinstance(entry, Paper) else entry
                if isinstance(work, Work):
                    yield work


def producer(url: str, *arguments: str | Path) -> bytes:
    environment = os.environ | {"PRODUCER_DATABASE_URL": url, "PRODUCER_OFFLINE": "1"}
    command = [_PRODUCER, *arguments]
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout


def run_producer(url: str, strings: Path) -> peer.Run:
    def spent() -> float:
        return child_cpu_seconds() + (0 if url.startswith("sqlite") else server_cpu_seconds(url))

    before = spent()
    output = producer(url, "resolve", "--json", strings)
    seconds = spent() - before
    answers = [json.loads(line) for line in output.splitlines()]
    found = [
        a["work"]["source_id"] if a["status"].startswith("verified") else None for a in answers
    ]
    return peer.Run(found, seconds)


def report(name: str, run: peer.Run, rows: Sequence[dict[str, Any]], peer_seconds: float) -> None:
    right = sum(answer in row["accept"] for answer, row in zip(run.answers, rows, strict=True))
    matched = sum(answer is not None for answer in run.answers)
    targets = sum(row["expect"] is not None for row in rows)
    print(
        f"| {name} | {100 * right / max(matched, 1):.2f} | {100 * right / max(targets, 1):.2f} "
        f"| {len(rows) / run.cpu_seconds:.0f} | {peer_seconds / run.cpu_seconds:.1f} |"
    )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("catalog", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--peer-python", type=Path, required=True, help="a Python 3.12")
    parser.add_argument("--folder", type=Path, required=True, help="keeps the databases")
    parser.add_argument("--postgres", metavar="URL", help="a scratch database on this machine")
    parser.add_argument("--loaded", action="store_true", help="an earlier run loaded the catalog")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    files = sorted(arguments.gold.glob("*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    strings = folder / "strings.jsonl"
    strings.write_text("".join(json.dumps({"raw": row["raw"]}) + "\n" for row in rows))

    databases = {"SQLite": f"sqlite:///{folder / 'producer.db'}"}
    if arguments.postgres:
        databases["PostgreSQL"] = arguments.postgres
    for url in () if arguments.loaded else databases.values():
        for kind, path in catalog_files(arguments.catalog):
            producer(url, "import", kind, path)
    rival = peer.Peer(arguments.peer_python, folder / "peer")
    rival.index(catalog_works(arguments.catalog))

    baseline = rival.match([row["raw"] for row in rows])
    print("| resolver | precision | recall | strings per CPU-second | times the peer |")
    print("|---|---|---|---|---|")
    report(peer.NAME, baseline, rows, baseline.cpu_seconds)
    for name, url in databases.items():
        report(f"producer on {name}", run_producer(url, strings), rows, baseline.cpu_seconds)


if __name__ == "__main__":
    main()
