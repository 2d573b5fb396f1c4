"""Decide whether a line that opens with a label is the first of a reference list."""

from collections.abc import Sequence

from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.found_list import FoundList
from producer.extraction.pdf.lists.labelled import gather_labelled
from producer.extraction.pdf.lists.labels import BARE, BRACKETED, KEYED, Label, read_label
from producer.extraction.pdf.pages.lines import Line, text_of
from producer.extraction.text import cues
from resolvers.text.years import YEAR

LINES_LOOKED_AHEAD = 60
MOST_SUBHEADINGS = 7
LONGEST_SUBHEADING = 50
# Footnotes are numbered too, but few of them stand together.
MOST_FOOTNOTES_PER_PAGE = 2.5


def labelled_list_under_heading(lines: Sequence[Line], is_first_line: bool) -> FoundList | None:
    """The list that opens with `lines`, which are right under a heading or a few lines below."""
    label = read_label(lines[0].text)
    if not label:
        return None
    if label.pattern is BRACKETED and label.number != 1 and not _counts_on(lines, label):
        # "[08]" is the key of a work without authors, and sorts before "[AT00]".
        label = Label(KEYED, None)
    # A number without brackets may also be a year, a volume or the start of a name: "3GPP".
    is_unmistakable = label.pattern is BRACKETED or label.number is None
    is_likely_first = is_unmistakable or label.number == 1
    if not (is_first_line or is_likely_first):
        return None
    found = FoundList(gather_labelled(lines, label), label)
    if len(found.entries) == 1 and not (label.number == 1 or (is_first_line and is_unmistakable)):
        return None
    if not is_unmistakable and (_are_subheadings(found, label) or _are_line_numbers(found, label)):
        return None
    needed = 0.2 if is_first_line and is_likely_first else 0.5
    return found if found.share_that(cues.reads_as_reference) >= needed else None


def _counts_on(lines: Sequence[Line], label: Label) -> bool:
    """Whether the labels that follow the first are the next numbers."""
    ahead = (KEYED.match(line.text) and line.text for line in lines[1:LINES_LOOKED_AHEAD])
    numbers = [label.number_of(text) for text in ahead if text][:2]
    return numbers == [(label.number or 0) + rise for rise in (1, 2)]


def _are_subheadings(found: FoundList, label: Label) -> bool:
    """Whether the first label numbers a part of the list: "1. Primary sources"."""
    first_lines = [entry[0].text for entry in found.entries]
    are_bare = [
        len(text) < LONGEST_SUBHEADING and "," not in text and not YEAR.search(text)
        for text in first_lines
    ]
    entries_count_from_one = len(first_lines) > 1 and label.number_of(first_lines[1]) == 1
    is_few = len(first_lines) <= MOST_SUBHEADINGS
    return (are_bare[0] and entries_count_from_one) or (all(are_bare) and is_few)


def _are_line_numbers(found: FoundList, label: Label) -> bool:
    """Numbers on nearly every line, and not from 1, are no labels."""
    line_count = sum(map(len, found.entries))
    return label.pattern is BARE and label.number != 1 and line_count < 1.2 * len(found.entries)


def numbered_list_at(lines: Sequence[Line], index: int) -> FoundList | None:
    """The list without a heading that counts from this line on. It has no entries if it is none."""
    label = read_label(lines[index].text)
    if not label or label.number != 1:
        return None
    # Most lines that open with a 1 are steps, footnotes or formulas: look before measuring.
    ahead = lines[index : index + LINES_LOOKED_AHEAD]
    openings = (label.remove(line.text) for line in ahead if label.pattern.match(line.text))
    if not (any(map(wording.has_authors, openings)) and cues.is_dated(text_of(ahead))):
        return None
    found = FoundList(gather_labelled(lines[index:], label), label)
    count, authored = len(found.entries), found.share_that(wording.reads_as_authored_reference)
    if found.is_bracketed:
        is_list = count > 1 and authored >= (0.3 if count > 2 else 1)
    else:
        is_list = authored >= 0.5 and found.entries_per_page > MOST_FOOTNOTES_PER_PAGE
    return found if is_list else FoundList([], label)
