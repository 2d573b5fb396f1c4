"""Measure how a list is set: its type size, its indent and the space between its lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median, median_high
from typing import NamedTuple

from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.endings import opens_section
from producer.extraction.pdf.pages.lines import Line
from producer.extraction.text.cues import is_table_row

# Enough lines to show the layout, and few enough to belong to the list.
SAMPLE_LINES = 40
# Protruding characters move an edge by up to this many points.
EDGE_TOLERANCE = 3.3

# "12See also", "^12 See also".
FOOTNOTE = re.compile(r"[\^*]|\d{1,3}\)? ?[A-Z]")


class Step(NamedTuple):
    """Two lines of one column, one right below the other."""

    above: Line
    line: Line

    @property
    def drop(self) -> float:
        return self.above.baseline - self.line.baseline

    @property
    def shift(self) -> float:
        """How far the lower line is indented against the upper."""
        return self.line.left - self.above.left


class Layout(NamedTuple):
    """The measures of one list, in points."""

    size: float
    # From one baseline to the next: within an entry, and from entry to entry.
    leading: float
    entry_step: float
    # How far an entry's later lines stand right of its first. Negative if the first is indented.
    hang: float
    width: float
    # Where entries start, on even and on odd pages: the margins of a two-sided paper differ.
    edges: tuple[frozenset[int], frozenset[int]]
    # Every line but the last of an entry reaches the right margin.
    is_justified: bool = False

    @property
    def hangs(self) -> bool:
        return self.hang > EDGE_TOLERANCE

    @property
    def is_spaced(self) -> bool:
        """Whether there is more space between entries than within them."""
        return self.entry_step > 1.12 * self.leading

    def knows_edges(self, line: Line) -> bool:
        """Whether entries are known to start in the line's column, on pages of its side."""
        return any(abs(line.left - edge) < self.width / 2 for edge in self.edges[line.page % 2])

    def is_at_start_edge(self, line: Line, shift: float = 0) -> bool:
        parity = line.page % 2 if self.knows_edges(line) else 1 - line.page % 2
        return any(is_at(line, edge + shift) for edge in self.edges[parity])

    def is_at_later_edge(self, line: Line) -> bool:
        return self.is_at_start_edge(line, self.hang)

    def is_set_like_start(self, line: Line) -> bool:
        return self.is_at_start_edge(line) or not self.knows_edges(line)

    def is_next_line(self, above: Line, line: Line) -> bool:
        """Whether `line` is as close below `above` as the lines of one entry are."""
        return line.shares_column(above) and above.baseline - line.baseline < 1.3 * self.leading + 1

    def is_near(self, above: Line, line: Line) -> bool:
        """Whether `line` is as close below `above` as two entries are."""
        return (
            line.shares_column(above)
            and above.baseline - line.baseline < 1.35 * self.entry_step + 1
            and line.size < 1.15 * self.size
            and not (line.size < 0.9 * min(self.size, above.size) and FOOTNOTE.match(line.text))
            and abs(line.left - above.left) < abs(self.hang) + 4.5 * self.size
        )

    def has_room(self, above: Line, line: Line) -> bool:
        """The first word of the line would have fitted above, so the break was meant."""
        word = "" if self.is_justified else line.text.partition(" ")[0]
        return self.width - above.width > 0.6 * self.size * (len(word) + 2)

    def is_full(self, line: Line) -> bool:
        return line.width > self.width - abs(self.hang) - 2.5 * self.size


def is_at(line: Line, edge: float) -> bool:
    return abs(line.left - edge) <= EDGE_TOLERANCE


def steps_between(lines: Sequence[Line]) -> list[Step]:
    return [Step(above, line) for above, line in pairwise(lines) if line.shares_column(above)]


def measure_labelled(lines: Sequence[Line], starts: Sequence[Line]) -> Layout:
    """The layout of a list whose entries are known to open at `starts`."""
    opening = set(starts)
    steps = steps_between(lines[: lines.index(starts[-1]) + 2])
    from_starts = [s for s in steps if s.above in opening and s.drop < 3 * s.above.size]
    to_second_lines = [step for step in from_starts if step.line not in opening]
    size = median(line.size for line in starts)
    leading = _usual_drop(to_second_lines, 1.2 * size)
    entry_step = _usual_drop((step for step in steps if step.line in opening), leading)
    hang = median(step.shift for step in to_second_lines) if to_second_lines else size
    # Labels may be aligned on their right, so the lines below them mark the surer edge.
    hanging = [step for step in to_second_lines if abs(step.shift - hang) < size]
    one_liners = [step for step in from_starts if step.line in opening]
    edges = [(step.line, step.line.left - hang) for step in hanging]
    edges += [(step.above, step.above.left) for step in hanging + one_liners]
    return Layout(size, leading, max(leading, entry_step), hang, _width(starts), _by_parity(edges))


def measure_unlabelled(lines: Sequence[Line], uses_indent: bool) -> Layout:
    """The layout of a list without labels, learnt from the lines whose wording leaves no doubt."""
    sample = list(_sample(lines))
    size = median(line.size for line in sample)
    steps = steps_between(sample)
    scores = [
        wording.ending_score(s.above.text) + wording.opening_score(s.line.text) for s in steps
    ]
    hang = _hang(steps, scores, size) if uses_indent else 0.0
    if hang:
        moves = [step for step in steps if abs(abs(step.shift) - abs(hang)) < 1.5]
        within = [step for step in moves if step.shift * hang > 0]
        between = [step for step in moves if step.shift * hang < 0]
    else:
        within = [step for step, score in zip(steps, scores, strict=True) if score <= -wording.SURE]
        between = [step for step, score in zip(steps, scores, strict=True) if score >= 2]
    leading = _usual_drop(within, min((step.drop for step in steps), default=1.2 * size))
    entry_step = _usual_drop(between, leading + size * bool(hang))
    if not hang:
        # Many lines within entries open with names too, so the wider steps are judged alone.
        wider = [step for step in steps if step.drop > 1.12 * leading]
        before_names = [step for step in wider if wording.has_authors(step.line.text)]
        is_spaced = len(before_names) > min(0.4 * len(between), len(steps) / 15)
        entry_step = _usual_drop(before_names, leading) if is_spaced else leading
    width = _width(sample)
    edges = [
        (above, above.left)
        for above, line in steps_between(lines)
        if abs(line.left - above.left - hang) < (1.5 if hang else EDGE_TOLERANCE)
        and above.has_size(size)
        and above.width > 0.6 * width
        and wording.has_authors(above.text)
    ]
    entry_step = max(leading, entry_step)
    return Layout(size, leading, entry_step, hang, width, _by_parity(edges), _is_justified(within))


def _is_justified(within_entries: Sequence[Step]) -> bool:
    """Whether the lines that are wrapped all end at the margin of one column or of another."""
    ends = [step.above.right for step in within_entries]
    at_margin = sum(sum(abs(end - other) < 1.5 for other in ends) >= 3 for end in ends)
    return len(ends) >= 5 and at_margin >= 0.9 * len(ends)


def _hang(steps: Sequence[Step], scores: Sequence[float], size: float) -> float:
    """The list's usual indent; `scores` tell whether it is first or later lines that have it."""
    shifts = Counter(round(abs(step.shift)) for step in steps)
    usual = next((s for s, _ in shifts.most_common() if EDGE_TOLERANCE < s < 15 * size), None)
    if not usual:
        return 0.0
    scored = list(zip(steps, scores, strict=True))
    moves = [(step, score) for step, score in scored if abs(abs(step.shift) - usual) < 1.5]
    starts_are_left = sum(score if step.shift < 0 else -score for step, score in moves) >= 0
    hang = median(abs(step.shift) for step, _ in moves) * (1 if starts_are_left else -1)
    # A few indents may be slips of the author's: most entries have to follow the rule.
    second_lines = [
        step
        for (_, score_above), (step, score) in pairwise([(steps[0], wording.SURE), *scored])
        if score_above >= 2 and score < 0
    ]
    flush = sum(abs(step.shift) < 1.5 for step in second_lines)
    following = sum(abs(step.shift - hang) < 1.5 for step in second_lines)
    is_usual = following >= 0.7 * flush if second_lines else len(moves) > 1 or len(steps) < 12
    return hang if is_usual and (following or not second_lines) else 0.0


def _by_parity(edges: Sequence[tuple[Line, float]]) -> tuple[frozenset[int], frozenset[int]]:
    even, odd = (frozenset(round(x) for line, x in edges if line.page % 2 == p) for p in (0, 1))
    return even, odd


def _sample(lines: Sequence[Line]) -> Iterator[Line]:
    """The first lines of the list, up to whatever interrupts it."""
    first = lines[0]
    size = median_high(line.size for line in lines[:9] if 0.8 < line.size / first.size < 1.25)
    yield first
    later = (line for line in lines[1 : 10 * SAMPLE_LINES] if not is_table_row(line.text))
    for count, (above, line) in enumerate(pairwise([first, *later])):
        is_parted = line.shares_column(above) and above.baseline - line.baseline > 5 * line.size
        is_interrupted = count > 8 and (is_parted or line.size > 1.15 * max(above.size, size))
        if is_interrupted or (count > 0 and opens_section(line, size)):
            return
        has_enough = count > (SAMPLE_LINES / 2 if line.page != above.page else SAMPLE_LINES)
        if has_enough and not line.shares_column(above):
            return
        if line.has_size(size):
            yield line


def _usual_drop(steps: Iterable[Step], default: float) -> float:
    drops = [step.drop for step in steps]
    return median(drops) if drops else default


def _width(lines: Sequence[Line]) -> float:
    """The width of a full line. The very widest may have run into the margin."""
    widths = sorted(line.width for line in lines)
    return widths[len(widths) * 9 // 10]


def split_blocks(lines: Sequence[Line], layout: Layout) -> Iterator[list[Line]]:
    """Stretches of lines that no column break, gap or heading interrupts."""
    block = [lines[0]]
    for above, line in pairwise(lines):
        if not (layout.is_near(above, line) and above.size < 1.15 * layout.size):
            yield block
            block = []
        block.append(line)
    yield block
