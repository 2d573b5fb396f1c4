"""Field values as registries and catalog files write them, turned into those of a `Work`."""

import re
from datetime import UTC, datetime
from typing import Any

from resolvers.identifiers import ARXIV_DOI_PREFIX, arxiv_year_month, parse_arxiv_id, parse_doi
from resolvers.model.kinds import WorkKind
from resolvers.model.work import MAX_AUTHORS, Work
from resolvers.normalise import plain_text
from resolvers.text.name_words import ORGANISATION_WORDS
from resolvers.text.years import first_year

JsonObject = dict[str, Any]
PREPRINT = WorkKind.PREPRINT.value

# "17183658", "https://pubmed.ncbi.nlm.nih.gov/17183658"
_PMID = re.compile(r"(?:\S*/)?0*([1-9][0-9]{0,8})/?")
# "CoRR", "arXiv preprint arXiv:2309.06180": the archive, where a venue would be.
_ARXIV_VENUE = re.compile(r"corr$|arxiv", re.IGNORECASE)
_SUFFIXES = frozenset({"Jr", "Jr.", "Sr", "Sr.", "II", "III", "IV"})


def text(value: object) -> str | None:
    """Plain text from a string, a whole number, or the first of a list of them."""
    if value is None:
        return None
    if type(value) is list:
        value = value[0] if value else None
    if type(value) is str:
        return plain_text(value) or None
    # A table library writes the volume 26 as 26.0.
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(int(value))
    return None


def listed(value: object) -> list[Any]:
    """A repeatable field; writers drop the brackets around a single value."""
    if type(value) is list:
        return value
    return [] if value is None else [value]


def objects(value: object) -> list[JsonObject]:
    return [each for each in listed(value) if type(each) is dict]


def part(item: JsonObject, key: str) -> JsonObject:
    """The object under `key`, empty if there is none."""
    value = item.get(key)
    return value if type(value) is dict else {}


def count(value: object) -> int | None:
    """A number that the database can hold, also if a table library wrote it as 7.0 or "7"."""
    if type(value) is not int:
        digits = text(value) or ""
        value = int(digits) if digits.isdecimal() and len(digits) <= 10 else -1
    return value if 0 <= value < 2**31 else None


def year(value: object) -> int | None:
    if type(value) is int or type(value) is float:
        return int(value) if 1000 <= value < 3000 else None
    return first_year(value) if type(value) is str else None


def timestamp(value: object) -> str | None:
    """An ISO 8601 day or time as `Work.updated` spells it. One without a zone is in UTC."""
    if type(value) is not str:
        return None
    try:
        moment = datetime.fromisoformat(value)
        if moment.utcoffset():
            moment = moment.astimezone(UTC)
    except ValueError, OverflowError:
        return None
    is_spelt_so = len(value) == 20 and value[10] + value[16] + value[19] == "T:Z"
    return value if is_spelt_so else f"{moment.isoformat()[:19]}Z"


def pmid(value: object) -> str | None:
    found = _PMID.fullmatch(text(value) or "") if value else None
    return found[1] if found else None


def short_venues(names: object, venue: str | None) -> tuple[str, ...]:
    """The abbreviations among `names`. Many publishers only repeat the full name there."""
    if not names:
        return ()
    found: list[str] = []
    for written in listed(names):
        if written != venue and (name := text(written)) and name != venue and name not in found:
            found.append(name)
    return tuple(found)


def doi(value: object) -> str | None:
    return parse_doi(value) if type(value) is str else None


def arxiv_id(value: object) -> str | None:
    parsed = parse_arxiv_id(value) if type(value) is str else None
    return parsed[0] if parsed else None


def arxiv_id_of_doi(bare_doi: str | None) -> str | None:
    return arxiv_id(bare_doi) if bare_doi and bare_doi.startswith(ARXIV_DOI_PREFIX) else None


def subject_of(bare_doi: str) -> str:
    """What events about this DOI are filed under: arXiv's own DOIs stand for the arXiv id."""
    return arxiv_id_of_doi(bare_doi) or bare_doi


def identified(work: Work, paper_id: str | None = None) -> Work:
    """`work` as an arXiv paper if its DOI is arXiv's, or if it has no DOI but a `paper_id`."""
    if work.doi:
        paper_id = arxiv_id_of_doi(work.doi)
    if not paper_id:
        return work
    if not work.venue or _ARXIV_VENUE.match(work.venue):
        work = work._replace(venue=None, volume=None, page=None, short_venues=())
    issued_in, _ = arxiv_year_month(paper_id)
    return work._replace(doi=None, arxiv_id=paper_id, year=issued_in, kind=PREPRINT, version=None)


def person(family: object, given: object = None) -> str:
    """One name as `Work.authors` spells it, in which a comma only ever ends the family name."""
    if type(family) is not str or not family:
        return given.replace(",", " ") if type(given) is str else ""
    if "," in family:
        family = family.replace("\\,", " ").replace(",", " ")
    return f"{family}, {given}" if given and type(given) is str else family


def natural_name(name: str) -> str:
    """'Harm de Vries' as 'de Vries, Harm'. Group names and inverted names stay as they are."""
    head, comma, tail = name.partition(",")
    if comma and tail.strip() not in _SUFFIXES:
        return name
    words = head.split()
    if len(words) > 2 and words[-1] in _SUFFIXES:
        words.pop()
    if len(words) < 2 or words[-1].lower() in ORGANISATION_WORDS:
        return " ".join(words)
    # The family name starts at its particles, which are in lower case in a catalog.
    start = len(words) - 1
    while start > 1 and words[start - 1].islower():
        start -= 1
    return f"{' '.join(words[start:])}, {' '.join(words[:start])}"


def authors(names: list[str]) -> tuple[str, ...]:
    names = names[:MAX_AUTHORS]
    # Nearly every list is clean already, and one call shows it.
    together = " ; ".join(names)
    if together and plain_text(together) == together:
        return tuple(names)
    cleaned = (plain_text(name).replace(" ,", ",").strip(" ,") for name in names)
    return tuple(name for name in cleaned if name)
