"""Comparing a work's authors with a reference's, however well the parser found them."""

from resolvers.matching import thresholds
from resolvers.matching.compare.authors import (
    WORDS_PER_NAME,
    AuthorLevel,
    AuthorMatch,
    are_spelt_alike,
    compare_people,
    find_authors,
    without_unnamed_organisation,
)
from resolvers.matching.compare.title import TitleLevel, TitleMatch
from resolvers.matching.names import NOT_NAMES, name_words
from resolvers.matching.printed import PrintedReference
from resolvers.model.work import Work

# Where to look for names that the parser missed, when no title says where they end.
_BYLINE_LETTERS = 80


def compare_byline(printed: PrintedReference, work: Work, title: TitleMatch) -> AuthorMatch:
    """Compares the parsed names and, if those leave doubt, all the words before the title."""
    names = printed.reference.authors[: thresholds.COMPARED_AUTHORS]
    title_agrees = title.level > TitleLevel.REWORDED
    if (title_agrees or len(names) > 2) and are_spelt_alike(names, work.authors):
        return AuthorMatch(AuthorLevel.SAME, len(names), has_first=True, is_copied=True)
    people = printed.people
    parsed = compare_people(people, without_unnamed_organisation(work.authors, people))
    if parsed.level >= AuthorLevel.MOST and (title_agrees or parsed.shared > 2):
        return parsed
    title_found = title.level is not TitleLevel.ABSENT
    if len(people) == thresholds.COMPARED_AUTHORS or (people and not title_found):
        return parsed

    # The parser may have cut the list short, run it on into the title or missed it.
    words = printed.words_in(0, title.start if title_found else _BYLINE_LETTERS)
    unparsed = find_authors(name_words(" ".join(words)), work.authors)
    if not people:
        is_byline = title_found and printed.reference.raw
        return unparsed if unparsed.level >= AuthorLevel.FEW or is_byline else parsed
    printed_words = sum(word.isalpha() and word not in NOT_NAMES for word in words)
    parsed_words = sum(min(len(person), WORDS_PER_NAME) for person in people)
    if printed_words == parsed_words or unparsed.level < AuthorLevel.FEW:
        return parsed
    return AuthorMatch(
        max(parsed.level, unparsed.level),
        max(parsed.shared, unparsed.shared),
        parsed.has_first or unparsed.has_first,
    )
