"""BibTeX's field names and personal names, which biblatex and amsrefs share."""

import re
from collections.abc import Iterator

from producer.extraction.bibliography.described import AND_OTHERS, Description
from producer.extraction.tex.printing import Typesetter, address
from resolvers.model.kinds import WorkKind
from resolvers.normalise import plain_text
from resolvers.text.braces import outside_braces
from resolvers.text.type_names import KINDS_BY_TYPE

# Each field's value as TeX; each name field as "Family, Given and Family, Given".
Fields = dict[str, str]

VENUES = ("journal", "journaltitle", "booktitle", "eventtitle")
PUBLISHERS = ("school", "institution", "publisher", "series", "organization")
NOTES = ("howpublished", "note", "addendum")
# The parts of a name as biber calls them, in the order in which they are printed.
NAME_PARTS = ("given", "prefix", "family", "suffix")
NAME_SEPARATOR = re.compile(r"\\.|[{}]|(?P<at>(?<!\S)and(?!\S))", re.IGNORECASE)
PART_SEPARATOR = re.compile(r"\\.|[{}]|(?P<at>,)")


def describe(entry_type: str, fields: Fields, typesetter: Typesetter) -> Description:
    def first(*names: str) -> str:
        texts = (typesetter.text(fields[name]) for name in names if name in fields)
        return next(filter(None, texts), "")

    def verbatim(name: str) -> str:
        return plain_text(address(fields[name])) if name in fields else ""

    archive = first("archiveprefix", "eprinttype").lower()
    eprint = verbatim("eprint") if archive in ("", "arxiv") else ""
    # Exports put an arXiv id wherever a number may stand.
    numbers = (first(name) for name in ("eid", "number"))
    misplaced_id = next((number for number in numbers if "arxiv" in number.lower()), "")
    names = _split(fields.get("author") or fields.get("editor") or "", NAME_SEPARATOR)
    venue, version = first(*VENUES), first("version")
    return Description(
        authors=tuple(filter(None, (_name(name, typesetter) for name in names))),
        title=": ".join(filter(None, [first("title"), first("subtitle")])),
        venue=venue,
        publisher=first(*PUBLISHERS),
        volume=first("volume"),
        number=first("number"),
        pages=_pages(first("pages"), first("eid", "articleno")),
        date=first("year", "date"),
        kind=_kind(entry_type, venue),
        notes=tuple(filter(None, [*map(first, NOTES), version and f"Version {version}"])),
        doi=verbatim("doi"),
        eprint=eprint or verbatim("arxivid") or misplaced_id,
        pmid=verbatim("eprint") if archive == "pubmed" else verbatim("pmid"),
        url=verbatim("url"),
    )


def _pages(pages: str, article_number: str) -> str:
    """An article that has a number counts its pages from 1."""
    is_count = not pages or pages.startswith(("1–", "1-"))
    return article_number if is_count and article_number.isalnum() else pages


def _kind(entry_type: str, venue: str) -> str | None:
    """In BibTeX the title of an @inbook is the book's; in biblatex, the chapter's."""
    if entry_type == "inbook" and not venue:
        return WorkKind.BOOK.value
    return KINDS_BY_TYPE["bibtex"].get(entry_type)


def _name(tex: str, typesetter: Typesetter) -> str:
    """The name in printed order, from that, "Family, Jr, Given" or "family=F, given=G"."""
    parts = [typesetter.text(part) for part in _split(tex, PART_SEPARATOR)]
    if parts == ["others"]:
        return AND_OTHERS
    pairs = (part.strip('"').partition("=") for part in parts)
    named = {key.strip(): value.strip() for key, _, value in pairs if value}
    if "family" in named:
        return " ".join(named[part] for part in NAME_PARTS if part in named)
    family, *others = parts
    given, suffixes = others[-1:], others[:-1]
    return " ".join(filter(None, [*given, family, *suffixes]))


def _split(tex: str, separator: re.Pattern[str]) -> Iterator[str]:
    """Split outside braces only: "{Barnes and Noble, Inc.}" is one name."""
    start = 0
    for mark in outside_braces(separator, tex):
        if mark["at"]:
            yield tex[start : mark.start()]
            start = mark.end()
    yield tex[start:]
