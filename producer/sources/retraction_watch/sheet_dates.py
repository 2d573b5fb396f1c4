"""Dates as Retraction Watch writes them, and as spreadsheets write them back."""

import re
from collections.abc import Collection
from datetime import date, timedelta

from producer.errors import InputError

_TIME = r"(?:[ Tt,]+[0-9]{1,2}:[0-9]{2}.{0,20})?"
# "7/4/2026 0:00", unpadded: the publisher's own spelling, which has the month first.
_PUBLISHED = re.compile(r"[1-9][0-9]?/[1-9][0-9]?/[0-9]{4} 0:00")
# "04/07/2026 00:00", "4.7.26", "4. 7. 2026"
_YEAR_LAST = re.compile(
    rf"([0-9]{{1,2}})[/.-] ?([0-9]{{1,2}})[/.-] ?([0-9]{{4}}|[0-9]{{2}}){_TIME}"
)
# "2026-07-04T00:00:00", "2026/7/4", "20260704"
_YEAR_FIRST = re.compile(
    rf"([12][0-9]{{3}})(?:[/.-] ?|(?=[0-9]{{4}}))([0-9]{{1,2}})[/.-]? ?([0-9]{{1,2}}){_TIME}"
)
# "4-Jul-26", "July 4, 2026", "Saturday, 4 July 2026"
_NAMED_MONTH = re.compile(
    r"(?:[a-z]{3,9}, )?(?:([0-9]{1,2})[ .-]{1,2}([a-z]{3,9})|([a-z]{3,9})[ .-]{1,2}([0-9]{1,2}))"
    rf"[ ,.-]{{1,2}}([0-9]{{4}}|[0-9]{{2}}){_TIME}"
)
# "46207": days since the end of 1899, left when a date cell loses its format.
_SERIAL = re.compile(r"([0-9]{5})(?:[.,][0-9]+)?")
_SERIAL_ZERO = date(1899, 12, 30)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# A few dates in the other order are typing errors; more mean that the file is a mixture.
_STRAY_SHARE = 0.01


def read_dates(spellings: Collection[str], today: date) -> dict[str, date]:
    """The date of each readable spelling, all in one day and month order."""
    day_first = _is_day_first(spellings)
    dates = {}
    for written in spellings:
        try:
            dates[written] = _date(written.lower(), day_first, today)
        except ValueError:
            continue
    return dates


def _is_day_first(spellings: Collection[str]) -> bool:
    pairs = {s: (int(m[1]), int(m[2])) for s in spellings if (m := _YEAR_LAST.fullmatch(s))}
    day_first = sorted(s for s, (a, b) in pairs.items() if b <= 12 < a)
    month_first = sorted(s for s, (a, b) in pairs.items() if a <= 12 < b)
    fewer, more = sorted((len(day_first), len(month_first)))
    if fewer > more * _STRAY_SHARE:
        raise InputError(
            f"some dates have the day first ({day_first[0]}) and some the month "
            f"({month_first[0]}); use the file as it was downloaded"
        )
    if more:
        return len(day_first) > len(month_first)
    unclear = sorted(s for s, (a, b) in pairs.items() if a != b and not _PUBLISHED.fullmatch(s))
    if unclear:
        raise InputError(
            f"no date shows whether {unclear[0]} has the day or the month first; "
            "use the file as it was downloaded, or write dates as 2024-03-04"
        )
    return False


def _date(written: str, day_first: bool, today: date) -> date:
    if found := _YEAR_LAST.fullmatch(written):
        day, month = (found[1], found[2]) if day_first else (found[2], found[1])
        return date(_full_year(found[3], today), int(month), int(day))
    if found := _SERIAL.fullmatch(written):
        return _SERIAL_ZERO + timedelta(days=int(found[1]))
    if found := _YEAR_FIRST.fullmatch(written):
        return date(int(found[1]), int(found[2]), int(found[3]))
    if found := _NAMED_MONTH.fullmatch(written):
        month_number = _MONTHS.index((found[2] or found[3])[:3]) + 1
        return date(_full_year(found[5], today), month_number, int(found[1] or found[4]))
    raise ValueError(written)


def _full_year(digits: str, today: date) -> int:
    if len(digits) == 4:
        return int(digits)
    # Issues can be dated next year.
    latest = today.year + 1
    return latest - (latest - int(digits)) % 100
