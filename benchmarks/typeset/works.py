"""Choose the catalog works that the papers cite."""

import gzip
import json
import re
from itertools import islice
from pathlib import Path
from typing import Any

# A CSL-JSON item.
Work = dict[str, Any]

# Works whose text pdfLaTeX can print with no further packages.
TYPESETTABLE = re.compile(r"[A-Za-z0-9 .,:;?()'/áéíóúàèäöüçñøšžčÉÖ-]+")


def sample_works(catalog: Path) -> list[Work]:
    works = []
    for path in sorted(catalog.glob("*.csl.jsonl.gz")):
        with gzip.open(path) as lines:
            works += [json.loads(line) for line in islice(lines, 0, None, 41)]
    return [w for w in works if w.get("container-title") and TYPESETTABLE.fullmatch(_words(w))]


def bibtex_names(work: Work) -> str:
    return " and ".join(f"{a.get('family', '?')}, {a.get('given', '?')}" for a in work["author"])


def _words(work: Work) -> str:
    return f"{bibtex_names(work)} {work['title']} {work['container-title']} {work.get('DOI', '')}"
