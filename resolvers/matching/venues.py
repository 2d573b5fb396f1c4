"""What can be told from the name of a venue alone: its words, its series and its kind."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property, lru_cache

from resolvers.matching.words import STOP_WORDS, fold
from resolvers.text.journals import CONFERENCES, Conference, full_journal_name
from resolvers.text.word_lists import read_word_list

# Letters alone, as a volume may be glued to them: "Phys.Rev. D62".
_WORD = re.compile(r"[^\W\d_]+")
_NOT_IN_NAMES = STOP_WORDS | {"vol", "volume", "pp", "section", "sect", "series", "ser", "part"}
_PUBLISHERS = frozenset({"ieee", "acm"})
_FILLER = frozenset(read_word_list("venue_filler"))
_ORDINAL = re.compile(r"first|second|third|(?:twen|thir|for|fif|six)ty|\w+(?:[efhnrx]|ie)th")
_LONGEST_ACRONYM = 10
_SECTION_LETTERS = frozenset("abcdefghx")
_LETTERS_SERIES = frozenset({"letters", "letter", "lett", "let", "letts"})
_SUPPLEMENT = frozenset({"supplement", "supplements", "suppl", "supp", "sup"})
# "Proceedings" alone is not enough: "Proc. Natl. Acad. Sci." is a journal.
_MEETING_WORDS = frozenset(
    {"conf", "conference", "symp", "symposium", "workshop", "workshops", "meeting", "congress"}
)
_JOURNAL_WORDS = frozenset(
    {"j", "journal", "trans", "transactions", "letters", "lett", "magazine", "annals"}
)
# These bear the name of a conference and have proceedings of their own.
_SIDE_EVENT = re.compile(r"workshop|companion|@")
# Where the name ends and its subtitle, place, dates or sponsors begin.
_AFTER_NAME = re.compile(r"[:(]| - |, (?=\D*\d)")
# "CVPR", "NeurIPS", "MobiCom"; not a publisher or a country.
_ACRONYM = re.compile(
    r"(?<![A-Za-z])(?!(?:ACM|IEEE|CVF|USA|UK|SIAM|IFIP|I+)\b)[A-Z][a-z]*[A-Z][A-Za-z]*"
)
# One word's share of an acronym: "Ph", "Rv" and "D" in "PhRvD".
_ACRONYM_PIECE = re.compile(r"[A-Z][a-z]*")
# How a reference says that it means the preprint: "arXiv", "bioRxiv", "CoRR".
PREPRINT_SERVER = re.compile(r"rxiv|preprint|e-print|eprint(?<!reprint)|corr\b")


class VenueKind(Enum):
    JOURNAL = auto()
    CONFERENCE = auto()


class VenueName:
    """One name of a journal or of proceedings. Get it from `venue_name`, which keeps them."""

    def __init__(self, text: str) -> None:
        self.journal = full_journal_name(text)
        # A listed journal is compared by its full name, however it was printed.
        self.text = self.journal or text
        self.folded = fold(self.text)
        self.all_words: list[str] = _WORD.findall(self.folded)

    @cached_property
    def words(self) -> list[str]:
        """The significant words before any subtitle. The letter of a section is the last."""
        words: list[str] = []
        for word in _WORD.findall(_AFTER_NAME.split(self.folded, 1)[0]):
            if words and word in _SECTION_LETTERS:
                return [*words, word]
            if word not in _NOT_IN_NAMES and word not in _PUBLISHERS:
                words.append(word)
        return words

    @cached_property
    def section(self) -> str:
        """The "d" of Physical Review D; empty if there is none."""
        last = self.words[-1] if len(self.words) > 1 else ""
        return last if last in _SECTION_LETTERS else ""

    @cached_property
    def is_letters(self) -> bool:
        return not _LETTERS_SERIES.isdisjoint(self.all_words)

    @cached_property
    def is_supplement(self) -> bool:
        return not _SUPPLEMENT.isdisjoint(self.all_words)

    @cached_property
    def stem(self) -> list[str]:
        """`words` without the section letter."""
        return self.words[:-1] if self.section else self.words

    @cached_property
    def parent_words(self) -> list[str]:
        """The words of the journal whose letters this series prints."""
        return [word for word in self.words if word not in _LETTERS_SERIES]

    @cached_property
    def spelt_out(self) -> list[str]:
        """The name read as an acronym, one piece for each word: "PhRvD", "J. MNRAS", "jcp"."""
        tokens = [one for one in _WORD.findall(self.text) if one.lower() not in _PUBLISHERS]
        if len(tokens) == 1 and tokens[0].islower():
            return list(tokens[0])
        return [piece.lower() for token in tokens for piece in _ACRONYM_PIECE.findall(token)]

    @cached_property
    def acronyms(self) -> frozenset[str]:
        """In lower case. A name of one short word may be an acronym in any case."""
        acronyms = {acronym.lower() for acronym in _ACRONYM.findall(self.text)}
        is_one_word = len(self.subject) == 1 and _JOURNAL_WORDS.isdisjoint(self.all_words)
        if is_one_word and len(self.subject[0]) <= _LONGEST_ACRONYM:
            acronyms.add(self.subject[0])
        return frozenset(acronyms - _FILLER)

    @cached_property
    def subject(self) -> list[str]:
        """The words that say what the venue is about, without "Proceedings of the 30th"."""
        return [word for word in self.all_words if _is_about_subject(word)]

    @cached_property
    def main_subject(self) -> list[str]:
        """The same without the subtitle, the place and the dates."""
        return [word for word in self.stem if _is_about_subject(word)]

    @cached_property
    def conferences(self) -> frozenset[Conference]:
        """The listed conferences that it names, by acronym or in words. Some meet jointly."""
        if self.journal:
            return frozenset()
        acronyms = self.acronyms.union(self.subject[:1], self.subject[-1:])
        named = {_BY_ACRONYM[acronym] for acronym in acronyms if acronym in _BY_ACRONYM}
        return frozenset(named.union(_find_conference_names(self.all_words)))

    @cached_property
    def kind(self) -> VenueKind | None:
        """None if the name shows neither, or both."""
        is_journal = bool(self.journal) or not _JOURNAL_WORDS.isdisjoint(self.all_words)
        is_meeting = not _MEETING_WORDS.isdisjoint(self.all_words)
        if is_journal != is_meeting:
            return VenueKind.JOURNAL if is_journal else VenueKind.CONFERENCE
        is_listed = not self.acronyms.isdisjoint(_BY_ACRONYM)
        is_conference = is_listed and not is_journal and not self.is_proceedings_series
        return VenueKind.CONFERENCE if is_conference else None

    @cached_property
    def is_side_event(self) -> bool:
        return _SIDE_EVENT.search(self.folded) is not None

    @cached_property
    def is_preprint_server(self) -> bool:
        return PREPRINT_SERVER.search(self.folded) is not None

    @cached_property
    def is_proceedings_series(self) -> bool:
        """Whether it prints the proceedings of many conferences, as Lecture Notes do."""
        words = [word for word in self.all_words if word not in STOP_WORDS]
        return any(
            series[0] in words if len(series) == 1 else contains(words, series)
            for series in _PROCEEDINGS_SERIES
        )


venue_name = lru_cache(maxsize=1 << 14)(VenueName)


def abbreviate(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether two names have the same words, each in full or in short."""
    return 0 < len(ours) == len(theirs) and all(map(is_abbreviation, ours, theirs, strict=True))


def contains(words: Sequence[str], name: Sequence[str]) -> bool:
    """Whether `name` is somewhere among `words`, in full or in short."""
    if not name:
        return False
    initial, length = name[0][0], len(name)
    return any(
        words[start][0] == initial and abbreviate(words[start : start + length], name)
        for start in range(len(words) - length + 1)
    )


def is_abbreviation(one: str, other: str) -> bool:
    """Whether either word is short for the other, as "Rept" is for "Reports"."""
    if one[0] != other[0]:
        return False
    short, long = (one, other) if len(one) < len(other) else (other, one)
    if long.startswith(short):
        return True
    letters = iter(long)
    return all(letter in letters for letter in short)


@lru_cache(maxsize=1 << 14)
def _is_about_subject(word: str) -> bool:
    if len(word) == 1 or word in _NOT_IN_NAMES or word in _FILLER:
        return False
    return word not in _MEETING_WORDS | _JOURNAL_WORDS and not _ORDINAL.fullmatch(word)


def _find_conference_names(all_words: list[str]) -> Iterator[Conference]:
    """Of two names that overlap, the last to end counts, as with ICCV's and CVPR's."""
    words = _in_conference_name(all_words)
    found = [
        (start + len(name), -start, conference)
        for start, word in enumerate(words[:-1])
        for name, conference in _BY_INITIALS.get(word[0] + words[start + 1][0], ())
        if abbreviate(words[start : start + len(name)], name)
    ]
    taken_from = len(words)
    for end, minus_start, conference in sorted(found, reverse=True):
        if end <= taken_from:
            taken_from = -minus_start
            yield conference


def _in_conference_name(words: list[str]) -> list[str]:
    """Keeps "International" and "Conference", which tell ICML from "Machine Learning"."""
    return [word for word in words if word not in STOP_WORDS and word not in _PUBLISHERS]


def _index_conference_names() -> dict[str, list[tuple[list[str], Conference]]]:
    """The words of each listed name, under the initials of its first two."""
    index: dict[str, list[tuple[list[str], Conference]]] = {}
    for conference in CONFERENCES:
        for name in conference.names:
            words = _in_conference_name(_WORD.findall(name.lower()))
            index.setdefault("".join(word[0] for word in words[:2]), []).append((words, conference))
    return index


_BY_ACRONYM = {acronym.lower(): one for one in CONFERENCES for acronym in one.acronyms}
_BY_INITIALS = _index_conference_names()
_PROCEEDINGS_SERIES = [
    [word for word in name.lower().split() if word not in STOP_WORDS]
    for name in read_word_list("proceedings_series")
]
