"""References supplied as JSON, one object each."""

import io
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import orjson

from producer.errors import InputError
from producer.extraction.bibliography.csl import is_csl, read_csl_item
from producer.extraction.entries import check_count, check_length
from producer.files import read_json_lines
from producer.limits import MAX_REFERENCES_PER_PAPER
from resolvers.model.reference import Reference
from resolvers.parsing import complete_references
from resolvers.text.years import first_year

TEXT_FIELDS = (
    *("raw", "title", "doi", "arxiv_id", "linked_doi", "linked_arxiv_id", "malformed_identifier"),
    *("venue", "volume", "page", "pmid", "kind", "key"),
)
# These may be given as numbers too.
NUMBERED_FIELDS = frozenset({"volume", "page", "pmid", "key"})
FIELDS = frozenset((*TEXT_FIELDS, "authors", "year"))
# An object needs more than these to be a reference.
SIDE_FIELDS = frozenset({"kind", "key", "volume", "page"})

# Where an object stands in its file, such as "line 3", and the object or what is wrong with it.
PlacedObject = tuple[str, dict[str, Any] | InputError]


def read_json_references(text: str, is_paper: bool = False) -> list[Reference]:
    """One reference per non-blank line, or per item if the text is one JSON array or object."""
    objects: Iterable[PlacedObject] = _objects(text)
    if is_paper:
        objects = list(islice(objects, MAX_REFERENCES_PER_PAPER + 1))
        check_count(objects)
    return references_from_objects(objects)


def references_from_objects(objects: Iterable[PlacedObject]) -> list[Reference]:
    """`raw` alone is parsed, parsed fields alone are enough, and other keys are ignored."""
    described: dict[int, Reference] = {}
    given: dict[int, Reference] = {}
    for number, (place, fields) in enumerate(objects):
        try:
            if isinstance(fields, InputError):
                raise fields
            if "raw" not in fields and is_csl(fields):
                described[number] = read_csl_item(fields)
            else:
                given[number] = _given_reference(fields)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    references = described | dict(zip(given, complete_references([*given.values()]), strict=True))
    return [references[number] for number in range(len(references))]


def _objects(text: str) -> Iterator[PlacedObject]:
    try:
        whole = orjson.loads(text)
    except orjson.JSONDecodeError:
        for number, fields in read_json_lines(io.BytesIO(text.encode())):
            yield f"line {number}", fields
        return
    if isinstance(whole, dict) and isinstance(whole.get("items"), list):
        whole = whole["items"]  # Zotero's web API wraps its CSL so.
    for number, item in enumerate(whole if isinstance(whole, list) else [whole], 1):
        fields = {"raw": item} if isinstance(item, str) else item
        yield f"item {number}", fields if isinstance(fields, dict) else InputError("not an object")


def _given_reference(fields: dict[str, Any]) -> Reference:
    """The fields as they are given, checked only for their types."""
    if "raw" not in fields:
        fields = {key.strip().lower(): value for key, value in fields.items()}
    given = FIELDS.intersection(fields)
    if given <= SIDE_FIELDS:
        raise InputError('no "raw", "title", "doi" or "arxiv_id"')
    raw = _text(fields, "raw") or ""
    if given == {"raw"}:
        return Reference(raw)
    texts: dict[str, Any] = {name: _text(fields, name) for name in TEXT_FIELDS} | {"raw": raw}
    authors, year = _authors(fields.get("authors")), _year(fields.get("year"))
    return Reference(authors=authors, year=year, **texts)


def _text(fields: dict[str, Any], name: str) -> str | None:
    value = fields.get(name)
    if value is None:
        return None
    if name in NUMBERED_FIELDS and isinstance(value, int):
        return str(value)
    if not isinstance(value, str):
        # Other programs use these names for other things, and such keys are ignored.
        if name in SIDE_FIELDS or name == "venue":
            return None
        raise InputError(f'"{name}" must be a string, not {value!r:.40}')
    check_length(value)
    return value or None


def _authors(value: object) -> tuple[str, ...]:
    if not value:
        return ()
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise InputError(f'"authors" must be a list of strings, not {value!r:.40}')
    check_length("".join(value))
    return tuple(value)


def _year(value: object) -> int | None:
    if value is None or value == "":
        return None
    if isinstance(value, str | int | float) and (year := first_year(str(value))):
        return year
    raise InputError(f'"year" must be a year such as 2019, not {value!r:.40}')
