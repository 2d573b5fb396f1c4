"""A reference as authors and phrases, and the places where its title and year could stand."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from resolvers.parsing.authors.lists import AuthorList, read_authors, skip_to_title
from resolvers.text.years import YEAR, YEAR_DIGITS

# Where a field may end: a run of punctuation, or the space before a bracket, "In" or a number.
BREAK = re.compile(
    rf"""[.,;:?!"'`\x01 ](?:
        (?<=[,;?!"`\x01]) | (?<=[.:])(?![0-9a-z]) | (?<=[a-z)]{{2}}\.)(?=[0-9]{{4}})
      | (?<=')(?![A-Za-z])
      | (?<=[ ])(?=[(\["`\x01] | -+[ ] | //?[ ] | In:?[ ] | in[ ](?:Proc|:) | {YEAR_DIGITS}\b
                 | arXiv | Phys\b | Nucl\b)
      )(?:[.,;:?!"'`\x01 ]|-+[ ]|//?[ ])*+[(\[]?
      | \[(?=[A-Z/]{{1,5}}\]) | \((?<=~\() | \((?={YEAR_DIGITS}|[A-Z][a-z]{{2}})""",
    re.VERBOSE,
)
# A journal that follows the title with no stop: "… in a diabetic child Hum Genet" + " 1976; 34".
_UNMARKED_VENUE = re.compile(
    r" (?!and |for |the |und |de[rs] |from |with )[a-z][a-z-]{2,}+(?P<space> )"
    r"[A-Z][A-Za-z]*+(?: (?:[A-Z][A-Za-z]*+|of|and|&)){0,6}$"
)
# “A title,” or 'A title', closed at a stop or before a new field; quotations inside it are kept.
_QUOTED = re.compile(
    r"""(?:[`"] ?(?P<double>(?:[^`"\x01]|`[^`"]{1,150}?["'](?![a-z])){2,600}?)[ ,.;]{0,4}\""""
    r"""|[`'] ?(?P<single>[^`"\x01]{2,600}?)[ ,.;]{0,4}'(?:(?<=[,.]')|(?=[,.]| \(|$)))"""
    r"""(?:(?<=[,.;?!]["'])|(?<=[,.?] ")|(?= ?[,.;(\[\x01]|$| [Ii]n[: ]))(?![a-z])"""
)
# The end of a quotation that only opens a title: “Why trust you?” Explaining the predictions.
_BEFORE_SUBTITLE = re.compile(r"""[?!]?"(?::|(?<=[?!]")) (?!In\b)(?=[A-Za-z])""")
# A word or a number.
WORD = re.compile(r"[a-z~]+|[0-9]+")
_OPENING_MARKS = "`\"' "
# Bounds on the search for a title, which keep the time linear.
_MAX_STARTS = 7
_MAX_TITLE_CHARACTERS = 700
_VENUE_REACH = 90
_SIZES = "0123445556666777777778"


class Mix(NamedTuple):
    """A digit for how many words there are, and the quarters typical of each field."""

    size: str
    venue: str
    title: str
    name: str


class Phrase(NamedTuple):
    """The text between two breaks."""

    first_word: str
    last_word: str
    # The lexicon's letter for each word.
    kinds: str
    mix: Mix
    # The break after it, without spaces, and where the next phrase starts.
    mark: str
    end: int
    next: int


class Layout:
    """A reference as an author list followed by phrases, which are read only when asked for."""

    def __init__(self, shape: str, lexicon: dict[str, str]) -> None:
        self.shape = shape
        self.authors: AuthorList = read_authors(shape, lexicon)
        self.style = str(self.authors.form)
        self.lexicon = lexicon
        self._phrases: dict[int, Phrase] = {}

    def phrase(self, start: int) -> Phrase:
        if known := self._phrases.get(start):
            return known
        shape, kind_of = self.shape, self.lexicon.get
        found = BREAK.search(shape, start + 1, start + _MAX_TITLE_CHARACTERS)
        end, following = found.span() if found else (len(shape), len(shape))
        if shape[following : following + 1].isdigit() and (
            venue := _UNMARKED_VENUE.search(shape, max(start, end - _VENUE_REACH), end)
        ):
            end, following = venue.span("space")
        words = WORD.findall(shape[start : min(end, start + _MAX_TITLE_CHARACTERS)].lower())
        kinds = "".join(
            [kind_of(word) or ("0" if word < ":" else "?L"[len(word) > 6]) for word in words]
        )
        mark = shape[end:following].replace(" ", "")[:4] + ("$" if following == len(shape) else "")
        first, last = (words[0], words[-1]) if words else ("", "")
        phrase = Phrase(first, last, kinds, mix_of(kinds), mark or "_", end, following)
        self._phrases[start] = phrase
        return phrase

    def starts(self) -> Iterator[int]:
        """Where a title could start, the likeliest place first."""
        seen = {len(self.shape)}
        for place in map(self.inside_quotes, self._places()):
            if place not in seen:
                seen.add(place)
                yield place

    def _places(self) -> Iterator[int]:
        spans = self.authors.spans
        yield self.authors.end
        yield from (start for start, _ in spans[:-4:-1])
        yield 0
        for position in (spans[-1][0] if spans else 0, self.authors.end):
            for _ in range(_MAX_STARTS):
                if position >= len(self.shape):
                    break
                phrase = self.phrase(position)
                position = phrase.next
                yield skip_to_title(self.shape, phrase.end)[0]
                yield position

    def quoted_title(self) -> tuple[int, int] | None:
        """A title in quotation marks straight after the authors needs no weighing."""
        found = _QUOTED.match(self.shape, self.authors.end)
        if not found or not found.lastgroup or self.has_subtitle_at(found.end() - 1):
            return None
        return found.span(found.lastgroup)

    def has_subtitle_at(self, quote_end: int) -> bool:
        """Whether words that are no venue carry the title on after this closing mark."""
        mark = _BEFORE_SUBTITLE.match(self.shape, quote_end)
        if not mark:
            return False
        following = self.phrase(mark.end())
        worded = len(following.kinds) > 2 and (":" in mark[0] or following.mark[0] in ".?")
        return worded and following.mix.title > following.mix.venue

    def is_sentence_start(self) -> bool:
        """Whether a new sentence starts after the authors, as a title does in most styles."""
        end = self.authors.end
        return self.shape.endswith(". ", 0, end) and self.shape[end : end + 1].isalnum()

    def inside_quotes(self, position: int) -> int:
        ahead = self.shape[position : position + 4]
        return position + len(ahead) - len(ahead.lstrip(_OPENING_MARKS))

    def years(self) -> list[int]:
        return [found.start() for found in YEAR.finditer(self.shape)]


@lru_cache(maxsize=1 << 14)
def mix_of(kinds: str) -> Mix:
    def quarters(typical: str, partly: str) -> str:
        halves = 2 * sum(map(kinds.count, typical)) + sum(map(kinds.count, partly))
        return str(-(-2 * halves // len(kinds)) if kinds else 0)

    size = _SIZES[min(len(kinds), len(_SIZES) - 1)]
    return Mix(size, quarters("VP", "v"), quarters("T", "tLf"), quarters("Ni", "?"))
