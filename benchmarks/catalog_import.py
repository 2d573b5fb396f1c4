"""Catalog import against an earlier release, and as the store grows.

    python -m benchmarks.catalog_import FOLDER release PROGRAM [--works 300000] [--postgresql URL]
    python -m benchmarks.catalog_import FOLDER growth [--held 5000000] [--postgresql URL]
    python -m benchmarks.catalog_import FOLDER real-sized [--postgresql URL]

PROGRAM is the earlier release's `producer` command. URL names a PostgreSQL server on this Linux
machine on which databases may be created; without it SQLite is used. FOLDER keeps the generated
files and the filled stores for later runs. CPU time and bytes written include the worker
processes and the server.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import psycopg

from benchmarks.catalog_files import SHARED, real_sized_record, short_record, write_files
from benchmarks.cpu import child_cpu_seconds, server_cpu_seconds

THIS_RELEASE = (sys.executable, "-m", "producer")
# With the 932,689 works of the sample catalog, these make a million.
WORKS_TO_A_MILLION = 70_000
ROUNDS = 4


class Cost(NamedTuple):
    wall: float
    cpu: float
    written: float

    def describe(self, works: int) -> str:
        return (
            f"{works / self.wall:,.0f} works/s on {self.cpu / self.wall:.1f} cores,"
            f" {self.cpu / works * 1e6:.0f} CPU-µs a work,"
            f" {self.written / works * 1e5 / 1e9:.2f} GB written per 100,000"
        )


class Store:
    """A SQLite file in the folder, or a database on the server."""

    def __init__(self, name: str, folder: Path, server: str | None) -> None:
        self.name, self.folder, self.server = name, folder, server
        self.path = folder / f"{name}.db"
        self.url = f"{server.rpartition('/')[0]}/{name}" if server else f"sqlite:///{self.path}"

    def exists(self) -> bool:
        if self.server:
            return bool(self._sql(f"SELECT FROM pg_database WHERE datname = '{self.name}'"))
        return self.path.exists()

    def reset(self, like: Store | None = None) -> None:
        """Make this an empty store, or a copy of another, with nothing left to write to disk."""
        if self.server:
            self._sql(f"DROP DATABASE IF EXISTS {self.name}")
            template = like.name if like else "template0"
            self._sql(f"CREATE DATABASE {self.name} TEMPLATE {template} STRATEGY FILE_COPY")
        else:
            self.path.unlink(missing_ok=True)
            if like:
                shutil.copy(like.path, self.path)
                with self.path.open("rb") as file:
                    os.fsync(file.fileno())

    def size(self) -> int:
        if self.server:
            return int(self._sql(f"SELECT pg_database_size('{self.name}')")[0][0])
        return self.path.stat().st_size

    def run(self, program: Sequence[str], *arguments: object) -> Cost:
        settings = {"PRODUCER_DATABASE_URL": self.url, "PRODUCER_OFFLINE": "1"}
        before = self._totals()
        command = [*program, *map(str, arguments)]
        subprocess.run(command, env=os.environ | settings, check=True, stdout=subprocess.DEVNULL)
        wall = time.perf_counter() - before.wall
        if self.server:
            # The pages that the server has yet to write belong to this command too.
            self._sql("CHECKPOINT")
        after = self._totals()
        return Cost(wall, after.cpu - before.cpu, after.written - before.written)

    def settle(self) -> None:
        """Do now what the server would do about a load later, in the midst of a measurement."""
        if self.server:
            with psycopg.connect(self.url, autocommit=True) as connection:
                connection.execute("VACUUM ANALYZE")

    def _totals(self) -> Cost:
        cpu = child_cpu_seconds()
        written = resource.getrusage(resource.RUSAGE_CHILDREN).ru_oublock * 512
        if self.server:
            cpu += server_cpu_seconds(self.server)
            written += _server_bytes_written(self.server)
        return Cost(time.perf_counter(), cpu, written)

    def _sql(self, statement: str) -> list[tuple[int]]:
        with psycopg.connect(self.server or "", autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description is not None else []


def _server_bytes_written(url: str) -> int:
    """The first process's count includes those of the server's processes that have ended."""
    with psycopg.connect(url) as connection:
        status = Path(f"/proc/{connection.info.backend_pid}/stat").read_text()
        first = status.rpartition(")")[2].split()[1]
        others = Path(f"/proc/{first}/task/{first}/children").read_text().split()
        total = 0
        for pid in (first, *others):
            with suppress(OSError):
                counts = Path(f"/proc/{pid}/io").read_text()
                total += int(counts.partition("\nwrite_bytes: ")[2].split()[0])
    return total


def fill_to_a_million(store: Store, program: Sequence[str]) -> None:
    if store.exists():
        return
    store.reset()
    store.run(program, "import", "arxiv", SHARED / "catalog/arxiv.jsonl.gz")
    store.run(program, "import", "csl", *sorted(SHARED.glob("catalog/*.csl.jsonl.gz")))
    more = write_files(store.folder / "filling", WORKS_TO_A_MILLION, short_record)
    store.run(program, "import", "crossref", *more)
    store.settle()


def import_into_copy(
    held: Store | None, copy: Store, program: Sequence[str], files: list[Path]
) -> Cost:
    copy.reset(held)
    copy.run(program, "migrate")
    return copy.run(program, "import", "crossref", *files)


def compare_releases(folder: Path, server: str | None, program: str, works: int) -> None:
    files = write_files(folder / "measured", works, short_record)
    costs = []
    for name, command in (("earlier", [program]), ("current", THIS_RELEASE)):
        held = Store(f"{name}_million", folder, server)
        fill_to_a_million(held, command)
        costs.append(import_into_copy(held, Store("measured", folder, server), command, files))
        print(f"{name}: {costs[-1].describe(works)}")
    earlier, current = costs
    print(
        f"{earlier.wall / current.wall:.1f} times as fast, {earlier.cpu / current.cpu:.1f} by CPU"
    )


def measure_growth(folder: Path, server: str | None, held_works: int, works: int) -> None:
    held, copy = Store(f"held_{held_works}", folder, server), Store("measured", folder, server)
    if not held.exists():
        held.reset()
        filling = write_files(folder / "filling", held_works, short_record)
        cost = held.run(THIS_RELEASE, "import", "crossref", *filling)
        held.settle()
        print(f"loading {held_works:,} works: {cost.describe(held_works)}")
    print(f"{held.size() / held_works:.0f} bytes a work on disk")
    files = write_files(folder / "measured", works, short_record)
    # In alternation, as the machine's speed drifts.
    runs = [import_into_copy(store, copy, THIS_RELEASE, files) for store in (None, held) * ROUNDS]
    empty, full = (Cost(*map(mean, zip(*runs[first::2], strict=True))) for first in (0, 1))
    print(f"into an empty store: {empty.describe(works)}")
    print(f"into {held_works:,} works: {full.describe(works)}")
    print(f"CPU a work is {full.cpu / empty.cpu:.2f} times that on an empty store")


def measure_real_sized(folder: Path, server: str | None, works: int) -> None:
    files = write_files(folder / "real-sized", works, real_sized_record)
    store = Store("measured", folder, server)
    cost = import_into_copy(None, store, THIS_RELEASE, files)
    packed = sum(file.stat().st_size for file in files)
    print(f"{cost.describe(works)}")
    print(f"{packed / works:.0f} bytes a work gzipped, {store.size() / works:.0f} on disk")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("measure", choices=["release", "growth", "real-sized"])
    parser.add_argument("program", nargs="?")
    parser.add_argument("--works", type=int, default=300_000)
    parser.add_argument("--held", type=int, default=5_000_000)
    parser.add_argument("--postgresql", metavar="URL")
    given = parser.parse_args()
    folder = given.folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    if given.measure == "growth":
        measure_growth(folder, given.postgresql, given.held, given.works)
    elif given.measure == "real-sized":
        measure_real_sized(folder, given.postgresql, given.works)
    elif given.program:
        compare_releases(folder, given.postgresql, given.program, given.works)
    else:
        parser.error("release needs the earlier release's command")


if __name__ == "__main__":
    main()
