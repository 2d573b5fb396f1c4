"""Whether a reference gives the year of a work."""

from enum import IntEnum

from resolvers.matching import thresholds
from resolvers.matching.locators import Locator
from resolvers.matching.printed import PrintedReference
from resolvers.model.work import Work


class YearLevel(IntEnum):
    """How far the years agree; more is better."""

    FAR = 0
    UNKNOWN = 1
    # One apart, or as long after a preprint as journals take.
    NEAR = 2
    SAME = 3


def compare_year(printed: PrintedReference, work: Work, locator: Locator) -> YearLevel:
    """A preprint has two years that count: its own, and that of its journal."""
    year = printed.reference.year
    if not year or not work.year:
        return YearLevel.UNKNOWN
    if work.arxiv_id and work.arxiv_id.startswith(f"{year}."):
        # Extractors take "1909" from the id 1909.11942, so it shows nothing either way.
        return YearLevel.SAME if year == work.year else YearLevel.UNKNOWN
    if year in (work.year, locator.year):
        return YearLevel.SAME
    years_later = year - work.year
    if abs(years_later) == 1 or (locator.year and abs(year - locator.year) == 1):
        return YearLevel.NEAR
    if work.arxiv_id and years_later > 0:
        in_press = years_later <= thresholds.MAX_YEARS_IN_PRESS
        # A preprint is also cited by the year of its latest version.
        if in_press or printed.cites_preprint:
            return YearLevel.NEAR
    # The parser may have picked the wrong one of two years.
    return YearLevel.UNKNOWN if str(work.year) in printed.numbers else YearLevel.FAR
