"""BibTeX's field names and personal names, which biblatex and amsrefs share."""

import re
from collections.abc import Iterator

from producer.extraction.bibliography.described import Description
from producer.extraction.tex.printing import Typesetter, address
from resolvers.normalise import plain_text

# Each field's value as TeX; each name field as "Family, Given and Family, Given".
Fields = dict[str, str]

VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher", "series")
NOTES = ("howpublished", "note", "addendum")
NAME_SEPARATOR = re.compile(r"\\.|[{}]|(?P<at>(?<!\S)and(?!\S))", re.IGNORECASE)
PART_SEPARATOR = re.compile(r"\\.|[{}]|(?P<at>,)")


def describe(fields: Fields, typesetter: Typesetter) -> Description:
    def first(*names: str) -> str:
        texts = (typesetter.text(fields[name]) for name in names if name in fields)
        return next(filter(None, texts), "")

    def verbatim(name: str) -> str:
        return plain_text(address(fields.get(name, "")))

    archive = first("archiveprefix", "eprinttype").lower()
    names = fields.get("author") or fields.get("editor") or ""
    return Description(
        authors=tuple(filter(None, (_name(n, typesetter) for n in _split(names, NAME_SEPARATOR)))),
        title=": ".join(filter(None, [first("title"), first("subtitle")])),
        venue=first(*VENUES, "organization"),
        volume=first("volume"),
        number=first("number"),
        pages=first("pages", "eid"),
        date=first("year", "date"),
        notes=tuple(filter(None, map(first, NOTES))),
        doi=verbatim("doi"),
        eprint=(verbatim("eprint") if archive in ("", "arxiv") else "") or verbatim("arxivid"),
        url=verbatim("url"),
    )


def _name(tex: str, typesetter: Typesetter) -> str:
    """ "Given Family", from that, "Family, Given" or "Family, Jr, Given"."""
    parts = [typesetter.text(part) for part in _split(tex, PART_SEPARATOR)]
    if parts == ["others"]:
        return "et al."
    return " ".join(filter(None, [*parts[1:][-1:], parts[0], *parts[1:-1]]))


def _split(tex: str, separator: re.Pattern[str]) -> Iterator[str]:
    """Split outside braces only: "{Barnes and Noble, Inc.}" is one name."""
    depth, start = 0, 0
    for match in separator.finditer(tex):
        depth += (match[0] == "{") - (match[0] == "}")
        if match["at"] and not depth:
            yield tex[start : match.start()]
            start = match.end()
    yield tex[start:]
