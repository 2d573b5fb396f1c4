"""Read a paper's lists in several ways, and choose the reading that the paper bears out."""

from collections import Counter
from collections.abc import Iterator

from producer.extraction.pdf.checking import Reading, check_reading
from producer.extraction.pdf.lists.finding import FoundList, ListFinder, may_open_list
from producer.extraction.pdf.pages.paper_text import PaperText

# A list that ends within so many lines of the last that was read may go on.
LAST_LINES = 5


def best_reading(paper: PaperText, targets: Counter[int]) -> Reading | None:
    """The first reading that nothing contradicts, or else the least contradicted one.

    `targets` counts, by page, the places to which the paper's citations link.
    """
    best: Reading | None = None
    for lists, finder in _candidates(paper, targets):
        if not lists:
            continue
        reading = check_reading(lists, finder, targets)
        if not best or _is_better(reading, best):
            best = reading
        if best.doubted <= 1:
            break
    return best


def _is_better(reading: Reading, best: Reading) -> bool:
    # A reading could also escape the checks by leaving most of the list out.
    keeps_list = reading.plain_references >= 0.85 * best.plain_references
    return reading.doubted < best.doubted and keeps_list


def _candidates(
    paper: PaperText, targets: Counter[int]
) -> Iterator[tuple[list[FoundList], ListFinder]]:
    """The readings, from the cheapest and likeliest on."""
    if targets:
        yield _at_citation_targets(paper, targets)
    first = paper.find_page(0, may_open_list) or 0
    earlier_text = paper.text_before(first)
    as_drawn = ListFinder(paper.lines(first), earlier_text)
    announced = as_drawn.announced_lists()
    if any(found.has_heading or len(found.entries) > 15 for found in announced):
        yield announced, as_drawn
    whole = ListFinder(paper.lines(0), "") if first else as_drawn
    yield from sorted(
        [(whole.announced_lists(), whole), (whole.lists_by_wording(), whole)],
        key=lambda candidate: -_rank(candidate[0]),
    )
    without_indent = ListFinder(as_drawn.lines, earlier_text, uses_indent=False)
    yield without_indent.announced_lists(), without_indent
    by_position = ListFinder(paper.lines_by_position(first), earlier_text)
    yield by_position.announced_lists() or by_position.lists_by_wording(), by_position


def _rank(lists: list[FoundList]) -> float:
    """A heading or brackets mark a list. Without them, the shorter is more likely notes."""
    is_marked = any(found.has_heading or found.entries[0][0].text[0] == "[" for found in lists)
    return sum(len(found.entries) for found in lists) + 10_000 * is_marked


def _at_citation_targets(
    paper: PaperText, targets: Counter[int]
) -> tuple[list[FoundList], ListFinder]:
    """Read from where the citation links lead, which spares loading the pages before."""
    first, last = min(targets), max(targets) + 1
    finder = ListFinder(paper.lines(first, last), "")
    lists = finder.announced_lists() or finder.lists_by_wording()
    if sum(len(found.entries) for found in lists) < 0.9 * targets.total():
        return [], finder
    end = lists[-1].entries[-1][-1]
    may_go_on = end.page == last and end in finder.lines[-LAST_LINES:]
    # A supplement that was appended to the file has no targets.
    if may_go_on or paper.find_page(last, may_open_list) is not None:
        finder = ListFinder(paper.lines(first), "")
        lists = finder.announced_lists() or lists
    return lists, finder
