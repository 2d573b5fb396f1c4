"""What the text of a paper cites, by author and year or by number."""

import re
from collections.abc import Iterator
from functools import cached_property

from producer.extraction.pdf.lists.wording import first_name_words
from producer.extraction.text.cues import CAPITAL, NAME, PARTICLES, any_word_of
from resolvers.normalise import squeeze
from resolvers.text.hyphens import LINE_END_HYPHEN
from resolvers.text.years import YEAR

# How far before its year the first author of a citation can stand, in characters.
NAMES_WITHIN = 60
CAPITALISED_WORD = re.compile(rf"(?<!\w){CAPITAL}[\w'’-]+")
POSSESSIVE = re.compile(r"['’]s?$")
# What is surely a citation if a year follows: "(Smith and Jones, ", "; Smith ", "Smith et al. (".
_CO_AUTHORS = rf"(?: et al\.?| u\. ?a\.|(?: and | und | & | ?/ ?){PARTICLES}{NAME})"
PLAIN_CITATION = re.compile(
    rf"(?:\(|; |\b(?:[Vv]gl\.|see|cf\.) ){PARTICLES}(?P<bracketed>{NAME}){_CO_AUTHORS}?,? $"
    rf"|(?<![,\w])(?<!, )(?P<running>{NAME}){_CO_AUTHORS} \($"
)
NOT_AN_AUTHOR = re.compile(any_word_of("not_authors"))
# "[3]", "[3, 5–7]", but not "In[3]".
BRACKETED_NUMBERS = re.compile(r"\[(?<!\w\[)(\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,30})\]")
NUMBER_OR_RANGE = re.compile(r"(\d+)(?: ?[–-] ?(\d+))?")
LONGEST_RANGE = 30

# A squeezed family name, and a year.
AuthorYear = tuple[str, str]


class Citations:
    """The citations in a stretch of text, which must not include the reference list."""

    def __init__(self, text: str) -> None:
        self._raw_text = text

    def cites(self, entry: str) -> bool:
        """Whether the entry's first author stands before one of its years somewhere in the text."""
        return not self._names_before_years.isdisjoint(author_years(entry))

    @cached_property
    def works(self) -> set[AuthorYear]:
        """The first author and year of each citation whose form leaves no doubt."""
        works = set()
        for before, year in self._years():
            found = PLAIN_CITATION.search(before)
            name = found and (found["bracketed"] or found["running"])
            if name and not NOT_AN_AUTHOR.fullmatch(name):
                works.add((_folded(name), year))
        return works

    @cached_property
    def numbers(self) -> set[int]:
        """The numbers that are cited in square brackets."""
        numbers: set[int] = set()
        for listed in BRACKETED_NUMBERS.findall(self._text):
            for first, last in NUMBER_OR_RANGE.findall(listed):
                numbers.update(range(int(first), int(last or first) + 1)[:LONGEST_RANGE])
        return numbers

    @cached_property
    def _text(self) -> str:
        return self._raw_text.replace("\r\n", " ").replace(LINE_END_HYPHEN, "")

    @cached_property
    def _names_before_years(self) -> set[AuthorYear]:
        return {
            (_folded(word), year)
            for before, year in self._years()
            for word in CAPITALISED_WORD.findall(before)
        }

    def _years(self) -> Iterator[tuple[str, str]]:
        """Each year of the text, after the words that lead up to it."""
        for year in YEAR.finditer(self._text):
            yield self._text[max(year.start() - NAMES_WITHIN, 0) : year.start()], year[0]


def author_years(entry: str) -> set[AuthorYear]:
    """The ways in which a citation may name an entry."""
    years = YEAR.findall(entry)
    return {(squeeze(word), year) for word in first_name_words(entry) for year in years}


def _folded(word: str) -> str:
    return squeeze(POSSESSIVE.sub("", word))
