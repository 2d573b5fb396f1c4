"""Extract the references of PDFs with `producer` and with the peer, in one run.

    python -m benchmarks.extraction PAPERS --peer-python PYTHON3.12 --folder FOLDER

PAPERS holds a folder for each paper, with paper.pdf and a truth.json whose `references` each have
a `text`. CPU time covers start-up, child processes and parsing, and is the median of the rounds.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks import peer
from benchmarks.cpu import child_cpu_seconds
from benchmarks.typeset.scoring import pair_up

_PRODUCER = Path(sys.executable).with_name("producer")


def run_producer(pdfs: Sequence[Path]) -> peer.Run:
    before = child_cpu_seconds()
    done = subprocess.run(
        [_PRODUCER, "extract", "--json", *pdfs],
        env=os.environ | {"PRODUCER_OFFLINE": "1"},
        stdout=subprocess.PIPE,
        check=False,  # A paper that fails is scored as empty.
    )
    seconds = child_cpu_seconds() - before
    found: dict[str, list[dict[str, str]]] = {str(pdf): [] for pdf in pdfs}
    for reference in map(json.loads, done.stdout.splitlines()):
        found[reference["file"]].append(reference)
    return peer.Run(list(found.values()), seconds)


def accuracy(run: peer.Run, pdfs: Sequence[Path]) -> tuple[float, float]:
    """The F1 of whole references, and the share of papers with the exact count, in percent."""
    whole = listed = exact = 0
    for pdf, found in zip(pdfs, run.answers, strict=True):
        truth = json.loads(pdf.with_name("truth.json").read_text())["references"]
        pairs = pair_up([entry["text"] for entry in truth], [entry["raw"] for entry in found])
        whole += sum(pair is not None for pair in pairs)
        listed += len(truth) + len(found)
        exact += len(truth) == len(found)
    return 200 * whole / listed, 100 * exact / len(pdfs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("papers", type=Path)
    parser.add_argument("--peer-python", type=Path, required=True, help="a Python 3.12")
    parser.add_argument("--folder", type=Path, required=True, help="keeps the peer's environment")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    pdfs = sorted(arguments.papers.glob("*/paper.pdf"))
    if not pdfs:
        parser.error(f"{arguments.papers} holds no */paper.pdf")
    rival = peer.Peer(arguments.peer_python, arguments.folder.resolve() / "peer")
    # Taking turns spreads any change in the machine's load over both.
    theirs, ours = zip(
        *((rival.extract(pdfs), run_producer(pdfs)) for _ in range(arguments.rounds)), strict=True
    )
    baseline = median(run.cpu_seconds for run in theirs)
    print("| extractor | F1 | exact count | CPU-seconds per PDF | share of the peer's CPU |")
    print("|---|---|---|---|---|")
    for name, runs in ((peer.NAME, theirs), ("producer", ours)):
        f1, exact = accuracy(runs[0], pdfs)
        seconds = median(run.cpu_seconds for run in runs)
        cost = f"{seconds / len(pdfs):.3f} | {seconds / baseline:.2f}"
        print(f"| {name} | {f1:.1f} | {exact:.0f}% | {cost} |")


if __name__ == "__main__":
    main()
