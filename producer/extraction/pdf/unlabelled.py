"""Find where entries start in a list without labels: by indent, by space, or by wording."""

from collections.abc import Sequence

from producer.extraction.pdf.layout import Layout, is_at
from producer.extraction.pdf.lines import Line, text_of
from producer.extraction.text.cues import AUTHORS, DITTO, is_closed, is_dated

MOST_LINES_SEARCHED = 20
ADDRESS_OPENINGS = ("http", "doi", "DOI", "URL", "www", "arXiv", "Available", "Retrieved")
VENUE_OPENINGS = ("In ", "Proc", "IEEE ", "ACM ", "Journal ", "Technical ", "PhD ")


def indented_starts(block: Sequence[Line], layout: Layout) -> list[Line]:
    edge = _start_edge(block, layout)
    return [
        line
        for line in block
        if (edge is not None and is_at(line, edge)) or _follows_rule(line, layout)
    ]


def _start_edge(block: Sequence[Line], layout: Layout) -> float | None:
    for line in block:
        if layout.is_at_start_edge(line) and not layout.is_at_later_edge(line):
            return line.left
    edge = (min if layout.hangs else max)(line.left for line in block)
    has_both_edges = any(is_at(line, edge + layout.hang) for line in block)
    # A long list of authors fills whole columns with later lines.
    return edge if has_both_edges or not any(map(layout.is_at_later_edge, block)) else None


def _follows_rule(line: Line, layout: Layout) -> bool:
    """The rule that stands for repeated authors pushes the text of a first line to the right."""
    if not DITTO.match(line.text):
        return False
    return line.text[0] in ".," or (
        layout.knows_edges(line)
        and not layout.is_at_later_edge(line)
        and not layout.is_at_start_edge(line)
    )


def flush_starts(block: Sequence[Line], layout: Layout, entry: Sequence[Line]) -> list[Line]:
    """`entry` is the one that may run on into this block."""
    starts: list[Line] = []
    is_spaced = layout.entry_step > layout.leading
    wide_step = 0.7 * layout.leading + 0.3 * layout.entry_step
    current = [*entry[:1], *entry[1:][-MOST_LINES_SEARCHED:]]
    for line in block:
        if not current:
            is_start = True
        elif is_spaced and line is not block[0]:
            is_start = current[-1].baseline - line.baseline > wide_step
        else:
            is_start = _reads_as_start(current, line, layout)
        if is_start:
            starts.append(line)
            current = []
        current.append(line)
    return starts


def _reads_as_start(entry: Sequence[Line], line: Line, layout: Layout) -> bool:
    above, authors = entry[-1], AUTHORS.match(line.text)
    has_ended = is_closed(above.text) and is_dated(text_of(entry[-MOST_LINES_SEARCHED:]))
    if layout.has_room(above, line):
        return bool(authors) or (has_ended and not line.text.startswith(ADDRESS_OPENINGS))
    if not (authors and has_ended) or line.text.startswith(VENUE_OPENINGS):
        return False
    # "J. ACM, 544" looks like a name, but not like those of a list that goes "Smith, J.".
    usual = AUTHORS.match(entry[0].text)
    return not usual or authors.lastgroup in (usual.lastgroup, "inverted")
