"""What the services hold: the corpus, and each night's papers, versions and retraction."""

import gzip
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from benchmarks.corpus import REFERENCES_PER_PAPER, Corpus, GeneratedWork, paper_id
from tests import fake_services

CORPUS_PAPERS = 100_000
NEW_PAPERS = 1500
NEW_VERSIONS = 700
# Each of these is a work that no other paper cites, so no search is shared.
SEARCHES_PER_PAPER = 15
FOUND_BY_SEARCH = 0.6
UNKNOWN_DOIS_PER_PAPER = 1
# The other nights' retractions come through Crossref's feed.
RETRACTION_WATCH_EVERY = 5

_untyped: Any = fake_services


@dataclass
class Announcement:
    """One night's news, and what a perfect run would do about it."""

    # For each paper, a word that only its new list has, and the DOIs that it should come to cite.
    marks: dict[str, str] = field(default_factory=dict)
    dois: dict[str, list[str]] = field(default_factory=dict)
    # What each service should be asked about.
    questions: set[tuple[str, str]] = field(default_factory=set)
    retracted: str = ""


class World(Corpus):
    def __init__(self, services: Any, scale: float) -> None:
        super().__init__(round(CORPUS_PAPERS / scale))
        self._services, self._scale = services, scale
        self._works_invented = self._papers_invented = 0
        self._watch_rows: list[dict[str, str]] = []
        services.retraction_watch = _untyped.retraction_watch_csv([])
        for number, entry in enumerate(self._pools["paper"]):
            names = _names(entry)
            services.add_arxiv_paper(paper_id(number), entry.title, names, changed="2025-01-01")
            services.add_openalex_work(f"10.48550/arxiv.{paper_id(number)}")
        for number, entry in enumerate(self._pools["work"]):
            self._register(f"10.5555/work.{number}", entry)
        for number in range(self.papers):
            self._register(f"10.5555/hit.{number}", self._entry())
            services.other_hits.append(f"10.5555/hit.{number}")
        # The whole feed is never empty.
        self._add_notice("10.5555/hit.0")

    def announce(self, night: int) -> Announcement:
        news, today = Announcement(), self._today()
        papers = {}
        for _ in range(round(NEW_PAPERS / self._scale)):
            self._papers_invented += 1
            papers[f"{today:%y%m}.{self._papers_invented:05}"] = self._entry(today.year)
        for number in self._random.sample(range(self.papers), round(NEW_VERSIONS / self._scale)):
            papers[paper_id(number)] = self._pools["paper"][number]
        for arxiv_id, entry in papers.items():
            dates = self._services._papers.get(arxiv_id, {}).get("dates", [])
            source = _source(self._reference_list(arxiv_id, news))
            self._services.add_arxiv_paper(arxiv_id, entry.title, _names(entry), source=source)
            self._services._papers[arxiv_id]["dates"] = [*dates, today]
        news.retracted = f"10.5555/work.{night}"
        if night % RETRACTION_WATCH_EVERY:
            self._add_notice(news.retracted)
        else:
            self._watch_rows.append({"OriginalPaperDOI": news.retracted})
            self._services.retraction_watch = _untyped.retraction_watch_csv(self._watch_rows)
        return news

    def _reference_list(self, arxiv_id: str, news: Announcement) -> list[str]:
        entries, dois = [], news.dois.setdefault(arxiv_id, [])
        for place in range(SEARCHES_PER_PAPER + UNKNOWN_DOIS_PER_PAPER):
            self._works_invented += 1
            doi, mark = f"10.5555/new.{self._works_invented}", _word_for(self._works_invented)
            entry = self._entry()
            entry = entry._replace(title=f"{entry.title} {mark}")
            prints_doi = place >= SEARCHES_PER_PAPER
            if prints_doi or self._random.random() < FOUND_BY_SEARCH:
                self._register(doi, entry)
                self._services.searchable[mark].append(doi)
                dois.append(doi)
                news.questions |= {("crossref", doi), ("openalex", doi)}
            else:
                news.questions.add(("datacite", mark))
            if not prints_doi:
                news.questions.add(("crossref", mark))
                news.marks[arxiv_id] = mark
            names = ", ".join(f"{given[0]}. {family}" for family, given in entry.authors)
            tail = f" doi:{doi}" if prints_doi else ""
            entries.append(f"{names}. {entry.title}. Journal of New Data, {entry.year}.{tail}")
        held = REFERENCES_PER_PAPER - len(entries)
        kinds = self._random.choices(("paper", "work"), (25, 60), k=held)
        return entries + [self._printed(kind, self._popular(kind)) for kind in kinds]

    def _register(self, doi: str, entry: GeneratedWork) -> None:
        self._services.add_crossref_work(doi, entry.title, _names(entry), entry.year)
        self._services.add_openalex_work(doi)

    def _add_notice(self, doi: str) -> None:
        self._services.notices.append(
            {
                "DOI": f"{doi}.notice",
                "title": ["Retraction"],
                "update-to": [_untyped.crossref_link(doi)],
                "indexed": {"date-time": f"{self._today():%FT%TZ}"},
            }
        )

    def _today(self) -> datetime:
        return datetime.fromtimestamp(int(self._services.now()), UTC)


def _names(entry: GeneratedWork) -> list[str]:
    return [f"{family}, {given}" for family, given in entry.authors]


def _word_for(number: int) -> str:
    return "qu" + "".join(chr(ord("a") + int(digit)) for digit in f"{number:07}")


def _source(entries: list[str]) -> bytes:
    items = "".join(f"\\bibitem{{k{n}}} {entry}\n\n" for n, entry in enumerate(entries))
    listed = f"\\begin{{thebibliography}}{{99}}\n{items}\\end{{thebibliography}}\n"
    return gzip.compress(f"\\begin{{document}}\n{listed}\\end{{document}}".encode())
