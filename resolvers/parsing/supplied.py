"""References whose fields were supplied, by a BibTeX file or another extractor."""

import re
from typing import Any

from resolvers.identifiers import parse_arxiv_id, parse_doi
from resolvers.model.reference import Reference
from resolvers.normalise import plain_text, storable
from resolvers.parsing.identifiers.masking import mask_identifiers
from resolvers.parsing.readability import is_real_title
from resolvers.parsing.reading import parse_reference
from resolvers.text.hyphens import rejoin_words

# A piece of an author list: "K., A MIT, N., AND WEI, M", "Webb, Xin Wang, Arjun K", "Adiga and G".
_NAMES = re.compile(
    r"[A-Z]\., [^a-z]+|(?:[^\W\d][\w. -]{1,40}, ){1,300}(?:and )?(?:[A-Z]\w+ )?[A-Z]|\w+ and [A-Z]"
)
# A venue left on a title, or in place of it: "….arXiv preprint", "…? In Proceedings of".
_VENUE_TAIL = re.compile(
    r"(?:^|\. ?|(?<=\?) ?)(?:In:? ?Proc(?:eedings|\.)|arXiv preprint|(?:IEEE|ACM) Trans).*"
)
_YEARS = range(1000, 2100)


def with_supplied(reference: Reference, **fields: Any) -> Reference:
    """`reference` with fields that its file states, which parsing again will keep."""
    supplied = {*reference.supplied, *fields}
    in_order = tuple(name for name in Reference._fields if name in supplied)
    return reference._replace(supplied=in_order, **fields)


def parse_again(stored: Reference) -> Reference:
    """What today's parser makes of a stored entry. Supplied fields, links and the key are kept."""
    links = [
        link
        for work in stored.cited_works
        for link in (work.linked_doi, work.linked_arxiv_id)
        if link
    ]
    parsed = parse_reference(stored.raw, links)._replace(key=stored.key)
    return with_supplied(parsed, **{name: getattr(stored, name) for name in stored.supplied})


def complete_reference(given: Reference) -> Reference:
    """Cleans the supplied fields and fills those that are missing or unusable from `raw`."""
    links = [link for link in (given.linked_doi, given.linked_arxiv_id) if link]
    parsed = parse_reference(given.raw, links)._replace(key=given.key)
    usable = {
        "title": _clean_title(given),
        "authors": tuple(filter(None, map(plain_text, given.authors))),
        "year": given.year if _is_believable(given.year, parsed) else None,
    }
    fields = {name: value for name, value in usable.items() if value}
    return with_supplied(parsed, **fields, **_supplied_identifiers(given, parsed))


def _supplied_identifiers(given: Reference, parsed: Reference) -> dict[str, str | None]:
    doi, bad_doi = _supplied_doi(given.doi)
    arxiv_id, bad_arxiv_id = _supplied_arxiv_id(given.arxiv_id, doi)
    if arxiv_id and not parsed.arxiv_id and _is_cut_from(arxiv_id, doi or parsed.doi):
        arxiv_id = None
    if doi and parsed.doi and parsed.doi.startswith(doi):
        # An extractor's DOI often stops at a line break that the text goes on from.
        doi = parsed.doi
    fields: dict[str, str | None] = {}
    if doi:
        fields["doi"] = doi
        if parsed.linked_doi == doi:
            fields["linked_doi"] = None
    if arxiv_id:
        fields["arxiv_id"] = arxiv_id
        if parsed.linked_arxiv_id == arxiv_id:
            fields["linked_arxiv_id"] = None
    # A broken field is no fault if the text has a sound identifier of that kind.
    malformed = given.malformed_identifier
    if bad_doi and not parsed.doi:
        malformed = malformed or bad_doi
    if bad_arxiv_id and not parsed.arxiv_id:
        malformed = malformed or bad_arxiv_id
    if malformed or (parsed.malformed_identifier and (fields or bad_doi or bad_arxiv_id)):
        fields["malformed_identifier"] = storable(malformed or "") or None
    return fields


def _clean_title(given: Reference) -> str | None:
    title = rejoin_words(plain_text(given.title or "")).rstrip(",; ")
    if not given.authors:
        # An extractor that found no authors has often cut the title in the wrong place too.
        title = "" if _NAMES.fullmatch(title) else _VENUE_TAIL.sub("", title)
    return title if is_real_title(title) else None


def _supplied_doi(field: str | None) -> tuple[str | None, str | None]:
    """The DOI in a field, or else the field if it is a malformed one."""
    if not field:
        return None, None
    text = plain_text(field)
    found = mask_identifiers(text if "doi" in text.lower() else f"doi:{text}")
    return found.doi or (None if found.malformed else parse_doi(field)), found.malformed and text


def _supplied_arxiv_id(field: str | None, doi: str | None) -> tuple[str | None, str | None]:
    """The id in a field or in arXiv's own DOI, or else the field if it is a malformed id."""
    if whole := parse_arxiv_id(field or "") or parse_arxiv_id(doi or ""):
        return whole[0], None
    if not field:
        return None, None
    text = plain_text(field)
    found = mask_identifiers(f"arXiv:{text}")
    return found.arxiv_id, found.malformed and text


def _is_cut_from(arxiv_id: str, doi: str | None) -> bool:
    """Extractors find "2011.91234" in "10.1109/TMR.2011.91234"."""
    return doi is not None and arxiv_id in doi and not parse_arxiv_id(doi)


def _is_believable(year: int | None, parsed: Reference) -> bool:
    """Not a year that was cut from the printed arXiv id or pages, which the parser passed over."""
    if year not in _YEARS:
        return False
    if year == parsed.year:
        return True
    digits, raw = str(year), parsed.raw
    if (parsed.arxiv_id or "").startswith(digits):
        return False
    in_range = any(digits + dash in raw or dash + digits in raw for dash in "-–")
    return not (parsed.year and in_range)
