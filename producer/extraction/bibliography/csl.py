"""References in CSL-JSON, as Zotero, Mendeley and Pandoc write it."""

import re
from typing import Any

from producer.extraction.bibliography.described import Description, to_reference
from resolvers.model.reference import Reference
from resolvers.normalise import plain_text
from resolvers.text.type_names import KINDS_BY_TYPE

CslItem = dict[str, Any]

# Keys that CSL has and our own JSON has not.
CSL_KEYS = frozenset({"issued", "container-title", "citation-key", "title-short"})
NAME_PARTS = ("literal", "given", "dropping-particle", "non-dropping-particle", "family", "suffix")
# Zotero keeps what CSL has no key for in "note" and "number", among the user's own remarks.
ARXIV_ID = re.compile(r"arXiv: ?[\w./-]+\d")
PMID = re.compile(r"\bPMID: ?(\d+)")


def is_csl(item: CslItem) -> bool:
    if "raw" in item or "authors" in item:
        return False
    has_csl_names = any(isinstance(name, dict) for name in _items(item.get("author")))
    has_csl_type = "id" in item and _text(item, "type") in KINDS_BY_TYPE["csl"]
    return has_csl_names or has_csl_type or not CSL_KEYS.isdisjoint(item)


def read_csl_item(item: CslItem) -> Reference:
    extras = f"{_text(item, 'number')} {_text(item, 'note')}"
    arxiv_id, pmid, version = ARXIV_ID.search(extras), PMID.search(extras), _text(item, "version")
    description = Description(
        authors=tuple(filter(None, map(_name, _items(item.get("author") or item.get("editor"))))),
        title=": ".join(filter(None, [_text(item, "title"), _text(item, "subtitle")])),
        venue=_text(item, "container-title") or _text(item, "event-title"),
        publisher=_text(item, "publisher"),
        volume=_text(item, "volume"),
        number=_text(item, "issue"),
        pages=_text(item, "page") or _text(item, "article-number"),
        date=_date(item.get("issued")),
        kind=KINDS_BY_TYPE["csl"].get(_text(item, "type")),
        notes=(f"Version {version}",) if version else (),
        doi=_text(item, "DOI") or _text(item, "doi"),
        eprint=arxiv_id[0] if arxiv_id else _text(item, "arxiv_id"),
        pmid=_text(item, "PMID") or (pmid[1] if pmid else ""),
        url=_text(item, "URL"),
    )
    return to_reference(description)._replace(key=_text(item, "citation-key") or None)


def _items(value: object) -> list[Any]:
    """Exports give one value where a list belongs, and a list of one where a value belongs."""
    return value if isinstance(value, list) else [value]


def _text(item: CslItem, key: str) -> str:
    value = next(iter(_items(item.get(key))), None)
    return plain_text(str(value)) if isinstance(value, str | int | float) else ""


def _name(person: object) -> str:
    if isinstance(person, dict):
        return " ".join(filter(None, (_text(person, part) for part in NAME_PARTS)))
    return plain_text(person) if isinstance(person, str) else ""


def _date(issued: object) -> str:
    """Text that holds the year, whether it is given in "date-parts", "raw" or "literal"."""
    if isinstance(issued, dict):
        issued = issued.get("date-parts") or issued.get("raw") or issued.get("literal")
    return str(issued or "")
