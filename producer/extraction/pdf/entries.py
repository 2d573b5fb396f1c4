"""Gather the lines of one list into entries, passing over floats and stopping at its end."""

from collections.abc import Sequence
from itertools import accumulate
from math import inf

from producer.extraction.pdf.continuation import MOST_PAGES_WITHIN_ENTRY, tail_of, trim
from producer.extraction.pdf.labels import KEYED, Label, follow_labels
from producer.extraction.pdf.layout import (
    Layout,
    is_at,
    measure_labelled,
    measure_unlabelled,
    opens_section,
    split_blocks,
)
from producer.extraction.pdf.lines import Entry, Line, text_of
from producer.extraction.pdf.unlabelled import flush_starts, indented_starts
from producer.extraction.text import cues

# Pages of floats may interrupt a list, but not for longer than this.
MOST_PAGES_SKIPPED = 20


class Gathered:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.entries: list[Entry] = []
        # Since the last line taken there has been other matter, or even a new section.
        self.is_interrupted = False
        self.is_past_section = False

    @property
    def last(self) -> Entry:
        return self.entries[-1] if self.entries else []

    def take(self, block: Sequence[Line], lead: Entry, entries: list[Entry]) -> None:
        """Add the entries of a block. `lead` is what comes before the first."""
        tail: Entry = []
        if lead and self.entries and (entries or self._may_run_on()):
            tail = tail_of(self.last, lead, entries[0][0] if entries else None, self.layout)
            self.last.extend(tail)
        self.entries += [trim(entry, entry is entries[-1], self.layout) for entry in entries]
        self.is_interrupted = not self.entries or self.last[-1] is not block[-1]
        if entries:
            self.is_past_section = False
        elif self.entries and not tail:
            self.is_past_section |= opens_section(block[0], self.layout.size)

    def _may_run_on(self) -> bool:
        # Without a hanging indent, the end of any paragraph would pass for the end of an entry.
        has_ended = (
            self.is_interrupted and not self.layout.hangs and cues.is_closed(self.last[-1].text)
        )
        return not (self.is_past_section or has_ended)


def gather_labelled(lines: Sequence[Line], label: Label) -> list[Entry]:
    starts = follow_labels(lines, label)
    gathered, opening = Gathered(measure_labelled(lines, starts)), set(starts)
    for block in split_blocks(lines, gathered.layout):
        lead, entries = _cut(block, opening)
        if gathered.entries and entries and not _continues_labelled(entries, label, gathered):
            lead, entries = block, []
        gathered.take(block, lead, entries)
        reached = max(starts[-1].page, gathered.last[-1].page)
        if block[0].page > reached + MOST_PAGES_WITHIN_ENTRY:
            break
    return gathered.entries


def gather_unlabelled(lines: Sequence[Line]) -> list[Entry]:
    layout = measure_unlabelled(lines)
    gathered = Gathered(layout)
    for block in split_blocks(lines, layout):
        last = gathered.last or lines[:1]
        if block[0].page > last[-1].page + (MOST_PAGES_SKIPPED if gathered.entries else 1):
            break
        if layout.hang:
            starts = indented_starts(block, layout)
        else:
            starts = flush_starts(block, layout, [] if gathered.is_past_section else gathered.last)
        lead, entries = _cut(block, set(starts))
        kept = _references_among(entries, gathered)
        gathered.take(block, lead if kept or not layout.hang else block, kept)
    return gathered.entries


def _cut(block: Sequence[Line], starts: set[Line]) -> tuple[Entry, list[Entry]]:
    pieces: list[Entry] = [[]]
    for line in block:
        if line in starts:
            pieces.append([])
        pieces[-1].append(line)
    return pieces[0], pieces[1:]


def _continues_labelled(entries: list[Entry], label: Label, gathered: Gathered) -> bool:
    """Tables, steps and citations in prose have labels too."""
    first = entries[0][0]
    is_in_place = gathered.layout.is_set_like_start(first)
    is_doubtful = gathered.is_past_section or (label.pattern is KEYED and not is_in_place)
    if not is_doubtful and (is_in_place or not gathered.is_interrupted):
        return True
    readable = sum(cues.reads_as_reference(text_of(entry)) for entry in entries)
    return 2 * readable >= len(entries) and (is_in_place or len(entries) > 1 or not is_doubtful)


def _references_among(entries: list[Entry], gathered: Gathered) -> list[Entry]:
    """The entries of a block up to where references end: none, for a float or an appendix."""
    totals = list(
        accumulate((_evidence(e, e is entries[-1], gathered.layout) for e in entries), initial=0.0)
    )
    count = totals.index(max(totals))
    return entries[:count] if count and totals[count] >= _needed(entries[:count], gathered) else []


def _needed(entries: list[Entry], gathered: Gathered) -> float:
    """The further a block is from where the list would go on, the more it has to prove."""
    first, count = entries[0][0], len(entries)
    if not gathered.entries:
        return max(0.55, 0.2 * count)
    if gathered.is_past_section:
        return max(3, 0.7 * count)
    start, layout = gathered.last[0], gathered.layout
    if first.shares_column(start):
        if not (
            is_at(first, start.left)
            or layout.is_at_start_edge(first)
            or cues.DITTO.match(first.text)
        ):
            return inf
    elif not layout.is_set_like_start(first):
        return max(2, 0.7 * count)
    return max(1, 0.4 * count) if gathered.is_interrupted else max(0.55, 0.2 * count)


def _evidence(entry: Entry, is_last: bool, layout: Layout) -> float:
    """From 1 for what is surely a reference to -1 for what is surely not."""
    first, text = entry[0], text_of(entry)
    has_authors = bool(cues.AUTHORS.match(text) or cues.DITTO.match(text))
    is_dated = cues.is_dated(text)
    hangs = len(entry) > 1 and layout.hangs and is_at(entry[1], first.left + layout.hang)
    if not any(line.has_size(layout.size) for line in entry):
        return -1
    if cues.is_prose(text) or cues.is_table_row(first.text):
        return 0.6 if has_authors and is_dated and hangs else -1
    is_cut = len(entry) == 1 and layout.is_full(first) and not cues.is_closed(text)
    if is_cut and not is_last:
        # In a hanging list, each line of a plain paragraph looks like this.
        return 0 if has_authors and is_dated else -1
    if has_authors and (is_dated or hangs or (is_last and layout.is_full(entry[-1]))):
        return 1
    if is_dated and len(entry) > 1:
        return 0.6
    if is_dated:
        return -0.5 if text[0].islower() else 0.3
    return 0.1 if hangs or (has_authors and text[-1] == ".") else -1
