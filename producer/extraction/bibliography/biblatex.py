"""The .bbl files of biblatex, which hold fields and not text, in bbl formats 2 and 3."""

import re

from producer.extraction.bibliography.bib_fields import Fields, describe
from producer.extraction.bibliography.described import to_reference
from producer.extraction.bibliography.key_values import read_pairs
from producer.extraction.entries import Entry, check_count
from producer.extraction.tex.printing import Typesetter
from producer.extraction.tex.syntax import Groups

# "\entry{key}{article}{options}"
ENTRY_START = re.compile(r"\\entry\{(?P<key>[^{}]*+)\}\{(?P<kind>[^{}]*+)\}\{(?P<options>[^{}]*+)")
PART = re.compile(
    r"\\(?P<kind>field|list|name|verb)(?:\[[^\[\]]*+\])?\{(?P<name>\w+)\}"
    r"(?P<lines>(?:\s*+\\verb [^\n]*+)*+)"
)
# An entry that is there only for others to draw on.
UNLISTED = re.compile(r"\b(?:skipbib|dataonly)\b(?!=false)")
LINE_END_COMMENT = re.compile(r"(?<!\\)%\n\s*")


def read_biblatex(text: str, typesetter: Typesetter) -> list[Entry]:
    """Each key once, though the file repeats it for every sorting and every section."""
    starts = list(ENTRY_START.finditer(text))
    ends = [*(start.start() for start in starts[1:]), len(text)]
    bodies: dict[str, str] = {}
    for start, end in zip(starts, ends, strict=False):
        body = text[start.end() : end]
        # The members of a set are marked as unlisted, but the set prints them.
        if start["kind"] != "set" and ("\\inset{" in body or not UNLISTED.search(start["options"])):
            bodies.setdefault(start["key"], body)
    check_count(list(bodies))
    entries = (
        Entry(key, to_reference(describe(_fields(body), typesetter)))
        for key, body in bodies.items()
    )
    return [entry for entry in entries if entry.reference.raw]


def _fields(body: str) -> Fields:
    groups, fields, position = Groups(body), {}, 0
    while part := PART.search(body, position):
        arguments, position = groups.all_braced(part.end())
        value = LINE_END_COMMENT.sub("", arguments[-1]) if arguments else ""
        if part["kind"] == "verb":
            value = "".join(part["lines"].replace("\\verb ", "").split())
        elif part["kind"] == "name":
            value = " and ".join(map(_name, Groups(value).all_braced(0)[0]))
        elif part["kind"] == "list":
            value = ", ".join(Groups(value).all_braced(0)[0])
        fields[part["name"]] = value
    return fields


def _name(tex: str) -> str:
    parts = Groups(tex).all_braced(0)[0]
    if len(parts) >= 8:  # Format 2: each part, then its initials.
        family, given, prefix, suffix = parts[-8::2]
    else:
        named = dict(read_pairs(parts[-1] if parts else "", {}))
        family, given, prefix, suffix = (
            named.get(part, "") for part in ("family", "given", "prefix", "suffix")
        )
    return f"{{{given} {prefix} {family} {suffix}}}"
