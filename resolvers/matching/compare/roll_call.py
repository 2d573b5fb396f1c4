"""Going through all the printed authors one by one, to see whether each wrote the work."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from resolvers.matching import thresholds
from resolvers.matching.compare.authors import GROUP_WORDS, WORDS_PER_NAME, are_spelt_alike
from resolvers.matching.names import NOT_NAMES, is_same_person, name_words, people_in, surname
from resolvers.matching.printed import PrintedReference
from resolvers.matching.venues import is_abbreviation
from resolvers.matching.words import STOP_WORDS, fold
from resolvers.model.work import MAX_AUTHORS, MetadataSource, Work, source_rank
from resolvers.text.name_words import PARTICLES

# How a reference says that it leaves authors out.
_SHORTENED = re.compile(r"et\.? ?al\b|others\b|\. ?\. ?\.|…|u\. ?a\.")
# What no name has, unless it was decoded wrongly.
_GARBLED = re.compile(r"[^\w\s.,'’()-]")
_NOT_IN_NAMES = (STOP_WORDS | NOT_NAMES) - PARTICLES
# So many letters may be initials without stops: "Holbrook NJ".
_RUN_OF_INITIALS = 3
# Only saves time in long lists: how many places are tried for a misspelt name.
_NEAREST_PLACES = 4

Name = list[str]


class RollCall(NamedTuple):
    # Whether anything is amiss: a name that could not be placed, or a list that may lack one.
    doubtful: bool
    # How many of the printed people are plainly not among the work's authors.
    strangers: int = 0
    # How many have an author's surname and initial, but another forename.
    other_forenames: int = 0
    # Whether authors are missing from a list that claims to be whole, and that no style has cut.
    skipped: bool = False


_ALL_PRESENT = RollCall(doubtful=False)
_DOUBTFUL = RollCall(doubtful=True)


def call_roll(printed: PrintedReference, work: Work) -> RollCall:
    names, authors = printed.reference.authors[:MAX_AUTHORS], work.authors
    if not authors:
        return _DOUBTFUL
    if are_spelt_alike(names, authors):
        if len(names) == len(authors) or _is_shortened(printed):
            return _ALL_PRESENT
        if len(authors) > thresholds.MAX_UNCUT_LIST_AUTHORS:
            return _DOUBTFUL

    people, held = people_in(names), people_in(authors)
    places = _pair_off(people, authors, held)
    absent = sorted(set(range(len(held))) - set(places.values()))
    held_words = {word for author in held for word in author}
    other_forenames = sum(
        _has_other_forename(people[index], held[place]) and not held_words.issuperset(people[index])
        for index, place in places.items()
    )

    unplaced = [index for index in range(len(people)) if index not in places]
    if unplaced:
        # The parser sometimes takes the first words of the title for a name.
        title_words = set(name_words(fold(work.title or "")))
        unplaced = [index for index in unplaced if not title_words.issuperset(people[index])]
    if unplaced:
        # Old records often name the first author alone, and exported ones only the first few.
        may_be_cut = len(held) >= thresholds.MIN_CUT_LIST_AUTHORS or _is_shortened(printed)
        may_be_cut = may_be_cut or (len(unplaced) == 1 and _may_end_otherwise(printed, work))
        if not absent and (len(held) == 1 or (may_be_cut and min(unplaced) >= len(held))):
            return _DOUBTFUL
        if any(_GARBLED.search(names[index]) for index in unplaced):
            return _DOUBTFUL
        strangers = _count_strangers(people, unplaced, held, absent)
        return RollCall(True, strangers, other_forenames)
    left_out = [] if _is_shortened(printed) else _left_out(printed, people, held, absent)
    # Some styles cut a list short without saying so, and a PDF may lose its first line.
    first, last = min(places.values(), default=0), max(places.values(), default=0)
    skipped = any(first < place < last for place in left_out)
    if left_out and _is_whole_byline(printed, authors):
        skipped = True
    return RollCall(bool(left_out or other_forenames), 0, other_forenames, skipped)


def names_other_team(printed: PrintedReference, work: Work) -> bool:
    """Whether the reference has more or fewer people than a list that is known to be whole."""
    count, held = len(printed.reference.authors), len(work.authors)
    if count == held or held >= thresholds.COMPARED_AUTHORS:
        return False  # Styles cut long lists short without saying so.
    return call_roll(printed, work).doubtful


def _is_shortened(printed: PrintedReference) -> bool:
    text = printed.reference.own_text
    return "et al" in text or _SHORTENED.search(text.lower()) is not None


def _may_end_otherwise(printed: PrintedReference, work: Work) -> bool:
    """Whether one more name at the end could be a gap in an index, or the next field's words.

    Not if the publisher gave the list, or if "and" shows that the name belongs to it.
    """
    if source_rank(work.source) <= source_rank(MetadataSource.DATACITE):
        return False
    text, last = printed.reference.own_text, printed.reference.authors[-1]
    return f" and {last}" not in text and f"& {last}" not in text


def _is_whole_byline(printed: PrintedReference, authors: Sequence[str]) -> bool:
    """Whether intact names stand for a list so short that nothing would have cut it.

    Exported fields are no such claim, as some formats hold the first author alone.
    """
    reference = printed.reference
    if len(authors) > thresholds.MAX_UNCUT_LIST_AUTHORS or "authors" in reference.supplied:
        return False
    if not printed.has_title or not reference.own_text.startswith(reference.authors[0]):
        return False
    return all(any(are_spelt_alike([name], [one]) for one in authors) for name in reference.authors)


def _pair_off(people: list[Name], authors: Sequence[str], held: list[Name]) -> dict[int, int]:
    """For each printed person who is among the authors, their place in that list."""
    surnames = list(map(surname, authors))
    places = {
        index: index
        for index, person in enumerate(people[: len(held)])
        if surnames[index] in person and is_same_person(person, surnames[index], held[index])
    }
    free = [place for place in range(len(held)) if place not in places]
    for index, person in enumerate(people):
        if index in places:
            continue
        # Those with the very surname are tried first, as a misspelt one is slow to look for.
        namesakes = [one for one in free if surnames[one] in person]
        fitting = [one for one in namesakes if is_same_person(person, surnames[one], held[one])]
        if not fitting:
            nearest = sorted(free, key=lambda one: abs(one - index))[:_NEAREST_PLACES]
            fitting = [one for one in nearest if is_same_person(person, surnames[one], held[one])]
        if fitting:
            places[index] = max(fitting, key=lambda place: len({*person} & {*held[place]}))
            free.remove(places[index])
    return places


def _has_other_forename(person: Name, author: Name) -> bool:
    """Whether both spell a forename out, and only its initial is the same."""
    ours = [word for word in person if len(word) > _RUN_OF_INITIALS and word not in author]
    if not ours:
        return False
    theirs = [word for word in author if len(word) > 1 and word not in person]
    shared = [word for word in person if len(word) > 1 and word in author]
    if not theirs or len(shared) != 1:
        return False
    return not any(_are_alike(one, other) for one in ours for other in theirs)


def _are_alike(one: str, other: str) -> bool:
    if one in other or other in one or is_abbreviation(one, other):
        return True
    return fuzz.ratio(one, other) >= thresholds.MIN_GARBLED_SURNAME_SIMILARITY


def _count_strangers(
    people: list[Name], unplaced: list[int], held: list[Name], absent: list[int]
) -> int:
    if len(held) >= MAX_AUTHORS or not any(map(_is_person, held)):
        return 0
    if len(unplaced) == 1 and unplaced[0] in absent:
        initials = {word[0] for word in people[unplaced[0]]}
        if initials == {word[0] for word in held[unplaced[0]]}:
            return 0  # One name garbled in its own place.
    held_names = ["".join(author) for author in held]
    held_words = {word for author in held for word in author}
    # A name may be run into another on either side: "G. Birkland W. Ertmer".
    unplaced = [index for index in unplaced if not _is_inside(people[index], held_names)]
    absent_words = [word for place in absent for word in held[place] if len(word) > 2]
    return sum(_is_stranger(people[index], held_words, absent_words) for index in unplaced)


def _is_inside(person: Name, held_names: list[str]) -> bool:
    long = [word for word in person if len(word) > _RUN_OF_INITIALS]
    return any(word in name for word in long for name in held_names)


def _is_stranger(person: Name, held_words: set[str], absent_words: list[str]) -> bool:
    """Not if they share a name with any author, or misspell one who has not been placed."""
    names = [word for word in person if len(word) > 1]
    if not _is_person(person) or not held_words.isdisjoint(names):
        return False
    similarity = thresholds.MIN_GARBLED_SURNAME_SIMILARITY
    return not any(fuzz.ratio(one, other) >= similarity for one in names for other in absent_words)


def _is_person(words: Name) -> bool:
    """Whether the words are a person's name in Latin letters, and no piece of a title."""
    if not 1 < len(words) <= WORDS_PER_NAME or not GROUP_WORDS.isdisjoint(words):
        return False
    if any(len(word) > 1 and word in _NOT_IN_NAMES for word in words):
        return False
    letters = "".join(words)
    return letters.isascii() and letters.isalpha() and len(letters) > len(words)


def _left_out(
    printed: PrintedReference, people: list[Name], held: list[Name], absent: list[int]
) -> list[int]:
    """The absent authors, less any whose name the parser missed or ran into another."""
    if not absent:
        return []
    words = name_words(printed.folded)
    run_together = [person for person in people if sum(len(word) > 1 for word in person) > 2]
    parsed = [word for person in people if person not in run_together for word in person]
    left_out = []
    for place in filter(lambda place: _is_person(held[place]), absent):
        family = held[place][0]
        is_unparsed = words.count(family) > parsed.count(family)
        is_long = len(family) >= thresholds.MIN_LONG_SURNAME_LETTERS
        is_glued = is_long and family not in words and family in printed.letters
        if not (is_unparsed or is_glued or _is_among_initials(people, held, place)):
            left_out.append(place)
    return left_out


def _is_among_initials(people: list[Name], held: list[Name], place: int) -> bool:
    """Whether an author was shrunk to initials of the one before: "Li LCA" for Li L, Cheng A."""
    if not place or not held[place - 1]:
        return False
    family, *forenames = held[place - 1]
    run = "".join(word[0] for word in (*forenames, held[place][0]))
    return any(
        person[:1] == [family]
        and "".join(person[1:]).startswith(run)
        and len(person[-1]) <= len(run) + 1
        for person in people
    )
