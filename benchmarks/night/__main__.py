"""Many nights of `refresh` on a virtual clock, against services that enforce their limits.

    python -m benchmarks.night FOLDER [--scale 50] [--nights 14] [--no-contact]

`--scale N` divides the corpus, each night's papers and every service's rate by N, and makes
replies N times slower. `--scale 1` is the whole thing. FOLDER must not exist yet.
With a contact address, it exits with 1 if any night misses a target.
"""

import argparse
import math
import re
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import orjson
from pydantic import SecretStr

from benchmarks.night.services import StrictServices
from benchmarks.night.virtual_time import VirtualTime
from benchmarks.night.world import Announcement, World
from producer import times
from producer.api import Producer
from producer.pipeline import lanes
from producer.pipeline.run import Run
from producer.settings import Settings
from producer.sources.http.pace import Clock

HOUR, DAY = 3600, 86_400
START_OF_RUN = 6.5 * HOUR
RECORDS_WITHIN_HOURS, LOOKUPS_WITHIN_HOURS = 2, 6
# Every third night Crossref is down for ten minutes, an hour into the run.
OUTAGE_EVERY, OUTAGE = 3, (HOUR, HOUR + 600)
_WORDS_AND_DOIS = re.compile(r"10\.5555/new\.\d+|\bqu[a-j]{7}\b")


class Result(NamedTuple):
    night: int
    # Hours until the last of the night's records, and of their look-ups. Infinite if never.
    records_hours: float
    lookups_hours: float
    run_hours: float
    # The shares of those look-ups that were made, and of the findable works that records show.
    asked: float
    linked: float
    backlog: int
    retraction_shown: int
    retraction_cited: int
    requests: int
    excesses: int
    healthy: bool
    cpu_seconds: float

    def __str__(self) -> str:
        return (
            f"{self.night:>5} {self.records_hours:>8.2f} {self.lookups_hours:>8.2f}"
            f" {self.run_hours:>5.2f} {self.asked:>6.1%} {self.linked:>6.1%} {self.backlog:>8,}"
            f" {f'{self.retraction_shown}/{self.retraction_cited}':>10} {self.requests:>8,}"
            f" {self.excesses:>6} {'yes' if self.healthy else 'no':>7} {self.cpu_seconds:>5.1f}"
        )


HEADINGS = (
    "night  records look-ups   run  asked linked  backlog retraction requests excess healthy   CPU"
)


class Watcher:
    """Notes when a night's records appear and its questions are answered, from the outside."""

    def __init__(self, clock: VirtualTime, output: Path, news: Announcement) -> None:
        self._clock, self._output, self._news = clock, output, news
        self._served: set[str] = set()
        self.unwritten, self.unasked = set(news.marks), set(news.questions)
        self.last_record = self.last_answer = clock.seconds

    def on_answer(self, service: str, target: str) -> None:
        if "/src/" in target:
            self._served.add(target.rpartition("/")[2].partition("v")[0])
        answered = self.unasked.intersection((service, s) for s in _WORDS_AND_DOIS.findall(target))
        if answered:
            self.unasked -= answered
            self.last_answer = self._clock.seconds

    def look_for_records(self) -> None:
        for paper in self._served & self.unwritten:
            if self._news.marks[paper].encode() in self.record(paper):
                self.unwritten.remove(paper)
                self.last_record = self._clock.seconds

    def record(self, paper: str) -> bytes:
        path = self._output / "paper" / paper / "citation-record.json"
        return path.read_bytes() if path.exists() else b""


class Simulation(ExitStack):
    def __init__(self, folder: Path, scale: float, contact: bool, database_url: str | None) -> None:
        super().__init__()
        self._folder = folder
        self._clock = clock = VirtualTime(time.time() // DAY * DAY)
        services_clock = Clock(lambda: clock.seconds / scale, lambda s: clock.sleep(s * scale))
        for owner, name, value in (
            (times, "now", lambda: int(clock.seconds * times.SECOND)),
            (Run, "clock", services_clock),
            (lanes, "Thread", clock.thread_class()),
            (lanes, "Condition", clock.condition_class()),
        ):
            self.enter_context(patch.object(owner, name, value))
        self._services = self.enter_context(StrictServices(clock, scale, contact))
        self._world = World(self._services, scale)
        self._settings = Settings(
            database_url=database_url or f"sqlite:///{folder}/producer.db",
            output_dir=folder / "records",
            categories=("all",),
            contact_email=SecretStr("operator@example.org") if contact else None,
            workers=1,
            # Sockets time out in real time, which runs on while the virtual clock stands still.
            timeout_seconds=3600,
            **self._services.settings,
        )

    def load(self) -> None:
        """The manual's first load. Its look-ups are left for the nights."""
        files = self._world.write(self._folder)
        with self._producer(paced=False) as producer:
            producer.import_files("csl", files["csl"])
            producer.sync()
            producer.import_files("references", files["references"])
        with self._producer(offline=True) as producer:
            producer.refresh()
        self._services.is_strict = True

    def night(self, number: int) -> Result:
        clock, services = self._clock, self._services
        clock.sleep(DAY - clock.seconds % DAY + START_OF_RUN)
        started, cpu_before = clock.seconds, time.process_time()
        news = self._world.announce(number)
        watcher = Watcher(clock, self._settings.output_dir, news)
        clock.observe, services.on_answer = watcher.look_for_records, watcher.on_answer
        services.start_day()
        services.excesses.clear()
        if number % OUTAGE_EVERY == 0:
            services.outages["crossref"] = (started + OUTAGE[0], started + OUTAGE[1])
        with self._producer() as producer:
            outcome = producer.refresh()
            health = producer.status()
        assert outcome and not outcome.failed_papers, outcome
        watcher.look_for_records()

        def hours_until(moment: float, undone: object = None) -> float:
            return math.inf if undone else (moment - started) / HOUR

        findable = [(paper, doi) for paper, dois in news.dois.items() for doi in dois]
        checked = {paper: _fully_checked(watcher.record(paper)) for paper in news.dois}
        linked = sum(f'"{doi}"'.encode() in checked[paper] for paper, doi in findable)
        return Result(
            number,
            hours_until(watcher.last_record, watcher.unwritten),
            hours_until(watcher.last_answer, watcher.unasked),
            hours_until(clock.seconds),
            1 - len(watcher.unasked) / len(news.questions),
            linked / len(findable),
            sum(backlog.size for backlog in health.backlogs.values()),
            *self._count_retracted(news.retracted),
            services.counts.total(),
            services.excesses.total(),
            health.healthy,
            time.process_time() - cpu_before,
        )

    def _count_retracted(self, doi: str) -> tuple[int, int]:
        """How many citations of the work show an event, and how many there are."""
        shown = []
        for path in self._settings.output_dir.rglob("citation-record.json"):
            if f'"{doi}"'.encode() in (content := path.read_bytes()):
                shown += [
                    bool(cited["standing_notice"]["events"])
                    for cited in orjson.loads(content)["outbound"]
                    if f'"{doi}"'.encode() in orjson.dumps(cited)
                ]
        return sum(shown), len(shown)

    def _producer(self, **changes: object) -> Producer:
        return Producer(self._settings.model_copy(update=changes))


def _fully_checked(record: bytes) -> bytes:
    """The record's citations that both Crossref and OpenAlex have been asked about."""
    wanted = {"crossref_status_cache", "openalex_status_cache"}
    return orjson.dumps(
        [
            cited
            for cited in (orjson.loads(record)["outbound"] if record else ())
            if wanted <= {each["source"] for each in cited["standing_notice"]["source_receipts"]}
        ]
    )


def missed_targets(results: list[Result]) -> list[str]:
    before = [math.inf, *(result.backlog for result in results)]
    met = {
        "records within two hours": [r.records_hours <= RECORDS_WITHIN_HOURS for r in results],
        "look-ups within six hours": [
            r.lookups_hours <= LOOKUPS_WITHIN_HOURS and r.linked == 1 for r in results
        ],
        "no limit exceeded": [not r.excesses for r in results],
        "the backlog shrinks": [
            not r.backlog or r.backlog < left for r, left in zip(results, before, strict=False)
        ],
        "the retraction reaches every record": [
            0 < r.retraction_shown == r.retraction_cited for r in results
        ],
    }
    return [
        f"{target}: missed on {nights.count(False)} of {len(nights)} nights"
        for target, nights in met.items()
        if not all(nights)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", type=float, default=50)
    parser.add_argument("--nights", type=int, default=14)
    parser.add_argument("--no-contact", action="store_true")
    parser.add_argument("--database-url", help="an empty database [default: SQLite in FOLDER]")
    given = parser.parse_args()
    given.folder.mkdir(parents=True)
    contact, results = not given.no_contact, []
    with Simulation(
        given.folder.absolute(), given.scale, contact, given.database_url
    ) as simulation:
        simulation.load()
        print(HEADINGS)
        for number in range(1, given.nights + 1):
            results.append(simulation.night(number))
            print(results[-1], flush=True)
    missed = missed_targets(results)
    print("\n".join(missed) or "Every target was met.")
    sys.exit(bool(contact and missed))


if __name__ == "__main__":
    main()
