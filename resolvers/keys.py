"""The blocking keys: hashes under which works are indexed, and references look for them."""

from collections.abc import Iterable

from xxhash import xxh3_64_intdigest

from resolvers.matching import thresholds
from resolvers.matching.locators import volume_and_page
from resolvers.matching.names import skeleton, surname
from resolvers.matching.titles import comparable_title, split_subtitle, title_letters
from resolvers.model.work import Work
from resolvers.normalise import squeeze

# The store indexes the catalog again when this changes.
KEYS_VERSION = 2
# Letters at each end of a title: few enough to escape damage, enough to be shared by few works.
END_LENGTH = 22
TEAM_SIZE = 3
# The "surname" of every collaboration.
COLLABORATION = "collaboration"

_OPENING_LENGTH = 8
# Makes a hash a signed 64-bit number, which every database stores as an integer.
_SIGN = 1 << 63
# Set in the keys of identifiers, and in no others.
_IDENTIFIER_BIT = 1


def index_keys(work: Work) -> set[int]:
    """The keys under which a catalog holds `work`. This runs for every work that is imported."""
    texts = []
    authors = work.authors
    title = comparable_title(work)
    if letters := squeeze(title):
        texts.append(letters)
        if len(letters) > END_LENGTH:
            texts += letters[:END_LENGTH], letters[-END_LENGTH:]
        main, subtitle = split_subtitle(title)
        if subtitle and (main := squeeze(main)):
            texts.append(main)
    if authors:
        surnames = list(map(surname, authors[:TEAM_SIZE]))
        if letters:
            texts += _openings(surnames[0], letters)
        if len(surnames) > 1:
            texts.append(_team(surnames))
        if place := volume_and_page(work):
            texts.append(_locator(surnames[0], *place))
            if len(surnames) > 1 and "," not in authors[0]:
                # A collaboration at the head of the list is often left out.
                texts.append(_locator(surnames[1], *place))
            if len(authors) >= thresholds.MIN_COLLABORATION_AUTHORS:
                texts.append(_locator(COLLABORATION, *place))
    keys = set(map(title_key, texts))

    if work.doi:
        keys.add(identifier_key(work.doi))
    if work.arxiv_id:
        keys.add(identifier_key(work.arxiv_id))
    if work.pmid:
        keys.add(pmid_key(work.pmid))
    for alias in work.aliases:
        keys.add(identifier_key(alias))
    for doi in work.stated_dois:
        keys.update((identifier_key(doi), _stated_key(doi)))
    return keys


def version_keys(work: Work) -> set[int]:
    """Keys under which the preprint or the published version of `work` would be indexed."""
    keys = set(map(identifier_key, work.stated_dois))
    if work.doi:
        keys.update(map(_stated_key, (work.doi, *work.aliases)))
    if letters := title_letters(work):
        keys.add(title_key(letters))
    return keys


def signed_title_keys(work: Work) -> list[int]:
    """Narrows a title that too many works share to those of one first author."""
    letters = title_letters(work)
    return opening_keys(surname(work.authors[0]), letters) if letters and work.authors else []


def identifier_key(identifier: str) -> int:
    """The key of a canonical DOI, arXiv id or `pmid_name`."""
    return (xxh3_64_intdigest(f"id {identifier}".encode()) - _SIGN) | _IDENTIFIER_BIT


def pmid_key(pmid: str) -> int:
    return identifier_key(pmid_name(pmid))


def pmid_name(pmid: str) -> str:
    """A PMID in a form that no DOI or arXiv id has."""
    return f"pmid:{pmid}"


def is_identifier_key(key: int) -> bool:
    """Whether a catalog must answer for this key, however many works share it. These are odd."""
    return bool(key & _IDENTIFIER_BIT)


def title_key(text: str) -> int:
    """The key of a squeezed title, or a piece of one. The other keys of text are made with it."""
    return (xxh3_64_intdigest(text.encode()) - _SIGN) & ~_IDENTIFIER_BIT


def locator_key(first_surname: str, volume: str, page: str) -> int:
    return title_key(_locator(first_surname, volume, page))


def opening_keys(first_surname: str, letters: str) -> list[int]:
    return list(map(title_key, _openings(first_surname, letters)))


def team_key(first_surnames: Iterable[str]) -> int:
    return title_key(_team(first_surnames))


def _locator(first_surname: str, volume: str, page: str) -> str:
    return f"at {skeleton(first_surname)} {volume} {page}"


def _openings(first_surname: str, letters: str) -> list[str]:
    """The first author with the start of a squeezed title, and with all of a short one.

    Short titles are the ones that hundreds of works share.
    """
    name = skeleton(first_surname)
    opening = f"{name}:{letters[:_OPENING_LENGTH]}"
    is_short = _OPENING_LENGTH < len(letters) <= END_LENGTH
    return [opening, f"{name}:{letters}"] if is_short else [opening]


def _team(first_surnames: Iterable[str]) -> str:
    return f"by {' '.join(sorted(first_surnames))}"


def _stated_key(doi: str) -> int:
    """Finds the preprints that state a DOI without fetching the DOI's own work again."""
    return identifier_key(f"stated {doi}")
