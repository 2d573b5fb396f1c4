"""Cut the lines after a heading into paragraphs, and say what each one looks like."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.continuation import cut_at_starts, tail_of
from producer.extraction.pdf.lists.endings import CONTACT, opens_section
from producer.extraction.pdf.lists.layout import Layout, is_at, split_blocks
from producer.extraction.pdf.lists.starts import ListEvidence, find_starts
from producer.extraction.pdf.pages.lines import EntryLines, Line, text_of
from producer.extraction.text import cues

# Pages of floats may interrupt a list, but not for longer than this.
MOST_PAGES_SKIPPED = 20
MOST_HEADING_WORDS = 9


class Kind(Enum):
    REFERENCE = auto()
    # Set like an entry, but without the authors or the date that would prove it to be one.
    DOUBTFUL = auto()
    # Prose, a table, a footnote, a stray header.
    OTHER_TEXT = auto()
    # Of a part of the list, or of what follows it.
    HEADING = auto()
    # A heading or a note of the kinds that are known to follow a list.
    NEW_SECTION = auto()


ENTRY_KINDS = (Kind.REFERENCE, Kind.DOUBTFUL)


class Paragraph(NamedTuple):
    lines: EntryLines
    kind: Kind
    # A gap or a column break comes before it.
    opens_block: bool

    @property
    def text(self) -> str:
        return text_of(self.lines)


def read_paragraphs(lines: Sequence[Line], evidence: ListEvidence) -> list[Paragraph]:
    """The paragraphs of `lines`. One that a page break or a float has cut is made whole."""
    cutter = _Cutter(evidence, lines[0].page)
    for block in split_blocks(lines, evidence.layout):
        if block[0].page > cutter.last_reference_page + MOST_PAGES_SKIPPED:
            break
        cutter.add_block(block)
    return cutter.paragraphs


class _Cutter:
    """Cuts one block after another, and remembers the entry that may go on in a later block."""

    def __init__(self, evidence: ListEvidence, first_page: int) -> None:
        self.paragraphs: list[Paragraph] = []
        self.last_reference_page = first_page
        self._evidence, self._layout = evidence, evidence.layout
        # The index of the last paragraph that may be an entry, until a new section begins.
        self._open: int | None = None

    def add_block(self, block: list[Line]) -> None:
        entry = [] if self._open is None else self.paragraphs[self._open].lines
        lead, pieces = cut_at_starts(block, find_starts(block, entry, self._evidence))
        new = [
            Paragraph(part, _kind_of(part, self._layout), opens_block=part[0] is block[0])
            for piece in pieces
            for part in _without_what_follows(piece, self._layout)
        ]
        if len(block) == 1 and new and _is_stray_header(new[0], self._evidence):
            new = [new[0]._replace(kind=Kind.OTHER_TEXT)]
        if lead and self._open is not None:
            next_start = new[0].lines[0] if new and new[0].kind in ENTRY_KINDS else None
            tail = self._finish_entry(self._open, lead, next_start)
            lead = [line for line in lead if line not in tail]
        if lead:
            self._append(Paragraph(lead, _kind_of_lead(lead, self._layout), opens_block=True))
        for paragraph in new:
            self._append(paragraph)

    def _append(self, paragraph: Paragraph) -> None:
        first = paragraph.lines[0]
        if paragraph.kind is Kind.NEW_SECTION:
            self._open = None
        elif paragraph.kind is Kind.REFERENCE:
            self._open, self.last_reference_page = len(self.paragraphs), first.page
        elif paragraph.kind is Kind.DOUBTFUL:
            # A scrap in a block of its own is more likely a footer than the start of an entry.
            is_scrap = paragraph.opens_block and not self._layout.is_full(first)
            if self._open is None or not is_scrap:
                self._open = len(self.paragraphs)
        self.paragraphs.append(paragraph)

    def _finish_entry(self, index: int, lead: EntryLines, next_start: Line | None) -> EntryLines:
        """Add to the entry at `index` the lines of `lead` that belong to it, and return them."""
        entry, layout = self.paragraphs[index], self._layout
        is_cut = layout.is_full(entry.lines[-1]) and not cues.is_closed(entry.lines[-1].text)
        is_section = opens_section(lead[0], layout.size) and not is_cut
        if is_section or (self._has_ended(index) and not next_start):
            return []
        tail = tail_of(entry.lines, lead, next_start, layout)
        whole = entry.lines + tail
        is_proved = (
            tail and entry.kind is Kind.DOUBTFUL and _kind_of(whole, layout) is Kind.REFERENCE
        )
        self.paragraphs[index] = entry._replace(
            lines=whole, kind=Kind.REFERENCE if is_proved else entry.kind
        )
        return tail

    def _has_ended(self, index: int) -> bool:
        """Whether the entry ends as one can, and other text has come after it."""
        last = self.paragraphs[index].lines[-1]
        if index == len(self.paragraphs) - 1 or not cues.is_closed(last.text):
            return False
        following = self.paragraphs[index + 1].lines[0]
        had_room_below = following.shares_column(last) and following.has_size(last.size)
        # Without a hanging indent, the end of any paragraph would pass for the end of an entry.
        return had_room_below or not self._layout.hangs


def _kind_of_lead(lines: EntryLines, layout: Layout) -> Kind:
    """Lines that neither start nor finish an entry are one only if their wording is plain."""
    kind = _kind_of(lines, layout)
    is_plain = kind is Kind.REFERENCE and wording.opening_score(lines[0].text) >= wording.SURE
    return Kind.OTHER_TEXT if kind in ENTRY_KINDS and not is_plain else kind


def _is_stray_header(paragraph: Paragraph, evidence: ListEvidence) -> bool:
    """Whether a line that stands alone is a header or a footer that no other page repeats."""
    text = paragraph.text
    if paragraph.kind not in ENTRY_KINDS or evidence.citations.cites(text):
        return False
    if wording.ADDRESS_OPENING.match(text) or wording.stands_for_authors(text):
        return False
    opening = wording.opening_score(text)
    is_placed = evidence.layout.is_at_start_edge(paragraph.lines[0])
    return opening < 0 or (opening < wording.SURE and not is_placed)


def _without_what_follows(piece: EntryLines, layout: Layout) -> Iterator[EntryLines]:
    """Part an entry from a note or a centred heading that stands below it like a later line."""
    for index in range(1, len(piece)):
        above, line = piece[index - 1], piece[index]
        if layout.is_next_line(above, line) or wording.ending_score(above.text) < 0:
            continue
        is_misplaced = not (is_at(line, piece[0].left + layout.hang) and line.has_size(layout.size))
        is_new = wording.opening_score(line.text) >= 0 and layout.has_room(above, line)
        if is_misplaced or is_new or opens_section(line, layout.size):
            yield from (piece[:index], piece[index:])
            return
    yield piece


def _kind_of(lines: EntryLines, layout: Layout) -> Kind:
    first, text = lines[0], text_of(lines)
    if opens_section(first, layout.size):
        return Kind.NEW_SECTION
    opening = wording.opening_score(text)
    has_authors = opening > 0 or wording.stands_for_authors(text)
    is_dated = cues.is_dated(text)
    # Authors paste entries in from elsewhere, with the type size that they had there.
    is_plain_entry = opening >= wording.SURE and is_dated and 0.8 < first.size / layout.size < 1.25
    if not is_plain_entry:
        if CONTACT.search(text) and not wording.YEAR_AFTER_NAMES.match(text):
            return Kind.OTHER_TEXT
        if _is_heading(lines, opening, layout):
            return Kind.HEADING
        if not any(line.has_size(layout.size) for line in lines):
            return Kind.OTHER_TEXT
        # A footnote may be only a little smaller.
        if first.size < 0.93 * layout.size and opening < 0 and not wording.stands_for_authors(text):
            return Kind.OTHER_TEXT
    hangs = len(lines) > 1 and layout.hangs and is_at(lines[1], first.left + layout.hang)
    if cues.is_prose(text) or cues.is_table_row(first.text):
        is_plain = opening > wording.SURE and not cues.is_table_row(first.text)
        is_wordy_title = has_authors and is_dated and (hangs or is_plain)
        return Kind.REFERENCE if is_wordy_title else Kind.OTHER_TEXT
    if is_plain_entry or (has_authors and hangs):
        return Kind.REFERENCE
    is_plain_paragraph = layout.hangs and len(lines) > 2 and not hangs
    if is_plain_paragraph or not (hangs or layout.is_set_like_start(first) or has_authors):
        return Kind.OTHER_TEXT
    if is_dated and (has_authors or hangs):
        return Kind.REFERENCE
    is_astray = not (is_dated or layout.is_at_start_edge(first)) and any(layout.edges)
    return Kind.OTHER_TEXT if is_astray and len(lines) == 1 else Kind.DOUBTFUL


def _is_heading(lines: EntryLines, opening_score: float, layout: Layout) -> bool:
    first, text = lines[0], text_of(lines)
    if first.size > 1.12 * layout.size:
        return True
    if len(lines) > 1 or not first.has_size(layout.size) or text[0].islower():
        return False
    is_brief = len(text.split()) <= MOST_HEADING_WORDS and not layout.is_full(first)
    is_bare = "," not in text and not text.endswith(".") and not cues.is_dated(text)
    return is_brief and (is_bare or (first.is_bold and opening_score < wording.SURE))
