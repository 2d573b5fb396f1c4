"""What notices cost, in this checkout and in release 0.1.0, and whether the upgrade keeps them.

    python -m benchmarks.notices NEW_FOLDER [--rows 72000] [--notices 10000] [--papers 500]

Every reference of the generated papers cites a work that has events.
"""

import argparse
import csv
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.installation import Installation, unpack_release

REFERENCES_A_PAPER = 20
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
NOTICE_TYPES = ("correction", "erratum", "retraction", "expression_of_concern", "withdrawal")
LABELS = ("", "", "RETRACTED: ")


def words(seed: str, count: int) -> str:
    rng = random.Random(seed)
    return " ".join("".join(rng.choices(SYLLABLES, k=3)) for _ in range(count)).capitalize()


def watch_rows(count: int) -> Iterator[dict[str, object]]:
    """One row in ten has no DOI, and one in two a PMID, much as in the real file."""
    for n in range(count, 0, -1):
        yield {
            "Record ID": n,
            "Title": words(f"row {n}", 9),
            "Author": f"Ada {words(f'author {n}', 1)}",
            "RetractionDate": "3/14/2024 0:00",
            "OriginalPaperDate": "1/15/2019 0:00",
            "OriginalPaperDOI": f"10.5555/row.{n}" if n % 10 else "unavailable",
            "OriginalPaperPubMedID": 30_000_000 + n if n % 2 else 0,
            "RetractionNature": "Retraction",
            "Reason": "Paper Mill;",
        }


def crossref_items(count: int) -> Iterator[dict[str, Any]]:
    """Articles and their notices, each naming the other."""
    for n in range(count):
        article, notice = f"10.5555/article.{n}", f"10.5555/notice.{n}"
        link = {"type": NOTICE_TYPES[n % 5], "updated": {"date-parts": [[2024, 3, 14]]}}
        indexed = {"indexed": {"date-time": "2025-01-01T00:00:00Z"}}
        title = LABELS[n % 3] + words(f"article {n}", 9)
        yield {"DOI": article, "title": [title], "updated-by": [link | {"DOI": notice}]} | indexed
        yield {"DOI": notice, "title": ["Notice"], "update-to": [link | {"DOI": article}]} | indexed


def references(papers: int, rows: int, notices: int) -> Iterator[dict[str, str]]:
    rng = random.Random(0)
    for paper in range(1, papers + 1):
        for _ in range(REFERENCES_A_PAPER):
            row, other = rng.randrange(1, rows, 2), rng.randrange(notices)
            name = rng.choice([f"row.{row}", f"article.{other}", f"notice.{other}"])
            yield {"citing_arxiv_id": f"2401.{paper:05}", "raw": f"doi:10.5555/{name}"}


def write_lines(path: Path, items: Iterable[object]) -> None:
    path.write_text("".join(json.dumps(item) + "\n" for item in items))


def write_inputs(folder: Path, rows: int, notices: int, papers: int) -> None:
    with (folder / "watch.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(next(watch_rows(1))))
        writer.writeheader()
        writer.writerows(watch_rows(rows))
    write_lines(folder / "crossref.jsonl", crossref_items(notices))
    write_lines(folder / "references.jsonl", references(papers, rows, notices))
    write_lines(folder / "one.jsonl", [{"id": "one", "title": words("one more", 9)}])


def record_contents(folder: Path) -> dict[str, object]:
    """Every record's observations, digests included."""
    paths = folder.rglob("citation-record.json")
    return {path.parent.name: json.loads(path.read_bytes())["outbound"] for path in paths}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=lambda name: Path(name).absolute())
    parser.add_argument("--rows", type=int, default=72_000)
    parser.add_argument("--notices", type=int, default=10_000)
    parser.add_argument("--papers", type=int, default=500)
    options = parser.parse_args()
    folder = options.folder
    folder.mkdir(parents=True)
    write_inputs(folder, options.rows, options.notices, options.papers)
    release = unpack_release(folder / "release")
    old = Installation(f"sqlite:///{folder}/old.db", folder / "old-records", release)
    new = Installation(f"sqlite:///{folder}/new.db", folder / "new-records")

    steps: dict[str, tuple[object, ...]] = {
        "import retraction-watch": ("import", "retraction-watch", folder / "watch.csv"),
        "the same file again": ("import", "retraction-watch", folder / "watch.csv"),
        "import crossref": ("import", "crossref", folder / "crossref.jsonl"),
        "import of one work": ("import", "csl", folder / "one.jsonl"),
        "import references": ("import", "references", folder / "references.jsonl"),
        "first refresh": ("refresh",),
        "refresh --all": ("refresh", "--all"),
    }
    for name, arguments in steps.items():
        print(f"{name}\n  0.1.0: {old.run(*arguments)}\n  now:   {new.run(*arguments)}")
    listing = folder / "changes.jsonl"
    cost = new.run("changes", "--since", "1d", "--json", output=listing)
    print(f"changes, {len(listing.read_bytes().splitlines()):,} entries: {cost}")

    upgraded = Installation(old.url, folder / "upgraded-records")
    print(f"migrate: {upgraded.run('migrate')}")
    upgraded.run("refresh", "--all")
    before, after = record_contents(old.records), record_contents(upgraded.records)
    same = sum(after.get(paper) == observations for paper, observations in before.items())
    print(f"records whose observations the upgrade left as they were: {same} of {len(before)}")


if __name__ == "__main__":
    main()
