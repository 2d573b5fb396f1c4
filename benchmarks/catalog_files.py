"""Files in the form of Crossref's public data file, made from the sample folder."""

import gzip
import random
from collections.abc import Callable
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

SHARED = Path(__file__).parents[2] / "shared"
WORKS_PER_FILE = 5000

Json = dict[str, Any]


class Vocabulary(NamedTuple):
    """Words, names and venues as often as real works have them."""

    words: list[str]
    authors: list[Json]
    venues: list[str]


@cache
def _vocabulary() -> Vocabulary:
    with gzip.open(SHARED / "catalog/dblp-journals.csl.jsonl.gz") as lines:
        works = [orjson.loads(line) for line in islice(lines, 0, None, 2)]
    return Vocabulary(
        [word for work in works for word in work["title"].split()],
        [author for work in works for author in work["author"]],
        [work.get("container-title", "") for work in works],
    )


def short_record(chance: random.Random) -> Json:
    """A new work with only the fields that we keep. Its DOI is random, the worst case."""
    words, authors, venues = _vocabulary()
    page = chance.randrange(1, 2000)
    return {
        "DOI": f"10.{chance.randrange(1000, 9999)}/{chance.getrandbits(60):x}",
        "type": "journal-article",
        "title": [" ".join(chance.choices(words, k=chance.randrange(5, 15)))],
        "author": chance.choices(authors, k=chance.randrange(1, 7)),
        "container-title": [chance.choice(venues)],
        "issued": {"date-parts": [[chance.randrange(1960, 2026)]]},
        "volume": str(chance.randrange(1, 120)),
        "page": f"{page}-{page + 9}",
    }


@cache
def _real_records() -> list[Json]:
    with gzip.open(SHARED / "upstream/samples/crossref/datafile-2023-lines.jsonl.gz") as lines:
        return [orjson.loads(line) for line in lines]


def real_sized_record(chance: random.Random) -> Json:
    """A real record with its references, licences and abstract, as a new work."""
    short = short_record(chance)
    return chance.choice(_real_records()) | {"DOI": short["DOI"], "title": short["title"]}


def write_files(folder: Path, works: int, record: Callable[[random.Random], Json]) -> list[Path]:
    """Files that hold this many works, the same for the same folder name. They are made once."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{number}.jsonl.gz" for number in range(works // WORKS_PER_FILE)]
    for path in paths:
        if not path.exists():
            chance = random.Random(f"{folder.name}/{path.name}")
            lines = [orjson.dumps(record(chance)) + b"\n" for _ in range(WORKS_PER_FILE)]
            path.write_bytes(gzip.compress(b"".join(lines), compresslevel=3))
    return paths
