"""What the differences between two similar titles amount to."""

import re

from rapidfuzz import fuzz

from resolvers.matching import thresholds
from resolvers.matching.words import STOP_WORDS, clauses_of, fold, words_of

# A word that a prefix turns into another: "asynchronous", "unsupervised", "nonlinear".
_PREFIXED = re.compile(
    r"(?:a|an|un|in|im|ir|non|de|dis|anti|sub|semi|pre|re|super|multi|pseudo|quasi)(\w{5,})"
)
# Prefixes of opposite sense, a letter or two apart: "hypertension" and "hypotension".
_OPPOSITES = {"hyper": "hypo", "inter": "intra", "micro": "macro", "endo": "exo", "homo": "hetero"}
_OPPOSITES |= {"max": "min", "in": "de", "im": "ex"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_NEGATIONS = frozenset({"anti", "non", "not", "without"})
_DIGITS = re.compile(r"\d+")
# Not "x", which is more often a multiplication sign.
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_SPELT = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMERALS = {word: str(n) for words in (_ROMAN, _SPELT) for n, word in enumerate(words, 1)}
# A squeezed clause that numbers a part of a series: "II", "Part 2", "Part B".
_PART = re.compile(r"(?:part|paper)(i{1,3}|i?v|vi{1,3}|\d{1,2}|[a-d]|one|two)|(i{1,3}|iv|vi{1,3})")


def part_number(clause: str) -> str | None:
    part = _PART.fullmatch(clause)
    return _NUMERALS.get(number := part[1] or part[2], number) if part else None


def parts_named(title: str) -> set[str]:
    return set(filter(None, map(part_number, clauses_of(fold(title)))))


def count_differently(ours: str, theirs: str) -> bool:
    """Whether each title has a number that the other lacks, as parts and yearly reports have."""
    one, other = (
        {as_digits(word) for word in words_of(fold(title)) if word.isdigit() or word in _ROMAN}
        for title in (ours, theirs)
    )
    return bool(one - other and other - one)


def is_numeral(word: str) -> bool:
    return word in _NUMERALS or (len(word) <= 2 and word.isdigit())


def as_digits(numeral: str) -> str:
    return _NUMERALS.get(numeral, numeral)


def differ_in_number(ours: list[str], theirs: list[str]) -> bool:
    """Whether the titles carry different numbers. A first part often goes without its "I"."""
    one, other = _numbers(ours), _numbers(theirs)
    if "".join(one) == "".join(other):
        return False
    one, other = ([number for number in numbers if number != "1"] for numbers in (one, other))
    if one == other or (one and other):
        return one != other
    # In a long title, a lone number that counts no parts is a formula or debris: "L2", "(2002)".
    numbered = ours if one else theirs
    counts_parts = any(is_numeral(word) and word not in ("1", "i", "one") for word in numbered)
    return counts_parts or len(numbered) < thresholds.MIN_LONG_TITLE_WORDS


def new_words(words: list[str], other_words: list[str]) -> list[str]:
    """The words that carry meaning and that the other title lacks, typing errors aside."""
    known, other = set(other_words), "".join(other_words)
    # A misspelt word has its counterpart among those that are not accounted for.
    unpaired = "".join(word for word in other_words if word not in words)
    return [
        word
        for index, word in enumerate(words)
        if not (word in known or word in STOP_WORDS or word in _NUMERALS or word.isdigit())
        and not (_is_rejoined(words, index, other) or _is_misspelt(word, unpaired))
    ]


def swaps_symbol(added: list[str], dropped: list[str]) -> bool:
    """Whether one symbol stands for another, as in "the W boson" and "the Z boson"."""
    return (
        0 < len(added) == len(dropped)
        and max(map(len, added + dropped)) <= thresholds.MAX_SYMBOL_LETTERS
    )


def negates(added: list[str], dropped: list[str]) -> bool:
    """Whether one title alone has a word that turns its sense: "anti-de Sitter", "de Sitter"."""
    return not _NEGATIONS.isdisjoint(added + dropped)


def _numbers(words: list[str]) -> list[str]:
    return _DIGITS.findall(" ".join([_NUMERALS.get(word, word) for word in words]))


def _is_rejoined(words: list[str], index: int, other: str) -> bool:
    """Whether a word is there but spaced otherwise, as line ends and formulas leave it."""
    word = words[index]
    is_formula = len(word) > 1 and not word.isalpha()
    if is_formula or len(word) > thresholds.MAX_SYMBOL_LETTERS:
        return word in other
    before = words[index - 1][-thresholds.MAX_SYMBOL_LETTERS :] if index else ""
    after = words[index + 1][: thresholds.MAX_SYMBOL_LETTERS] if index + 1 < len(words) else ""
    return before + word + after in other


def _is_misspelt(word: str, other: str) -> bool:
    if len(word) <= thresholds.MAX_SYMBOL_LETTERS:
        return False
    prefixed = _PREFIXED.fullmatch(word)
    if prefixed and prefixed[1] in other:
        return False
    for prefix, opposite in _OPPOSITES.items():
        if word.startswith(prefix) and opposite + word.removeprefix(prefix) in other:
            return False
    return word.removesuffix("s") in other or (
        fuzz.partial_ratio(word, other, score_cutoff=thresholds.MIN_MISSPELT_WORD_SIMILARITY) > 0
    )
