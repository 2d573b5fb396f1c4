"""Cut a page's characters into runs: stretches that lie in one row of one column."""

import re
from collections import Counter
from collections.abc import Iterator

from producer.extraction.pdf.pages.glyphs import ACCENTS
from producer.extraction.pdf.pages.page import Page, Run
from resolvers.text.hyphens import LINE_END_HYPHEN

# What PDFium takes for a line. A lone carriage return is the "fl" of TeX's bitmap fonts.
PDFIUM_LINE = re.compile(
    rf"[^ \t\r\n{LINE_END_HYPHEN}](?:[^\n\r{LINE_END_HYPHEN}]+|\r(?!\n))*{LINE_END_HYPHEN}?"
)
ACCENTS_AND_SPACE = "".join(ACCENTS) + " "
# Where a piece that PDFium has joined to the wrong row can begin: at a word or a number.
PIECE_START = re.compile(rf"(?<= )[^{ACCENTS_AND_SPACE}]|(?<! )\d")
WORD_START = re.compile(r"(?<= )[^ ]")
# In points.
SMALLEST_DROP = 6
SMALLEST_JUMP_BACK = 20
NARROWEST_GUTTER = 9
# Less than this before a gap is a label or the cell of a table, and not a column of text.
FEWEST_CHARACTERS_IN_COLUMN = 20
FEWEST_ROWS_BESIDE_GUTTER = 4


def find_runs(page: Page) -> list[Run]:
    """The page's runs, in the order in which they are drawn."""
    runs: list[Run] = []
    for found in PDFIUM_LINE.finditer(page.characters):
        start, end = found.start(), found.start() + len(found[0].rstrip(" \t"))
        left, baseline = page.origin(start)
        last = page.ink(last_letter(page, start, end))
        if last.bottom < baseline - SMALLEST_DROP or last.right < left:
            runs += _split_where_text_jumps_back(page, start, end)
        else:
            runs.append((start, end))
    return runs


def last_letter(page: Page, start: int, end: int) -> int:
    """The index of the character that ends a run. PDFium moves some accents behind it."""
    return start + max(len(page.characters[start:end].rstrip(ACCENTS_AND_SPACE)) - 1, 0)


def _split_where_text_jumps_back(page: Page, start: int, end: int) -> Iterator[Run]:
    """PDFium joins a raised label to the row above it, and a line number to the end of its row."""
    reached, height = page.origin(start)
    for found in PIECE_START.finditer(page.characters, start + 1, end):
        left, baseline = page.origin(found.start())
        is_lower = baseline < height - SMALLEST_DROP / 2
        if left < reached - (0 if is_lower else SMALLEST_JUMP_BACK):
            yield _stripped(page, start, found.start())
            start = found.start()
        reached, height = left, baseline
    yield start, end


def _stripped(page: Page, start: int, end: int) -> Run:
    return start, start + len(page.characters[start:end].rstrip(" "))


def find_gutters(page: Page, runs: list[Run]) -> list[float]:
    """Where the gaps between columns lie, on a page that draws its rows across them."""
    rows_with_gap: Counter[int] = Counter()
    for start, end in runs:
        for found in WORD_START.finditer(page.characters, start + FEWEST_CHARACTERS_IN_COLUMN, end):
            before = page.ink(_stripped(page, start, found.start())[1] - 1).right
            after = page.origin(found.start())[0]
            if after - before > NARROWEST_GUTTER:
                rows_with_gap.update(range(round(before) + 2, round(after) - 1))
    if not rows_with_gap:
        return []
    # Of the places that the most rows leave empty, the last is next to the second column.
    rows, place = max((rows, place) for place, rows in rows_with_gap.items())
    return [place] if rows >= max(FEWEST_ROWS_BESIDE_GUTTER, 0.2 * len(runs)) else []


def split_at_gutters(page: Page, runs: list[Run], gutters: list[float]) -> Iterator[Run]:
    """Cut each run that leaps over a gutter. One that has text there, such as a title, stays."""
    for start, end in runs:
        for found in WORD_START.finditer(page.characters, start + 1, end) if gutters else ():
            piece = _stripped(page, start, found.start())
            before, after = page.ink(piece[1] - 1).right, page.origin(found.start())[0]
            if after - before > NARROWEST_GUTTER and any(before < x < after for x in gutters):
                yield piece
                start = found.start()
        yield start, end
