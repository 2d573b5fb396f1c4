"""Turn a page into printed lines, in the order in which the PDF draws them."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from producer.extraction.pdf.pages.glyphs import spell
from producer.extraction.pdf.pages.line_numbers import RulerPlace, drop_line_numbers
from producer.extraction.pdf.pages.page import Page, Run
from producer.extraction.pdf.pages.runs import (
    find_gutters,
    find_runs,
    last_letter,
    split_at_gutters,
)
from producer.extraction.text.cues import LONGEST_HEADING

# "12A. Einstein": a label set as a superscript, as in AIP and older APS journals.
LEADING_NUMBER = re.compile(r"(\d{1,4})[.)]?\s*(?=[^\d\s.,)])")

# A line's page, left edge and baseline.
Place = tuple[int, float, float]


@dataclass(slots=True, eq=False)
class Line:
    """One printed line. Positions are in points from the bottom left of the page."""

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
    # Known only for lines that are short enough to be headings.
    is_bold: bool = False

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def place(self) -> Place:
        """The same for a line and for the parts into which it is cut."""
        return self.page, self.left, self.baseline

    def shares_column(self, other: Line) -> bool:
        return self.column == other.column and self.page == other.page

    def has_size(self, size: float) -> bool:
        return abs(self.size - size) < 0.12 * size


EntryLines = list[Line]


def text_of(lines: Iterable[Line]) -> str:
    return " ".join([line.text for line in lines])


def read_lines(page: Page, rulers: list[RulerPlace], parts_columns: bool = False) -> list[Line]:
    """The upright lines of a page, without line numbers.

    With `parts_columns`, a row that runs across two columns gives two lines. That takes the
    position of every word, and so is slow.
    """
    runs = drop_line_numbers(page, find_runs(page), rulers)
    gutters = find_gutters(page, runs) if parts_columns else []
    lines: list[Line] = []
    extents: list[list[Run]] = []
    for start, end in split_at_gutters(page, runs, gutters):
        line = _measure(page, start, end)
        if not line.size:
            continue
        if lines and _is_same_row(lines[-1], line, gutters):
            _extend(lines[-1], line)
            extents[-1].append((start, end))
        else:
            lines.append(line)
            extents.append([(start, end)])
    for line, extent in zip(lines, extents, strict=True):
        first, last = extent[0][0], extent[-1][1] - 1
        line.text = _mark_raised_label(page, first, line, spell(page, extent, line.size))
        if len(line.text) <= LONGEST_HEADING and line.text[-1:].isalpha():
            line.is_bold = page.is_bold(last) and page.is_bold(first)
    lines = [line for line in lines if line.text]
    number_columns(lines)
    _attach_links(page, lines)
    return lines


def _measure(page: Page, start: int, end: int) -> Line:
    """Either end may be a superscript or a small capital, so the larger speaks for the line."""
    last = last_letter(page, start, end)
    left, baseline = page.origin(start)
    size, last_size = page.size(start), page.size(last)
    # Chinese or Japanese within a line come from another font, in a size of its own.
    is_first_wide, is_last_wide = (
        "\u2e80" <= page.characters[i] <= "\u9fff" for i in (start, last)
    )
    is_last_surer = last_size > 1.15 * size if is_first_wide == is_last_wide else is_first_wide
    if size and last_size and is_last_surer:
        size, baseline = last_size, page.origin(last)[1]
    return Line("", page.number, left, page.ink(last).right, baseline, size)


def _is_same_row(line: Line, rest: Line, gutters: list[float]) -> bool:
    """PDFium breaks a line at superscripts, raised accents and fractions."""
    size = max(line.size, rest.size)
    return (
        abs(line.baseline - rest.baseline) < 0.62 * size
        and line.left - size < rest.left < line.right + 8 * size
        and not any(line.left < gutter < rest.left for gutter in gutters)
    )


def _extend(line: Line, rest: Line) -> None:
    if rest.width > line.width:
        line.size, line.baseline = rest.size, rest.baseline
    line.right = max(line.right, rest.right)


def _mark_raised_label(page: Page, start: int, line: Line, text: str) -> str:
    """Write a superscript that opens the line as "^12 ", so that it can be read as a label."""
    number = LEADING_NUMBER.match(text)
    if number and page.origin(start)[1] > line.baseline + 0.2 * line.size:
        return f"^{number[1]} {text[number.end() :]}"
    return text


def number_columns(lines: list[Line]) -> None:
    """Start a new column wherever the next line of a page is not below the last."""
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
