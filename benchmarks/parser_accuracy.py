"""Scores `parse_reference` on labelled strings, the training half and the held-out half apart.

    python -m benchmarks.parser_accuracy SAMPLES [--misses FIELD]

SAMPLES holds gold/parsing, gold/matching and papers. Misses are listed for the training half only.
"""

import argparse
import json
import time
import unicodedata
import zlib
from collections import Counter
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
    speed = microseconds_per_string(read_rows(args.samples / "gold/matching"))
    print("CPU microseconds per string of gold/matching:", speed)


if __name__ == "__main__":
    main()
