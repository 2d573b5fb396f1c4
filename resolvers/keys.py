"""The hashed keys under which works are indexed and references look for them."""

from collections.abc import Iterable

from xxhash import xxh3_64_intdigest

from resolvers.matching.locators import locator_of
from resolvers.matching.names import skeleton, surname
from resolvers.matching.titles import comparable_title, split_subtitle
from resolvers.model.work import Work
from resolvers.normalise import squeeze

# The store indexes the catalog again when this changes.
KEYS_VERSION = 2
# Letters at each end of a title: few enough to escape damage, enough to be shared by few works.
END_LENGTH = 22
TEAM_SIZE = 3

_OPENING = 8
_SIGN = 1 << 63
# Set in the keys of identifiers, and in no others.
_IDENTIFIER_BIT = 1


def index_keys(work: Work) -> set[int]:
    keys = {identifier_key(name) for name in (work.doi, work.arxiv_id, *work.aliases) if name}
    if work.pmid:
        keys.add(pmid_key(work.pmid))
    for doi in work.stated_dois:
        keys.update((identifier_key(doi), _stated_key(doi)))
    title = comparable_title(work)
    if letters := squeeze(title):
        keys.add(title_key(letters))
        if len(letters) > END_LENGTH:
            keys.update((title_key(letters[:END_LENGTH]), title_key(letters[-END_LENGTH:])))
        if work.authors:
            keys.update(opening_keys(surname(work.authors[0]), letters))
        main, subtitle = split_subtitle(title)
        if subtitle and (main := squeeze(main)):
            keys.add(title_key(main))
    if len(work.authors) > 1:
        keys.add(team_key(map(surname, work.authors[:TEAM_SIZE])))
    locator = locator_of(work)
    if work.authors and locator.page and (volume := locator.volume or locator.year):
        keys.add(locator_key(surname(work.authors[0]), str(volume), locator.page))
    return keys


def version_keys(work: Work) -> set[int]:
    """Keys under which the preprint or the published version of `work` would be indexed."""
    keys = {identifier_key(doi) for doi in work.stated_dois}
    keys.update(_stated_key(doi) for doi in (work.doi, *work.aliases) if doi)
    if letters := squeeze(comparable_title(work)):
        keys.add(title_key(letters))
    return keys


def identifier_key(doi_or_arxiv_id: str) -> int:
    return _hash(f"id {doi_or_arxiv_id}") | _IDENTIFIER_BIT


def pmid_key(pmid: str) -> int:
    return identifier_key(pmid_name(pmid))


def pmid_name(pmid: str) -> str:
    """A PMID in a form that no DOI or arXiv id has."""
    return f"pmid:{pmid}"


def signed_title_keys(work: Work) -> list[int]:
    """Narrows a title that too many works share to those of one first author."""
    letters = squeeze(comparable_title(work))
    return opening_keys(surname(work.authors[0]), letters) if letters and work.authors else []


def is_identifier_key(key: int) -> bool:
    """Whether a catalog must answer for this key, however many works share it. These are odd."""
    return bool(key & _IDENTIFIER_BIT)


def title_key(letters: str) -> int:
    """The key of a squeezed title, main title or end of a title."""
    return _hash(letters) & ~_IDENTIFIER_BIT


def locator_key(first_surname: str, volume: str, page: str) -> int:
    return _hash(f"at {skeleton(first_surname)} {volume} {page}") & ~_IDENTIFIER_BIT


def opening_keys(first_surname: str, letters: str) -> list[int]:
    """The keys of a first author with the start of a squeezed title, and with all of a short one.

    Short titles are the ones that hundreds of works share.
    """
    name = skeleton(first_surname)
    keys = [title_key(f"{name}:{letters[:_OPENING]}")]
    if _OPENING < len(letters) <= END_LENGTH:
        keys.append(title_key(f"{name}:{letters}"))
    return keys


def team_key(first_surnames: Iterable[str]) -> int:
    return _hash(f"by {' '.join(sorted(first_surnames))}") & ~_IDENTIFIER_BIT


def _stated_key(doi: str) -> int:
    """Finds the preprints that state a DOI without fetching the DOI's own work again."""
    return _hash(f"stated {doi}") | _IDENTIFIER_BIT


def _hash(text: str) -> int:
    """A signed 64-bit number, which every database stores as an integer."""
    return xxh3_64_intdigest(text.encode()) - _SIGN


twin_keys = version_keys
