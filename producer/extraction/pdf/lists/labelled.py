"""Gather the lines of a labelled list into entries, passing over floats and subheadings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.continuation import (
    MOST_PAGES_WITHIN_ENTRY,
    cut_at_starts,
    tail_of,
    trim,
)
from producer.extraction.pdf.lists.endings import opens_section
from producer.extraction.pdf.lists.labels import BRACKETED, Label, follow_labels
from producer.extraction.pdf.lists.layout import Layout, measure_labelled, split_blocks
from producer.extraction.pdf.pages.lines import EntryLines, Line, text_of
from producer.extraction.text import cues

# Where a label can stand within a line: after what may end an entry.
AFTER_ENTRY = re.compile(r"(?<=[.\d)\]]) (?=[\[(]?\d)")


class GatheredEntries:
    """The entries so far, and what has been passed over since the last of them."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.entries: list[EntryLines] = []
        # Since the last line taken there has been other matter, or even a new section.
        self.is_interrupted = False
        self.is_past_section = False

    def take(self, block: Sequence[Line], lead: EntryLines, entries: list[EntryLines]) -> None:
        """Add the entries of a block. `lead` is what comes before the first."""
        tail: EntryLines = []
        is_section = bool(lead) and opens_section(lead[0], self.layout.size)
        if lead and self.entries and (entries or (self._may_run_on() and not is_section)):
            tail = tail_of(self.entries[-1], lead, entries[0][0] if entries else None, self.layout)
            self.entries[-1].extend(tail)
        self.entries += [trim(entry, entry is entries[-1], self.layout) for entry in entries]
        self.is_interrupted = not self.entries or self.entries[-1][-1] is not block[-1]
        if entries:
            cut_off = entries[-1][len(self.entries[-1]) :]
            self.is_past_section = any(opens_section(ln, self.layout.size) for ln in cut_off[:1])
        elif self.entries and not tail:
            self.is_past_section |= is_section

    def _may_run_on(self) -> bool:
        # Without a hanging indent, the end of any paragraph would pass for the end of an entry.
        is_closed = cues.is_closed(self.entries[-1][-1].text)
        has_ended = self.is_interrupted and not self.layout.hangs and is_closed
        return not (self.is_past_section or has_ended)


def gather_labelled(lines: Sequence[Line], label: Label) -> list[EntryLines]:
    """The entries of the list whose first line, with `label`, is the first of `lines`."""
    starts = follow_labels(lines, label)
    gathered, opening = GatheredEntries(measure_labelled(lines, starts)), set(starts)
    for block in split_blocks(lines, gathered.layout):
        lead, entries = cut_at_starts(block, opening)
        if gathered.entries and entries and not _continues(entries, label, gathered):
            lead, entries = block, []
        gathered.take(block, lead, entries)
        reached = max(starts[-1].page, gathered.entries[-1][-1].page)
        if block[0].page > reached + MOST_PAGES_WITHIN_ENTRY:
            break
    if label.number is None:
        return gathered.entries
    return list(_with_run_in_entries_apart(gathered.entries, label))


def _continues(entries: list[EntryLines], label: Label, gathered: GatheredEntries) -> bool:
    """Whether a block goes on with the list. Tables, steps and citations have labels too."""
    is_in_place = gathered.layout.is_set_like_start(entries[0][0])
    is_doubtful = gathered.is_past_section or (label.number is None and not is_in_place)
    if not is_doubtful and (is_in_place or not gathered.is_interrupted):
        return True
    readable = sum(cues.reads_as_reference(text_of(entry)) for entry in entries)
    return 2 * readable >= len(entries) and (is_in_place or len(entries) > 1 or not is_doubtful)


def _with_run_in_entries_apart(entries: list[EntryLines], label: Label) -> Iterator[EntryLines]:
    """Where the sequence lacks a number, look for it within the lines of the entry before."""
    numbers = [label.number_of(entry[0].text) or 0 for entry in entries]
    present = set(numbers)
    for entry, number in zip(entries, numbers, strict=True):
        while number + 1 not in present and (halves := _cut_at_label(entry, label, number + 1)):
            yield halves[0]
            entry, number = halves[1], number + 1
        yield entry


def _cut_at_label(
    entry: EntryLines, label: Label, number: int
) -> tuple[EntryLines, EntryLines] | None:
    for index, line in enumerate(entry):
        places = [0] * (index > 0) + [space.end() for space in AFTER_ENTRY.finditer(line.text)]
        for place in places:
            found = label.pattern.match(line.text, place)
            if not found or int(found["number"]) != number:
                continue
            head = [replace(line, text=line.text[: place - 1])] if place else []
            before = entry[:index] + head
            after = [replace(line, text=line.text[place:]), *entry[index + 1 :]]
            # "vol. 12. Springer, 2019" has the number too, but no authors after it.
            rest = label.remove(text_of(after[:6]))
            opening = wording.opening_score(rest)
            is_named = opening >= 1.5 or (label.pattern is BRACKETED and opening >= 0)
            if is_named and cues.is_dated(rest) and cues.is_dated(text_of(before)):
                return before, after
    return None
