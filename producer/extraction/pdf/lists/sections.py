"""Cut a paper's lines at the headings of its lists."""

import re
from collections.abc import Iterator, Sequence, Sized
from dataclasses import replace

from producer.extraction.pdf.lists.endings import announces_other_works
from producer.extraction.pdf.lists.labels import read_label
from producer.extraction.pdf.pages.glyphs import LOOSE_ACCENT
from producer.extraction.pdf.pages.lines import Line, text_of
from producer.extraction.text import cues
from resolvers.text.years import YEAR

# "References. [1] A. Einstein", "Literatur: Beck, U.", where space is short.
RUN_IN_HEADING = re.compile(r"([A-Z][^\W\d]{6,20})(?:[ .:—–]+(?=\[1\]|1\. )|: (?=\w+, [A-Z]))")
# "[1] A. Einstein", "1. Einstein", "1A. Einstein": how a list without a heading opens.
FIRST_LABEL = re.compile(
    r"^(?:\d{1,5} +|References\W+?)?(?:\[S?1\]|\(?S?1[.)]?\s*[^\W\d])", re.MULTILINE
)


def may_open_list(page_text: str) -> bool:
    """A quick test on a page's plain text, so that most pages need not be measured."""
    for row in page_text.split("\n"):
        is_short = 1 < len(row) < cues.LONGEST_HEADING + 10
        if is_short and cues.is_heading(LOOSE_ACCENT.sub("", row).strip("\r 0123456789")):
            return True
    label = FIRST_LABEL.search(page_text)
    return bool(label and YEAR.search(page_text, label.end(), label.end() + 400))


def with_headings_apart(lines: Sequence[Line]) -> Iterator[Line]:
    """The lines, with a heading that shares its line with the first entry on a line of its own."""
    for line in lines:
        heading = RUN_IN_HEADING.match(line.text)
        if heading and cues.is_heading(heading[1]):
            yield replace(line, text=heading[1])
            yield replace(line, text=line.text[heading.end() :])
        else:
            yield line


def split_sections(lines: Sequence[Line], lists_so_far: Sized) -> Iterator[Sequence[Line]]:
    """Cut before each heading of a list, and leave out lists of works that are not references.

    The caller adds to `lists_so_far` what it finds in each section.
    """
    start = 0
    # The page on which a list of other works was announced, until that list is over.
    announced_on: int | None = None
    for index in range(1, len(lines) - 1):
        above, line, below = lines[index - 1 : index + 2]
        opens_list = is_heading(line) and not _ends_entry(above, line)
        if announced_on is not None:
            # Before the paper's own list, such a list is on a cover page.
            if line.page > announced_on and (opens_list or not len(lists_so_far)):
                start, announced_on = index, None
        elif opens_list:
            if not _is_running_head(lines[start:index], line, below):
                yield lines[start:index]
                start = index
        elif announces_other_works(above, line, below):
            yield lines[start:index]
            announced_on = line.page
    if lines and announced_on is None:
        yield lines[start:]


def _ends_entry(above: Line, line: Line) -> bool:
    """Whether the line only finishes the one above: "Journal of Economic", "Literature."."""
    stands_out = line.is_bold or line.size > 1.05 * above.size or line.text.isupper()
    is_wrapped = above.text[-1].isalpha() and above.width > 3 * line.width
    return line.text.endswith(".") and is_wrapped and not stands_out


def is_heading(line: Line) -> bool:
    # A sentence can end in "references." on a line of its own.
    is_in_sentence = line.text[0].islower() and not (line.is_bold or line.text[1:].isupper())
    return not is_in_sentence and cues.is_heading(line.text)


def _is_running_head(section: Sequence[Line], line: Line, below: Line) -> bool:
    """Whether a heading only repeats, at the top of a page, that of the list that goes on there."""
    if not (section and is_heading(section[0])) or section[-1].page == line.page:
        return False
    last_heading = next(other for other in reversed(section) if is_heading(other))
    if line.page > last_heading.page + 2:
        return False
    label = read_label(below.text)
    opens_list = label is not None and label.number == 1
    list_has_ended = cues.is_prose(text_of(section[-4:]))
    return line.size < 1.05 * below.size and not (opens_list or list_has_ended)
