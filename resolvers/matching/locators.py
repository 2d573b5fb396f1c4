"""Where a work was printed: venue, volume, first page and year."""

import re
from typing import NamedTuple

from resolvers.model.work import Work
from resolvers.text.years import YEAR_DIGITS

# A number without the zeros that pad it: "JHEP 0010 (2000) 028".
_NUMBER = re.compile(r"0*(\d+)")
# A year in brackets, which no page can be mistaken for: "Mod.Phys.Lett. A8 (1993) 2011-2022".
_BRACKETED_YEAR = re.compile(rf"\([A-Za-z. ]{{0,12}}({YEAR_DIGITS})\)")
# Any other year, though not one end of a page range: "Phys.Rev.D76:013009,2007".
_BARE_YEAR = re.compile(r"(?<![\d–-])((?:19|20)\d\d)(?![\d–-])")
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
    """`volume` is None where the year does its job, as in proceedings."""

    venue: str = ""
    volume: str | None = None
    page: str | None = None
    year: int | None = None
    # In a journal numbered by year, where pages start again each month.
    month: int | None = None


_NOWHERE = Locator()


def locator_of(work: Work) -> Locator:
    venue = work.venue or ""
    if work.arxiv_id and not work.page:
        locator = _read_journal_ref(venue) if venue else _NOWHERE
    else:
        locator = Locator(venue, _first_number(work.volume), _first_number(work.page), work.year)
    if locator.volume and _NUMBERED_BY_YEAR.match(venue):
        month = None if locator.volume == str(locator.year) else int(locator.volume[-2:])
        return locator._replace(volume=None, month=month)
    return locator


def _first_number(text: str | None) -> str | None:
    number = _NUMBER.search(text) if text else None
    return number[1] if number else None


def _read_journal_ref(text: str) -> Locator:
    year = _BRACKETED_YEAR.search(text) or _BARE_YEAR.search(text)
    rest = _ISSUE.sub(" ", f"{text[: year.start()]} {text[year.end() :]}" if year else text)
    first = _NUMBER.search(rest)
    printed = int(year[1]) if year else None
    if not first:
        return Locator(rest, year=printed)
    venue, page = rest[: first.start()], _first_number(rest[first.end() :])
    if not page and _NUMBERED_BY_YEAR.match(venue):
        return Locator(venue, None, first[1], printed)
    return Locator(venue, first[1], page, printed)
