"""Find the reference lists among the lines of a paper."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from producer.extraction.pdf.entries import gather_labelled, gather_unlabelled
from producer.extraction.pdf.glyphs import LOOSE_ACCENT
from producer.extraction.pdf.labels import BRACKETED, KEYED, Label, read_label
from producer.extraction.pdf.lines import Entry, Line, text_of
from producer.extraction.text import cues

# A note, a float or a running header may stand between the heading and the first label.
FIRST_ENTRY_WITHIN_LINES = 6
FEWEST_TO_BE_SURE = 8
# Each try reads on to the end of the paper, so this keeps the time linear.
MOST_FALSE_STARTS = 200
LINES_LOOKED_AHEAD = 60
# "References. [1] A. Einstein", where space is short.
RUN_IN_HEADING = re.compile(r"(References|REFERENCES|Bibliography)[ .:—–]+(?=\[1\]|1\. )")
# "[1] A. Einstein", "1. Einstein", "1A. Einstein": how a list without a heading opens.
FIRST_LABEL = re.compile(
    r"^(?:\d{1,5} |References\W+?)?(?:\[S?1\]|\(?S?1[.)]?\s*[^\W\d])", re.MULTILINE
)


class Found(NamedTuple):
    entries: list[Entry]
    label: Label | None
    # Beside a surer list, it is more likely a run of footnotes.
    is_doubtful: bool = False


def may_open_list(page_text: str) -> bool:
    """A quick test on a page's plain text, so that most pages need not be measured."""
    short = (
        row.strip("\r 0123456789")
        for row in page_text.split("\n")
        if len(row) < cues.LONGEST_HEADING
    )
    if any(cues.is_heading(LOOSE_ACCENT.sub("", row)) for row in short):
        return True
    label = FIRST_LABEL.search(page_text)
    return bool(label and cues.YEAR.search(page_text, label.end(), label.end() + 400))


def find_lists(lines: Sequence[Line]) -> list[Found]:
    lines = list(_with_headings_apart(lines))
    lists: list[Found] = []
    for section in _sections(lines):
        headed = _list_under_heading(section[1:]) if _is_heading(section[0]) else None
        if headed:
            lists.append(headed)
        start = section.index(headed.entries[-1][-1]) + 1 if headed else 0
        lists += _scan(section[start:], _numbered_list_at)
    return (
        [found for found in lists if not found.is_doubtful]
        or lists
        or list(_scan(lines, _unannounced_list_at))
    )


def _with_headings_apart(lines: Sequence[Line]) -> Iterator[Line]:
    for line in lines:
        if heading := RUN_IN_HEADING.match(line.text):
            yield replace(line, text=heading[1])
            yield replace(line, text=line.text[heading.end() :])
        else:
            yield line


def _is_heading(line: Line) -> bool:
    return cues.is_heading(line.text) and not line.text[0].islower()


def _sections(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Cut before each heading of a list, but not before a running header that repeats one."""
    start = 0
    for index, (line, below) in enumerate(pairwise(lines)):
        if index and _is_heading(line):
            label = read_label(below.text)
            is_first_on_page = lines[index - 1].page != line.page
            repeats = (
                is_first_on_page and _is_heading(lines[start]) and line.size < 1.05 * below.size
            )
            if not repeats or (label and label.number == 1):
                yield lines[start:index]
                start = index
    if lines:
        yield lines[start:]


def _scan(
    lines: Sequence[Line], list_at: Callable[[Sequence[Line], int], Found | None]
) -> Iterator[Found]:
    index = tries = 0
    while index < len(lines) and tries < MOST_FALSE_STARTS:
        found = list_at(lines, index)
        if found and found.entries:
            yield found
            index = lines.index(found.entries[-1][-1], index)
        elif found:
            tries += 1
        index += 1


def _list_under_heading(lines: Sequence[Line]) -> Found | None:
    opening = lines[:FIRST_ENTRY_WITHIN_LINES]
    for skipped, line in enumerate(opening):
        if found := _labelled_list(lines[skipped:], is_first_line=not skipped):
            return found
        if cues.AUTHORS.match(line.text) and cues.is_dated(line.text):
            break
    for skipped, line in enumerate(opening):
        is_subheading = line.size > 1.15 * median(other.size for other in opening)
        if not is_subheading and (
            not skipped or cues.AUTHORS.match(line.text) or opening[skipped - 1].size > line.size
        ):
            entries = gather_unlabelled(lines[skipped:])
            if entries and _is_unlabelled_list(entries):
                return Found(entries, None)
    return None


def _is_unlabelled_list(entries: Sequence[Entry]) -> bool:
    """A section that talks about references has the same heading, and a year here and there."""
    has_authors = (
        len(entries) >= FEWEST_TO_BE_SURE
        or _share(entries, cues.reads_as_authored_reference) > 0.25
    )
    return has_authors and _share(entries, cues.reads_as_reference) >= 0.6


def _labelled_list(lines: Sequence[Line], is_first_line: bool) -> Found | None:
    label = read_label(lines[0].text)
    if not label:
        return None
    if label.pattern is BRACKETED and label.number != 1:
        # "[08]" is the key of a work without authors, and sorts before "[AT00]".
        label = Label(KEYED, None)
    is_plain = label.pattern in (BRACKETED, KEYED)
    if not (is_first_line or is_plain or label.number == 1):
        return None
    entries = gather_labelled(lines, label)
    if len(entries) == 1 and label.number != 1 and not (is_first_line and is_plain):
        return None
    needed = 0.2 if is_first_line and (is_plain or label.number == 1) else 0.5
    return Found(entries, label) if _share(entries, cues.reads_as_reference) >= needed else None


def _numbered_list_at(lines: Sequence[Line], index: int) -> Found | None:
    """None if nothing here suggests a list, and no entries if one was tried in vain."""
    label = read_label(lines[index].text)
    if not label or label.number != 1:
        return None
    # Most lines that open with a 1 are steps, footnotes or formulas: look before measuring.
    ahead = lines[index : index + LINES_LOOKED_AHEAD]
    openings = (label.remove(line.text) for line in ahead if label.pattern.match(line.text))
    if not (any(map(cues.AUTHORS.match, openings)) and cues.is_dated(text_of(ahead))):
        return None
    entries = gather_labelled(lines[index:], label)
    authored = _share(entries, cues.reads_as_authored_reference, label)
    if label.pattern is BRACKETED:
        is_list = authored >= (0.3 if len(entries) > 2 else 1) and len(entries) > 1
        return Found(entries if is_list else [], label)
    # Footnotes are numbered too, but few of them stand together.
    pages = {entry[0].page for entry in entries}
    is_list = authored >= 0.5 and len(entries) > 2.5 * len(pages)
    return Found(entries if is_list else [], label, is_doubtful=len(entries) < FEWEST_TO_BE_SURE)


def _unannounced_list_at(lines: Sequence[Line], index: int) -> Found | None:
    """A list with neither heading nor numbers must prove itself by its wording."""
    line, above = lines[index], lines[index - 1]
    is_run_on = line.shares_column(above) and 0 < above.baseline - line.baseline < 1.6 * line.size
    label = read_label(line.text)
    # From a later number on, it would be only a part of the list.
    if is_run_on or (label and label.number is not None):
        return None
    if not _share([list(lines[index : index + 6])], cues.reads_as_authored_reference, label):
        return None
    entries = gather_labelled(lines[index:], label) if label else gather_unlabelled(lines[index:])
    is_list = len(entries) >= 5 and _share(entries, cues.reads_as_authored_reference, label) >= 0.7
    return Found(entries if is_list else [], label)


def _share(
    entries: Sequence[Entry], test: Callable[[str], bool], label: Label | None = None
) -> float:
    texts = [text_of(entry) for entry in entries[:30]]
    return sum(test(label.remove(text) if label else text) for text in texts) / len(texts)
