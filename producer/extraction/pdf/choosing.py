"""Read a paper's lists in several ways, and choose the reading that the paper bears out."""

from collections.abc import Iterator

from producer.extraction.pdf.checks.reading import Reading, check_reading
from producer.extraction.pdf.lists.finding import ListFinder
from producer.extraction.pdf.lists.found_list import FoundList
from producer.extraction.pdf.lists.sections import may_open_list
from producer.extraction.pdf.pages.document import LinkTargets
from producer.extraction.pdf.pages.paper_text import PaperText

# A list that ends within so many lines of the last that was read may go on.
LAST_LINES = 5
# More entries a page than footnotes have.
DENSE_PAGE = 12


def best_reading(paper: PaperText, targets: LinkTargets) -> Reading | None:
    """The first reading that nothing contradicts, or else the least contradicted one."""
    best: Reading | None = None
    for lists, finder in _candidates(paper, targets):
        if not lists:
            continue
        reading = check_reading(lists, finder, targets.citations)
        if not best or _is_better(reading, best):
            best = reading
        if best.doubted <= 1:
            break
    return best


def _is_better(reading: Reading, best: Reading) -> bool:
    """Whether less speaks against `reading` than against the best so far."""
    # A reading could also escape the checks by leaving most of the list out.
    keeps_list = reading.plain_references >= 0.85 * best.plain_references
    is_more_cited = reading.cited_entries > best.cited_entries
    return reading.doubted < best.doubted and (keeps_list or is_more_cited)


def _candidates(
    paper: PaperText, targets: LinkTargets
) -> Iterator[tuple[list[FoundList], ListFinder]]:
    """The readings, from the cheapest and likeliest on."""
    if targets.citations:
        yield _at_citation_targets(paper, targets)
    first = paper.find_page(range(paper.page_count), may_open_list) or 0
    earlier_text = paper.text_before(first)
    as_drawn = ListFinder(paper.lines(first), earlier_text)
    announced = as_drawn.announced_lists()
    by_position = None
    if any(map(_is_marked, announced)):
        yield announced, as_drawn
        by_position = ListFinder(paper.lines_by_position(first), earlier_text)
        yield by_position.announced_lists(), by_position
    whole = ListFinder(paper.lines(0), "") if first else as_drawn
    numbered, worded = whole.announced_lists(), whole.lists_by_wording()
    # Of two lists that nothing marks, the shorter is more likely a run of notes.
    is_numbered_first = any(map(_is_marked, numbered)) or _total(numbered) >= _total(worded)
    for lists in (numbered, worded) if is_numbered_first else (worded, numbered):
        yield lists, whole
    without_indent = ListFinder(as_drawn.lines, earlier_text, uses_indent=False)
    yield without_indent.announced_lists(), without_indent
    by_position = by_position or ListFinder(paper.lines_by_position(first), earlier_text)
    yield by_position.announced_lists() or by_position.lists_by_wording(), by_position


def _is_marked(found: FoundList) -> bool:
    """Whether a heading, brackets or its density show a list to be one of references."""
    return found.has_heading or found.is_bracketed or found.entries_per_page > DENSE_PAGE


def _total(lists: list[FoundList]) -> int:
    return sum(len(found.entries) for found in lists)


def _at_citation_targets(
    paper: PaperText, targets: LinkTargets
) -> tuple[list[FoundList], ListFinder]:
    """Read from where the citation links lead, which spares loading the pages before."""
    first, last = min(targets.citations), max(targets.citations) + 1
    finder = ListFinder(paper.lines(first, last), "")
    lists = finder.announced_lists() or finder.lists_by_wording()
    if _total(lists) < 0.9 * targets.citations.total():
        return [], finder
    end = lists[-1].entries[-1][-1]
    may_go_on = end.page == last and end in finder.lines[-LAST_LINES:]
    # A supplement that was appended to the file has no targets.
    later = sorted(set(range(last, paper.page_count)) - targets.pages_without_list)
    if may_go_on or paper.find_page(later, may_open_list) is not None:
        finder = ListFinder(paper.lines(first), "")
        lists = finder.announced_lists() or lists
    return lists, finder
