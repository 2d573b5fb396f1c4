"""The .bbl files of biblatex, which hold fields and not text, in bbl formats 2 and 3."""

import re

from producer.extraction.bibliography.bib_fields import Fields, describe
from producer.extraction.bibliography.described import to_reference
from producer.extraction.bibliography.key_values import read_pairs
from producer.extraction.entries import check_count
from producer.extraction.tex.printing import Typesetter
from producer.extraction.tex.syntax import Groups
from resolvers.model.reference import Reference

# "\entry{key}{article}{options}"
ENTRY_START = re.compile(r"\\entry\{(?P<key>[^{}]*+)\}\{(?P<kind>[^{}]*+)\}\{(?P<options>[^{}]*+)")
PART = re.compile(
    r"\\(?P<kind>field|list|name|verb)(?:\[[^\[\]]*+\])?\{(?P<name>\w+)\}"
    r"(?P<lines>(?:\s*+\\verb [^\n]*+)*+)"
)
# An entry that is there only for others to draw on.
UNLISTED = re.compile(r"\b(?:skipbib|dataonly)\b(?!=false)")
LINE_END_COMMENT = re.compile(r"(?<!\\)%\n\s*")


def read_biblatex(text: str, typesetter: Typesetter) -> list[Reference]:
    """Each key once, though the file repeats it for every sorting and every section."""
    starts = list(ENTRY_START.finditer(text))
    ends = [*(start.start() for start in starts[1:]), len(text)]
    listed: dict[str, tuple[str, str]] = {}
    for start, end in zip(starts, ends, strict=False):
        content = text[start.end() : end]
        # The members of a set are marked as unlisted, but the set prints them.
        is_printed = "\\inset{" in content or not UNLISTED.search(start["options"])
        if is_printed and start["kind"] != "set":
            listed.setdefault(start["key"], (start["kind"], content))
    check_count(listed)
    references = (
        to_reference(describe(entry_type, _fields(content), typesetter))._replace(key=key or None)
        for key, (entry_type, content) in listed.items()
    )
    return [reference for reference in references if reference.raw]


def _fields(content: str) -> Fields:
    groups, fields, position = Groups(content), {}, 0
    while part := PART.search(content, position):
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
