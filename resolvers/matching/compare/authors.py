"""Whether a reference and a work name the same people."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

from rapidfuzz import fuzz

from resolvers.matching import thresholds
from resolvers.matching.names import NOT_NAMES, is_same_person, people_in, surname
from resolvers.model.work import MAX_AUTHORS
from resolvers.text.name_words import ORGANISATION_WORDS
from resolvers.text.word_lists import read_word_list

# A group in the place of a person: "BOREAL Collaboration", "Gemini Team".
GROUP_WORDS = ORGANISATION_WORDS | frozenset(read_word_list("organisation_hints"))

# The most that one person's name has, as a rule.
WORDS_PER_NAME = 4


class AuthorLevel(IntEnum):
    """How far the authors agree; more is better."""

    DIFFERENT = 0
    UNKNOWN = 1
    # Someone in common, which may be chance.
    FEW = 2
    MOST = 3
    # The printed people are the work's first authors, in any order.
    SAME = 4


class AuthorMatch(NamedTuple):
    """How many people both sides name, and whether the work's first author is among them."""

    level: AuthorLevel
    shared: int = 0
    has_first: bool = False
    # Whether the compared names are the work's own, letter for letter, but for initials.
    is_copied: bool = False


UNKNOWN_AUTHORS = AuthorMatch(AuthorLevel.UNKNOWN)


def are_spelt_alike(names: Sequence[str], authors: Sequence[str]) -> bool:
    """A short cut for the usual case: "Ada Okonkwo" or "Okonkwo A" for each "Okonkwo, Ada"."""
    for name, author in zip(names, authors, strict=False):
        if name == author:
            continue
        family, _, given = author.partition(", ")
        if name.endswith(f" {family}"):
            forenames = name.removesuffix(family)
        elif name.startswith((f"{family} ", f"{family},")):
            forenames = name.removeprefix(family).lstrip(", ")
        else:
            return False
        first = forenames.partition(" ")[0].partition(".")[0]
        are_initials = first.isupper() or given[1:2] in ("", ".")
        if not first or not given.startswith(first[0] if are_initials else first):
            return False
    return 0 < len(names) <= len(authors)


def without_unnamed_organisation(authors: Sequence[str], people: list[list[str]]) -> Sequence[str]:
    """A work's authors, less an organisation at their head that a reference's `people` omit."""
    if len(authors) < 2 or "," in authors[0] or "," not in authors[-1] or not people:
        return authors
    named = {word for person in people for word in person}
    return authors[1:] if named.isdisjoint(people_in(authors[:1])[0]) else authors


def organisation_words(people: list[list[str]]) -> set[str]:
    """The words that tell which organisation is the author; none if the authors are people."""
    words = {word for person in people for word in person}
    is_organisation = len(words) == 1 or not GROUP_WORDS.isdisjoint(words)
    return words - GROUP_WORDS if is_organisation and len(people) <= 2 else set()


def compare_people(people: list[list[str]], authors: Sequence[str]) -> AuthorMatch:
    """`people` are the words of the first names that a reference gives."""
    if not authors or not people:
        return UNKNOWN_AUTHORS
    leading = authors[: len(people)]
    surnames = list(map(surname, leading))
    in_order = list(map(is_same_person, people, surnames, people_in(leading), strict=False))
    if all(in_order):
        return _grade(people, authors, set(range(len(leading))))
    found = _pair_off(people, authors, in_order)
    # A surname in its right place under another forename: "Bill" for "William".
    namesakes = {place for place, name in enumerate(surnames) if name in people[place]}
    if found and not _is_chance(people, authors, found | namesakes):
        return _grade(people, authors, found | namesakes)
    if namesakes and len(people) <= 2:
        return AuthorMatch(AuthorLevel.FEW)
    return _share_nobody(people, authors)


def find_authors(words: list[str], authors: Sequence[str]) -> AuthorMatch:
    """The same for the `name_words` of a byline that could not be split into people."""
    if not authors or not words:
        return UNKNOWN_AUTHORS
    authors = authors[: thresholds.COMPARED_AUTHORS]
    found = [
        is_same_person(_around(words, surname(author)), surname(author), theirs)
        for author, theirs in zip(authors, people_in(authors), strict=False)
    ]
    if not any(found):
        return _share_nobody([words], authors)
    shared = sum(found)
    named = min(len(words) // WORDS_PER_NAME, thresholds.COMPARED_AUTHORS)
    most = found[0] and 2 * shared > named
    return AuthorMatch(AuthorLevel.MOST if most else AuthorLevel.FEW, shared, found[0])


def share_authors(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether two works have the same authors, give or take one who joined later."""
    if not ours or not theirs:
        return False
    compared = thresholds.COMPARED_AUTHORS
    if ours[:compared] == theirs[:compared]:
        return True
    return compare_people(people_in(ours[:compared]), theirs).level >= AuthorLevel.MOST


def _grade(people: list[list[str]], authors: Sequence[str], found: set[int]) -> AuthorMatch:
    """`found` are the places in `authors` of the people that they share."""
    shorter_list = min(len(people), len(authors))
    shared, has_first = min(len(found), shorter_list), 0 in found
    has_all_printed = shared == len(people)
    if has_all_printed and max(found) < shared:
        return AuthorMatch(AuthorLevel.SAME, shared, has_first)
    first_and_half = has_first and (2 * shared >= len(people) or shared == len(authors))
    two_thirds = shared > 1 and 3 * shared >= 2 * shorter_list
    is_rare = len(surname(authors[min(found)])) >= thresholds.MIN_LONG_SURNAME_LETTERS
    most = first_and_half or two_thirds or (has_all_printed and is_rare)
    return AuthorMatch(AuthorLevel.MOST if most else AuthorLevel.FEW, shared, has_first)


def _share_nobody(people: list[list[str]], authors: Sequence[str]) -> AuthorMatch:
    if _has_namesake(people, authors):
        return AuthorMatch(AuthorLevel.FEW)
    if _are_comparable(people, authors):
        return AuthorMatch(AuthorLevel.DIFFERENT)
    return UNKNOWN_AUTHORS


def _around(words: list[str], name: str) -> list[str]:
    """The words near enough to a surname to be its forenames."""
    if name not in words:
        return words
    at = words.index(name)
    return words[max(at - WORDS_PER_NAME + 1, 0) : at + WORDS_PER_NAME - 1]


def _pair_off(people: list[list[str]], authors: Sequence[str], in_order: list[bool]) -> set[int]:
    """The places in `authors` of the people who are there, each person counted once."""
    found = {place for place, same in enumerate(in_order) if same}
    left = [person for place, person in enumerate(people) if place not in found]
    words = {word for person in left for word in person}
    for place, (author, theirs) in enumerate(zip(authors, people_in(authors), strict=False)):
        if place in found or (place >= thresholds.COMPARED_AUTHORS and words.isdisjoint(theirs)):
            continue
        name = surname(author)
        if same := next((p for p in left if is_same_person(p, name, theirs)), None):
            found.add(place)
            left.remove(same)
    return found


def _is_chance(people: list[list[str]], authors: Sequence[str], found: set[int]) -> bool:
    """Whether all that two teams share is a later author with a short, and so common, surname."""
    if len(found) > 1 or len(people) <= 2 or 0 in found:
        return False
    return len(surname(authors[min(found)])) <= thresholds.MIN_LONG_SURNAME_LETTERS


def _has_namesake(people: list[list[str]], authors: Sequence[str]) -> bool:
    """Whether they share a long surname, though forenames differ or letters are garbled."""
    common_length = thresholds.MIN_LONG_SURNAME_LETTERS
    names = {name for name in map(surname, authors) if len(name) > common_length}
    if len(people) > 2:
        return any(not names.isdisjoint(person) for person in people)
    return any(
        word[0] == name[0] and fuzz.ratio(word, name) >= thresholds.MIN_GARBLED_SURNAME_SIMILARITY
        for word in chain.from_iterable(people)
        for name in names
    )


def _are_comparable(people: list[list[str]], authors: Sequence[str]) -> bool:
    """Whether both sides name people in one script, so that sharing none means something."""
    if len(authors) >= MAX_AUTHORS and len(people) >= thresholds.COMPARED_AUTHORS:
        return False  # Perhaps the end of a long list, of which the catalog keeps the start.
    names = [word for name in people for word in name if word.isalpha() and word not in NOT_NAMES]
    if len(names) < 2 or not GROUP_WORDS.isdisjoint(names):
        return False
    person = next((author for author in authors if "," in author or not author.isascii()), None)
    return person is not None and surname(person).isascii() == max(names, key=len).isascii()
