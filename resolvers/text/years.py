"""What a year of publication looks like."""

import re

# 1500 to 2099, for use inside other patterns.
YEAR_DIGITS = r"(?:(?:1[5-9]|20)[0-9]{2})"
# The year in "2019", "2019-05-01" or "2019a"; no part of a longer number, nor of "1706.03762".
# The look-behind comes last because `re` searches much faster for a pattern that starts with text.
YEAR = re.compile(rf"{YEAR_DIGITS}(?![0-9]|\.[0-9]{{4,5}}(?![0-9]))(?<![0-9]{{5}})")


def first_year(text: str) -> int | None:
    year = YEAR.search(text)
    return int(year[0]) if year else None
