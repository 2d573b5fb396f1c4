"""refresh, backfill, export and single records on a generated corpus, against their floors.

    python -m benchmarks.scale FOLDER --papers 10000 [--database-url URL] [--only STEP...]

The database must be empty at first; later runs with --only use the corpus that `load` left.
CPU time includes the worker processes and the PostgreSQL server.
"""

import argparse
import random
import statistics
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import orjson
from sqlalchemy import event, func, select

from benchmarks.corpus import KINDS, MOST_CITED, REFERENCES_PER_PAPER, paper_id, write_corpus
from benchmarks.installation import Installation
from producer.api import Producer
from producer.record.format import Json, context_digest, digest, serialise
from producer.settings import Settings
from producer.store.papers.tables import verdict_keys

STEPS = ("load", "write", "cores", "idle", "record", "export", "corrections", "backfill")
FLOOR_RECORDS_PER_PAUSE = 150
RESOLVE_STRINGS = 100_000


class Benchmark:
    def __init__(self, folder: Path, papers: int, url: str) -> None:
        self.folder, self.papers, self.url = folder, papers, url
        self.records = folder / "records"
        self._installation = Installation(url, self.records)
        self._run = self._installation.run
        self._chance = random.Random(papers)

    def load(self) -> None:
        write_corpus(self.folder, self.papers)
        for kind in KINDS:
            [path] = self.folder.glob(f"{kind}.*")
            print(f"import {kind}: {self._run('import', kind, path)}")
        print(f"first refresh: {self._run('refresh')}")

    def write(self) -> None:
        floors: dict[str, list[float]] = {name: [] for name in _FLOORS}

        def time_floors() -> None:
            for name, write in _FLOORS.items():
                floors[name].append(self._floor_seconds(write))

        cost = self._installation.run_with_pauses(time_floors, "refresh", "--all")
        rate = self.papers / cost.cpu
        print(f"refresh --all: {cost}\n  {rate:.0f} records per CPU-second")
        for name, seconds in floors.items():
            floor = 1 / statistics.mean(seconds)
            print(f"  {name} {floor:.0f}; ratio {rate / floor:.2f}")

    def cores(self) -> None:
        one, two = (self._run("refresh", "--all", "--workers", n) for n in (1, 2))
        print(f"one worker: {one}\ntwo workers: {two}\n  ratio {one.wall / two.wall:.2f}")
        print(f"  as a share of two cores: {two.cpu / two.wall:.2f} busy")

    def idle(self) -> None:
        print(f"refresh with nothing to do: {self._run('refresh')}")

    def record(self) -> None:
        with Producer(Settings(database_url=self.url)) as producer:
            statements = []
            engine = producer.database.engine
            event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
            for name, arxiv_id in (("most cited", MOST_CITED), ("ordinary", paper_id(777))):
                seconds = []
                for _ in range(30):
                    statements.clear()
                    started = time.perf_counter()
                    producer.record(arxiv_id)
                    seconds.append(time.perf_counter() - started)
                median = statistics.median(seconds) * 1000
                print(f"one record, {name}: {median:.1f} ms, {len(statements)} statements")

    def export(self) -> None:
        rows = self.papers * REFERENCES_PER_PAPER
        for suffix in ("csv", "jsonl", "parquet"):
            path = self.folder / f"graph.{suffix}"
            cost = self._run("export", path)
            print(f"export to .{suffix}: {cost}\n  {rows / cost.wall:.0f} rows a second")
            path.unlink()

    def corrections(self) -> None:
        paper = paper_id(777)
        for command in (
            ("override", paper, 1, "--no-match", "--note", "Benchmark."),
            ("override", paper, 1, "--clear"),
            ("suppress", paper),
            ("suppress", paper, "--clear"),
            ("changes", "--since", "2000-01-01"),
            ("status",),
        ):
            print(f"{' '.join(map(str, command))}: {self._run(*command)}")

    def backfill(self) -> None:
        """After a night's new works. A full backfill then shows whether it missed anything."""
        self._run("import", "csl", self.folder / "night.jsonl")
        changes = self.folder / "changes.jsonl"
        partial = self._run("backfill", "--json", output=changes)
        print(f"backfill: {partial}\n  {len(changes.read_bytes().splitlines())} verdicts changed")
        cost = self._run("backfill", "--all", "--json", output=changes)
        print(f"backfill --all: {cost}\n  {len(changes.read_bytes().splitlines())} more changed")
        print(f"  backfill took {partial.wall / cost.wall:.2%} of its time")
        producer = Producer(Settings(database_url=self.url))
        with producer, producer.database.read() as connection:
            size = connection.scalar(select(func.sum(func.length(verdict_keys.c["keys"]))))
        print(f"  the keys that reopen verdicts take {size / 1e6:.0f} MB")

        strings = self.folder / "strings.jsonl"
        with (self.folder / "references.jsonl").open("rb") as lines:
            sample = list(islice(lines, RESOLVE_STRINGS))
        strings.write_bytes(b"".join(sample))
        resolving = len(sample) / self._run("resolve", "--json", strings).cpu
        rate = self.papers * REFERENCES_PER_PAPER / cost.cpu
        print(f"  {rate:.0f} per CPU-second; resolve {resolving:.0f}; ratio {rate / resolving:.2f}")

    def _floor_seconds(self, write: Callable[[Json, Path], None]) -> float:
        """The CPU time for writing out one finished record that is in memory."""
        seconds = 0.0
        numbers = self._chance.choices(range(self.papers), k=FLOOR_RECORDS_PER_PAUSE)
        (floor := self.folder / "floor").mkdir(exist_ok=True)
        for number in numbers:
            source = self.records / "paper" / paper_id(number) / "citation-record.json"
            record, target = orjson.loads(source.read_bytes()), floor / str(number)
            # Ours replace a file too.
            target.write_bytes(source.read_bytes())
            started = time.process_time()
            write(record, target)
            seconds += time.process_time() - started
        return seconds / len(numbers)


def _write_with_digests(record: Json, target: Path) -> None:
    """The least that gives a valid record: every digest of the format, and an atomic write."""
    for observation in record["outbound"] + record["inbound"]:
        del observation["observation_digest"]
        observation["observation_digest"] = digest(serialise(observation))
    record["context_digest"] = context_digest(record)
    partial = target.with_suffix(".partial")
    partial.write_bytes(serialise(record))
    partial.replace(target)


def _write_bare(record: Json, target: Path) -> None:
    """One serialisation, one hash and a plain write."""
    content = serialise(record)
    digest(content)
    target.write_bytes(content)


_FLOORS = {"floor": _write_with_digests, "bare floor": _write_bare}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=lambda name: Path(name).absolute())
    parser.add_argument("--papers", type=int, default=10_000)
    parser.add_argument("--database-url")
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    url = options.database_url or f"sqlite:///{options.folder}/scale.db"
    benchmark = Benchmark(options.folder, options.papers, url)
    for step in options.only:
        getattr(benchmark, step)()
        sys.stdout.flush()


if __name__ == "__main__":
    main()
