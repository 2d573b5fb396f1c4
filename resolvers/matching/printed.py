"""A reference made ready for comparison with many works."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from resolvers.matching import thresholds
from resolvers.matching.locators import first_number, read_locator
from resolvers.matching.names import name_words, people_in, surname
from resolvers.matching.titles import is_believable
from resolvers.matching.venues import PREPRINT_SERVER
from resolvers.matching.words import clauses_of, fold, words_of
from resolvers.model.reference import Reference
from resolvers.normalise import plain_text, squeeze
from resolvers.parsing.text import unwrap
from resolvers.text.journals import is_journal_name

# Addresses and identifiers, whose digits are not volumes, pages or years.
_ADDRESS = re.compile(r"(?:https?:|www\.|\b10\.\d{4,9}/|\d{4}\.\d{4}|/\d{7})\S*")
# A number, unless it ends a range: the last page is another paper's first.
_FIRST_NUMBER = re.compile(r"(\d\d*)(?: ?-+ ?\d+)?")
# Text and the punctuation that ends it.
_UP_TO_MARK = re.compile(r"(.*?)([,.;:?!\"()\[\]]| - |$)")
# Of a longer reference, only the ends are read: the middle is a list of authors.
_HEAD_CHARACTERS = 1000
_TAIL_CHARACTERS = 2000
_LONGER_THAN_A_NAME = 19
_LEADING_AUTHORS = 3
_OPENING_QUOTES = '"“„«`‘'


class PrintedReference:
    """The forms of a reference's text that comparisons need. The rarer ones are made on demand.

    The parser may have cut the fields in the wrong places, so comparisons search the whole text.
    A position is an offset into `letters`.
    """

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        # The parsed title as printed, and squeezed.
        self.title_text = (reference.title or "")[:_HEAD_CHARACTERS]
        self.title = squeeze(self.title_text)
        # The whole text in lower case and without accents.
        self.folded = fold(self._whole_text())
        # The squeezed text between punctuation marks, and all of it together.
        self.clauses = list(filter(None, clauses_of(self.folded)))
        self.letters = "".join(self.clauses)
        # Where the parsed title starts, or -1.
        self.title_start = self.letters.find(self.title) if self.title else -1
        self.title_end = self.title_start + len(self.title)
        # Where a title could start or end: at punctuation, and where the parser says.
        title_ends = (self.title_start, self.title_end) if self.title_start >= 0 else ()
        self.cuts = sorted({0, *accumulate(map(len, self.clauses)), *title_ends})
        # Venue, volume and page as parsed or supplied.
        venue = (reference.venue or "")[:_HEAD_CHARACTERS]
        self.locator = read_locator(venue, reference.volume, reference.page, reference.year)

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.folded)

    @cached_property
    def people(self) -> list[list[str]]:
        """The words of the first authors' names."""
        authors = self.reference.authors
        return people_in(authors[: thresholds.COMPARED_AUTHORS]) if authors else []

    @cached_property
    def likely_title(self) -> str:
        """The parsed title or, failing that, the first clause too long to be a name."""
        if self.title:
            return self.title
        return next((clause for clause in self.clauses if len(clause) >= _LONGER_THAN_A_NAME), "")

    @cached_property
    def has_title(self) -> bool:
        """Whether the parsed title is believable, and not a venue, names or an address."""
        return is_believable(self.title_text) and not is_journal_name(self.title_text)

    @property
    def has_quoted_title(self) -> bool:
        """Whether the parsed title follows an opening quotation mark, and is no journal's name."""
        title, text = self.title_text, self.reference.own_text
        is_quoted = bool(title) and any(mark + title in text for mark in _OPENING_QUOTES)
        return is_quoted and not is_journal_name(title)

    @cached_property
    def cites_preprint(self) -> bool:
        return PREPRINT_SERVER.search(self.folded) is not None

    @property
    def names_collaboration(self) -> bool:
        return "collab" in self.folded

    @cached_property
    def without_addresses(self) -> str:
        return _ADDRESS.sub(" ", self.folded) if "/" in self.folded else self.folded

    @cached_property
    def numbers(self) -> list[str]:
        """Whatever could be a volume, a first page or a year, in printed order."""
        padded = _FIRST_NUMBER.findall(self.without_addresses)
        numbers: list[str] = [number.lstrip("0") or "0" for number in padded]
        # Supplied fields, and those that "ibid." carries over, are not in the text.
        volume, page = first_number(self.reference.volume), self.locator.page
        if (page and page not in numbers) or (volume and volume not in numbers):
            numbers = [*filter(None, (volume, page)), *numbers]
        return numbers

    def mentions_any(self, authors: Sequence[str]) -> bool:
        """A quick test of whether one of a work's first authors is named anywhere."""
        words, letters = self.name_words, self.letters
        for name in map(surname, authors[:_LEADING_AUTHORS]):
            if name in words or (len(name) > 3 and name in letters):
                return True
        return False

    def names_first(self, author: str) -> bool:
        """Whether the first printed name has this author's surname."""
        return bool(self.people) and surname(author) in self.people[0]

    def end_of_names_in_title(self, authors: Sequence[str]) -> int:
        """Where the title starts if the parser took the last of these authors for part of it.

        0 if it did not.
        """
        title, start = self.likely_title, 0
        for name in map(surname, authors[: thresholds.COMPARED_AUTHORS]):
            position = title.find(name, 0, start + _LONGER_THAN_A_NAME + len(name))
            if position >= 0 and len(name) > 2 and name in self.name_words:
                start = max(start, position + len(name))
        return self.letters.find(title) + start if 0 < start < len(title) else 0

    def mark_inside_title(self, position: int) -> str:
        """The punctuation at a cut within the parsed title; empty at its ends and outside it."""
        if not 0 <= self.title_start < position < self.title_end:
            return ""
        return self._title_marks.get(position - self.title_start, " ")

    def words_in(self, start: int, end: int) -> list[str]:
        """The words that overlap `letters[start:end]`."""
        if start >= end:
            return []
        ends = self._word_ends
        return self.words[bisect_right(ends, start) : bisect_left(ends, end) + 1]

    def text_after(self, position: int) -> str:
        """The words from here to the end, without punctuation."""
        return " ".join(self.words_in(position, len(self.letters)))

    def clause_after(self, position: int) -> str:
        later = bisect_right(self.cuts, position)
        return self.letters[position : self.cuts[later]] if later < len(self.cuts) else ""

    def clause_before(self, position: int) -> str:
        earlier = bisect_left(self.cuts, position) - 1
        return self.letters[self.cuts[earlier] : position]

    def cuts_around(self, position: int) -> list[int]:
        """The cut at `position`, or else the nearest on each side."""
        first = max(bisect_right(self.cuts, position) - 1, 0)
        last = bisect_left(self.cuts, position)
        return self.cuts[first : last + 1]

    def _whole_text(self) -> str:
        """The reference's text, with any supplied fields added."""
        reference = self.reference
        text = reference.own_text
        if len(text) > _HEAD_CHARACTERS + _TAIL_CHARACTERS:
            text = f"{text[:_HEAD_CHARACTERS]}, {text[-_TAIL_CHARACTERS:]}"
        text = unwrap(text)
        if not text or (self.title_text not in text and self.title not in squeeze(text)):
            names = "" if text else ", ".join(reference.authors)[:_HEAD_CHARACTERS]
            text = f"{text}. {plain_text(names)}. {self.title_text}."
        return text

    @cached_property
    def _word_ends(self) -> list[int]:
        return list(accumulate(map(len, self.words)))

    @cached_property
    def name_words(self) -> set[str]:
        """Every word, spelt as names are compared."""
        return set(name_words(self.folded)).union(*self.people)

    @cached_property
    def _title_marks(self) -> dict[int, str]:
        """The strongest punctuation mark at each offset into the squeezed title."""
        marks: dict[int, str] = {}
        position, follows_initial = 0, False
        for text, mark in _UP_TO_MARK.findall(fold(self.title_text)):
            position += len(squeeze(text))
            if marks.get(position, ",") in ',;"()[]':
                marks[position] = mark.strip()
            # Initials earlier on show that the parser took the last authors for the title.
            follows_initial |= mark == "." and len(text.strip()) <= 2
            if follows_initial and marks[position] == ",":
                marks[position] = "."
        return marks
