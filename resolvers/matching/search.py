"""Finding candidates from the text of a reference: the keys to ask for, and a first sieve."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from rapidfuzz import fuzz

from resolvers.keys import (
    COLLABORATION,
    END_LENGTH,
    TEAM_SIZE,
    locator_key,
    opening_keys,
    team_key,
    title_key,
)
from resolvers.matching.compare.title import TitleLevel, compare_title, is_far_from_text
from resolvers.matching.comparison import Comparison
from resolvers.matching.locators import volume_and_page
from resolvers.matching.names import name_words, printed_surname, surname
from resolvers.matching.printed import PrintedReference
from resolvers.matching.titles import follow_up_kind, split_subtitle, title_letters
from resolvers.model.work import Work
from resolvers.normalise import squeeze

# These bound the work done for one reference. Shorter clauses are names and numbers.
_SHORTEST_CLAUSE = 12
_SHORTEST_MAIN_TITLE = 4
_MOST_CLAUSES = 16
_MOST_NUMBERS = 6
_BYLINE_CHARACTERS = 60
# Only saves time: of more works with one end of a title, only those of a named author are tried.
_MOST_WORKS_PER_PIECE = 8
# Only saves time: a work that shares no author needs a far closer title than this.
_SIMILARITY_WITHOUT_AUTHORS = 85


def first_keys(printed: PrintedReference) -> list[int]:
    """The few keys that find most works: the whole parsed title, or else volume and page."""
    return [title_key(printed.title)] if printed.title else _parsed_locator_keys(printed)


def title_piece_keys(printed: PrintedReference) -> list[int]:
    """Keys that hold however the parser cut the reference, and if one end of the title is lost."""
    return [title_key(piece) for piece in _title_pieces(printed) if piece]


def narrow_by_author(printed: PrintedReference, works: Sequence[Work]) -> Sequence[Work]:
    """Thins out the works under one piece of a title, such as "with large language models"."""
    if len(works) <= _MOST_WORKS_PER_PIECE:
        return works
    words = printed.name_words
    return [work for work in works if not work.authors or surname(work.authors[0]) in words]


def author_keys(printed: PrintedReference) -> list[int]:
    """Keys that hold if the title is reworded, crowded or not printed."""
    keys = _parsed_locator_keys(printed)
    if not printed.has_title or len(printed.title) < END_LENGTH:
        keys += _guessed_locator_keys(printed)
    authors = printed.reference.authors
    if authors and (title := printed.likely_title):
        surnames = [printed_surname(name) for name in authors[:TEAM_SIZE]]
        keys += opening_keys(surnames[0], title)
        if len(surnames) > 1:
            keys.append(team_key(surnames))
    return keys


def compare_unless_unrelated(
    printed: PrintedReference, work: Work, min_similarity: float
) -> Comparison | None:
    """None for a work that is plainly another, as most that share a key with the reference are."""
    ours, theirs = printed.likely_title, title_letters(work)
    if ours not in theirs and theirs not in printed.letters:
        similarity = fuzz.ratio(ours, theirs)
        if printed.has_title and is_far_from_text(printed, theirs, similarity):
            if not _prints_page(printed, work):
                return None
        elif similarity < _SIMILARITY_WITHOUT_AUTHORS and not printed.mentions_any(work.authors):
            return None
    title = compare_title(printed, work, min_similarity)
    if title.level is TitleLevel.ABSENT and printed.has_title and not _prints_page(printed, work):
        return None
    return Comparison(printed, work, title)


def _prints_page(printed: PrintedReference, work: Work) -> bool:
    """The page can still show that a journal renamed a preprint, or that the parser was wrong."""
    if len(printed.numbers) <= bool(printed.reference.year):
        return False
    place = volume_and_page(work)
    return place is not None and place[1] in printed.numbers


def _title_pieces(printed: PrintedReference) -> set[str]:
    """Whatever could be the whole title, its main part, or one of its ends."""
    letters, pieces = printed.letters, set[str]()
    if title := printed.title:
        main = squeeze(split_subtitle(printed.title_text)[0])
        head = letters[printed.title_start :][:END_LENGTH]
        pieces.update((main, head, title[-END_LENGTH:]))
    for start, end in islice(_title_clauses(printed), _MOST_CLAUSES):
        pieces.add(letters[start : start + END_LENGTH])
        pieces.add(letters[:end][-END_LENGTH:])
        if end - start < END_LENGTH:
            pieces.add(letters[start:end])
    return pieces


def _title_clauses(printed: PrintedReference) -> Iterator[tuple[int, int]]:
    """The clauses that could start or end the title. Those of a venue would fetch many works."""
    title_is_unparsed = printed.likely_title and not printed.title
    shortest = _SHORTEST_MAIN_TITLE if title_is_unparsed else _SHORTEST_CLAUSE
    title_is_trusted = (
        printed.reference.year
        and len(printed.title) >= END_LENGTH
        and "." not in printed.title_text
    )
    last_start = printed.title_end - 1 if title_is_trusted else len(printed.letters)
    end = 0
    for clause in printed.clauses:
        start, end = end, end + len(clause)
        if start > last_start:
            return
        among_names = end <= printed.title_start
        long_enough = len(clause) >= (END_LENGTH if among_names else shortest)
        if long_enough or (end == printed.title_start and follow_up_kind(clause)):
            yield start, end


def _parsed_locator_keys(printed: PrintedReference) -> list[int]:
    """The first author with the volume, or else the year, and the page."""
    locator, authors = printed.locator, printed.reference.authors
    volume = locator.volume or locator.year
    if not (authors and volume and locator.page):
        return []
    return [locator_key(printed_surname(authors[0]), str(volume), locator.page)]


def _guessed_locator_keys(printed: PrintedReference) -> list[int]:
    """With no title to fall back on: each likely author, with each likely pair of numbers."""
    year = str(printed.locator.year)
    numbers = [number for number in printed.numbers if number != year][:_MOST_NUMBERS]
    if not numbers:
        return []
    pairs = {(year, page) for page in numbers[:2]}
    pairs.update(pairwise(numbers))
    # An issue may stand between the volume and the page.
    pairs.update(zip(numbers, numbers[2:], strict=False))
    # The first two authors may have changed places, and the parser may have missed the first.
    names = set(map(printed_surname, printed.reference.authors[:2]))
    words = name_words(printed.folded[:_BYLINE_CHARACTERS])
    names.update([word for word in words if len(word) > 2][:1])
    if printed.names_collaboration:
        names.add(COLLABORATION)
    return [locator_key(name, volume, page) for name in names for volume, page in pairs]
