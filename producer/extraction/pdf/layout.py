"""Measure how a list is set."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from producer.extraction.pdf.lines import Line
from producer.extraction.text.cues import AUTHORS, NEXT_SECTION, NUMBERED_SECTION, is_table_row

# Enough lines to show the layout, and few enough to belong to the list.
SAMPLE_LINES = 40
# Protruding characters move an edge by up to this many points.
EDGE_TOLERANCE = 3.3

Pair = tuple[Line, Line]


class Layout(NamedTuple):
    size: float
    # From one baseline to the next: within an entry, and from entry to entry.
    leading: float
    entry_step: float
    # How far an entry's later lines stand right of its first. Negative if the first is indented.
    hang: float
    width: float
    # Where entries start, on even and on odd pages: the margins of a two-sided paper differ.
    edges: tuple[frozenset[int], frozenset[int]]

    @property
    def hangs(self) -> bool:
        return self.hang > EDGE_TOLERANCE

    def knows_edges(self, line: Line) -> bool:
        return any(abs(line.left - edge) < self.width / 2 for edge in self.edges[line.page % 2])

    def is_at_start_edge(self, line: Line, shift: float = 0) -> bool:
        parity = line.page % 2 if self.knows_edges(line) else 1 - line.page % 2
        return any(is_at(line, edge + shift) for edge in self.edges[parity])

    def is_at_later_edge(self, line: Line) -> bool:
        return self.is_at_start_edge(line, self.hang)

    def is_set_like_start(self, line: Line) -> bool:
        return self.is_at_start_edge(line) or not self.knows_edges(line)

    def is_next_line(self, above: Line, line: Line) -> bool:
        return line.shares_column(above) and above.baseline - line.baseline < 1.3 * self.leading + 1

    def is_near(self, above: Line, line: Line) -> bool:
        return (
            line.shares_column(above)
            and above.baseline - line.baseline < 1.35 * self.entry_step + 1
            and line.size < 1.15 * self.size
            and abs(line.left - above.left) < abs(self.hang) + 4.5 * self.size
        )

    def has_room(self, above: Line, line: Line) -> bool:
        """The first word of the line would have fitted above, so the break was meant."""
        word = line.text.partition(" ")[0]
        return self.width - (above.right - above.left) > 0.6 * self.size * (len(word) + 2)

    def is_full(self, line: Line) -> bool:
        return line.right - line.left > self.width - abs(self.hang) - 2.5 * self.size


def is_at(line: Line, edge: float) -> bool:
    return abs(line.left - edge) <= EDGE_TOLERANCE


def opens_section(line: Line, size: float) -> bool:
    if NEXT_SECTION.match(line.text):
        return True
    is_larger = line.size > 1.08 * size
    return (is_larger or line.text.isupper()) and bool(NUMBERED_SECTION.match(line.text))


def measure_labelled(lines: Sequence[Line], starts: Sequence[Line]) -> Layout:
    opening = set(starts)
    pairs = [
        (a, b) for a, b in pairwise(lines[: lines.index(starts[-1]) + 2]) if b.shares_column(a)
    ]
    close = [(a, b) for a, b in pairs if a in opening and a.baseline - b.baseline < 3 * a.size]
    within = [(a, b) for a, b in close if b not in opening]
    size = median(line.size for line in starts)
    leading = _usual_step(within, 1.2 * size)
    entry_step = max(leading, _usual_step(((a, b) for a, b in pairs if b in opening), leading))
    hang = median(b.left - a.left for a, b in within) if within else size
    # Labels are aligned on their right, so the lines below them mark the surer edge.
    edges = [(b, b.left - hang) for a, b in within if abs(b.left - a.left - hang) < size]
    edges += [(a, a.left) for a, b in close if b in opening or abs(b.left - a.left - hang) < size]
    return Layout(size, leading, entry_step, hang, _width(starts), _by_parity(edges))


def measure_unlabelled(lines: Sequence[Line]) -> Layout:
    sample = list(_sample(lines))
    size = median(line.size for line in sample)
    pairs = [(a, b) for a, b in pairwise(sample) if b.shares_column(a)]
    if moves := _indents(pairs, size):
        hang = moves[0][1].left - moves[0][0].left
        leading = _usual_step(((a, b) for a, b in moves if (b.left - a.left) * hang > 0), size)
        returns = ((a, b) for a, b in moves if (b.left - a.left) * hang < 0)
        entry_step = max(leading, _usual_step(returns, leading + size))
        openings = [
            a for a, b in pairwise(lines) if b.shares_column(a) and abs(b.left - a.left - hang) < 1
        ]
    else:
        hang, leading = 0.0, min((a.baseline - b.baseline for a, b in pairs), default=1.2 * size)
        wider = [(a, b) for a, b in pairs if a.baseline - b.baseline > 1.12 * leading]
        entry_step = _usual_step(wider, leading) if len(wider) > len(pairs) / 12 else leading
        openings = [a for a, b in pairwise(lines) if b.shares_column(a) and is_at(b, a.left)]
    width = _width(sample)
    edges = [
        (line, line.left)
        for line in openings
        if line.has_size(size) and line.right - line.left > 0.6 * width and AUTHORS.match(line.text)
    ]
    return Layout(size, leading, entry_step, hang, width, _by_parity(edges))


def _indents(pairs: Sequence[Pair], size: float) -> list[Pair]:
    """The pairs of lines between which the left edge moves by the list's usual indent."""
    shifts = Counter(round(abs(b.left - a.left)) for a, b in pairs)
    indent = next((s for s, _ in shifts.most_common() if EDGE_TOLERANCE < s < 6 * size), None)
    moves = [(a, b) for a, b in pairs if indent and abs(abs(b.left - a.left) - indent) < 1]
    # One shift may be chance, unless it comes right after the authors.
    return (
        moves
        if len(moves) > 1 or len(pairs) < 12 or any(AUTHORS.match(a.text) for a, _ in moves)
        else []
    )


def _by_parity(edges: Sequence[tuple[Line, float]]) -> tuple[frozenset[int], frozenset[int]]:
    even, odd = (frozenset(round(x) for line, x in edges if line.page % 2 == p) for p in (0, 1))
    return even, odd


def _sample(lines: Sequence[Line]) -> Iterator[Line]:
    """The first lines of the list, up to whatever interrupts it."""
    yield lines[0]
    later = (line for line in lines[1 : 10 * SAMPLE_LINES] if not is_table_row(line.text))
    for count, (above, line) in enumerate(pairwise([lines[0], *later])):
        is_parted = line.shares_column(above) and above.baseline - line.baseline > 4 * line.size
        is_interrupted = count > 8 and (is_parted or line.size > 1.15 * above.size)
        if is_interrupted or (count > 0 and opens_section(line, lines[0].size)):
            return
        if count > SAMPLE_LINES and not line.shares_column(above):
            return
        if line.has_size(lines[0].size):
            yield line


def _usual_step(pairs: Iterable[Pair], default: float) -> float:
    steps = [above.baseline - line.baseline for above, line in pairs]
    return median(steps) if steps else default


def _width(lines: Sequence[Line]) -> float:
    widths = sorted(line.right - line.left for line in lines)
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
