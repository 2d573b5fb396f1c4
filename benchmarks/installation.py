"""Running the command, of this checkout or of release 0.1.0, and measuring what it costs."""

import compileall
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.cpu import server_cpu_seconds

CHECKOUT = Path(__file__).parents[1]
RELEASE = "008533c"


class Cost(NamedTuple):
    wall: float
    # With that of the worker processes and the PostgreSQL server.
    cpu: float
    peak_megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:.1f} s, {self.cpu:.1f} CPU-s, {self.peak_megabytes:.0f} MB at most"


class Installation(NamedTuple):
    """One database and one output folder, offline."""

    url: str
    records: Path
    source: Path = CHECKOUT

    def run(self, *arguments: object, output: Path = Path(os.devnull)) -> Cost:
        settings = {"DATABASE_URL": self.url, "OUTPUT_DIR": str(self.records), "OFFLINE": "1"}
        server, started = self._server_seconds(), time.perf_counter()
        with output.open("wb") as stdout:
            process = subprocess.Popen(
                [sys.executable, "-m", "producer", *map(str, arguments)],
                # Python looks for the package in the working folder first.
                cwd=self.source,
                env=os.environ | {f"PRODUCER_{name}": value for name, value in settings.items()},
                stdout=stdout,
            )
            _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        if status:
            sys.exit(f"producer {arguments[0]} failed")
        cpu = usage.ru_utime + usage.ru_stime + self._server_seconds() - server
        return Cost(wall, cpu, usage.ru_maxrss / 1024)

    def _server_seconds(self) -> float:
        return 0 if self.url.startswith("sqlite") else server_cpu_seconds(self.url)


def unpack_release(folder: Path) -> Path:
    """Put the source of release 0.1.0, from the repository's history, into a new folder."""
    if not (folder / "producer").exists():
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=CHECKOUT)
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        (folder / "sql").rename(folder / "producer" / "sql")
        # As pip would on installing it.
        compileall.compile_dir(folder, quiet=1)
    return folder
