"""Short texts made from a cited work's details, the same on pages and in the terminal."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from producer.record.format import Json
from resolvers.model.findings import Field

_FIELD_NAMES: dict[str, str] = {Field.DOI: "DOI", Field.ARXIV_ID: "arXiv id"}


def row_number(cited: Json) -> str:
    """`12` for the first work of entry 12, and `12b`, `12c` for its further works."""
    index, part = cited["reference_index"], cited["part"]
    if part == 1:
        return str(index)
    if part <= len(ascii_lowercase):
        return f"{index}{ascii_lowercase[part - 1]}"
    return f"{index}.{part}"


def given_text(cited: Json) -> str:
    """What the entry says about the work: its text, or else the fields that were supplied."""
    printed = cited["printed"]
    if text := printed["text"]:
        return str(text)
    fields = (
        author_names(printed["authors"]),
        printed["title"],
        printed["venue"],
        volume_and_page(printed),
        printed["year"],
        printed["doi"] and f"doi:{printed['doi']}",
        printed["arxiv_id"] and f"arXiv:{printed['arxiv_id']}",
        printed["pmid"] and f"PMID {printed['pmid']}",
        printed["malformed_identifier"],
    )
    return ", ".join(str(field) for field in fields if field)


def author_names(authors: Sequence[str], most: int = 5) -> str:
    """Names in reading order, from the stored "Family, Given"."""
    names = []
    for author in authors[:most]:
        family, _, given = author.partition(", ")
        names.append(f"{given} {family}" if given else family)
    return ", ".join(names) + (" et al." if len(authors) > most else "")


def volume_and_page(work: Json) -> str:
    volume, page = work["volume"], work["page"]
    if volume and page:
        return f"{volume}, {page}"
    if volume:
        return f"vol. {volume}"
    return f"p. {page}" if page else ""


def field_name(field: str) -> str:
    return _FIELD_NAMES.get(field, field)


def field_names(fields: Iterable[str]) -> str:
    return ", ".join(map(field_name, fields))


def day(time: str) -> str:
    """The date of a time. Every spelling that records use is UTC and starts with it."""
    return time[:10]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
