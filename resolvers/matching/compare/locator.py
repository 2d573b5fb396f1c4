"""Whether a reference gives the volume and first page of a work."""

import re
from enum import IntEnum

from resolvers.matching.locators import Locator
from resolvers.matching.printed import PrintedReference
from resolvers.matching.venues import venue_name
from resolvers.model.work import Work

# A range of pages: "193-204", "73–144", "88--104".
_PAGE_RANGE = re.compile(r"(?<![\d./-])0*(\d{1,6}) ?-+ ?(\d{1,6})(?![\d/-])")
# A single page: "page 411", "p. 87".
_ONE_PAGE = re.compile(r"\b(?:pages? |pp?\. ?)\d{3,5}\b(?! ?-)")
# Days, which look like pages: "June 14-19, 2020", "14-19 June".
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAYS = re.compile(rf"\b{_MONTH} ?\d\d? ?-+ ?\d\d?\b|\b\d\d? ?-+ ?\d\d?,? {_MONTH}")
_LONGEST_MONTH = 31
_MOST_ISSUES = 12
# Letters and supplements are paged apart from the rest of their volume. Other letters ("A151",
# "R6053", "e1003") are often left out.
LETTER_PAGE = "l"
_SUPPLEMENT_PAGE = "s"


class PageLevel(IntEnum):
    """More is better. `SAME` takes the volume too, where the work has one."""

    DIFFERENT = 0
    UNKNOWN = 1
    SAME = 2


def compare_pages(printed: PrintedReference, work: Work, held: Locator) -> PageLevel:
    """Looks for the work's numbers in the whole text, as the parser may have missed them."""
    if not held.page:
        return PageLevel.UNKNOWN
    if held.page in printed.numbers:
        if _is_in_other_series(printed, held):
            return PageLevel.DIFFERENT
        if _follows_volume(printed, held) if held.volume else _is_telling(printed, held):
            return PageLevel.SAME
        if printed.locator.page in (held.page, None):
            return PageLevel.UNKNOWN
    ours = printed.locator
    if ours.page and _is_in_other_volume(printed, held):
        return PageLevel.DIFFERENT
    if ours.page and ours.month and held.month:
        return PageLevel.DIFFERENT
    # Pages counted from 1 and article numbers are different ways to say the same thing.
    if held.page in printed.numbers or _is_counted_from_one(held) or ":" in (work.page or ""):
        return PageLevel.UNKNOWN
    if ours.page and ours.volume and held.volume:
        return PageLevel.DIFFERENT if _is_other_page(ours, held) else PageLevel.UNKNOWN
    if held.volume and not held.last_page:
        return PageLevel.UNKNOWN
    if len(printed.numbers) <= bool(printed.reference.year):
        return PageLevel.UNKNOWN  # Only saves time: there is no number but the year.
    return PageLevel.DIFFERENT if _prints_pages(printed.without_addresses) else PageLevel.UNKNOWN


def _is_counted_from_one(locator: Locator) -> bool:
    return locator.page == "1" and not locator.page_letter


def _is_in_other_volume(printed: PrintedReference, held: Locator) -> bool:
    """In a journal numbered by year, the month does the volume's job."""
    ours = printed.locator
    if held.volume:
        return bool(ours.volume or ours.month) and held.volume not in printed.numbers
    return bool(held.month and ours.volume) and not _gives_month(printed, held)


def _gives_month(printed: PrintedReference, held: Locator) -> bool:
    year_and_month = f"{(held.year or 0) % 100}{held.month:02}".lstrip("0")
    return str(held.month) in printed.numbers or year_and_month in printed.numbers


def _is_in_other_series(printed: PrintedReference, held: Locator) -> bool:
    """Whether one side has page L23 or S23, and the other plain page 23."""
    ours = printed.locator
    if ours.page != held.page or ours.page_letter == held.page_letter:
        return False
    if ours.page_letter and held.page_letter:
        return True
    lettered, plain = (ours, held) if ours.page_letter else (held, ours)
    # The name of the series does the letter's job: "ApJL, 848, 12".
    if lettered.page_letter == LETTER_PAGE:
        return not venue_name(plain.venue).is_letters
    return lettered.page_letter == _SUPPLEMENT_PAGE and not venue_name(plain.venue).is_supplement


def _follows_volume(printed: PrintedReference, held: Locator) -> bool:
    numbers = printed.numbers
    if held.volume not in numbers:
        return False
    return held.page in numbers[numbers.index(held.volume) + 1 :]


def _is_telling(printed: PrintedReference, held: Locator) -> bool:
    """Whether a page means something with no volume beside it."""
    if held.month:
        return _gives_month(printed, held)
    if printed.locator.page not in (held.page, None):
        return False  # The number is the volume or the issue.
    if len(held.page or "") > 1 or not printed.has_title:
        return True
    starts = (first for first, _ in _PAGE_RANGE.findall(printed.without_addresses))
    return held.page != "1" and held.page in starts


def _is_other_page(ours: Locator, held: Locator) -> bool:
    """For two different numbers in one volume: whether both are first pages, counted alike."""
    if _is_counted_from_one(ours) or ours.page_letter != held.page_letter:
        return False
    if ours.last_page:
        return held.last_page is not None
    if not ours.page_letter and int(ours.page or 0) <= _MOST_ISSUES:
        return False  # The issue, as in "8, 4 (2012)".
    if held.last_page and int(held.page or 0) < int(ours.page or 0) <= held.last_page:
        return False  # The page of the quoted passage.
    return abs(len(ours.page or "") - len(held.page or "")) <= 1


def _prints_pages(text: str) -> bool:
    ranges = _PAGE_RANGE.findall(text)
    if any(int(last) <= _LONGEST_MONTH for _, last in ranges):
        ranges = _PAGE_RANGE.findall(_DAYS.sub("", text))
    return any(first != "1" for first, _ in ranges) or _ONE_PAGE.search(text) is not None
