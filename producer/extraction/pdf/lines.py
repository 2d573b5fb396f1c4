"""Turn a page into printed lines, in reading order."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from producer.extraction.pdf.glyphs import ACCENTS, spell
from producer.extraction.pdf.line_numbers import drop_line_numbers
from producer.extraction.pdf.page import Page
from resolvers.text.hyphens import LINE_END_HYPHEN

# What PDFium takes for a line. A lone carriage return is the "fl" of TeX's bitmap fonts.
RUN = re.compile(
    rf"[^ \t\r\n{LINE_END_HYPHEN}](?:[^\n\r{LINE_END_HYPHEN}]+|\r(?!\n))*{LINE_END_HYPHEN}?"
)
# "12A. Einstein": a label set as a superscript, as in AIP and older APS journals.
LEADING_NUMBER = re.compile(r"(\d{1,4})\)?\s*(?=[^\d\s.,)])")
ACCENTS_AND_SPACE = "".join(ACCENTS) + " "


@dataclass(slots=True, eq=False)
class Line:
    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    # Counts up within a page each time the text goes back to the top.
    column: int = 0
    links: tuple[str, ...] = ()
    # It ends in a link to another place in the paper.
    ends_in_jump: bool = False

    def shares_column(self, other: "Line") -> bool:
        return self.column == other.column and self.page == other.page

    def has_size(self, size: float) -> bool:
        return abs(self.size - size) < 0.12 * size


Entry = list[Line]


def text_of(lines: Iterable[Line]) -> str:
    return " ".join([line.text for line in lines])


def read_lines(page: Page) -> list[Line]:
    characters = page.characters
    runs = [(m.start(), m.start() + len(m[0].rstrip(" \t"))) for m in RUN.finditer(characters)]
    lines: list[Line] = []
    extents: list[list[tuple[int, int]]] = []
    for start, end in drop_line_numbers(page, runs):
        line = _measure(page, start, end)
        if not line.size:
            continue
        if lines and _is_same_row(lines[-1], line):
            _extend(lines[-1], line)
            extents[-1].append((start, end))
        else:
            lines.append(line)
            extents.append([(start, end)])
    for line, extent in zip(lines, extents, strict=True):
        line.text = _mark_raised_label(page, extent[0][0], line, spell(page, extent, line.size))
    lines = [line for line in lines if line.text]
    _number_columns(lines)
    _attach_links(page, lines)
    return lines


def _measure(page: Page, start: int, end: int) -> Line:
    """Either end may be a superscript or a small capital, so the larger speaks for the line."""
    # PDFium moves some accents to the end of their line.
    last = start + max(len(page.characters[start:end].rstrip(ACCENTS_AND_SPACE)) - 1, 0)
    left, baseline = page.origin(start)
    size, last_size = page.size(start), page.size(last)
    if size and last_size > 1.15 * size:
        size, baseline = last_size, page.origin(last)[1]
    return Line("", page.number, left, page.ink(last).right, baseline, size)


def _is_same_row(line: Line, rest: Line) -> bool:
    """PDFium breaks a line at superscripts, raised accents and fractions."""
    size = max(line.size, rest.size)
    return (
        abs(line.baseline - rest.baseline) < 0.62 * size
        and line.left - size < rest.left < line.right + 8 * size
    )


def _extend(line: Line, rest: Line) -> None:
    if rest.right - rest.left > line.right - line.left:
        line.size, line.baseline = rest.size, rest.baseline
    line.right = max(line.right, rest.right)


def _mark_raised_label(page: Page, start: int, line: Line, text: str) -> str:
    number = LEADING_NUMBER.match(text)
    if number and page.origin(start)[1] > line.baseline + 0.2 * line.size:
        return f"^{number[1]} {text[number.end() :]}"
    return text


def _number_columns(lines: list[Line]) -> None:
    for above, line in pairwise(lines):
        line.column = above.column + (line.baseline > above.baseline - 0.3 * line.size)


def _attach_links(page: Page, lines: list[Line]) -> None:
    rows = sorted(lines, key=lambda line: line.baseline)
    heights = [line.baseline + 0.3 * line.size for line in rows]
    for box, target in page.links():
        for line in rows[bisect_left(heights, box.bottom) : bisect_left(heights, box.top)]:
            if box.right <= line.left or line.right <= box.left:
                continue
            if not target:
                line.ends_in_jump |= box.right > line.right - 0.7 * line.size
            elif target not in line.links:
                line.links += (target,)
