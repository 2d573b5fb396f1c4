"""`changes`: the stored log of what happened."""

import re
from collections.abc import Iterator
from datetime import datetime

from producer import times
from producer.errors import UsageError
from producer.notices.changes import Change
from producer.store.database import Database
from producer.store.migrations import check_schema
from producer.store.notices.change_reading import changes_since

# "36h", "7d"
_AGE = re.compile(r"([0-9]{1,5}) ?([hd])", re.IGNORECASE)
_HOURS_A_DAY = 24


def read_changes(database: Database, since: datetime | str) -> Iterator[Change]:
    """The changes at or after a time, oldest first. Bad input is refused before the first one."""
    instant = times.from_datetime(since) if isinstance(since, datetime) else _parse_since(since)
    check_schema(database)

    def read() -> Iterator[Change]:
        with database.read() as connection:
            yield from changes_since(connection, instant)

    return read()


def _parse_since(text: object) -> int:
    if age := _AGE.fullmatch(str(text).strip()):
        count = int(age[1])
        return times.now() - times.days(count if age[2].lower() == "d" else count / _HOURS_A_DAY)
    try:
        return times.parse(str(text))
    except ValueError:
        raise UsageError(
            f"{text!r} is no time; write a date (2027-01-04), a time in UTC (2027-01-04T06:00) "
            "or an age (36h, 7d)"
        ) from None
