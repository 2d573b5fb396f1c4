"""Find the reference lists among the lines of a paper."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from producer.extraction.pdf.citations import Citations
from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.endings import SUPPLEMENT_WORD, announces_other_works
from producer.extraction.pdf.lists.labelled import gather_labelled
from producer.extraction.pdf.lists.labels import BARE, BRACKETED, KEYED, Label, read_label
from producer.extraction.pdf.lists.unlabelled import gather_unlabelled
from producer.extraction.pdf.pages.glyphs import LOOSE_ACCENT
from producer.extraction.pdf.pages.lines import EntryLines, Line, text_of
from producer.extraction.text import cues
from resolvers.text.years import YEAR, YEAR_DIGITS

# A note, a float or a running header may stand between the heading and the first label.
FIRST_LABEL_WITHIN_LINES = 10
FEWEST_TO_BE_SURE = 8
FEWEST_WITHOUT_HEADING = 5
# Each try reads on to the end of the paper, so this keeps the time linear.
MOST_FALSE_STARTS = 200
LINES_LOOKED_AHEAD = 60
# "References. [1] A. Einstein", "Literatur: Beck, U.", where space is short.
RUN_IN_HEADING = re.compile(r"([A-Z][^\W\d]{6,20})(?:[ .:—–]+(?=\[1\]|1\. )|: (?=\w+, [A-Z]))")
# "[1] A. Einstein", "1. Einstein", "1A. Einstein": how a list without a heading opens.
FIRST_LABEL = re.compile(
    r"^(?:\d{1,5} +|References\W+?)?(?:\[S?1\]|\(?S?1[.)]?\s*[^\W\d])", re.MULTILINE
)

CITATION_IN_PROSE = re.compile(rf"\([A-Z][^()\d]{{2,40}} {YEAR_DIGITS}[a-z]?[);]")


class FoundList(NamedTuple):
    entries: list[EntryLines]
    label: Label | None
    has_heading: bool = False

    def texts(self, limit: int | None = None) -> list[str]:
        """The entries as plain text, without their labels."""
        texts = map(text_of, self.entries[:limit])
        return list(map(self.label.remove, texts) if self.label else texts)

    @property
    def is_numbered(self) -> bool:
        return self.label is not None and self.label.number is not None


# The list that opens at a line: None if nothing suggests one, no entries if one was read in vain.
ListAt = Callable[[Sequence[Line], int], FoundList | None]


def may_open_list(page_text: str) -> bool:
    """A quick test on a page's plain text, so that most pages need not be measured."""
    for row in page_text.split("\n"):
        is_short = 1 < len(row) < cues.LONGEST_HEADING + 10
        if is_short and cues.is_heading(LOOSE_ACCENT.sub("", row).strip("\r 0123456789")):
            return True
    label = FIRST_LABEL.search(page_text)
    return bool(label and YEAR.search(page_text, label.end(), label.end() + 400))


class ListFinder:
    """Finds lists in `lines`. `earlier_text` is the paper's text before them, for its citations.

    Without `uses_indent`, lists without labels are cut by spacing and wording alone.
    """

    def __init__(self, lines: Sequence[Line], earlier_text: str, uses_indent: bool = True) -> None:
        self.lines = list(_with_headings_apart(lines))
        self._earlier_text = earlier_text
        self._uses_indent = uses_indent

    def announced_lists(self) -> list[FoundList]:
        """The lists that have a heading or that count from 1, in printed order."""
        lists: list[FoundList] = []
        for section in self._sections(lists):
            lists += self._lists_in(section, _numbered_list_at)
        lists = _without_notes(lists)
        return lists[:1] + [
            later for earlier, later in pairwise(lists) if self._adds_to(earlier, later)
        ]

    def lists_by_wording(self) -> list[FoundList]:
        """The lists that have a heading, and those that show by their wording alone.

        The main list's heading may be a picture, or have words that are not known.
        """
        lists: list[FoundList] = []
        for section in self._sections(lists):
            lists += self._lists_in(section, self._unannounced_list_at)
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

    def _lists_in(self, section: Sequence[Line], list_at: ListAt) -> Iterator[FoundList]:
        """The list under the section's heading, and then any that `list_at` finds after it."""
        if _is_heading(section[0]) and (headed := self._list_under_heading(section[1:])):
            yield headed._replace(has_heading=True)
            section = _lines_after(headed, section)
        yield from _scan(section, list_at)

    def _adds_to(self, earlier: FoundList, later: FoundList) -> bool:
        """Whether a further list is the paper's own: it has a heading, or is a supplement's."""
        start = later.entries[0][0]
        if later.has_heading or not earlier.has_heading or start.text.startswith(("[", "S1")):
            return True
        between = _lines_after(earlier, self.lines)
        before_list = text_of(takewhile(lambda line: line.place != start.place, between))
        is_next_part = start.page == earlier.entries[-1][-1].page
        return is_next_part or bool(SUPPLEMENT_WORD.search(before_list))

    def _is_cited(self, found: FoundList) -> bool:
        return _share(found, self.citations_before(found.entries[0][0]).cites) >= 0.3

    def _sections(self, lists_so_far: list[FoundList]) -> Iterator[Sequence[Line]]:
        """Cut before each heading of a list, and leave out the lists of other works."""
        lines = self.lines
        start = 0
        # The page on which a list of other works was announced, while we are within that list.
        announced_on: int | None = None
        for index in range(1, len(lines) - 1):
            above, line, below = lines[index - 1 : index + 2]
            if announced_on is not None:
                # Before the paper's own list, such a list is on a cover page.
                is_over = line.page > announced_on and (_is_heading(line) or not lists_so_far)
                if is_over:
                    start, announced_on = index, None
            elif _is_heading(line):
                if not _is_running_head(lines[start:index], line, below):
                    yield lines[start:index]
                    start = index
            elif announces_other_works(above, line, below):
                yield lines[start:index]
                announced_on = line.page
        if lines and announced_on is None:
            yield lines[start:]

    def _list_under_heading(self, lines: Sequence[Line]) -> FoundList | None:
        for skipped, line in enumerate(lines[:FIRST_LABEL_WITHIN_LINES]):
            if found := _labelled_list(lines[skipped:], is_first_line=not skipped):
                return found
            if wording.has_authors(line.text) and cues.is_dated(line.text):
                break
        found = self._unlabelled_list(lines)
        if not found.entries:
            return None
        # A section that talks about references has the same heading, and a year here and there.
        is_long = len(found.entries) >= FEWEST_TO_BE_SURE
        has_authors = is_long or _share(found, wording.reads_as_authored_reference) > 0.25
        return found if has_authors and _share(found, cues.reads_as_reference) >= 0.6 else None

    def _unlabelled_list(self, lines: Sequence[Line]) -> FoundList:
        if not lines:
            return FoundList([], None)
        citations = self.citations_before(lines[0])
        return FoundList(gather_unlabelled(lines, citations, self._uses_indent), None)

    def _unannounced_list_at(self, lines: Sequence[Line], index: int) -> FoundList | None:
        """A list with neither heading nor numbers must prove itself by its wording."""
        line, above = lines[index], lines[index - 1]
        drop = above.baseline - line.baseline if index and line.shares_column(above) else 0
        is_run_on = 0 < drop < 1.6 * line.size and above.width > 0.7 * line.width
        label = read_label(line.text)
        # From a later number on, it would be only a part of the list.
        if is_run_on or (label and label.number is not None):
            return None
        ahead = lines[index : index + LINES_LOOKED_AHEAD // 2]
        openings = [label.remove(line.text) if label else line.text for line in ahead]
        if not openings[0] or wording.opening_score(openings[0]) < 0:
            return None
        if not (cues.reads_as_reference(" ".join(openings[:4])) and len(line.text) > 25):
            return None
        if sum(map(wording.has_authors, filter(None, openings))) < FEWEST_WITHOUT_HEADING - 1:
            return None
        if label:
            found = FoundList(gather_labelled(lines[index:], label), label)
        else:
            found = self._unlabelled_list(lines[index:])
        is_list = (
            len(found.entries) >= FEWEST_WITHOUT_HEADING
            and _share(found, wording.reads_as_authored_reference) >= 0.7
        )
        return found if is_list and _opens_at_once(found, ahead) else FoundList([], label)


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


def _with_headings_apart(lines: Sequence[Line]) -> Iterator[Line]:
    for line in lines:
        heading = RUN_IN_HEADING.match(line.text)
        if heading and cues.is_heading(heading[1]):
            yield replace(line, text=heading[1])
            yield replace(line, text=line.text[heading.end() :])
        else:
            yield line


def _is_heading(line: Line) -> bool:
    # A sentence can end in "references." on a line of its own.
    is_in_sentence = line.text[0].islower() and not (line.is_bold or line.text[1:].isupper())
    return not is_in_sentence and cues.is_heading(line.text)


def _is_running_head(section: Sequence[Line], line: Line, below: Line) -> bool:
    """Whether a heading only repeats, at the top of a page, that of the list that goes on there."""
    if not (section and _is_heading(section[0])) or section[-1].page == line.page:
        return False
    label = read_label(below.text)
    opens_list = label is not None and label.number == 1
    list_has_ended = cues.is_prose(text_of(section[-4:]))
    return line.size < 1.05 * below.size and not (opens_list or list_has_ended)


def _lines_after(found: FoundList, lines: Sequence[Line]) -> Sequence[Line]:
    """The last line of a list may be a part of a printed line, so it is found by its place."""
    last = found.entries[-1][-1]
    end = max(index for index, line in enumerate(lines) if line.place == last.place)
    return lines[end + 1 :]


def _scan(lines: Sequence[Line], list_at: ListAt) -> Iterator[FoundList]:
    index = false_starts = 0
    while index < len(lines) and false_starts < MOST_FALSE_STARTS:
        found = list_at(lines, index)
        if found and found.entries:
            yield found
            index = max(index + 1, len(lines) - len(_lines_after(found, lines)))
        else:
            false_starts += found is not None
            index += 1


def _labelled_list(lines: Sequence[Line], is_first_line: bool) -> FoundList | None:
    label = read_label(lines[0].text)
    if not label:
        return None
    if label.pattern is BRACKETED and label.number != 1 and not _counts_on(lines, label):
        # "[08]" is the key of a work without authors, and sorts before "[AT00]".
        label = Label(KEYED, None)
    is_plain = label.pattern is BRACKETED or label.number is None
    if not (is_first_line or is_plain or label.number == 1):
        return None
    found = FoundList(gather_labelled(lines, label), label)
    if len(found.entries) == 1:
        # "1. Books" is a subheading, and "3GPP" an author.
        is_entry = cues.is_dated(text_of(found.entries[0])) and (label.number == 1 or is_first_line)
        if not (is_entry and (is_plain or label.number == 1)):
            return None
    # Numbers on every line, from far above 1, are line numbers.
    lines_taken = sum(map(len, found.entries))
    if label.pattern is BARE and label.number != 1 and lines_taken < 1.2 * len(found.entries):
        return None
    if not is_plain and _are_subheadings(found):
        return None
    needed = 0.2 if is_first_line and (is_plain or label.number == 1) else 0.5
    return found if _share(found, cues.reads_as_reference) >= needed else None


def _counts_on(lines: Sequence[Line], label: Label) -> bool:
    """Whether the labels that follow the first are the next numbers."""
    ahead = (KEYED.match(line.text) and line.text for line in lines[1:LINES_LOOKED_AHEAD])
    numbers = [label.number_of(text) for text in ahead if text][:2]
    return numbers == [(label.number or 0) + rise for rise in (1, 2)]


def _are_subheadings(found: FoundList) -> bool:
    """Whether the labels number the parts of a list: "1. Primary sources", "2. Studies"."""
    first_lines = [entry[0].text for entry in found.entries]
    are_bare = all(
        len(text) < 50 and "," not in text and not YEAR.search(text) for text in first_lines
    )
    return are_bare and len(first_lines) < FEWEST_TO_BE_SURE


def _numbered_list_at(lines: Sequence[Line], index: int) -> FoundList | None:
    """The list without a heading that counts from this line on."""
    label = read_label(lines[index].text)
    if not label or label.number != 1:
        return None
    # Most lines that open with a 1 are steps, footnotes or formulas: look before measuring.
    ahead = lines[index : index + LINES_LOOKED_AHEAD]
    openings = (label.remove(line.text) for line in ahead if label.pattern.match(line.text))
    if not (
        any(map(wording.has_authors, filter(None, openings))) and cues.is_dated(text_of(ahead))
    ):
        return None
    found = FoundList(gather_labelled(lines[index:], label), label)
    count, authored = len(found.entries), _share(found, wording.reads_as_authored_reference)
    if label.pattern is BRACKETED:
        is_list = count > 1 and authored >= (0.3 if count > 2 else 1)
    else:
        # Footnotes are numbered too, but few of them stand together.
        pages = {entry[0].page for entry in found.entries}
        is_list = authored >= 0.5 and count > 2.5 * len(pages)
    return found if is_list else FoundList([], label)


def _without_notes(lists: list[FoundList]) -> list[FoundList]:
    """Beside a surer list, a numbered one without a heading may be footnotes or endnotes."""
    headed = [found for found in lists if found.has_heading]
    cites_by_name = bool(headed) and not any(found.is_numbered for found in headed)

    def is_sure(found: FoundList) -> bool:
        is_bracketed = found.label is not None and found.label.pattern is BRACKETED
        if found.has_heading or is_bracketed or found.entries[0][0].text.startswith("S1"):
            return True
        return len(found.entries) >= FEWEST_TO_BE_SURE and not cites_by_name

    return list(filter(is_sure, lists)) or lists


def _share(found: FoundList, test: Callable[[str], bool]) -> float:
    """The share of the list's first entries that pass `test`."""
    texts = found.texts(limit=30)
    return sum(map(test, texts)) / len(texts)
