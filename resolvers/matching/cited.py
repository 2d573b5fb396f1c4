"""A reference made ready for comparison with many works."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from resolvers.matching.authors import COMPARED_AUTHORS
from resolvers.matching.lazy import lazy
from resolvers.matching.names import name_words, people_in, surname
from resolvers.matching.text import clauses_of, fold, words_of
from resolvers.matching.titles import is_believable
from resolvers.model.reference import Reference
from resolvers.normalise import plain_text, squeeze
from resolvers.parsing.text import unwrap

# Addresses and identifiers, whose digits are not volumes, pages or years.
_ADDRESS = re.compile(r"(?:https?:|www\.|\b10\.\d{4,9}/|\d{4}\.\d{4}|/\d{7})\S*")
# A number without its padding, unless it ends a range: the last page is another paper's first.
_FIRST_NUMBER = re.compile(r"0*(\d+)(?: ?-+ ?\d+)?")
# Text and the punctuation that ends it.
_UP_TO_MARK = re.compile(r"(.*?)([,.;:?!\"()\[\]]| - |$)")
# Of a longer reference, only the ends are read: the middle is a list of authors.
_HEAD, _TAIL = 1000, 2000
_LONGER_THAN_A_NAME = 19
_LEADING_AUTHORS = 3


class Cited:
    """Positions are offsets into `letters`, the whole reference squeezed."""

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        self.title_text = (reference.title or "")[:_HEAD]
        self.title = squeeze(self.title_text)

    @lazy
    def folded(self) -> str:
        reference = self.reference
        text = reference.own_text
        if len(text) > _HEAD + _TAIL:
            text = f"{text[:_HEAD]}, {text[-_TAIL:]}"
        text = unwrap(text)
        if self.title not in squeeze(text) or not text:
            names = "" if text else ", ".join(reference.authors)[:_HEAD]
            text = f"{text}. {plain_text(names)}. {self.title_text}."
        return fold(text)

    @lazy
    def people(self) -> list[list[str]]:
        """The words of the first authors' names."""
        authors = self.reference.authors
        return people_in(authors[:COMPARED_AUTHORS]) if authors else []

    @lazy
    def clauses(self) -> list[str]:
        return [clause for clause in clauses_of(self.folded) if clause]

    @lazy
    def letters(self) -> str:
        return "".join(self.clauses)

    @lazy
    def title_start(self) -> int:
        """Where the parsed title starts, or -1."""
        return self.letters.find(self.title) if self.title else -1

    @lazy
    def likely_title(self) -> str:
        """The parsed title or, failing that, the first clause too long to be a name."""
        return self.title or next((c for c in self.clauses if len(c) >= _LONGER_THAN_A_NAME), "")

    @lazy
    def has_title(self) -> bool:
        """Whether the parsed title is believable, and not a venue, names or an address."""
        return is_believable(self.title_text)

    @lazy
    def cuts(self) -> list[int]:
        """Where a title could start or end: at punctuation, and where the parser says."""
        cuts = {0, *accumulate(map(len, self.clauses))}
        if self.title_start >= 0:
            cuts.update((self.title_start, self.title_start + len(self.title)))
        return sorted(cuts)

    @lazy
    def words(self) -> list[str]:
        return words_of(self.folded)

    @lazy
    def word_ends(self) -> list[int]:
        return list(accumulate(map(len, self.words)))

    @lazy
    def without_addresses(self) -> str:
        return _ADDRESS.sub(" ", self.folded) if "/" in self.folded else self.folded

    @lazy
    def numbers(self) -> list[str]:
        return _FIRST_NUMBER.findall(self.without_addresses)

    @lazy
    def _name_words(self) -> set[str]:
        return set(name_words(self.folded))

    def mentions_any(self, authors: Sequence[str]) -> bool:
        """A quick test of whether one of a work's first authors is named anywhere."""
        words, letters = self._name_words, self.letters
        for name in map(surname, authors[:_LEADING_AUTHORS]):
            if name in words or (len(name) > 3 and name in letters):
                return True
        return False

    def end_of_names_in_title(self, authors: Sequence[str]) -> int:
        """Where the title starts if the parser took the last of these authors for part of it."""
        title, start = self.likely_title, 0
        for name in map(surname, authors[:COMPARED_AUTHORS]):
            at = title.find(name, 0, start + _LONGER_THAN_A_NAME + len(name))
            if at >= 0 and len(name) > 2 and name in self._name_words:
                start = max(start, at + len(name))
        return self.letters.find(title) + start if 0 < start < len(title) else 0

    def mark_inside_title(self, position: int) -> str:
        """The punctuation at a cut within the parsed title; empty at its ends and outside it."""
        if not 0 <= self.title_start < position < self.title_start + len(self.title):
            return ""
        return self._title_marks.get(position - self.title_start, " ")

    @lazy
    def _title_marks(self) -> dict[int, str]:
        marks: dict[int, str] = {}
        position, stopped = 0, False
        for text, mark in _UP_TO_MARK.findall(fold(self.title_text)):
            position += len(squeeze(text))
            if marks.get(position, ",") in ',;"()[]':
                marks[position] = mark.strip()
            # Initials earlier on show that the parser took the last authors for the title.
            stopped |= mark == "." and len(text.strip()) <= 2
            if stopped and marks[position] == ",":
                marks[position] = "."
        return marks

    def words_in(self, start: int, end: int) -> list[str]:
        """The words that overlap `letters[start:end]`."""
        if start >= end:
            return []
        ends = self.word_ends
        return self.words[bisect_right(ends, start) : bisect_left(ends, end) + 1]

    def clause_after(self, position: int) -> str:
        later = bisect_right(self.cuts, position)
        return self.letters[position : self.cuts[later]] if later < len(self.cuts) else ""

    def clause_before(self, position: int) -> str:
        return self.letters[self.cuts[bisect_left(self.cuts, position) - 1] : position]

    def cuts_around(self, position: int) -> list[int]:
        """The cut at `position`, or else the nearest on each side."""
        cuts = self.cuts
        return cuts[max(bisect_right(cuts, position) - 1, 0) : bisect_left(cuts, position) + 1]
