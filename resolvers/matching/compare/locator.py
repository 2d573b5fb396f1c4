"""Whether a reference gives the year, pages and venue of a work."""

import re
from enum import IntEnum

from resolvers.matching.locators import Locator
from resolvers.matching.printed import PrintedReference
from resolvers.matching.titles import comparable_title
from resolvers.matching.words import fold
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
_LONGEST_MONTH = 31


class PageLevel(IntEnum):
    """More is better. `SAME` takes the volume too, where the work has one."""

    DIFFERENT = 0
    UNKNOWN = 1
    SAME = 2


def differ_in_edition(printed: PrintedReference, work: Work) -> bool:
    """Whether both say which edition of a book they are, and say differently."""
    if not work.edition and "dition" not in comparable_title(work):
        return False
    ours = _EDITION.search(printed.folded)
    theirs = _EDITION.search(fold(f"{work.edition or ''} edition. {comparable_title(work)}"))
    return bool(ours and theirs and _ordinal(ours[1]) != _ordinal(theirs[1]))


def _ordinal(word: str) -> str:
    return str(_ORDINALS.index(word) + 1) if word in _ORDINALS else word


def compare_pages(printed: PrintedReference, work: Work, locator: Locator) -> PageLevel:
    if not locator.page:
        return PageLevel.UNKNOWN
    numbers = printed.numbers
    if locator.page in numbers:
        if not locator.volume:
            return PageLevel.SAME if _is_telling(printed, locator) else PageLevel.UNKNOWN
        before = numbers[: len(numbers) - 1 - numbers[::-1].index(locator.page)]
        return PageLevel.SAME if locator.volume in before else PageLevel.UNKNOWN
    # Pages counted from 1 and article numbers are different ways to say the same thing.
    numbered = locator.volume and not _PAGE_RANGE.search(fold(work.page or work.venue or ""))
    if locator.page == "1" or numbered or ":" in (work.page or ""):
        return PageLevel.UNKNOWN
    return PageLevel.DIFFERENT if _prints_pages(printed.without_addresses) else PageLevel.UNKNOWN


def _is_telling(printed: PrintedReference, locator: Locator) -> bool:
    """Whether a page means something with no volume beside it."""
    if locator.month:
        months = (f"{locator.month}", f"{(locator.year or 0) % 100}{locator.month:02}".lstrip("0"))
        return any(month in printed.numbers for month in months)
    if len(locator.page or "") > 1 or not printed.has_title:
        return True
    starts = (first for first, _ in _PAGE_RANGE.findall(printed.without_addresses))
    return locator.page != "1" and locator.page in starts


def _prints_pages(text: str) -> bool:
    ranges = _PAGE_RANGE.findall(text)
    if any(int(last) <= _LONGEST_MONTH for _, last in ranges):
        ranges = _PAGE_RANGE.findall(_DAYS.sub("", text))
    return any(first != "1" for first, _ in ranges) or _ONE_PAGE.search(text) is not None
