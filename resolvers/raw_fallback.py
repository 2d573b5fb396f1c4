"""The `raw_fallback` resolver: finding candidates from the text of a reference."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from resolvers.keys import END_LENGTH, TEAM_SIZE, opening_key, place_key, team_key, title_key
from resolvers.matching.cited import Cited
from resolvers.matching.leads import leads_of
from resolvers.matching.names import name_words, printed_surname
from resolvers.matching.titles import is_believable, is_distinctive, notice_kind, split_subtitle
from resolvers.model.reference import Reference
from resolvers.model.work import MetadataSource, Work
from resolvers.normalise import squeeze

# An address of a page that no registry describes.
_WEB_ADDRESS = re.compile(r"https?: ?//|\bwww\.")
# Signs that a reference with an address is a publication all the same.
_PUBLISHED = re.compile(
    r"\b(?:proc|proceedings|journal|conference|vol|pp|pages|trans)\b|\d-+\d+[,.]"
)

# Shorter clauses are names, numbers and the ends of titles.
_SHORTEST_CLAUSE = 12
_SHORTEST_MAIN_TITLE = 4
_MOST_CLAUSES = 16
_MOST_NUMBERS = 6
_BYLINE_CHARACTERS = 60


def first_keys(cited: Cited) -> list[int]:
    """The few keys that find most works: the whole parsed title, or else the place."""
    return [title_key(cited.title)] if cited.title else _place_keys(cited)


def wider_keys(cited: Cited) -> list[int]:
    """Keys that hold however the parser cut the reference, and if one end of the title is lost."""
    keys = [title_key(piece) for piece in _title_pieces(cited) if piece] + _place_keys(cited)
    authors = cited.reference.authors
    if authors and (title := cited.likely_title):
        surnames = [printed_surname(name) for name in authors[:TEAM_SIZE]]
        keys.append(opening_key(surnames[0], title))
        if len(surnames) > 1:
            keys.append(team_key(surnames))
    return keys


def _title_pieces(cited: Cited) -> set[str]:
    letters, pieces = cited.letters, set[str]()
    if title := cited.title:
        main = squeeze(split_subtitle(cited.title_text)[0])
        pieces.update((title, main, letters[cited.title_start :][:END_LENGTH], title[-END_LENGTH:]))
        if cited.title_text.islower() and cited.people and cited.people[-1]:
            # With no capitals to go by, a title's first word passes for the last surname.
            pieces.add((cited.people[-1][-1] + title)[:END_LENGTH])
    for start, end in islice(_title_clauses(cited), _MOST_CLAUSES):
        pieces.update((letters[start : start + END_LENGTH], letters[:end][-END_LENGTH:]))
        if end - start < END_LENGTH:
            pieces.add(letters[start:end])
    return pieces


def _title_clauses(cited: Cited) -> Iterator[tuple[int, int]]:
    """The clauses that could start or end the title. Those of a venue would fetch crowds."""
    shortest = _SHORTEST_CLAUSE if cited.title or not cited.likely_title else _SHORTEST_MAIN_TITLE
    trusted = (
        cited.reference.year and len(cited.title) >= END_LENGTH and "." not in cited.title_text
    )
    last = cited.title_start + len(cited.title) - 1 if trusted else len(cited.letters)
    end = 0
    for clause in cited.clauses:
        start, end = end, end + len(clause)
        if start > last:
            return
        long_enough = len(clause) >= (END_LENGTH if end <= cited.title_start else shortest)
        if long_enough or (end == cited.title_start and notice_kind(clause)):
            yield start, end


def _place_keys(cited: Cited) -> list[int]:
    reference = cited.reference
    year = str(reference.year)
    numbers = [number for number in cited.numbers if number != year][:_MOST_NUMBERS]
    if not numbers:
        return []
    places = {(year, page) for page in numbers[:2]}
    places.update(pairwise(numbers), zip(numbers, numbers[2:], strict=False))
    # With no title to fall back on, allow for the first two authors changing places.
    names = set(map(printed_surname, reference.authors[: 1 if cited.title else 2]))
    if not cited.has_title or len(cited.title) < END_LENGTH:
        words = name_words(cited.folded[:_BYLINE_CHARACTERS])
        names.update([word for word in words if len(word) > 2][:1])
    return [place_key(name, *place) for name in names for place in places]


def is_searchable(cited: Cited) -> bool:
    """Whether a bibliographic search has something to go on, and could know the work."""
    if _WEB_ADDRESS.search(cited.folded) and not _PUBLISHED.search(cited.without_addresses):
        return False
    if cited.reference.authors:
        return bool(cited.title) or len(cited.numbers) > 1
    return cited.has_title and is_distinctive(cited.title_text)


def raw_work(reference: Reference) -> Work | None:
    """The work that stands for an unmatched reference, so that papers citing it share one id."""
    title = reference.title
    if leads_of(reference) or not (title and is_distinctive(title) and is_believable(title)):
        return None
    return Work(MetadataSource.RAW_REFERENCE, squeeze(title), title, year=reference.year)
