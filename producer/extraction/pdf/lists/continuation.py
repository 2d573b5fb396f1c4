"""Where an entry ends: what close by is not part of it, and what after a break still is."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.endings import RECEIPT, opens_section
from producer.extraction.pdf.lists.layout import EDGE_TOLERANCE, FOOTNOTE, Layout, is_at
from producer.extraction.pdf.pages.lines import EntryLines, Line, text_of
from producer.extraction.text import cues

MOST_PAGES_WITHIN_ENTRY = 6


def cut_at_starts(block: Sequence[Line], starts: set[Line]) -> tuple[EntryLines, list[EntryLines]]:
    """The block's *lead*, which is the lines before its first start, and then each entry."""
    pieces: list[EntryLines] = [[]]
    for line in block:
        if line in starts:
            pieces.append([])
        pieces[-1].append(line)
    return pieces[0], pieces[1:]


def trim(entry: EntryLines, is_last: bool, layout: Layout) -> EntryLines:
    """Cut off what follows an entry closely but is set otherwise: a footnote, a subheading."""
    for count, (above, line) in enumerate(pairwise(entry), 1):
        if layout.is_full(above) and not cues.is_closed(above.text) and line.has_size(above.size):
            continue
        if layout.hangs and line.left < entry[0].left + 1.5:
            # The author may have forgotten the indent.
            is_wrapped = layout.is_full(above) or not layout.has_room(above, line)
            is_open = wording.ending_score(above.text) < 0 or wording.opening_score(line.text) < 0
            is_foreign = not (is_wrapped or above.text.endswith((",", "-")))
            is_foreign |= is_last and not (is_open and layout.is_next_line(above, line))
        else:
            runs_on = (
                layout.hangs and _is_under(line, entry[0], layout) and _is_unfinished(above, layout)
            )
            is_foreign = is_last and not runs_on and not layout.is_next_line(above, line)
            is_foreign |= is_last and layout.hang < 0 and _ends_paragraph(above, line, layout)
        if is_foreign or _is_heading_or_note(above, line, entry[0], layout):
            return entry[:count]
    return entry


def _is_heading_or_note(above: Line, line: Line, start: Line, layout: Layout) -> bool:
    is_parted = not layout.is_next_line(above, line)
    is_later_line = layout.hangs and _is_under(line, start, layout) and not is_parted
    if RECEIPT.match(line.text) and above.text.endswith(".") and not is_later_line:
        return True
    if is_later_line or not (is_parted or layout.has_room(above, line)):
        return False
    is_subheading = line.is_bold and not above.is_bold and cues.is_closed(above.text)
    return is_subheading or opens_section(line, layout.size)


def _ends_paragraph(above: Line, line: Line, layout: Layout) -> bool:
    return cues.is_closed(above.text) and layout.has_room(above, line) and line.text[0].isupper()


def tail_of(
    entry: EntryLines, lead: EntryLines, next_start: Line | None, layout: Layout
) -> EntryLines:
    """The lines of `lead` that finish an entry which a column break or a float has cut."""
    runs = list(_aligned_runs(lead, layout))
    for before, run, after in zip([None, *runs], runs, [*runs[1:], None], strict=False):
        # Any paragraph can have some lines that stand just where an entry's later lines would.
        if before and layout.is_next_line(before[-1], run[0]):
            continue
        is_followed = after and layout.is_next_line(run[-1], after[0])
        if after and is_followed and not opens_section(after[0], layout.size):
            continue
        if next_start and not after:
            fits = _is_under(run[0], next_start, layout) and not _is_heading(entry[-1], run, layout)
            # The author may have forgotten the indent.
            is_cut = layout.is_full(entry[-1]) and not cues.is_closed(entry[-1].text)
            fits |= is_cut and is_at(run[0], next_start.left) and run[0].page <= entry[-1].page + 1
        else:
            fits = _finishes(entry[-1], run, layout)
        if fits and _may_continue(entry[-1], run, layout) and not _is_footnote(run, entry[-1]):
            return run
    return []


def _is_footnote(run: EntryLines, last: Line) -> bool:
    """Of an entry's own lines, only addresses are set in smaller type."""
    first = run[0]
    is_smaller = all(line.size < 0.93 * last.size for line in run)
    is_placed_so = first.shares_column(last) or bool(FOOTNOTE.match(first.text))
    return is_smaller and is_placed_so and not wording.ADDRESS_OPENING.match(first.text)


def _is_heading(last: Line, run: EntryLines, layout: Layout) -> bool:
    """Whether a line after a finished entry, and before another, is rather a subheading."""
    text = run[0].text
    is_bare = text[-1].isalpha() and "," not in text and wording.opening_score(text) > -3
    is_finished = cues.is_closed(last.text) and layout.has_room(last, run[0])
    return len(run) == 1 and is_finished and (is_bare or run[0].is_bold) and not cues.is_dated(text)


def _is_under(line: Line, start: Line, layout: Layout) -> bool:
    """Labels differ in width, so a hanging indent is known only roughly."""
    indent = line.left - start.left
    if layout.hangs:
        return EDGE_TOLERANCE < indent < layout.hang + 2 * layout.size
    return abs(indent - layout.hang) < layout.size


def _aligned_runs(lines: Sequence[Line], layout: Layout) -> Iterator[EntryLines]:
    run = [lines[0]]
    for line in lines[1:]:
        if not (is_at(line, run[0].left) and layout.is_next_line(run[-1], line)):
            yield run
            run = []
        run.append(line)
    yield run


def _may_continue(last: Line, run: EntryLines, layout: Layout) -> bool:
    largest = 1.12 if cues.is_closed(last.text) else 1.25
    is_sized = any(0.75 < line.size / layout.size < largest for line in run)
    return is_sized and not cues.is_heading(run[0].text)


def _finishes(last: Line, run: EntryLines, layout: Layout) -> bool:
    """With no entry after it to line up with, a run has to fit in several ways."""
    first, text = run[0], text_of(run)
    drop = last.baseline - first.baseline if first.shares_column(last) else 0
    has_ended = last.text.endswith(".") and not wording.ADDRESS_OPENING.match(text)
    is_parted = drop > (1.5 if has_ended else 2.2) * layout.leading
    if is_parted or cues.is_prose(text) or cues.is_table_row(first.text):
        return False
    pages_on, is_at_edge = first.page - last.page, layout.is_at_later_edge(first)
    if not _is_unfinished(last, layout):
        is_wrapped = not layout.has_room(last, first)
        if layout.hangs:
            is_likely = is_wrapped or cues.is_dated(text)
        else:
            is_ending = any(map(str.isdigit, text)) or wording.opening_score(text) <= -wording.SURE
            is_likely = is_wrapped and is_ending and cues.is_closed(text)
            is_likely |= bool(wording.ADDRESS_OPENING.match(text))
        return pages_on <= 1 and is_at_edge and is_likely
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
