"""Injects each fault at each request of whole commands, and checks the records that result.

    python -m tests.sources.fault_campaign [--minutes N] [--seed N] [SCENARIO ...]

One paper cites works that no longer stand. Each trial runs a scenario with one fault, and then:

1. No record may call such a work clean on a receipt that the faulty run wrote for a source
   that reports it.
2. Once the services have recovered, the record must come to say what it says without a fault.
"""

import argparse
import gzip
import json
import math
import random
import shutil
import sqlite3
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch
from urllib.parse import unquote

from producer import times
from producer.errors import ProducerError
from producer.sources.retraction_watch import events as retraction_watch
from tests import fake_services, faults
from tests.fake_services import SERVICES, FakeServices, crossref_link, retraction_watch_csv
from tests.site import Site, bbl, cite, preprint, work

PAPER = "2401.90001"
FAULTS = {
    "503": faults.status(503),
    "429": faults.status(429),
    **{
        fault.__name__: fault
        for fault in (
            faults.html_page, faults.cut_body, faults.cut_by_gateway, faults.empty_page,
            faults.no_results, faults.short_page, faults.short_at_front, faults.doubled_item,
            faults.repeat_page, faults.stale_page, faults.reorder_page, faults.lost_cursor,
        )
    },
}  # fmt: skip
# One reply; every reply to that same request; every reply from that request on.
DURATIONS = ("once", "this request", "from here on")
ENDINGS = {"retraction", "withdrawal"}
TOPICS = (
    "Tidal mixing in alpine lakes", "Sparse grids for glacier models", "Birdsong under city noise",
    "Cold fusion of copper lattices", "Memory effects in river deltas", "Folding paths of keratin",
    "Auction design for fisheries", "Dust rings around white dwarfs", "Parsing medieval ledgers",
    "Wear of ceramic hip joints", "Routing in underwater networks", "Fungal growth on basalt",
    "Entropy of knitted fabrics", "Voting rules for robot swarms", "Optics of butterfly wings",
    "Sampling rare avalanches quickly", "Gravity waves over Patagonia", "Codes for DNA storage",
)  # fmt: skip


class CitedWork(NamedTuple):
    # The one kind of evidence that shows that it no longer stands.
    evidence: str
    identifier: str
    title: str
    prints_identifier: bool = True

    @property
    def receipts(self):
        """The receipts that promise to have seen that evidence."""
        return {
            "notice": {"crossref", "crossref_status_cache"},
            "notice and back link": {"crossref", "crossref_status_cache"},
            "title": {"crossref_status_cache"},
            "retraction_watch": {"retraction_watch"},
            "datacite work": {"retraction_watch"},
            "openalex": {"openalex_status_cache"},
            "arxiv": {"arxiv"},
        }[self.evidence]

    @property
    def text(self):
        label = "arXiv:" if self.evidence == "arxiv" else "doi:"
        return cite(self.title, tail=label + self.identifier if self.prints_identifier else "")


def _cited_works():
    works = [
        *[("notice and back link", f"10.5555/linked.{n}", n > 0) for n in range(4)],
        ("notice", "10.5555/unlinked", True),
        ("notice", "10.5556/with,comma", True),
        ("title", "10.5555/retitled", True),
        *[("retraction_watch", f"10.5555/watched.{n}", True) for n in range(2)],
        ("datacite work", "10.5557/deposited", True),
        *[("openalex", f"10.5555/flagged.{n}", True) for n in range(2)],
        *[("arxiv", f"1901.9000{n}", n > 0) for n in range(5)],
    ]
    return [
        CitedWork(evidence, identifier, title, printed)
        for (evidence, identifier, printed), title in zip(works, TOPICS, strict=False)
    ]


CITED = _cited_works()
# A DOI that only doi.org knows, so that its look-up is tried too.
REFERENCES = [*(cited.text for cited in CITED), cite(TOPICS[-1], tail="doi:10.5558/elsewhere")]


def publish(fake, retracted):
    """Fill the services with the cited works, as they are before or after their retractions."""
    day = times.to_datetime(times.now()).date().isoformat()
    source = gzip.compress(bbl(*REFERENCES), mtime=0)
    authors, rows = ["Nora Halvering"], []
    fake.add_arxiv_paper(PAPER, "A survey", ["Ada Quill"], source=source, changed=day)
    fake.add_handle("10.5558/elsewhere")
    for evidence, identifier, title, _ in CITED:
        if evidence == "arxiv":
            state = {"version": 1 + retracted, "withdrawn": retracted, "changed": day}
            fake.add_arxiv_paper(identifier, title, authors, category="math.AG", **state)
            continue
        fake.add_openalex_work(identifier, is_retracted=retracted and evidence == "openalex")
        notice, more = f"{identifier.replace(',', '')}.notice", {}
        if retracted and evidence.startswith("notice"):
            link = [crossref_link(identifier)]
            fake.add_crossref_work(notice, "Retraction", [], 2024, indexed_on=day, update_to=link)
        if retracted and evidence == "notice and back link":
            more = {"updated_by": [crossref_link(notice)]}
        if retracted and evidence == "title":
            title = f"WITHDRAWN: {title}"
        if retracted and evidence in ("retraction_watch", "datacite work"):
            rows.append({"OriginalPaperDOI": identifier})
        if evidence == "datacite work":
            fake.add_datacite_work(identifier, title, authors, 2019)
        else:
            fake.add_crossref_work(identifier, title, authors, 2019, indexed_on=day, **more)
    fake.retraction_watch = retraction_watch_csv(rows)


class Installation:
    """A new store, its services, and a clock that the scenario moves by days."""

    def __init__(self, site, fake):
        self.site, self.fake, self.days_passed = site, fake, 0

    def save(self):
        self.site.migrate()
        self._saved_days = self.days_passed
        self._copy_store("producer.db", "saved.db")

    def restore(self):
        self.fake.recover()
        self.days_passed = self._saved_days
        self._copy_store("saved.db", "producer.db")
        shutil.rmtree(self.site.settings.output_dir, ignore_errors=True)

    def _copy_store(self, source, target):
        with (
            closing(sqlite3.connect(self.site.folder / source)) as original,
            closing(sqlite3.connect(self.site.folder / target)) as copy,
        ):
            original.backup(copy)

    def load_corpus(self):
        papers = [cited for cited in CITED if cited.evidence == "arxiv"]
        self.site.load("arxiv", [preprint(cited.identifier, cited.title) for cited in papers])
        self.site.load("csl", [work(c.title, c.identifier) for c in CITED if c not in papers])
        self.site.load_lists({PAPER: REFERENCES})

    def sync(self):
        """Sync, and write the records offline, so that no look-up makes up for a feed."""
        self.site.sync()
        self.site.configure(offline=True)
        self.site.refresh(everything=True)
        self.site.configure(offline=False)

    def build(self):
        self.site.build(PAPER)

    def refresh(self):
        self.site.refresh()

    def observations(self):
        path = self.site.path(PAPER)
        return json.loads(path.read_bytes())["outbound"] if path.exists() else []

    def conclusions(self):
        """For each reference, its status and whether the record says that the work has ended."""
        return [(each["resolution"]["status"], _has_ended(each)) for each in self.observations()]


def _has_ended(observation):
    return any(event["type"] in ENDINGS for event in observation["standing_notice"]["events"])


def _first_sync(installation):
    publish(installation.fake, retracted=True)
    installation.load_corpus()
    return installation.sync, installation.sync


def _later_sync(installation):
    publish(installation.fake, retracted=False)
    installation.load_corpus()
    installation.sync()
    installation.days_passed += 3
    publish(installation.fake, retracted=True)
    # A sync that wrongly ends well moves its window past the day of the retractions.
    installation.days_passed += 3
    return installation.sync, installation.sync


def _build(installation):
    publish(installation.fake, retracted=True)

    def recover():
        # A build that failed outright has told its user, and queued nothing.
        if not installation.observations():
            installation.build()
        installation.refresh()

    return installation.build, recover


def _night(installation):
    publish(installation.fake, retracted=True)
    installation.site.configure(categories=("cs",))
    return installation.refresh, installation.refresh


# Each sets an installation up, and returns the command to disturb and the one that recovers.
SCENARIOS = {"first-sync": _first_sync, "later-sync": _later_sync, "build": _build, "night": _night}


class Trial(NamedTuple):
    service: str
    # Which of the service's requests, from 1, and its path and query in a run without faults.
    position: int
    target: str
    fault: str
    duration: str


class Campaign:
    """The trials of one scenario. Each starts from a copy of the store as it was set up."""

    def __init__(self, scenario, installation):
        self._installation = installation
        self._command, self._recovery = SCENARIOS[scenario](installation)
        installation.save()
        # Trials in which a reference stayed unresolved until its miss was asked about again.
        self.late = 0
        exchanges = self._run_without_faults()
        self.expected = installation.conclusions()
        self.trials = [
            Trial(service, position, sent[position - 1][0], fault, duration)
            for service, sent in exchanges.items()
            for position in range(1, len(sent) + 1)
            for fault in _distinct_faults([reply for _, reply in sent[:position]])
            for duration in DURATIONS
        ]

    def run(self, trial):
        """What went wrong, as sentences."""
        installation = self._installation
        installation.restore()
        fault, inject = FAULTS[trial.fault], installation.fake.inject
        if trial.duration == "this request":
            inject(trial.service, fault, times=math.inf, when=trial.target)
        else:
            inject(
                trial.service, fault, trial.position, 1 if trial.duration == "once" else math.inf
            )
        started = times.now()
        try:
            self._command()
        except ProducerError as error:
            return [f"the command ended with: {error}"]
        problems = _false_cleans(installation.observations(), started)
        self._recover()
        if self._only_unresolved_differ():
            # A search without its hit looks like any miss, which is asked again after some weeks.
            self._recover(days=40)
            self.late += 1
        conclusions = installation.conclusions()
        if len(conclusions) != len(self.expected):
            return [*problems, f"did not converge: the record has {len(conclusions)} references"]
        return problems + [
            f"did not converge: {text} is {got}, not {wanted}"
            for text, got, wanted in zip(REFERENCES, conclusions, self.expected, strict=True)
            if got != wanted
        ]

    def _run_without_faults(self):
        """For each service, the targets that the command asks for, with their replies."""
        fake, exchanges = self._installation.fake, {service: [] for service in SERVICES}
        answer = fake.answer

        def answer_and_note(target, headers):
            reply = answer(target, headers)
            service = target[1:].replace("?", "/").partition("/")[0]
            exchanges[service].append((unquote(target[1 + len(service) :]), reply))
            return reply

        with patch.object(fake, "answer", answer_and_note):
            self._command()
        self._recover()
        return exchanges

    def _only_unresolved_differ(self):
        pairs = zip(self._installation.conclusions(), self.expected, strict=False)
        return {got[0] for got, wanted in pairs if got != wanted} == {"unresolved"}

    def _recover(self, days=2):
        self._installation.fake.recover()
        self._installation.days_passed += days
        self._recovery()


@contextmanager
def open_campaign(scenario):
    real_now = times.now
    with (
        tempfile.TemporaryDirectory() as folder,
        FakeServices() as fake,
        Site(f"sqlite:///{folder}/producer.db", Path(folder)) as site,
        # A Retraction Watch file of real size would take a second in every trial.
        patch.object(retraction_watch, "WHOLE_FILE_ROWS", 200),
        patch.object(fake_services, "WHOLE_FILE_ROWS", 200),
    ):
        installation = Installation(site, fake)
        with patch.object(times, "now", lambda: real_now() + times.days(installation.days_passed)):
            fake.page_size, fake.now = 2, lambda: times.now() / 1e6
            site.configure(offline=False, paced=False, **fake.settings)
            yield Campaign(scenario, installation)


def _distinct_faults(replies):
    """The faults that change the last of these replies, each in a way of its own."""
    *earlier, reply = replies
    outcomes, names = [reply], []
    for name, fault in FAULTS.items():
        if (outcome := fault(reply, [body for _, body, _ in earlier])) not in outcomes:
            outcomes.append(outcome)
            names.append(name)
    return names


def _false_cleans(observations, started):
    problems = []
    for cited, observation in zip(CITED, observations, strict=False):
        receipts = observation["standing_notice"]["source_receipts"]
        # A harvest is dated by the server, in whole seconds.
        new = {r["source"] for r in receipts if times.parse(r["observed_at"]) > started - 2_000_000}
        if not _has_ended(observation) and new & cited.receipts:
            problems.append(f"false clean: {cited.identifier} on {min(new & cited.receipts)}")
    return problems


def report(scenario, seed, minutes):
    """Run the scenario's trials in random order, print the outcome, and return how many failed."""
    deadline = time.monotonic() + minutes * 60
    done, failed = 0, 0
    with open_campaign(scenario) as campaign:
        for trial in random.Random(seed).sample(campaign.trials, len(campaign.trials)):
            if time.monotonic() > deadline:
                break
            done += 1
            if problems := campaign.run(trial):
                failed += 1
                print(*trial._replace(target=trial.target[:70]), problems, sep=" | ", flush=True)
    total = len(campaign.trials)
    print(f"{scenario}: {done} of {total} trials, {failed} failed, {campaign.late} converged late")
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
    parser.add_argument("--minutes", type=float, default=math.inf, help="for each scenario")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    failures = [
        report(name, options.seed, options.minutes) for name in options.scenarios or SCENARIOS
    ]
    return any(failures)


if __name__ == "__main__":
    sys.exit(main())
