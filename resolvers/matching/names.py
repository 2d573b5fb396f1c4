"""People's names, reduced to what survives every way of printing them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz import fuzz

from resolvers.matching import thresholds
from resolvers.matching.words import fold, words_by_line, words_of

_SUFFIXES = frozenset({"jr", "sr", "ii", "iii"})
NOT_NAMES = _SUFFIXES | {"and", "et", "al", "others", "ed", "eds"}

# Initials that follow the family name without a comma: "Holbrook NJ", "Ветлугинцев А. Н.".
_TRAILING_INITIALS = re.compile(r"(?: (?:[A-ZА-Я][. -]{0,2}){1,3})$")
_INITIALS = re.compile(r"(?:[A-Z]\.[ -]?)+")
_VOWELS = frozenset("aeiouy")
_LONGEST_NAME = 100


def name_words(folded: str) -> list[str]:
    return words_of(_respell(folded))


def people_in(names: Sequence[str]) -> list[list[str]]:
    """The `name_words` of each name."""
    return words_by_line(_respell(fold("\n".join(names))))


def surname(author: str) -> str:
    """The last word of the family name, which survives however particles are handled."""
    return _last_word(author.partition(",")[0])


def printed_surname(name: str) -> str:
    """The same for a name in whatever order a reference prints it."""
    family = name[:_LONGEST_NAME].partition(",")[0]
    if family[-1:].isupper() or family.endswith("."):
        without_initials = _TRAILING_INITIALS.sub("", family)
        # In "W. E", what looks like a last initial is the surname.
        if not _INITIALS.fullmatch(without_initials):
            family = without_initials
    return _last_word(family.rpartition(" ")[2]) or _last_word(family)


@lru_cache(maxsize=1 << 16)
def skeleton(name: str) -> str:
    """A surname's consonants, in order of the alphabet: "Frolov" and "Florov" have the same."""
    return "".join(sorted(set(name) - _VOWELS))


def is_same_person(ours: list[str], name: str, theirs: list[str]) -> bool:
    """Whether the words of two names agree. `name` is the surname among `theirs`."""
    if name in ours:
        if ours[0] == theirs[-1] or len(ours) == 1 or len(theirs) == 1:
            return True
        initials = {word[0] for word in theirs if word != name}
        forenames = [word for word in ours if word != name and word not in _SUFFIXES]
        return not initials or not forenames or any(word[0] in initials for word in forenames)
    if not name or not ours:
        return False
    letters = "".join(ours)
    if len(name) >= thresholds.MIN_LONG_SURNAME_LETTERS or not name.isascii():
        if name in letters or _is_misspelt(name, ours):
            return True
    elif len(name) > 2 and name[1:] in ours and name in letters:
        return True  # Small capitals: "A MIT".
    return _is_cut_otherwise(ours, letters, name, theirs)


def _is_cut_otherwise(ours: list[str], letters: str, name: str, theirs: list[str]) -> bool:
    """Whether it is "Yanlei Diao" run together, or with the forename taken for the surname."""
    for word in theirs:
        if len(word) > 2 and word != name and word in letters:
            if word + name in letters or name + word in letters:
                return True
            others = [other for other in ours if other != word]
            short = word in ours and all(len(other) <= 2 for other in others)
            if short and any(name[0] in other or word == theirs[0] for other in others):
                return True
    return False


def _is_misspelt(name: str, words: list[str]) -> bool:
    """Whether a long surname is among the words with a wrong letter, or letters out of order."""
    length = len(name)
    if length < thresholds.MIN_LONG_SURNAME_LETTERS:
        return False
    for word in words:
        if fuzz.ratio(name, word, score_cutoff=thresholds.MIN_MISSPELT_SURNAME_SIMILARITY):
            return True
        if len(word) == length > thresholds.MIN_LONG_SURNAME_LETTERS and sorted(word) == sorted(
            name
        ):
            return True
    return False


def _respell(folded: str) -> str:
    """So that "Mueller" meets "Müller", and "D'Auria" is one word."""
    return folded.replace("'", "").replace("ae", "a").replace("oe", "o").replace("ue", "u")


@lru_cache(maxsize=1 << 16)
def _last_word(family: str) -> str:
    if family.isascii() and family.isalpha() and (word := family.lower()) not in NOT_NAMES:
        return _respell(word)
    words = [word for word in name_words(fold(family)) if word not in NOT_NAMES]
    return next((word for word in reversed(words) if not word.isdigit()), "")
