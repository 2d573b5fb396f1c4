"""Instants, held as whole microseconds since 1970 UTC, and the record's spellings of them."""

import time
from datetime import UTC, datetime, timedelta
from functools import lru_cache

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
# strftime would follow the locale.
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


def now() -> int:
    return time.time_ns() // 1000


def days(count: float) -> int:
    return round(count * DAY)


def by_the_next_run(wait: int) -> int:
    """A wait, shortened so that what one night's run does late is due when the next one starts."""
    return wait - min(wait // 3, 8 * HOUR)


def from_datetime(moment: datetime) -> int:
    """A time with no zone is taken as UTC."""
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _MICROSECOND


def to_datetime(instant: int) -> datetime:
    return _EPOCH + _MICROSECOND * instant


def parse(text: str) -> int:
    return from_datetime(datetime.fromisoformat(text.strip().upper()))


@lru_cache(maxsize=1 << 16)
def spell_microseconds(instant: int) -> str:
    return to_datetime(instant).isoformat(timespec="microseconds")[:26] + "Z"


def spell_seconds(instant: int) -> str:
    return spell_microseconds(instant)[:19] + "Z"


def spell_minute(instant: int) -> str:
    return spell_microseconds(instant)[:16] + ":00Z"


def spell_receipt(instant: int) -> str:
    return spell_microseconds(instant)[:26].rstrip("0").removesuffix(".") + "+00:00"


def spell_day(instant: int) -> str:
    moment = to_datetime(instant)
    return f"{moment.day} {_MONTHS[moment.month - 1]} {moment.year}"
