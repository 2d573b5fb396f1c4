"""Remove running headers, footers, page numbers and captions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from producer.extraction.pdf.lines import Line
from producer.extraction.text.cues import CAPTION, is_heading

# "12", "– 12 –", "Page 12 of 30", "xiv", "S4", "17:12".
PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:page )?(?:(?!(?:19|20)\d\d$)s?\d{1,4}(?:(?: of |/|:)\d{1,4})?|[ivx]{1,6})[-–— ]*",
    re.I,
)
# The page number at either end of "12 A. Smith et al." or "Short title 17:12", with any year
# before it, since on some pages the number is read as a line of its own.
NUMBER_AT_END = re.compile(r"^[\d: ]{1,9}|(?:\d{4} )?(?:\d{1,4}(?: of |/|:))?\d{1,4}$")
# A header or a footer has no more rows than this.
MOST_ROWS = 3
LARGEST_HEADER = 11.5


def drop_furniture(pages: list[list[Line]]) -> list[Line]:
    """The lines of all the pages, less those at an edge that are a number or that recur."""
    at_edges = [line for lines in pages for line in _set_off_at_edges(lines)]
    dropped = {line for line in at_edges if PAGE_NUMBER.fullmatch(line.text)}
    dropped.update(_recurring(at_edges))
    return [line for lines in pages for line in _without_captions(lines) if line not in dropped]


def _recurring(lines: list[Line]) -> Iterator[Line]:
    alike: dict[str, list[Line]] = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.baseline):
        words = NUMBER_AT_END.sub("", line.text).strip()
        # Two lists may each open a page. Their headings are in larger type than a running one.
        if any(map(str.isalpha, words)) and not (
            is_heading(line.text) and line.size > LARGEST_HEADER
        ):
            alike[words].append(line)
    for same in alike.values():
        for one, other in pairwise(same):
            if one.page != other.page and other.baseline - one.baseline < 1:
                yield from (one, other)


def _without_captions(lines: list[Line]) -> Iterator[Line]:
    is_caption = False
    for above, line in pairwise(lines[:1] + lines):
        step = above.baseline - line.baseline if line.shares_column(above) else 0
        # A caption may be double-spaced, but then only its last line ends in a full stop.
        reach = 2.3 if is_caption and not above.text.endswith(".") else 1.5
        if not 0 < step < reach * line.size:
            is_caption = bool(CAPTION.match(line.text))
        if not is_caption:
            yield line


def _set_off_at_edges(lines: list[Line]) -> Iterator[Line]:
    """The outermost rows, if a gap parts them from the text."""
    upwards = sorted(lines, key=lambda line: line.baseline)
    for inwards in (upwards, upwards[::-1]):
        for count, (line, inner) in enumerate(pairwise(inwards[: 2 * MOST_ROWS + 1]), 1):
            if abs(inwards[0].baseline - line.baseline) > MOST_ROWS * line.size:
                break
            # The last line of an entry ends in a full stop, and can recur by chance.
            gap = 2.4 if line.text.endswith(".") and not line.text.endswith("al.") else 1.7
            if abs(inner.baseline - line.baseline) > gap * min(line.size, inner.size):
                yield from inwards[:count]
                break
