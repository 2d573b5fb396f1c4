"""amsrefs lists: `\\bib{key}{article}{author={...}, title={...}}`."""

import re
from collections.abc import Iterator

from producer.extraction.bibliography.bib_fields import Fields, describe
from producer.extraction.bibliography.described import to_reference
from producer.extraction.bibliography.key_values import read_pairs
from producer.extraction.entries import check_count
from producer.extraction.tex.printing import Typesetter
from producer.extraction.tex.syntax import Groups
from resolvers.model.reference import Reference

# "\bib*" defines an entry for others to refer to, and prints nothing.
ENTRY_START = re.compile(r"\\bib\s*+\{(?P<key>[^{}]*+)\}\s*+\{(?P<type>[^{}]*+)\}")


def read_amsrefs(text: str, typesetter: Typesetter) -> list[Reference]:
    entries = list(_entries(text))
    check_count(entries)
    references = []
    for start, content in entries:
        reference = to_reference(describe(start["type"].strip(), _fields(content), typesetter))
        references.append(reference._replace(key=start["key"].strip() or None))
    return [reference for reference in references if reference.raw]


def _entries(text: str) -> Iterator[tuple[re.Match[str], str]]:
    groups, position = Groups(text), 0
    while start := ENTRY_START.search(text, position):
        content, position = groups.braced(start.end())
        yield start, content or ""


def _fields(content: str) -> Fields:
    pairs = list(read_pairs(content, {}))
    fields = dict(pairs)
    for role in ("author", "editor"):
        fields[role] = " and ".join(value for name, value in pairs if name == role)
    # A chapter's volume is a list of its own: book={title={...}, date={...}}.
    for container in ("book", "conference"):
        inner = dict(read_pairs(fields.get(container, ""), {}))
        title = inner.pop("title", "" if inner else fields.get(container, ""))
        fields = inner | fields | {"booktitle": fields.get("booktitle") or title}
    return fields
