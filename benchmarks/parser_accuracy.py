"""Scores `parse_reference` on labelled strings, the training half and the held-out half apart.

    python -m benchmarks.parser_accuracy SAMPLES [--misses FIELD]

SAMPLES holds gold and papers. Misses are listed for the training half only.
"""

import argparse
import gzip
import json
import re
import time
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz

from resolvers.model.reference import Reference
from resolvers.parsing.reading import parse_reference

FIELDS = ("title", "year", "first_author", "doi", "arxiv_id")
Row = dict[str, Any]


def read_rows(folder: Path) -> list[Row]:
    files = sorted(folder.glob("*.jsonl"))
    return [json.loads(line) for path in files for line in path.read_bytes().splitlines()]


def read_papers(folder: Path) -> list[Row]:
    return [
        {"raw": reference["text"], "expect": reference, "doc": path.parent.name}
        for path in sorted(folder.glob("*/truth.json"))
        for reference in json.loads(path.read_bytes())["references"]
    ]


def is_held_out(row: Row) -> bool:
    """References of one document share a style, so they stay on one side where that is known."""
    return bool(zlib.crc32((row.get("doc") or row["raw"]).encode()) & 1)


def is_right(field: str, wanted: Any, reference: Reference) -> bool:
    if field == "first_author":
        return _fold(wanted) in _fold("".join(reference.authors[:1]))
    found = getattr(reference, field)
    if field == "title" and wanted and found:
        return fuzz.ratio(_fold(wanted), _fold(found)) >= 95
    return str(wanted).lower() == str(found).lower()


def score(rows: list[Row], show: str | None = None) -> dict[str, float]:
    """Percent right where a field is printed; `invented` is the percent given where it is not."""
    asked, right = Counter[str](), Counter[str]()
    for row in rows:
        reference = parse_reference(row["raw"])
        for field in row["expect"].keys() & FIELDS:
            wanted = row["expect"][field]
            if field == "first_author" and not wanted:
                continue
            name = field if wanted else "invented"
            asked[name] += 1
            right[name] += (correct := is_right(field, wanted, reference))
            if not correct and name == show:
                found = (
                    reference.authors[:2] if field == "first_author" else getattr(reference, field)
                )
                print(f"{row['raw']}\n    wanted {wanted!r}, found {found!r}")
    right["invented"] = asked["invented"] - right["invented"]
    return {name: round(100 * right[name] / asked[name], 2) for name in sorted(asked)}


def share(answers: list[bool]) -> float:
    return round(100 * sum(answers) / len(answers), 2)


def right_locations(rows: list[Row], records: dict[str, Row]) -> float:
    """Percent that give a venue, and the volume and first page of the cited work's record."""
    answers = []
    for row in rows:
        record = records.get(row["expect"]["id"], {}) if row["expect"] else {}
        if record.get("volume") and record.get("page"):
            found = parse_reference(row["raw"])
            wanted = _first_number(record["volume"]), _first_number(record["page"])
            is_same = (_first_number(found.volume), _first_number(found.page)) == wanted
            answers.append(is_same and bool(found.venue))
    return share(answers)


def ids_with_a_work_of_their_own(rows: list[Row]) -> float:
    """Percent of the arXiv ids printed in entries that cite several works."""
    answers = []
    for row in rows:
        found = {work.arxiv_id for work in parse_reference(row["raw_with_id"]).cited_works}
        answers += [printed in found for printed in set(row["printed"])]
    return share(answers)


def split_entries(rows: list[Row]) -> float:
    return share([bool(parse_reference(row["raw"]).further_works) for row in rows])


def _first_number(text: object) -> int | None:
    number = re.search(r"[0-9]+", str(text or ""))
    return int(number[0]) if number else None


def report_halves(name: str, rows: list[Row], measure: Callable[[list[Row]], float]) -> None:
    tuned_on = measure([row for row in rows if not is_held_out(row)])
    print(f"{name}: tuned on {tuned_on}, held out {measure(list(filter(is_held_out, rows)))}")


def microseconds_per_string(rows: list[Row]) -> int:
    started = time.process_time()
    for row in rows:
        parse_reference(row["raw"])
    return round(1e6 * (time.process_time() - started) / len(rows))


def _fold(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("--misses", choices=[*FIELDS, "invented"])
    args = parser.parse_args()
    sets = {
        "parsing": read_rows(args.samples / "gold/parsing"),
        "papers": read_papers(args.samples / "papers"),
    }
    for name, rows in sets.items():
        print(name, "tuned on", score([row for row in rows if not is_held_out(row)], args.misses))
        print(name, "held out", score([row for row in rows if is_held_out(row)]))
    gold = args.samples / "gold"
    with gzip.open(gold / "fields/supplement.csl.jsonl.gz") as lines:
        records = {record["id"]: record for record in map(json.loads, lines)}
    fields, matching = read_rows(gold / "fields"), read_rows(gold / "matching")
    report_halves("venue, volume and page", fields, lambda rows: right_locations(rows, records))
    report_halves(
        "ids with their own work", read_rows(gold / "several"), ids_with_a_work_of_their_own
    )
    report_halves("single entries split", fields + matching, split_entries)
    speed = microseconds_per_string(matching)
    print("CPU microseconds per string of gold/matching:", speed)


if __name__ == "__main__":
    main()
