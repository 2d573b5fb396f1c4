"""Find where entries start in a list without labels.

Each line is scored as `wording` scores it, and starts an entry if the sum is above 0. Indent and
spacing weigh the most where a list has them. Where it has neither, or its author slipped, the
decision falls to the words, the room left in the line above, the alphabet and the citations.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from producer.extraction.pdf.citations import Citations
from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.endings import opens_section
from producer.extraction.pdf.lists.layout import EDGE_TOLERANCE, SAMPLE_LINES, Layout, is_at
from producer.extraction.pdf.pages.lines import EntryLines, Line, text_of
from producer.extraction.text import cues

# No other evidence outweighs this.
CERTAIN = 30.0
# A line with this score starts an entry whatever the lines around it say.
CLEAR = 6.0
SPACING = 5.0
UNDATED_ENTRY = -2.5
MOST_LINES_SEARCHED = 20
SAMPLE_ENTRIES = 20


class ListEvidence(NamedTuple):
    """What is known about a list before it is cut into entries."""

    layout: Layout
    citations: Citations
    # What nearly all of its entries do: follow the alphabet, give the year right after the
    # authors, end in a full stop or a number.
    is_sorted: bool
    has_year_first: bool
    closes_entries: bool
    # Whether entries are always set apart, by an indent or by space.
    is_regular: bool


def gather_evidence(lines: Sequence[Line], layout: Layout, citations: Citations) -> ListEvidence:
    """Learn a list's habits from those of its first lines that plainly start an entry."""
    starts, ends, are_set_apart = [text_of(lines[:2])], [], []
    for index in range(1, min(len(lines), 2 * SAMPLE_LINES)):
        above, line = lines[index - 1], lines[index]
        if len(starts) == SAMPLE_ENTRIES or opens_section(line, layout.size):
            break
        if layout.hang and line.shares_column(above):
            is_start = abs(above.left - line.left - layout.hang) < EDGE_TOLERANCE
            is_start |= is_at(line, above.left) and layout.is_at_start_edge(line)
        else:
            is_start = wording.ending_score(above.text) > 0 or layout.has_room(above, line)
        if is_start and wording.opening_score(line.text) >= 1.5:
            starts.append(text_of(lines[index : index + 2]))
            ends.append(above.text)
            if line.shares_column(above) and layout.has_room(above, line):
                are_set_apart.append(_spacing_score(above, line, layout) > 0)
    return ListEvidence(
        layout,
        citations,
        is_sorted=_nearly_all([wording.is_in_order(*pair) for pair in pairwise(starts)]),
        has_year_first=_nearly_all([bool(wording.YEAR_AFTER_NAMES.match(s)) for s in starts]),
        closes_entries=_nearly_all([wording.ending_score(end) > 0 for end in ends]),
        is_regular=bool(layout.hang) or sum(are_set_apart) >= 0.9 * len(are_set_apart),
    )


def _nearly_all(answers: Sequence[bool]) -> bool:
    return len(answers) >= 2 and sum(answers) >= 0.75 * len(answers)


def find_starts(block: Sequence[Line], entry: EntryLines, evidence: ListEvidence) -> set[Line]:
    """The lines of `block` that start an entry. `entry` is the one that may run on into it."""
    layout = evidence.layout
    edge = _start_edge(block, layout)
    aboves: list[Line | None] = [entry[-1] if entry else None, *block[:-1]]
    belows: list[Line | None] = [*block[1:], None]
    scores = [
        _line_score(above, line, below, edge, evidence)
        for above, line, below in zip(aboves, block, belows, strict=True)
    ]
    starts: set[Line] = set()
    current = [*entry[:1], *entry[1:][-MOST_LINES_SEARCHED:]]
    for index, (line, score) in enumerate(zip(block, scores, strict=True)):
        if current and wording.YEAR_OPENING.match(line.text):
            score = _score_under_author(current, line, layout) or score
        elif len(current) == 1 and _lacks_title(current[0], line, layout):
            score = -CERTAIN
        if current and abs(score) < CLEAR:
            ahead = slice(index, index + MOST_LINES_SEARCHED)
            score += _context_score(current, block[ahead], scores[ahead], evidence)
        if score > 0:
            starts.add(line)
            current = []
        current.append(line)
    return starts


def _lacks_title(above: Line, line: Line, layout: Layout) -> bool:
    """Whether an entry has only names and a year so far, and the line can be its title."""
    is_bare = wording.NAMES_AND_YEAR_ALONE.fullmatch(above.text) and above.text[-1] in "):"
    if not (is_bare and wording.INVERTED_NAME.match(above.text) and line.has_size(above.size)):
        return False
    is_entry = wording.opening_score(line.text) > 1.5 or wording.YEAR_AFTER_NAMES.match(line.text)
    is_dated_alike = wording.NAMES_AND_YEAR_ALONE.fullmatch(line.text) and line.text[-1] in "):"
    return not (is_entry or is_dated_alike or opens_section(line, layout.size))


def _score_under_author(current: EntryLines, line: Line, layout: Layout) -> float:
    """Some styles give an author a line, and open each of the works below it with its year."""
    above = current[-1]
    if not layout.has_room(above, line):
        return 0
    if len(current) == 1 and not cues.is_dated(above.text):
        return -CERTAIN if wording.has_authors(above.text) else 0
    is_like_last = any(
        wording.YEAR_OPENING.match(other.text) and is_at(other, line.left) for other in current[:2]
    )
    is_under_name = not layout.is_full(current[0]) or wording.YEAR_OPENING.match(current[0].text)
    return CERTAIN if is_like_last and is_under_name and cues.is_closed(above.text) else 0


def _start_edge(block: Sequence[Line], layout: Layout) -> float | None:
    """Where the block's first lines stand, in a list that has an indent.

    The margins of scanned pages wander, so a block that shows both edges speaks for itself.
    """
    if not layout.hang:
        return None
    lines_at = Counter(round(line.left) for line in block)

    def count_at(edge: float) -> int:
        return sum(count for left, count in lines_at.items() if abs(left - edge) <= 2)

    with_both_edges = [left for left in lines_at if count_at(left + layout.hang)]
    if with_both_edges:
        return max(with_both_edges, key=lambda left: count_at(left) + count_at(left + layout.hang))
    for line in block:
        if layout.is_at_start_edge(line) and not layout.is_at_later_edge(line):
            return line.left
    # A long list of authors fills whole columns with later lines.
    later = next((line for line in block if layout.is_at_later_edge(line)), None)
    return later.left - layout.hang if later and not layout.is_at_start_edge(later) else None


def _line_score(
    above: Line | None, line: Line, below: Line | None, edge: float | None, evidence: ListEvidence
) -> float:
    """What the line and its two neighbours say."""
    layout = evidence.layout
    if _follows_rule(line, layout):
        return CERTAIN
    if above is None:
        is_later_line = edge is not None and _is_at_later_edge(line, edge, layout)
        return -CERTAIN if is_later_line and layout.hangs else CERTAIN
    has_room = _has_room(above, line, edge, layout)
    indent = _indent_score(above, line, below, edge, has_room, layout)
    if abs(indent) == CERTAIN:
        return indent
    is_parted = not layout.is_next_line(above, line)
    if (
        (has_room or is_parted)
        and (indent >= 0 or not layout.hangs)
        and _stands_out(above, line, layout)
    ):
        return CERTAIN
    words = wording.opening_score(line.text) + wording.ending_score(above.text)
    # Where entries are set apart, a short line may be a break that the author made within one.
    is_set_apart = edge is not None or (layout.is_spaced and line.shares_column(above))
    room: float = (2 if is_set_apart and evidence.is_regular else 4) if has_room else -1
    if layout.is_justified and not has_room:
        room = -2.5
    spacing = _spacing_score(above, line, layout)
    if not evidence.is_regular:
        spacing = max(spacing, -1)
    return indent + words + room + spacing


def _indent_score(
    above: Line, line: Line, below: Line | None, edge: float | None, has_room: bool, layout: Layout
) -> float:
    """Indents are certain, but for the two slips that authors make when they type them."""
    if edge is None:
        return 0
    if is_at(line, edge):
        # An entry whose indent was forgotten has a full line, and then another below it.
        is_hung_from = below is not None and _is_at_later_edge(below, edge, layout)
        is_above_at_edge = is_at(above, edge) and line.shares_column(above)
        may_be_wrapped = layout.hangs and is_above_at_edge and not has_room
        return 3 if may_be_wrapped and not is_hung_from else CERTAIN
    if _is_at_later_edge(line, edge, layout):
        # An entry may be set like a later line.
        # After a full line, it takes the alphabet and a citation to show that.
        if wording.ending_score(above.text) <= -wording.SURE:
            return -CERTAIN
        if has_room:
            return -5 if layout.hangs else -3
        words = wording.ending_score(above.text) + wording.opening_score(line.text)
        return -7 if words > wording.SURE + 1 else -CERTAIN
    is_further_in = line.left > edge
    return -3 if is_further_in == layout.hangs else 3


def _is_at_later_edge(line: Line, edge: float, layout: Layout) -> bool:
    return is_at(line, edge + layout.hang) and not is_at(line, edge)


def _has_room(above: Line, line: Line, edge: float | None, layout: Layout) -> bool:
    """Like `Layout.has_room`, with the indent of the line above counted as used."""
    if edge is None:
        return layout.has_room(above, line)
    is_at_start = (
        is_at(above, edge) if line.shares_column(above) else layout.is_at_start_edge(above)
    )
    is_indented = is_at_start != layout.hangs
    return layout._replace(width=layout.width - abs(layout.hang) * is_indented).has_room(
        above, line
    )


def _spacing_score(above: Line, line: Line, layout: Layout) -> float:
    if not line.shares_column(above):
        return 0
    drop = above.baseline - line.baseline
    if not layout.is_spaced:
        return SPACING if drop > 1.3 * layout.leading + 1 else 0
    # 0 at the distance between the lines of an entry, and 1 at that between entries.
    share = (drop - layout.leading) / (layout.entry_step - layout.leading)
    return max(-SPACING, min(SPACING, 2.5 * SPACING * (share - 0.45)))


def _stands_out(above: Line, line: Line, layout: Layout) -> bool:
    """A heading or a note is a paragraph of its own, and so is what follows a heading."""
    if wording.ending_score(above.text) <= -wording.SURE and not above.text.endswith(":"):
        return False
    is_smaller = line.size < 0.88 * layout.size and line.shares_column(above)
    is_footnote = is_smaller and not layout.is_next_line(above, line)
    is_heading = line.size > 1.12 * layout.size or (line.is_bold and not above.is_bold)
    return is_footnote or is_heading or opens_section(line, layout.size)


def _follows_rule(line: Line, layout: Layout) -> bool:
    """The rule that stands for repeated authors pushes the text of a first line to the right."""
    if not (layout.hang and cues.DITTO.match(line.text)):
        return False
    is_pushed_right = (
        layout.knows_edges(line)
        and not layout.is_at_later_edge(line)
        and not layout.is_at_start_edge(line)
    )
    return line.text[0] in ".," or (is_pushed_right and abs(layout.hang) > EDGE_TOLERANCE)


def _context_score(
    current: EntryLines, ahead: Sequence[Line], scores: Sequence[float], evidence: ListEvidence
) -> float:
    """What the two entries say that would result if the first line of `ahead` started one."""
    later = range(1, len(ahead))
    end = next((index for index in later if scores[index] >= 2), len(ahead))
    next_clear = next((ahead[index] for index in later if scores[index] >= CLEAR), None)
    text = text_of(ahead[:end])
    score = 0.0
    if not cues.is_dated(text_of(current[-MOST_LINES_SEARCHED:])):
        score += UNDATED_ENTRY
    # The end of the block may have cut the entry off before its date.
    is_cut_off = end == len(ahead) and evidence.layout.is_full(ahead[-1])
    if not (cues.is_dated(text) or is_cut_off):
        score += UNDATED_ENTRY
    if evidence.has_year_first and not wording.SAME_AUTHORS.match(text):
        score += 1 if wording.YEAR_AFTER_NAMES.match(text) else -1.5
    is_wrapped = not evidence.layout.has_room(current[-1], ahead[0])
    if evidence.closes_entries and is_wrapped and wording.ending_score(current[-1].text) < 0:
        score -= 2.5
    if wording.has_authors(text) and evidence.citations.cites(text):
        score += 1.5
    if evidence.is_sorted and wording.sort_keys(text):
        fits = wording.is_in_order(current[0].text, text)
        fits = fits and (not next_clear or wording.is_in_order(text, next_clear.text))
        score += 1.5 if fits else -2
    return score
