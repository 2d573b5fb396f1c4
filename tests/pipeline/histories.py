"""Random histories over a small world in which nearly every change collides with another."""

import random
from contextlib import contextmanager
from datetime import date, timedelta
from unittest.mock import patch

from producer.pipeline.stages import resolving, writing
from tests.fake_services import crossref_link, retraction_watch_csv
from tests.site import cite, preprint, work

TITLES = (
    "Internal waves over a drowned atoll",
    "Seed caching by jays along a burn edge",
    "Quenched disorder in dimer coverings",
    "Fatigue among night bus operators in winter",
)
FAMILIES = ("Halvering", "Bexwith")
DOIS = tuple(f"10.5555/{letter}" for letter in "abcd")
PAPERS = tuple(f"190{n}.0000{n}" for n in range(1, 5))
JOURNAL = {"container-title": "Physical Review D", "volume": "61"}


class World:
    """Applies random changes to a site, and remembers what each source last said."""

    def __init__(self, seed, site, fake):
        self.random = random.Random(seed)
        self.site, self.fake = site, fake
        self.steps = []
        self.crossref_clock = date(2025, 1, 1)
        self.csl, self.crossref, self.arxiv, self.lists = {}, {}, {}, {}
        self.watch_rows, self.feed_was_read, self.suppressed = None, False, set()
        self.changes = (
            *(self.import_csl, self.import_list) * 3,
            *(self.import_arxiv, self.import_crossref, self.import_retraction_watch) * 2,
            self.read_feed,
        )
        self.commands = (self.refresh, self.refresh, self.backfill, self.build, self.suppress)

    def play(self, length):
        for _ in range(length):
            step = self.pick(self.changes + self.commands)
            raced = self.random.random() < 0.3
            self.steps.append(f"{step.__name__}{' (raced)' * raced}")
            if raced:
                with self.second_writer():
                    step()
            else:
                step()

    def replay_into(self, fresh):
        """Give an empty site the final inputs, in an order of their own."""
        loads = [
            lambda: self.csl and fresh.load("csl", self.csl.values()),
            lambda: self.crossref and fresh.load("crossref", self.crossref.values()),
            lambda: self.arxiv and fresh.load("arxiv", self.arxiv.values()),
            lambda: self.lists and fresh.load_lists(self.lists),
            lambda: self.watch_rows is not None and self._load_watch(fresh),
            lambda: self.feed_was_read and self._sync(fresh),
            lambda: [fresh.suppress(paper) for paper in self.suppressed],
        ]
        self.random.shuffle(loads)
        for load in loads:
            load()

    @contextmanager
    def second_writer(self):
        """Commits one change after a batch has read its snapshot, and before it writes."""
        module, name = self.pick([(resolving, "prepare"), (writing, "assemble_records")])
        real, waiting = getattr(module, name), [self.pick(self.changes)]

        def interrupted(*arguments):
            if waiting:
                change = waiting.pop()
                self.steps.append(f"meanwhile {change.__name__}")
                change()
            return real(*arguments)

        with patch.object(module, name, interrupted):
            yield

    def pick(self, choices):
        return self.random.choice(choices)

    def import_csl(self):
        name, title = f"entry:{self.pick('pqrs')}", self.pick(TITLES)
        label = self.pick(["", "", "", "RETRACTED: "])
        doi, year = self.pick((*DOIS, None)), self.pick([2019, 2019, 2020])
        place = JOURNAL | {"page": self.pick(["4021", "77"])}
        self.csl[name] = work(label + title, doi, self.pick(FAMILIES), year, id=name, **place)
        self.site.load("csl", [self.csl[name]])

    def import_crossref(self):
        doi = self.pick(DOIS)
        item = work(self.pick(TITLES), doi, self.pick(FAMILIES))
        self.crossref_clock += timedelta(days=1)
        item |= {
            "title": [item["title"]],
            "indexed": {"date-time": f"{self.crossref_clock}T00:00:00Z"},
        }
        if self.random.random() < 0.3:
            item["updated-by"] = [crossref_link("10.5555/in-a-file")]
        older = self.crossref.get(doi)
        self.crossref[doi] = item
        self.site.load("crossref", [item])
        if older and self.random.random() < 0.5:
            # Last year's data file, loaded by mistake.
            self.site.load("crossref", [older])

    def import_arxiv(self):
        paper = self.pick(PAPERS)
        held = len(self.arxiv.get(paper, {}).get("versions", ()))
        version = max(held + self.pick([-1, 0, 1]), 1)
        versions = [
            {"version": f"v{n}", "created": f"Mon, {n} Jul 2019 10:00:00 GMT"}
            for n in range(1, version + 1)
        ]
        fields = {"versions": versions, "doi": self.pick((*DOIS, None, None))}
        item = preprint(paper, self.pick(TITLES), self.pick(FAMILIES), **fields)
        if version >= held:
            self.arxiv[paper] = item
        self.site.load("arxiv", [item])

    def import_retraction_watch(self):
        rows = self.watch_rows or {}
        number = self.pick([1, 2, 3])
        if not (self.random.random() < 0.5 and rows.pop(number, None)):
            rows[number] = {
                "Record ID": 800_000 + number,
                "OriginalPaperDOI": self.pick((*DOIS, "")),
                "Title": self.pick(["", "RETRACTED: "]) + self.pick(TITLES),
                "Author": f"Nora {self.pick(FAMILIES)}",
                "OriginalPaperDate": "1/15/2019 0:00",
            }
        self.watch_rows = rows
        self._load_watch(self.site)
        # Rows that a file lacks stay until another file lacks them too.
        self._load_watch(self.site, ending=b"\n")

    def read_feed(self):
        """A publisher registers a notice, or points it at another DOI."""
        links = [crossref_link(self.pick(DOIS), self.pick(["retraction", "correction"]))]
        notice = f"10.5555/notice{self.pick('12')}"
        self.fake.add_crossref_work(notice, "A notice", [], 2024, update_to=links)
        self.feed_was_read = True
        self._sync(self.site)

    def import_list(self):
        paper = self.pick(PAPERS)
        self.lists[paper] = [self._entry() for _ in range(self.random.randint(1, 4))]
        self.site.load_lists({paper: self.lists[paper]})

    def refresh(self):
        assert self.site.refresh().failed_papers == {}

    def backfill(self):
        assert self.site.backfill(everything=self.random.random() < 0.3).failed_papers == {}

    def build(self):
        self.site.build(self.pick(PAPERS))

    def suppress(self):
        paper = self.pick(PAPERS)
        self.suppressed ^= {paper}
        self.site.suppress(paper, clear=paper not in self.suppressed)

    def _entry(self):
        title, family = self.pick(TITLES), self.pick(FAMILIES)
        by_place = f"N. {family}, Phys. Rev. D 61, {self.pick(['4021', '77'])} (2019)"
        return self.pick(
            [
                cite(title, family),
                cite(title.replace("e", "", 1), family, 2020),
                cite(title, family, tail=f"doi:{self.pick(DOIS)}"),
                cite(title, family, tail=f"arXiv:{self.pick(PAPERS)}"),
                f"doi:{self.pick(DOIS)}",
                f"{by_place}.",
                f"{by_place}; N. Bexwith, arXiv:{self.pick(PAPERS)}.",
            ]
        )

    def _load_watch(self, site, ending=b""):
        # A file is dated by its newest row, and one older than the stored copy is passed over.
        rows = [{"OriginalPaperDOI": "10.5555/uncited"}, *self.watch_rows.values()]
        site.load("retraction-watch", retraction_watch_csv(rows) + ending)

    def _sync(self, site):
        site.configure(offline=False, paced=False, **self.fake.settings)
        assert site.sync("crossref").failed_sources == {}
        site.configure(offline=True)
