"""amsrefs lists: `\\bib{key}{article}{author={...}, title={...}}`."""

import re
from collections.abc import Iterator

from producer.extraction.bibliography.bib_fields import Fields, describe
from producer.extraction.bibliography.described import to_reference
from producer.extraction.bibliography.key_values import read_pairs
from producer.extraction.entries import Entry, check_count
from producer.extraction.tex.printing import Typesetter
from producer.extraction.tex.syntax import Groups

# "\bib*" defines an entry for others to refer to, and prints nothing.
ENTRY_START = re.compile(r"\\bib\s*+\{(?P<key>[^{}]*+)\}\s*+\{[^{}]*+\}")


def read_amsrefs(text: str, typesetter: Typesetter) -> list[Entry]:
    bodies = list(_bodies(text))
    check_count(bodies)
    entries = (
        Entry(key, to_reference(describe(_fields(body), typesetter))) for key, body in bodies
    )
    return [entry for entry in entries if entry.reference.raw]


def _bodies(text: str) -> Iterator[tuple[str, str]]:
    groups, position = Groups(text), 0
    while start := ENTRY_START.search(text, position):
        body, position = groups.braced(start.end())
        yield start["key"].strip(), body or ""


def _fields(body: str) -> Fields:
    pairs = list(read_pairs(body, {}))
    fields = dict(pairs)
    for role in ("author", "editor"):
        fields[role] = " and ".join(value for name, value in pairs if name == role)
    # A chapter's volume is a list of its own: book={title={...}, date={...}}.
    for container in ("book", "conference"):
        inner = dict(read_pairs(fields.get(container, ""), {}))
        title = inner.pop("title", "" if inner else fields.get(container, ""))
        fields = inner | fields | {"booktitle": fields.get("booktitle") or title}
    return fields
