"""A seeded corpus of invented papers with skewed citations, as files for `producer import`."""

import csv
import os
import random
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import orjson

REFERENCES_PER_PAPER = 50
WORKS_PER_PAPER = 3
RETRACTION_WATCH_ROWS = 72_000
# What a reference cites: an arXiv paper, a published work, or a work that the catalog lacks.
SHARES = {"paper": 25, "work": 60, "unknown": 15}
# The kinds of import, in the order to load them.
KINDS = ("arxiv", "csl", "retraction-watch", "references")
NEW_WORKS_PER_NIGHT = 2000
# Of a night's new works, this many are of the kind that stored papers cite and the catalog lacked.
AWAITED_PER_NIGHT = 200
_SYLLABLES = [c + v for c in "bcdfghlmnprstvz" for v in ("a", "e", "i", "o", "u", "an", "er", "is")]


class GeneratedWork(NamedTuple):
    title: str
    authors: list[tuple[str, str]]
    year: int


def paper_id(number: int) -> str:
    month = number % 120
    return f"{15 + month // 12}{month % 12 + 1:02}.{number // 120 + 1:05}"


MOST_CITED = paper_id(0)


class Corpus:
    """Half of the papers cite `MOST_CITED`; other citations follow a power law."""

    def __init__(self, papers: int) -> None:
        self.papers = papers
        self._random = random.Random(papers)
        self._words = [self._word() for _ in range(30_000)]
        self._pools = {
            "paper": [self._entry(2000 + int(paper_id(n)[:2])) for n in range(papers)],
            "work": [self._entry() for _ in range(papers * WORKS_PER_PAPER)],
            "unknown": [self._entry() for _ in range(papers * 2)],
        }
        self._weights = {
            kind: list(accumulate((rank + 10) ** -0.8 for rank in range(1, len(pool))))
            for kind, pool in self._pools.items()
        }

    def write(self, folder: Path) -> dict[str, Path]:
        """The files by their kind of import, in the order to load them."""
        files = {kind: folder / f"{kind}.data" for kind in ("arxiv", "csl", "retraction-watch")}
        files["references"] = folder / "references.jsonl"
        _write_lines(files["arxiv"], self._papers())
        _write_lines(files["csl"], self._works())
        with files["retraction-watch"].open("w", newline="") as file:
            csv.writer(file).writerows(self._retractions())
        _write_lines(files["references"], self._references())
        _write_lines(folder / "night.jsonl", self._new_works())
        return files

    def _word(self) -> str:
        return "".join(self._random.choices(_SYLLABLES, k=self._random.randint(2, 4)))

    def _entry(self, year: int | None = None) -> GeneratedWork:
        pick, between = self._random.choices, self._random.randint
        names = [word.title() for word in pick(self._words, k=2 * between(1, 6))]
        title = " ".join(pick(self._words, k=between(5, 11))).capitalize()
        authors = list(zip(names[::2], names[1::2], strict=True))
        return GeneratedWork(title, authors, year or between(1990, 2024))

    def _papers(self) -> Iterator[dict[str, Any]]:
        for number, (title, authors, year) in enumerate(self._pools["paper"]):
            yield {
                "id": paper_id(number),
                "title": title,
                "authors_parsed": authors,
                "categories": "cs.DC",
                "versions": [{"version": "v1", "created": f"Mon, 2 Apr {year} 10:00:00 GMT"}],
            }

    def _works(self) -> Iterator[dict[str, Any]]:
        return _csl_items("work", self._pools["work"])

    def _new_works(self) -> Iterator[dict[str, Any]]:
        chance = random.Random(self.papers)
        awaited = chance.sample(self._pools["unknown"], min(AWAITED_PER_NIGHT, self.papers))
        uncited = [self._entry() for _ in range(NEW_WORKS_PER_NIGHT - len(awaited))]
        return _csl_items("new", awaited + uncited)

    def _retractions(self) -> Iterator[list[object]]:
        """As many rows as the real file; one in a hundred of the cited works is among them."""
        yield [
            "Record ID", "Title", "Author", "RetractionDate", "RetractionDOI",
            "OriginalPaperDate", "OriginalPaperDOI", "RetractionNature", "Reason", "Notes",
        ]  # fmt: skip
        works = self._pools["work"]
        for row in range(RETRACTION_WATCH_ROWS):
            cited = (number := row * 100 + 99) < len(works)
            title, authors, year = works[number] if cited else self._entry()
            names = ";".join(f"{given} {family}" for family, given in authors)
            doi = f"10.5555/work.{number}" if cited else f"10.5555/other.{row}"
            dates = "3/14/2025 0:00", f"10.5555/notice.{row}", f"1/15/{year} 0:00"
            yield [row + 1, title, names, *dates, doi, "Retraction", "Error in Data;", title * 8]

    def _references(self) -> Iterator[dict[str, Any]]:
        for number in range(self.papers):
            kinds = self._random.choices(
                list(SHARES), list(SHARES.values()), k=REFERENCES_PER_PAPER
            )
            cited = [(kind, self._popular(kind)) for kind in kinds]
            if number % 2:
                cited[0] = "paper", 0
            for kind, rank in cited:
                yield {"citing_arxiv_id": paper_id(number), "raw": self._printed(kind, rank)}

    def _popular(self, kind: str) -> int:
        ranks = range(1, len(self._pools[kind]))
        return self._random.choices(ranks, cum_weights=self._weights[kind])[0]

    def _printed(self, kind: str, rank: int) -> str:
        title, authors, year = self._pools[kind][rank]
        names = ", ".join(f"{given[0]}. {family}" for family, given in authors)
        if kind == "paper":
            return f"{names}. {title}. arXiv preprint arXiv:{paper_id(rank)}, {year}."
        doi = f" doi:10.5555/work.{rank}" if kind == "work" and self._random.random() < 0.2 else ""
        return f"{names}. {title}. Journal of Generated Data, {rank % 90 + 1}:1-12, {year}.{doi}"


def write_corpus(folder: Path, papers: int) -> None:
    """In a process of its own, or its memory would count as that of each later command."""
    if (child := os.fork()) == 0:
        Corpus(papers).write(folder)
        os._exit(0)
    os.waitpid(child, 0)


def _csl_items(prefix: str, works: Iterable[GeneratedWork]) -> Iterator[dict[str, Any]]:
    for number, (title, authors, year) in enumerate(works):
        yield {
            "id": f"{prefix}:{number}",
            "DOI": f"10.5555/{prefix}.{number}",
            "title": title,
            "author": [{"family": family, "given": given} for family, given in authors],
            "issued": {"date-parts": [[year]]},
            "container-title": "Journal of Generated Data",
        }


def _write_lines(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    with path.open("wb") as file:
        file.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
