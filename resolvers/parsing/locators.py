"""The numbers that place a work in its journal: volume, first page and year.

Patterns read the text's shape, in which every dash is "-".
"""

import re
from functools import lru_cache
from typing import NamedTuple

from resolvers.text.years import YEAR, YEAR_DIGITS

MONTH = (
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
)
_VOLUME_LABEL = r"(?:[Vv]ol(?:ume)?|v|Bd)\.? ?"
_PAGE_LABEL = (
    r"(?:[Pp]ages?|pp?|Pp|[PS](?=[. ])|id|(?:[Aa]rt(?:icle)?\.?|Paper)"
    r"(?: (?:[Nn]o|[Nn]umber|ID|id))?|#)\.? ?"
)
# Chemistry and medicine put the year first: "2014, 1050, 15", "2012 Mar 4;31(4):9501".
_LEADING_YEAR = (
    rf"(?P<leading_year>{YEAR_DIGITS})[a-z]?(?:,? {MONTH}(?:[-/]{MONTH})?(?: [0-9]{{1,2}})?)?"
    rf"(?:\)?(?: ?\[[^\]]{{1,30}}\])?; ?|\)?[,.:]? ?(?={_VOLUME_LABEL}|[A-Z]?[0-9]{{1,4}}[A-Z]?"
    rf"(?:[,:] ?[A-Za-z]{{0,4}}\.? ?[0-9]| ?\((?!{YEAR_DIGITS}))))"
)
# Between the volume and the page: "(3)", "(1999)", "no. 2", or ACM's "51, 1 (Jan. 2008), 107".
_ISSUE_OR_DATE = (
    r"[ ,.]{0,2}\([^()]{1,25}\)"
    r"|[ ,.]{0,2}(?:[Nn](?:o|r|um|umber)?|[Ii]ss(?:ue)?|Suppl|Pt|[Pp]art)\.? ?[0-9][0-9/-]{0,6}"
    rf"|, [0-9]{{1,3}}(?:-[0-9]{{1,2}})?(?= \({MONTH} {YEAR_DIGITS}\)|, Article|, [0-9]+-[0-9]"
    rf"|(?<![0-9]{{3}}) \({YEAR_DIGITS}\), [A-Z]?[0-9]{{1,5}}+(?![0-9]|,? ?[0-9]* ?\())"
    rf"|, (?:{MONTH} )?{YEAR_DIGITS}(?=, pp?\.)"
)
_NUMBERS = re.compile(
    rf"(?:{_LEADING_YEAR}(?:{_VOLUME_LABEL})?(?P<series_before>[A-Z])?)?"
    r"(?P<volume>[0-9]{1,5}+)(?:(?P<series_after>[A-Z])(?![A-Za-z0-9])|[SN][0-9]\b)?"
    # A year in brackets may stand for the volume: "J. Stat. Mech. (2005) P04010".
    r"(?:(?<=\([0-9]{4})\))?(?P<span>-[0-9]{1,4}\b)?"
    rf"(?P<between>(?:{_ISSUE_OR_DATE}){{0,3}})"
    rf"(?:(?:(?!\.[0-9])[ ,.:;]{{1,3}}|(?<=\)))(?:{_PAGE_LABEL})?"
    r"(?P<page>(?:[A-Z]{1,2}|e[a-z]{0,3}|[sr]|i{1,3})?[0-9]{1,10}+(?:[A-Z][0-9]{1,3})?)"
    r"(?![a-z]{2}|\.[0-9]|\+| [a-z]{4})"
    r"(?P<last_page> ?-+ ?[A-Za-z]{0,2}[0-9]+)?)?"
    rf"(?P<date>[a-z]?(?:\([A-Z]{{1,2}}\))?[ ,]{{0,2}}\(?(?:{MONTH} )?{YEAR_DIGITS}[a-z]?\b\)?)?"
)
_WORD_FOLLOWS = re.compile(r" ?[A-Za-z]")
# A whole locator, for telling where one work of an entry has ended.
FULL_LOCATOR = re.compile(
    rf"[0-9][A-Z]?,? ?(?:\({YEAR_DIGITS}\)(?:,? no\. ?[0-9-]+)?[ ,:]{{0,2}}(?:pp?\. ?)?[A-Z]?[0-9]"
    rf"|(?:[,:] ?| )(?:pp?\. ?)?[A-Z]?[0-9]{{1,7}}(?: ?-+ ?[0-9]+)?(?:\([A-Z]\))?"
    rf"(?:,? ?\({YEAR_DIGITS}[a-z]?\)|, ?{YEAR_DIGITS}\b))"
    rf"|{YEAR_DIGITS}[a-z]?(?:, [A-Z][^,;0-9]{{1,40}})?"
    rf"[,;] ?[0-9]{{1,4}}(?: ?\([0-9-]+\))?[,:] ?[A-Z]?[0-9]"
)


class Locator(NamedTuple):
    """`series` is a letter printed on the volume, as in "Phys. Lett. 160B"."""

    volume: str | None
    page: str | None
    year: int | None
    series: str
    end: int


# The parser comes to the same numbers twice: from the authors, and from the title.
@lru_cache(maxsize=4)
def read_locator(shape: str, start: int) -> Locator | None:
    """The locator whose first digit is at `start`; None if a bare year or range stands there."""
    found = _NUMBERS.match(shape, start)
    if not found:
        return None
    leading_year, series_before, volume, series_after, span, between, page, last_page, date = (
        found.groups()
    )
    dated = leading_year or date or between
    year = printed[0] if dated and (printed := YEAR.search(dated)) else None
    if not year and date and (printed := YEAR.search(between)):
        year = printed[0]
    if not year and len(volume) == 4 and YEAR.match(volume) and not _has_other_year(shape, start):
        # "ICML 2019, 12-19" has no volume.
        return Locator(None, page, int(volume), "", found.end()) if page else None
    # "Sci. Rep. 6, 2016" has no page, but "Smith 2009, ApJ, 699, 2016" has.
    may_be_year = page and not (year or last_page) and YEAR.fullmatch(page)
    if may_be_year and not _has_other_year(shape, found.start("page")):
        year, page = page, None
    if not (page or year) and _WORD_FOLLOWS.match(shape, found.end()):
        return None  # Part of a name: "Proc. 5th", "IL-10 inhibits".
    if span and not (page and (between or year)):
        return None
    series = series_before or series_after or ""
    return Locator(volume, page, int(year) if year else None, series, found.end())


def _has_other_year(shape: str, position: int) -> bool:
    """Whether the date of publication stands earlier in the reference."""
    return YEAR.search(shape, 0, position) is not None
