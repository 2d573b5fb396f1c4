"""A reference list as it was found among a paper's lines."""

from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from producer.extraction.pdf.lists.labels import BRACKETED, Label
from producer.extraction.pdf.pages.lines import EntryLines, Line, text_of

# So many entries show what a list is like.
SAMPLE_ENTRIES = 30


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

    @property
    def numbers(self) -> list[int]:
        """The number in each entry's label."""
        label = self.label
        return [label.number_of(entry[0].text) or 0 for entry in self.entries] if label else []

    @property
    def is_bracketed(self) -> bool:
        """Footnotes and the lists of publishers are numbered too, but not in square brackets."""
        return self.label is not None and self.label.pattern is BRACKETED

    @property
    def entries_per_page(self) -> float:
        return len(self.entries) / len({entry[0].page for entry in self.entries})

    @property
    def usual_length(self) -> float:
        return median(map(len, self.texts(SAMPLE_ENTRIES)))

    def share_that(self, test: Callable[[str], bool]) -> float:
        """The share of the list's first entries that pass `test`."""
        texts = self.texts(SAMPLE_ENTRIES)
        return sum(map(test, texts)) / len(texts)

    def lines_after(self, lines: Sequence[Line]) -> Sequence[Line]:
        """Those of `lines` that follow the list."""
        # The last line of the list may be only a part of a printed line.
        last_place = self.entries[-1][-1].place
        end = max(index for index, line in enumerate(lines) if line.place == last_place)
        return lines[end + 1 :]
