"""Whether a reference gives the year, pages and venue of a work."""

import re
from enum import IntEnum

from resolvers.matching.cited import Cited
from resolvers.matching.places import Place
from resolvers.matching.text import fold
from resolvers.matching.titles import full_title
from resolvers.model.work import Work

# A range of pages: "193-204", "73–144", "88--104".
_PAGE_RANGE = re.compile(r"(?<![\d./-])0*(\d{1,6}) ?-+ ?(\d{1,6})(?![\d/-])")
# A single page: "page 411", "p. 87".
_ONE_PAGE = re.compile(r"\b(?:pages? |pp?\. ?)\d{3,5}\b(?! ?-)")
# Days, which look like pages: "June 14-19, 2020", "14-19 June".
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAYS = re.compile(rf"\b{_MONTH} ?\d\d? ?-+ ?\d\d?\b|\b\d\d? ?-+ ?\d\d?,? {_MONTH}")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
# "3rd ed.", "Second Edition", "2nd edn".
_EDITION = re.compile(rf"\b(\d\d?|{'|'.join(_ORDINALS)})(?:st|nd|rd|th)?\.? ed(?:n|ition)?\b")
# How a reference says that it means the preprint.
_PREPRINT = re.compile(r"arxiv|preprint|\bcorr\b|e-?print")

# Years that a preprint may wait for its journal.
_YEARS_IN_PRESS = 3
_LONGEST_MONTH = 31


class Year(IntEnum):
    """More is better."""

    FAR = 0
    UNKNOWN = 1
    NEAR = 2
    SAME = 3


class Pages(IntEnum):
    """More is better. `SAME` takes the volume too, where the work has one."""

    DIFFERENT = 0
    UNKNOWN = 1
    SAME = 2


def compare_years(cited: Cited, work: Work, place: Place) -> Year:
    year = cited.reference.year
    if not year or not work.year:
        return Year.UNKNOWN
    if year in (work.year, place.year):
        return Year.SAME
    late = year - work.year
    if abs(late) == 1 or (place.year and abs(year - place.year) == 1):
        return Year.NEAR
    if work.arxiv_id and late > 0 and (late <= _YEARS_IN_PRESS or cites_preprint(cited)):
        return Year.NEAR
    # The parser may have picked the wrong one of two years.
    return Year.UNKNOWN if str(work.year) in cited.numbers else Year.FAR


def differ_in_edition(cited: Cited, work: Work) -> bool:
    """Whether both say which edition of a book they are, and say differently."""
    if not work.edition and "dition" not in full_title(work):
        return False
    ours = _EDITION.search(cited.folded)
    theirs = _EDITION.search(fold(f"{work.edition or ''} edition. {full_title(work)}"))
    return bool(ours and theirs and _ordinal(ours[1]) != _ordinal(theirs[1]))


def _ordinal(word: str) -> str:
    return str(_ORDINALS.index(word) + 1) if word in _ORDINALS else word


def cites_preprint(cited: Cited) -> bool:
    return _PREPRINT.search(cited.folded) is not None


def compare_pages(cited: Cited, work: Work, place: Place) -> Pages:
    if not place.page:
        return Pages.UNKNOWN
    numbers = cited.numbers
    if place.page in numbers:
        if not place.volume:
            return Pages.SAME if _is_telling(cited, place) else Pages.UNKNOWN
        before = numbers[: len(numbers) - 1 - numbers[::-1].index(place.page)]
        return Pages.SAME if place.volume in before else Pages.UNKNOWN
    # Pages counted from 1 and article numbers are different ways to say the same thing.
    numbered = place.volume and not _PAGE_RANGE.search(fold(work.page or work.venue or ""))
    if place.page == "1" or numbered or ":" in (work.page or ""):
        return Pages.UNKNOWN
    return Pages.DIFFERENT if _prints_pages(cited.without_addresses) else Pages.UNKNOWN


def _is_telling(cited: Cited, place: Place) -> bool:
    """Whether a page means something with no volume beside it."""
    if place.month:
        months = (f"{place.month}", f"{(place.year or 0) % 100}{place.month:02}".lstrip("0"))
        return any(month in cited.numbers for month in months)
    if len(place.page or "") > 1 or not cited.has_title:
        return True
    starts = (first for first, _ in _PAGE_RANGE.findall(cited.without_addresses))
    return place.page != "1" and place.page in starts


def _prints_pages(text: str) -> bool:
    ranges = _PAGE_RANGE.findall(text)
    if any(int(last) <= _LONGEST_MONTH for _, last in ranges):
        ranges = _PAGE_RANGE.findall(_DAYS.sub("", text))
    return any(first != "1" for first, _ in ranges) or _ONE_PAGE.search(text) is not None
