"""Where an entry ends: what close by is not part of it, and what after a break still is."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from producer.extraction.pdf.layout import EDGE_TOLERANCE, Layout, is_at
from producer.extraction.pdf.lines import Entry, Line, text_of
from producer.extraction.text import cues

MOST_PAGES_WITHIN_ENTRY = 6


def trim(entry: Entry, is_last: bool, layout: Layout) -> Entry:
    """Cut off what follows an entry closely but is set otherwise: a footnote, a subheading."""
    for count, (above, line) in enumerate(pairwise(entry), 1):
        if layout.hangs and line.left < entry[0].left + 1.5:
            is_foreign = is_last or not (layout.is_full(above) or above.text.endswith((",", "-")))
        else:
            runs_on = (
                layout.hangs and _is_under(line, entry[0], layout) and _is_unfinished(above, layout)
            )
            is_foreign = is_last and not runs_on and not layout.is_next_line(above, line)
            is_foreign |= is_last and layout.hang < 0 and _ends_paragraph(above, line, layout)
        if is_foreign:
            return entry[:count]
    return entry


def _ends_paragraph(above: Line, line: Line, layout: Layout) -> bool:
    return cues.is_closed(above.text) and layout.has_room(above, line) and line.text[0].isupper()


def tail_of(entry: Entry, lead: Entry, next_start: Line | None, layout: Layout) -> Entry:
    """The lines of `lead` that finish an entry which a column break or a float has cut."""
    runs = list(_aligned_runs(lead, layout))
    for before, run, after in zip([None, *runs], runs, [*runs[1:], None], strict=False):
        # Any paragraph can have some lines that stand just where an entry's later lines would.
        if before and layout.is_next_line(before[-1], run[0]):
            continue
        if after and layout.is_next_line(run[-1], after[0]):
            continue
        if next_start and not after:
            fits = _is_under(run[0], next_start, layout)
        else:
            fits = _finishes(entry[-1], run, layout)
        if fits and _may_continue(run, layout):
            return run
    return []


def _is_under(line: Line, start: Line, layout: Layout) -> bool:
    """Labels differ in width, so a hanging indent is known only roughly."""
    indent = line.left - start.left
    if layout.hangs:
        return EDGE_TOLERANCE < indent < layout.hang + 2 * layout.size
    return abs(indent - layout.hang) < layout.size


def _aligned_runs(lines: Sequence[Line], layout: Layout) -> Iterator[Entry]:
    run = [lines[0]]
    for line in lines[1:]:
        if not (is_at(line, run[0].left) and layout.is_next_line(run[-1], line)):
            yield run
            run = []
        run.append(line)
    yield run


def _may_continue(run: Entry, layout: Layout) -> bool:
    is_sized = any(0.75 < line.size / layout.size < 1.12 for line in run)
    return is_sized and not cues.is_heading(run[0].text)


def _finishes(last: Line, run: Entry, layout: Layout) -> bool:
    """With no entry after it to line up with, a run has to fit in several ways."""
    first, text = run[0], text_of(run)
    is_parted = first.shares_column(last) and last.baseline - first.baseline > 2.2 * layout.leading
    if is_parted or cues.is_prose(text) or cues.is_table_row(first.text):
        return False
    pages_on, is_at_edge = first.page - last.page, layout.is_at_later_edge(first)
    if not _is_unfinished(last, layout):
        is_likely = cues.is_dated(text) or (layout.hangs and not layout.has_room(last, first))
        return pages_on <= 1 and is_at_edge and is_likely and (layout.hangs or cues.is_closed(text))
    if is_at_edge:
        is_likely = layout.hangs or len(run) > 1 or cues.is_closed(text)
        return is_likely and pages_on <= MOST_PAGES_WITHIN_ENTRY
    # The list has not been in this column before, so only the shape of the lines can tell.
    is_shaped = all(map(layout.is_full, run[:-1])) and (
        len(run) > 2 or text[-1] == "." or cues.is_dated(text)
    )
    return (
        pages_on <= 1
        and is_shaped
        and first.has_size(layout.size)
        and not layout.knows_edges(first)
    )


def _is_unfinished(line: Line, layout: Layout) -> bool:
    if line.text[-1] == ".":
        return bool(cues.ENDS_IN_ABBREVIATION.search(line.text[-8:])) and layout.is_full(line)
    return not cues.is_closed(line.text) or layout.is_full(line)
