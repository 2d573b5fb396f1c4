"""Choose the pages to read, and turn the lists on them into references."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import pypdfium2

from producer.errors import InputError
from producer.extraction.pdf.back_references import drop_back_references
from producer.extraction.pdf.document import count_anchors, open_document
from producer.extraction.pdf.furniture import drop_furniture
from producer.extraction.pdf.labels import Label
from producer.extraction.pdf.lines import Entry, Line, read_lines
from producer.extraction.pdf.lists import Found, find_lists, may_open_list
from producer.extraction.pdf.page import Page
from producer.extraction.text.cues import DITTO
from producer.extraction.text.joining import join_lines
from resolvers.model.reference import Reference
from resolvers.parsing import parse_reference
from resolvers.text.hyphens import Vocabulary

# A scan may still carry a stamp or a page number as text.
FEWEST_CHARACTERS_PER_PAGE = 100
# Stands for the rule that journals draw in place of repeated authors.
REPEATED_AUTHORS = "———"


class Printed(NamedTuple):
    text: str
    links: tuple[str, ...]


def read_pdf(data: bytes) -> list[Reference]:
    """The references of a paper, in printed order. Raises InputError if there are none to read."""
    return [parse_reference(text, links) for text, links in read_entries(data)]


def read_entries(data: bytes) -> list[Printed]:
    with open_document(data) as document:
        pages = Pages(document)
        lists = _lists_at_anchors(pages) or _lists_anywhere(pages)
        if not lists:
            raise InputError(_why_no_list(pages))
    vocabulary = Vocabulary(list(pages.texts.values()))
    return [entry for found in lists for entry in _print(found, vocabulary)]


class Pages:
    """The pages read so far. Loading a page is most of the cost of reading a PDF."""

    def __init__(self, document: pypdfium2.PdfDocument) -> None:
        self.document = document
        self.count = len(document)
        self.texts: dict[int, str] = {}
        self._lines: dict[int, list[Line]] = {}

    def lines(self, first: int, last: int) -> list[Line]:
        numbers = range(first, min(last + 1, self.count))
        for number in numbers:
            if number not in self._lines:
                with Page(self.document, number) as page:
                    self.texts[number], self._lines[number] = page.text, read_lines(page)
        return drop_furniture([self._lines[number] for number in numbers])

    def has_picture(self, number: int) -> bool:
        with Page(self.document, number) as page:
            return any(page.drawings())

    def first_that_may_open_list(self) -> int:
        for number in range(self.count):
            with Page(self.document, number) as page:
                self.texts[number] = page.text
                if may_open_list(page.text):
                    self._lines[number] = read_lines(page)
                    return number
        return self.count


def _lists_at_anchors(pages: Pages) -> list[Found]:
    """Read where the citation links lead, and trust the result if it accounts for them."""
    anchors = count_anchors(pages.document)
    if not anchors:
        return []
    first, last = min(anchors), max(anchors) + 1
    lines = pages.lines(first, last)
    lists = find_lists(lines)
    if sum(len(found.entries) for found in lists) < 0.9 * anchors.total():
        return []
    label = lists[0].label
    if label and label.number not in (None, 1):
        return []
    end = lists[-1].entries[-1][-1]
    if end.page == last and end in lines[-5:]:
        return find_lists(pages.lines(first, pages.count))
    return lists


def _lists_anywhere(pages: Pages) -> list[Found]:
    first = pages.first_that_may_open_list()
    return find_lists(pages.lines(first, pages.count)) or find_lists(pages.lines(0, pages.count))


def _why_no_list(pages: Pages) -> str:
    text = "".join(pages.texts.values())
    if len(text) < FEWEST_CHARACTERS_PER_PAGE * pages.count:
        if any(map(pages.has_picture, range(pages.count))):
            return "the PDF is scanned: its pages are pictures without text; run OCR on it first"
    elif sum(map(str.isalpha, text)) < 0.3 * len(text):
        return "no reference list found in the PDF: its fonts do not map to readable text"
    return "no reference list found in the PDF"


def _print(found: Found, vocabulary: Vocabulary) -> Iterator[Printed]:
    entries = found.entries
    rows = [
        _rows(entry, previous, found.label) for previous, entry in pairwise(entries[:1] + entries)
    ]
    jumps = [entry[-1].ends_in_jump for entry in entries]
    kept = drop_back_references([" ".join(texts) for texts in rows], jumps)
    for entry, texts, text in zip(entries, rows, kept, strict=True):
        links = tuple(dict.fromkeys(link for line in entry for link in line.links))
        if joined := join_lines("\n".join(texts)[: len(text)].split("\n"), links, vocabulary):
            yield Printed(joined, links)


def _rows(entry: Entry, previous: Entry, label: Label | None) -> list[str]:
    opening = label.remove(entry[0].text) if label else entry[0].text
    if _follows_rule(opening, entry, previous):
        opening = REPEATED_AUTHORS + " " * (opening[0] not in ".,") + opening
    return [opening, *(line.text for line in entry[1:])]


def _follows_rule(opening: str, entry: Entry, previous: Entry) -> bool:
    """An entry without authors may open with its year too, but it is not pushed to the right."""
    if not DITTO.match(opening):
        return False
    first = entry[0]
    neighbours = (line for line in (previous[0], *entry[1:2]) if line.shares_column(first))
    return opening[0] in ".,a" or any(line.left < first.left - first.size for line in neighbours)
