"""Running the command, of this checkout or of release 0.1.0, and measuring what it costs."""

import compileall
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from benchmarks.cpu import server_cpu_seconds

CHECKOUT = Path(__file__).parents[1]
RELEASE = "008533c"
_SECONDS_PER_TURN = 2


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
        server, started = self._server_seconds(), time.perf_counter()
        cost = _final_cost(self.start(arguments, output))
        wall = time.perf_counter() - started
        return cost._replace(wall=wall, cpu=cost.cpu + self._server_seconds() - server)

    def run_with_pauses(self, in_each_pause: Callable[[], object], *arguments: object) -> Cost:
        """Stop the command every few seconds for other work, which then meets the same machine."""
        server = self._server_seconds()
        [cost] = run_in_turns([self], *arguments, after_each_turn=in_each_pause)
        return cost._replace(cpu=cost.cpu + self._server_seconds() - server)

    def start(
        self, arguments: Sequence[object], output: Path = Path(os.devnull), own_group: bool = False
    ) -> subprocess.Popen[bytes]:
        settings = {"DATABASE_URL": self.url, "OUTPUT_DIR": str(self.records), "OFFLINE": "1"}
        with output.open("wb") as stdout:
            return subprocess.Popen(
                [sys.executable, "-m", "producer", *map(str, arguments)],
                # Python looks for the package in the working folder first.
                cwd=self.source,
                env=os.environ | {f"PRODUCER_{name}": value for name, value in settings.items()},
                stdout=stdout,
                process_group=0 if own_group else None,
            )

    def _server_seconds(self) -> float:
        return 0 if self.url.startswith("sqlite") else server_cpu_seconds(self.url)


def run_in_turns(
    installations: Sequence[Installation],
    *arguments: object,
    after_each_turn: Callable[[], object] = lambda: None,
) -> list[Cost]:
    """Run one command on each installation, stopping all but one at a time. No server is counted.

    A shared machine's speed drifts by half within minutes. This way the drift hits all alike.
    """
    processes: dict[int, subprocess.Popen[bytes]] = {}
    seconds, costs = [0.0] * len(installations), {}
    try:
        for number in cycle(range(len(installations))):
            if len(costs) == len(installations):
                break
            if number not in costs:
                started = time.perf_counter()
                if number not in processes:
                    processes[number] = installations[number].start(arguments, own_group=True)
                has_ended = _take_turn(processes[number].pid)
                seconds[number] += time.perf_counter() - started
                after_each_turn()
                if has_ended:
                    costs[number] = _final_cost(processes.pop(number))._replace(
                        wall=seconds[number]
                    )
    finally:
        for process in processes.values():
            os.killpg(process.pid, signal.SIGKILL)
    return [costs[number] for number in sorted(costs)]


def _take_turn(pid: int) -> bool:
    """Let a command and its workers run for one turn. Returns whether it has ended."""
    os.killpg(pid, signal.SIGCONT)
    end_of_turn = time.perf_counter() + _SECONDS_PER_TURN
    while time.perf_counter() < end_of_turn:
        if os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            return True
        time.sleep(0.02)
    os.killpg(pid, signal.SIGSTOP)
    return False


def _final_cost(process: subprocess.Popen[bytes]) -> Cost:
    """Wait for a command, and give all of its cost but the time by the clock."""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{process.args} failed")
    return Cost(0, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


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
