"""Brace matching, for TeX and for BibTeX."""

import re
from collections.abc import Iterator

# A brace that counts, or an escaped character that does not.
_BRACE = re.compile(r"\\.|[{}]")


def outside_braces(marks: re.Pattern[str], text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """The matches of `marks`, which must match braces too, that no group after `start` encloses.

    A closing brace that has no partner is among them.
    """
    depth = 0
    for mark in marks.finditer(text, start):
        if mark[0] == "{":
            depth += 1
        elif not depth:
            yield mark
        elif mark[0] == "}":
            depth -= 1


def group_end(text: str, start: int) -> int:
    """Where the group that opens just before `start` is closed, or the end of the text."""
    closers = (mark.start() for mark in outside_braces(_BRACE, text, start) if mark[0] == "}")
    return next(closers, len(text))
