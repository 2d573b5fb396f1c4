"""Where a work was printed: venue, volume, first page and year."""

import re
from functools import lru_cache
from typing import NamedTuple

from resolvers.model.work import Work
from resolvers.text.years import YEAR_DIGITS

# A number without the zeros that pad it: "JHEP 0010 (2000) 028".
_NUMBER = re.compile(r"0*(\d+)")
# A first page with its letter, and perhaps the last page: "L23-L27", "1054".
_PAGES = re.compile(r"(?:\b([A-Za-z]))?0*(\d+)(?: ?[-–]+ ?[A-Za-z]?(\d+))?")
# A year in brackets, which no page can be mistaken for: "Mod.Phys.Lett. A8 (1993) 2011-2022".
_BRACKETED_YEAR = re.compile(rf"\([A-Za-z. ]{{0,12}}({YEAR_DIGITS})\)")
# Any other year of this century or the last, though not one end of a page range:
# "Phys.Rev.D76:013009,2007".
_BARE_YEAR = re.compile(rf"(?<![\d–-])(?=19|20)({YEAR_DIGITS})(?![\d–-])")
# An issue number, which references often leave out: "12(3)", "Vol. 12, No. 3".
_ISSUE = re.compile(
    r"\(\d{1,3}(?:[-/]\d{1,3})?\)|\b(?:no|nr|issue|number)\b\.? ?\d+|(?<=\d)N\d+", re.IGNORECASE
)
# Journals cited by year and month, in several spellings: "JHEP 0207, 010", "JHEP 07 (2002) 010".
_NUMBERED_BY_YEAR = re.compile(
    r"jhep|jcap|jstat|j(?:ournal|\.)? ?(?:of )?(?:high energy phys|cosmol|stat\w*\.? mech)",
    re.IGNORECASE,
)


class Locator(NamedTuple):
    """Numbers have no leading zeros. `volume` is None where the year does its job."""

    venue: str = ""
    volume: str | None = None
    page: str | None = None
    year: int | None = None
    # The "l" of "L23", in lower case.
    page_letter: str = ""
    last_page: int | None = None
    # In a journal numbered by year, where pages start again each month.
    month: int | None = None


_NOWHERE = Locator()


def locator_of(work: Work) -> Locator:
    if work.arxiv_id and not work.page:
        return _read_journal_ref(work.venue) if work.venue else _NOWHERE
    return read_locator(work.venue or "", work.volume, work.page, work.year)


def read_locator(venue: str, volume: str | None, pages: str | None, year: int | None) -> Locator:
    """From the fields as a catalog or a reference gives them."""
    if not volume and not pages:
        return Locator(venue, None, None, year)
    volume, month = first_number(volume), None
    if volume and len(volume) <= 4 and _is_numbered_by_year(venue):
        month = None if volume == str(year) else int(volume[-2:])
        year = year or _year_in_volume(volume)
        volume = None
    found = _PAGES.search(pages) if pages else None
    if not found:
        return Locator(venue, volume, None, year, month=month)
    letter, first, last = found.groups("")
    # The last page may be cut short, as in "1054-9".
    last_page = int(first[: -len(last)] + last) if 0 < len(last) <= len(first) + 1 < 10 else None
    return Locator(venue, volume, first, year, letter.lower(), last_page, month)


def _year_in_volume(volume: str) -> int | None:
    """JHEP's volume 9810 is of October 1998, and 0208 of August 2002."""
    if not 100 < int(volume) < 10_000:
        return None
    year = int(volume[:-2])
    return year + (1900 if year > 90 else 2000)


def first_number(text: str | None) -> str | None:
    number = _NUMBER.search(text) if text else None
    return number[1] if number else None


@lru_cache(maxsize=1 << 16)
def _is_numbered_by_year(venue: str) -> bool:
    return _NUMBERED_BY_YEAR.match(venue) is not None


@lru_cache(maxsize=1 << 12)
def _read_journal_ref(text: str) -> Locator:
    """arXiv's journal-ref is free text, typed by the authors."""
    found_year = _BRACKETED_YEAR.search(text) or _BARE_YEAR.search(text)
    year = int(found_year[1]) if found_year else None
    if found_year:
        text = f"{text[: found_year.start()]} {text[found_year.end() :]}"
    text = _ISSUE.sub(" ", text)
    volume = _NUMBER.search(text)
    if not volume:
        return Locator(text, year=year)
    venue, pages = text[: volume.start()], text[volume.end() :]
    if not _NUMBER.search(pages) and _is_numbered_by_year(venue):
        return read_locator(venue, None, volume[1], year)
    return read_locator(venue, volume[1], pages, year)


def volume_and_page(work: Work) -> tuple[str, str] | None:
    """What finds a work that is cited without its title. The year stands in for no volume."""
    if work.page:
        # A short cut for plain numbers, as this runs for every work that is imported.
        page = work.page.partition("-")[0].lstrip("0")
        number = work.volume.lstrip("0") if work.volume else str(work.year)
        if page.isdecimal() and number.isdecimal() and not _is_numbered_by_year(work.venue or ""):
            return number, page
    elif not work.arxiv_id:
        return None
    locator = locator_of(work)
    volume = locator.volume or locator.year
    return (str(volume), locator.page) if volume and locator.page else None
