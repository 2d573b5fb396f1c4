"""Remove the line numbers of a manuscript under review.

A *ruler* is the stack of line numbers down one margin of a page.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import NamedTuple

from producer.extraction.pdf.pages.page import Page, Run

# "412 Smith, J.", or "412" alone in a ruler down the margin.
NUMBER_BEFORE = re.compile(r"(\d{1,5})(?: +|$|(?=[^\W\d]))")
# "Springer, 2019. 412": the right column is numbered on its right.
NUMBER_AFTER = re.compile(r" (\d{1,5})$")
# What may lie between a number that stands alone and the next text: breaks and line numbers.
NEXT_TEXT = re.compile(r"\s*+(?:\d{1,5}\s++)?+(?=\S)")
NUMBER_WITHIN = re.compile(r" ?(\d{1,5}) ?")
FEWEST_NUMBERS = 3
FEWEST_TO_REMEMBER = 5
# In points: wider than the space after a raised label.
NARROWEST_GAP = 4.0
FEWEST_LIKE_LABELS = 10
# Every line is numbered, or every fifth or tenth.
STEPS = (1, 5, 10)
# In points: how far the numbers of one ruler stand from each other's edge.
RULER_WIDTH = 6


class Number(NamedTuple):
    value: int
    run: int
    first: int
    last: int
    # What remains of the run without the number.
    rest: Run


class RulerPlace(NamedTuple):
    """Where a ruler stood on some page, and the number that it had reached."""

    left: float
    page: int
    last_value: int


def drop_line_numbers(page: Page, runs: list[Run], known: list[RulerPlace]) -> list[Run]:
    """The runs without their line numbers. The rulers that are found are added to `known`.

    A page with few lines has too few numbers to show a ruler, so those of other pages count too.
    """
    kept, rulers = list(runs), []
    for find in (_numbers_before, _numbers_after):
        apart = [n for n in find(page.characters, kept) if _gap(page, n) > NARROWEST_GAP]
        for stack in _stacks(page, apart):
            raised = [number for number in stack if _is_raised(page, number)]
            if 2 * len(raised) > len(stack):
                continue
            left = page.origin(stack[-1].first)[0]
            is_ruler = _counts_lines(page, stack)
            if is_ruler and len(stack) >= FEWEST_TO_REMEMBER:
                known.append(RulerPlace(left, page.number, stack[-1].value))
            is_ruler = is_ruler or _continues_ruler(page, stack, left, known)
            dropped = [number for number in stack if is_ruler or _is_marginal(page, number)]
            # Strays leave gaps in a ruler, so that it may not seem to count the lines.
            if len(dropped) >= FEWEST_NUMBERS:
                rulers.append(dropped)
            for number in dropped:
                kept[number.run] = number.rest
    for ruler in rulers:
        kept = [piece for run in kept for piece in _around_strays(page, run, ruler)]
    return [(start, end) for start, end in kept if start < end]


def _continues_ruler(page: Page, stack: list[Number], left: float, known: list[RulerPlace]) -> bool:
    """Whether the stack stands where a ruler of a page close by does, with like numbers."""
    for ruler in known[-8:]:
        pages_apart = abs(page.number - ruler.page)
        is_in_place = abs(left - ruler.left) <= RULER_WIDTH and 0 < pages_apart <= 2
        if is_in_place and abs(stack[0].value - ruler.last_value) <= 130 * pages_apart:
            return all(_is_beside_text(page, number) for number in stack)
    return False


def _is_beside_text(page: Page, number: Number) -> bool:
    """A label stands closer to its text than a line number does."""
    return _gap(page, number) > 2 * NARROWEST_GAP


def _around_strays(page: Page, run: Run, ruler: list[Number]) -> Iterator[Run]:
    """PDFium puts a number into the middle of a row that is drawn in pieces: "M426 árk"."""
    start, end = run
    values = range(ruler[0].value - STEPS[-1], ruler[-1].value + STEPS[-1])
    for found in NUMBER_WITHIN.finditer(page.characters, start, end):
        if int(found[1]) not in values:
            continue
        if abs(page.origin(found.start(1))[0] - page.origin(ruler[0].first)[0]) < 2:
            yield start, found.start()
            start = found.end()
    yield start, end


def _numbers_before(text: str, runs: list[Run]) -> Iterator[Number]:
    for index, (start, end) in enumerate(runs):
        if found := NUMBER_BEFORE.match(text, start, end):
            yield Number(int(found[1]), index, start, found.end(1) - 1, (found.end(), end))


def _numbers_after(text: str, runs: list[Run]) -> Iterator[Number]:
    for index, (start, end) in enumerate(runs):
        if found := NUMBER_AFTER.search(text, max(start, end - 6), end):
            yield Number(int(found[1]), index, found.start(1), end - 1, (start, found.start()))


def _neighbour(page: Page, number: Number) -> int | None:
    """The index of the closest character in the number's row, if the row has any text."""
    start, end = number.rest
    if start < end:
        return start if start > number.last else end - 1
    # PDFium may have broken the line after a raised label.
    next_text = NEXT_TEXT.match(page.characters, number.last + 1)
    if not next_text:
        return None
    after = next_text.end()
    return after if abs(page.origin(after)[1] - page.origin(number.last)[1]) <= 6 else None


def _gap(page: Page, number: Number) -> float:
    """The room between a number and the text of its row."""
    neighbour = _neighbour(page, number)
    if neighbour is None:
        return inf
    if neighbour > number.last:
        return abs(page.ink(neighbour).left - page.ink(number.last).right)
    return page.ink(number.first).left - page.ink(neighbour).right


def _is_raised(page: Page, number: Number) -> bool:
    """A superscript is a label. A line number stands on its line's baseline, or anywhere."""
    neighbour = _neighbour(page, number)
    if neighbour is None:
        return False
    rise, size = page.origin(number.first)[1] - page.origin(neighbour)[1], page.size(neighbour)
    return 0.2 * size < rise < 0.55 * size and _gap(page, number) < 6 * size


def _is_marginal(page: Page, number: Number) -> bool:
    """Small and far from its line: enough on a page where floats leave few lines to number."""
    start, end = number.rest
    if start >= end:
        return False
    size = max(page.size(start), page.size(end - 1))
    return page.size(number.first) < 0.8 * size < _gap(page, number)


def _stacks(page: Page, numbers: list[Number]) -> Iterator[list[Number]]:
    """Numbers one above the other, aligned on either side."""
    stacks: list[list[Number]] = []
    reach = -inf
    for left, number in sorted((page.origin(number.first)[0], number) for number in numbers):
        if left > reach:
            stacks.append([])
        stacks[-1].append(number)
        reach = left + RULER_WIDTH
    return (sorted(stack, key=lambda number: number.run) for stack in stacks)


def _counts_lines(page: Page, stack: list[Number]) -> bool:
    """Unlike the labels of a list, line numbers rise by as much as the lines that they pass."""
    if len(stack) < FEWEST_NUMBERS:
        return False
    regular = sum(_is_next(above, below) for above, below in pairwise(stack))
    first = stack[0]
    could_be_labels = (
        stack[1].value == first.value + 1
        and first.rest[0] < first.rest[1]
        and page.size(first.first) > 0.95 * page.size(first.rest[0])
    )
    if could_be_labels:
        return len(stack) >= FEWEST_LIKE_LABELS and regular >= 0.95 * (len(stack) - 1)
    return regular >= 0.7 * (len(stack) - 1)


def _is_next(above: Number, below: Number) -> bool:
    rise, is_alone = below.value - above.value, below.rest[0] >= below.rest[1]
    # Line breaks and a raised label may lie between two rows, but no third row.
    between = min(below.first, below.rest[0]) - max(above.last, above.rest[1])
    if rise > 1:
        return rise in STEPS and below.value % rise == 0
    return rise == 1 and (is_alone or between <= len("\r\n123)\r\n"))
