"""Find the reference lists among the lines of a paper."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, takewhile

from producer.extraction.pdf.citations import Citations
from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.endings import SUPPLEMENT_WORD
from producer.extraction.pdf.lists.first_labels import labelled_list_under_heading, numbered_list_at
from producer.extraction.pdf.lists.found_list import FoundList
from producer.extraction.pdf.lists.labelled import gather_labelled
from producer.extraction.pdf.lists.labels import Label, read_label
from producer.extraction.pdf.lists.sections import is_heading, split_sections, with_headings_apart
from producer.extraction.pdf.lists.unlabelled import gather_unlabelled
from producer.extraction.pdf.pages.lines import Line, text_of
from producer.extraction.text import cues
from resolvers.text.years import YEAR_DIGITS

# A note, a float or a running header may stand between the heading and the first label.
FIRST_LABEL_WITHIN_LINES = 10
FEWEST_TO_BE_SURE = 8
FEWEST_WITHOUT_HEADING = 5
# A try can read on to the end of the paper, so this keeps the time linear.
MOST_FALSE_STARTS = 200
LINES_LOOKED_AHEAD = 30
LINES_TRIED = 70
# In characters. Shorter lines are the cells of a table with a column "References".
SHORTEST_FULL_LINE = 28
# "(Smith et al., 2019)".
CITATION_IN_PROSE = re.compile(rf"\([A-Z][^()\d]{{2,40}} {YEAR_DIGITS}[a-z]?[);]")


# The list that opens at a line: None if nothing suggests one, no entries if one was read in vain.
ListAt = Callable[[Sequence[Line], int], FoundList | None]


class ListFinder:
    """Finds lists in `lines`. `earlier_text` is the paper's text before them, for its citations.

    Without `uses_indent`, lists without labels are cut by spacing and wording alone.
    """

    def __init__(self, lines: Sequence[Line], earlier_text: str, uses_indent: bool = True) -> None:
        self.lines = list(with_headings_apart(lines))
        self._earlier_text = earlier_text
        self._uses_indent = uses_indent

    def announced_lists(self) -> list[FoundList]:
        """The lists that have a heading or that count from 1, in printed order."""
        lists = _without_notes(self._lists(numbered_list_at))
        return lists[:1] + [
            later for earlier, later in pairwise(lists) if self._adds_to(earlier, later)
        ]

    def lists_by_wording(self) -> list[FoundList]:
        """The lists that have a heading, and those that show by their wording alone.

        The main list's heading may be a picture, or have words that are not known.
        """
        lists = self._lists(self._unannounced_list_at)
        # Beside a list that the paper cites, one without a heading is its series' or the like.
        kept = [found for found in lists if found.has_heading or self._is_cited(found)]
        return kept or lists[:1]

    def citations_before(self, line: Line) -> Citations:
        """The citations in the paper's text up to `line`."""
        earlier = [other for other in self.lines if other.page < line.page]
        for other in self.lines[len(earlier) :]:
            if other.page > line.page or other.text == line.text:
                break
            earlier.append(other)
        return Citations(f"{self._earlier_text} {text_of(earlier)}")

    def _lists(self, list_at: ListAt) -> list[FoundList]:
        """The list under each heading, and any that `list_at` finds elsewhere."""
        lists: list[FoundList] = []
        for section in split_sections(self.lines, lists_so_far=lists):
            rest = section
            if is_heading(section[0]) and (headed := self._list_under_heading(section[1:])):
                lists.append(headed._replace(has_heading=True))
                rest = headed.lines_after(section)
            lists += _scan(rest, list_at)
        return lists

    def _adds_to(self, earlier: FoundList, later: FoundList) -> bool:
        """Whether a further list is the paper's own: it has a heading, or is a supplement's."""
        start = later.entries[0][0]
        if later.has_heading or not earlier.has_heading or start.text.startswith(("[", "S1")):
            return True
        between = earlier.lines_after(self.lines)
        before_list = text_of(takewhile(lambda line: line.place != start.place, between))
        is_next_part = start.page == earlier.entries[-1][-1].page
        return is_next_part or bool(SUPPLEMENT_WORD.search(before_list))

    def _is_cited(self, found: FoundList) -> bool:
        return found.share_that(self.citations_before(found.entries[0][0]).cites) >= 0.3

    def _list_under_heading(self, lines: Sequence[Line]) -> FoundList | None:
        for skipped, line in enumerate(lines[:FIRST_LABEL_WITHIN_LINES]):
            if found := labelled_list_under_heading(lines[skipped:], is_first_line=not skipped):
                return found
            if wording.has_authors(line.text) and cues.is_dated(line.text):
                break
        found = self._unlabelled_list(lines)
        lengths = (len(line.text) for entry in found.entries for line in entry)
        if max(lengths, default=0) < SHORTEST_FULL_LINE:
            return None
        # A section that talks about references has the same heading, and a year here and there.
        is_long = len(found.entries) >= FEWEST_TO_BE_SURE
        has_authors = is_long or found.share_that(wording.reads_as_authored_reference) > 0.25
        return found if has_authors and found.share_that(cues.reads_as_reference) >= 0.6 else None

    def _unlabelled_list(self, lines: Sequence[Line]) -> FoundList:
        if not lines:
            return FoundList([], None)
        citations = self.citations_before(lines[0])
        return FoundList(gather_unlabelled(lines, citations, self._uses_indent), None)

    def _unannounced_list_at(self, lines: Sequence[Line], index: int) -> FoundList | None:
        """A list with neither heading nor numbers must prove itself by its wording."""
        label = read_label(lines[index].text)
        if not _may_open_unannounced_list(lines, index, label):
            return None
        # Most tries fail, so they read only a little, and without the citations.
        ahead = lines[index : index + LINES_TRIED]
        tried = gather_labelled(ahead, label) if label else gather_unlabelled(ahead, Citations(""))
        found = FoundList(tried, label)
        is_list = (
            len(tried) >= FEWEST_WITHOUT_HEADING
            and found.share_that(wording.reads_as_authored_reference) >= 0.7
            and _opens_at_once(found, ahead)
        )
        if not is_list:
            return FoundList([], label)
        rest = lines[index:]
        return (
            FoundList(gather_labelled(rest, label), label) if label else self._unlabelled_list(rest)
        )


def _may_open_unannounced_list(lines: Sequence[Line], index: int, label: Label | None) -> bool:
    """Whether the line opens a paragraph that reads as a reference, with more names below it."""
    line, above = lines[index], lines[index - 1]
    drop = above.baseline - line.baseline if index and line.shares_column(above) else 0
    is_run_on = 0 < drop < 1.6 * line.size and above.width > 0.7 * line.width
    # From a later number on, it would be only a part of the list.
    is_numbered = label is not None and label.number is not None
    if is_run_on or is_numbered or len(line.text) < SHORTEST_FULL_LINE:
        return False
    texts = [other.text for other in lines[index : index + LINES_LOOKED_AHEAD]]
    openings = list(map(label.remove, texts)) if label else texts
    return (
        wording.opening_score(openings[0]) >= 0
        and not cues.is_prose(" ".join(openings[:4]))
        # After many authors and a long title, the year can be far down.
        and cues.is_dated(" ".join(openings[: 10 if wording.has_authors(openings[0]) else 4]))
        and sum(map(wording.has_authors, openings)) >= FEWEST_WITHOUT_HEADING - 1
    )


def _opens_at_once(found: FoundList, ahead: Sequence[Line]) -> bool:
    """Whether the list's first entries follow each other from the first line on.

    Otherwise they are paragraphs of the text, from which the reading leapt into the real list.
    """
    opening = [line for entry in found.entries[:3] for line in entry]
    last_page = ahead[0].page + 1
    between = takewhile(lambda line: line is not found.entries[2][0], ahead)
    passed_over = sum(line not in opening for line in between)
    # Prose cites several works in a paragraph, each in brackets.
    cites_others = any(len(CITATION_IN_PROSE.findall(text)) > 1 for text in found.texts(limit=2))
    return opening[-1].page <= last_page and passed_over <= 5 and not cites_others


def _scan(lines: Sequence[Line], list_at: ListAt) -> Iterator[FoundList]:
    """Try `list_at` at each line that no list has taken."""
    index = false_starts = 0
    while index < len(lines) and false_starts < MOST_FALSE_STARTS:
        found = list_at(lines, index)
        if found and found.entries:
            yield found
            index = max(index + 1, len(lines) - len(found.lines_after(lines)))
        else:
            false_starts += found is not None
            index += 1


def _without_notes(lists: list[FoundList]) -> list[FoundList]:
    """Beside a surer list, a numbered one without a heading may be footnotes or endnotes."""
    if len(lists) < 2:
        return lists
    longest = max(lists, key=lambda found: len(found.entries))
    headed = [found for found in lists if found.has_heading]
    cites_by_name = bool(headed) and not any(found.is_numbered for found in headed)

    def is_sure(found: FoundList) -> bool:
        if not found.label and found.usual_length < 0.3 * longest.usual_length:
            # A table with a column "References".
            return False
        if found.has_heading or found.is_bracketed or found.entries[0][0].text.startswith("S1"):
            return True
        return len(found.entries) >= FEWEST_TO_BE_SURE and not cites_by_name

    return list(filter(is_sure, lists)) or lists
