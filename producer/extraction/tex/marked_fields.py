"""Correct the fields parsed from each entry's text by what the TeX markup says."""

import re
from collections.abc import Callable
from itertools import islice, takewhile
from typing import NamedTuple

from producer.extraction.tex.expansion import Expanded
from producer.extraction.tex.printing import printed
from producer.extraction.tex.syntax import Groups
from resolvers.model.reference import Reference
from resolvers.normalise import squeeze
from resolvers.parsing import with_supplied
from resolvers.parsing.supplied import supplied_location
from resolvers.text.years import YEAR

NEW_BLOCK = re.compile(r"\\newblock(?![A-Za-z])")
# The group of "\emph{Title}" or "{\em Title}".
EMPHASIS = re.compile(r"\\(?:emph|textit|textsl)\s?(?=\{)|(?=\{\\(?:em|it|sl|itshape)(?![A-Za-z]))")
# What shares its block with the title of a web page or a preprint: ", March 2019b."
DATE_AFTER_TITLE = re.compile(rf"(?:, | \()(?:\w{{1,9}}\.? ){{0,2}}{YEAR.pattern}[a-z]?\)?\.?$")
# Where a block holds more than a title: an address, or "12(3):45".
NO_PART_OF_TITLE = re.compile(r"://|www\.|arxiv|\bdoi\b|\d\):? ?\d|\d–\d|\[\w{1,2}(?:/OL)?\]", re.I)
# What follows a title in the AMS and JHEP styles: ", Phys. Rev.".
VENUE_FOLLOWS = re.compile(r", (?!vol|no\.|pp?\.)[^\W\d]")
# The year in natbib's "[Smith et~al.(2019{a})Smith, Jones]" or "[...{Smith}{2019}]".
LABEL_YEAR = re.compile(rf"[({{]({YEAR.pattern})")
QUOTES = {"“": "”", "‘": "’", '"': '"', "`": "'", "«": "»"}
# Fields that a parser may take for the title where the style prints none.
CONTAINERS = ("journal", "series", "publisher", "school", "institution", "all author")


class Marked(NamedTuple):
    parsed: Reference
    source: Expanded
    label: str


def with_marked_fields(entries: list[Marked]) -> list[Reference]:
    titles = _titles_by_position(entries)
    return [_with_marks(entry, title) for entry, title in zip(entries, titles, strict=True)]


def _with_marks(entry: Marked, title_by_position: str | None) -> Reference:
    fields: dict[str, object] = {}
    marked_title = _marked_title(entry.source)
    if entry.parsed.further_works and squeeze(marked_title or "") not in squeeze(
        entry.parsed.own_text
    ):
        marked_title = None  # It is a further work's.
    if title := marked_title or (not entry.parsed.further_works and title_by_position):
        fields["title"] = title
    elif entry.parsed.title and not _unless_container(entry):
        fields["title"] = None
    authors = _marked_authors(entry)
    if entry.parsed.further_works:
        authors = tuple(
            takewhile(lambda name: name in entry.parsed.own_text, dict.fromkeys(authors))
        )
    if authors:
        fields["authors"] = authors
    if year := _marked_year(entry):
        fields["year"] = year
    if not entry.parsed.further_works:
        fields |= _marked_location(entry.source)
    return with_supplied(entry.parsed, **fields)


def _marked_location(source: Expanded) -> dict[str, str]:
    """The first journal, volume and pages that the markup names. Later ones are an erratum's."""
    journal, volume, pages = (
        printed(source.fields.get(name, [""])[0]) for name in ("journal", "volume", "pages")
    )
    if not (journal and volume and pages):
        return {}
    location = supplied_location(journal, volume, pages, kind=None)
    return {name: value for name, value in location.items() if value}


def _marked_title(source: Expanded) -> str | None:
    titles = source.fields.get("title") or source.fields.get("all title")
    return _trimmed(printed(titles[0])) if titles else None


def _unless_container(entry: Marked) -> str | None:
    fields, title = entry.source.fields, squeeze(entry.parsed.title or "")
    if not title:
        return entry.parsed.title
    containers = [printed(value) for name in CONTAINERS for value in fields.get(name, ())]
    # ACM marks a book's own title as "booktitle" too; "in" tells a volume from that.
    volumes = (f"in {printed(value)}" for value in fields.get("booktitle", ()))
    containers += [volume for volume in volumes if volume in entry.parsed.own_text]
    if "journal" in fields:
        containers += map(printed, fields.get("booktitle", ()))  # The issue's own title.
    return None if any(_starts_alike(name, title) for name in containers) else entry.parsed.title


def _marked_authors(entry: Marked) -> tuple[str, ...]:
    """Those of the first work, where REVTeX joins several in one entry."""
    fields = entry.source.fields
    names = fields.get("person") or fields.get("author") or []
    if "all author" in fields:
        names = names[: _count_inside(names, fields["all author"][0])]
    # Some styles put the whole list in one field.
    if len(names) < len(entry.parsed.authors) and len(names) < 2:
        return ()
    return tuple(filter(None, (printed(name).rstrip(",;: ") for name in names)))


def _count_inside(names: list[str], whole: str) -> int:
    position = 0
    for count, name in enumerate(names):
        if (found := whole.find(name, position)) < 0:
            return count
        position = found + len(name)
    return len(names)


def _marked_year(entry: Marked) -> int | None:
    if year := YEAR.search(entry.source.fields.get("year", [""])[0]):
        return int(year[0])
    labelled = LABEL_YEAR.search(entry.label)
    return int(labelled[1]) if labelled and labelled[1] in entry.parsed.own_text else None


def _titles_by_position(entries: list[Marked]) -> list[str | None]:
    """A style sets every title alike, so the place where the parser finds most holds the rest."""
    places: tuple[Callable[[Marked], str | None], ...] = (_second_block, _first_emphasis)
    for place in places:
        titles = [place(entry) for entry in entries]
        agreed = sum(
            squeeze(title) == squeeze(entry.parsed.title or "")
            for title, entry in zip(titles, entries, strict=True)
            if title
        )
        if agreed > len(entries) / 2:
            return titles
    return [None] * len(entries)


def _second_block(entry: Marked) -> str | None:
    first, *others = NEW_BLOCK.split(entry.source.tex, maxsplit=2)
    parsed_title = squeeze(entry.parsed.title or "")
    # Without authors, the title is the first block.
    if not others or (parsed_title and parsed_title in squeeze(printed(first))):
        return None
    text, emphasised = printed(others[0]), _emphasised(others[0])
    if emphasised and text.startswith(emphasised):
        rest = text.removeprefix(emphasised)
        # A book is followed by its publisher; a journal without a title before it, by numbers.
        if rest.startswith(",") or not rest.strip("."):
            is_book = len(others) > 1 or _starts_alike(emphasised, parsed_title)
            return _trimmed(emphasised) if is_book and not rest[:3].strip(", ").isdigit() else None
    text = DATE_AFTER_TITLE.sub("", text) if str(entry.parsed.year) in text[-8:] else text
    if NO_PART_OF_TITLE.search(text) or (emphasised and text.startswith(f"In {emphasised}")):
        return None
    return _trimmed(text) if len(others) > 1 or _starts_alike(text, parsed_title) else None


def _first_emphasis(entry: Marked) -> str | None:
    title = _emphasised(entry.source.tex)
    parsed_title = squeeze(entry.parsed.title or "")
    if _starts_alike(title, parsed_title):
        return _trimmed(title)
    before, _, after = entry.parsed.own_text.partition(title) if title else ("", "", "")
    # Not so a journal, which numbers follow, nor the volume that holds a quoted chapter.
    stands_alone = before.endswith(", ") and "“" not in before and VENUE_FOLLOWS.match(after)
    return _trimmed(title) if stands_alone else None


def _emphasised(tex: str) -> str:
    for match in islice(EMPHASIS.finditer(tex), 2):
        text = printed(Groups(tex).braced(match.end())[0] or "")
        if squeeze(text) != "etal":
            return text
    return ""


def _starts_alike(title: str, squeezed: str) -> bool:
    other = squeeze(title)
    return bool(other and squeezed) and (squeezed in other or squeezed.startswith(other))


def _trimmed(title: str) -> str | None:
    title = title.rstrip(" ,.;:")
    if title and title.endswith(QUOTES.get(title[0], "\0")) and title[0] not in title[1:-1]:
        title = title[1:-1].rstrip(" ,.")
    return title if any(map(str.isalpha, title)) else None
