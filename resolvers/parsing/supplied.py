"""References whose fields were supplied, by a BibTeX file or another extractor."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from resolvers.identifiers import parse_arxiv_id, parse_doi
from resolvers.model.kinds import WorkKind
from resolvers.model.reference import Reference
from resolvers.normalise import plain_text, storable
from resolvers.parsing.identifiers.masking import mask_identifiers
from resolvers.parsing.readability import is_real_title
from resolvers.parsing.reading import parse_reference, parse_references
from resolvers.parsing.text import shape_of, unwrap
from resolvers.parsing.venues import arabic_numeral, only_journal_at
from resolvers.text.hyphens import rejoin_words
from resolvers.text.venue_starts import VENUE_START

# A piece of an author list: "K., A MIT, N., AND WEI, M", "Webb, Xin Wang, Arjun K", "Adiga and G".
_NAMES = re.compile(
    r"[A-Z]\., [^a-z]+|(?:[^\W\d][\w. -]{1,40}, ){1,300}(?:and )?(?:[A-Z]\w+ )?[A-Z]|\w+ and [A-Z]"
)
# A venue left on a title, or in place of it: "….arXiv preprint", "…? In Proceedings of".
_VENUE_TAIL = re.compile(rf"(?:^|\. ?|(?<=\?) ?){VENUE_START.pattern}.*")
_PREPRINT_SERVER = re.compile(r"(?:ar[Xx]iv|Ar[Xx]iv|CoRR\b|[Pp]reprint|e-?[Pp]rint)")
# "625", or with the letter of the journal's series: "B625", "160B".
_VOLUME = re.compile(r"(?:\b(?P<before>[A-Z]) ?)?(?P<digits>[0-9]+)(?P<after>[A-Z]\b)?")
_FIRST_PAGE = re.compile(r"(?:\b(?!pp?[0-9])[A-Za-z]{1,4})?[0-9]+(?:[A-Z][0-9]+)?")
# With all of these supplied, nothing is left to guess from the text.
_DESCRIPTIVE_FIELDS = frozenset({"title", "authors", "year", "venue", "volume", "page", "kind"})
_KINDS = frozenset(WorkKind)
_YEARS = range(1000, 2100)


def with_supplied(reference: Reference, **fields: Any) -> Reference:
    """`reference` with fields that its file states, which parsing again will keep."""
    if not fields:
        return reference
    supplied = {*reference.supplied, *fields}
    values = reference._asdict() | fields
    values["supplied"] = tuple([name for name in Reference._fields if name in supplied])
    for printed, linked in (("doi", "linked_doi"), ("arxiv_id", "linked_arxiv_id")):
        if values[linked] == values[printed]:
            values[linked] = None
    # Further works that took over the parsed authors take over the supplied ones.
    values["further_works"] = tuple(
        work._replace(authors=values["authors"]) if work.authors == reference.authors else work
        for work in reference.further_works
    )
    return Reference(**values)


def described_reference(raw: str, links: Sequence[str], fields: Mapping[str, Any]) -> Reference:
    """An entry with these supplied fields. Its text is parsed only for what they leave open."""
    if not fields.keys() >= _DESCRIPTIVE_FIELDS:
        return with_supplied(parse_reference(raw, links), **fields)
    # Identifiers turn up in any field: journal = {arXiv preprint arXiv:1607.06450}.
    found = mask_identifiers(unwrap(raw), links)
    identified = Reference(
        raw=storable(raw),
        doi=found.doi,
        arxiv_id=found.arxiv_id,
        linked_doi=found.linked_doi,
        linked_arxiv_id=found.linked_arxiv_id,
        malformed_identifier=found.malformed,
        pmid=found.pmid,
        notice_dois=found.notice_dois,
    )
    return with_supplied(identified, **fields)


def parse_again(stored: Reference) -> Reference:
    """What today's parser makes of a stored entry. Supplied fields, links and the key are kept."""
    links = [link for work in stored.cited_works for link in _links(work)]
    if stored.doi and "doi" in stored.supplied and not stored.linked_doi:
        links.append(stored.doi)  # It shows where a DOI that the text breaks ends.
    fields = {name: getattr(stored, name) for name in stored.supplied}
    again = described_reference(stored.raw, links, fields)
    return again._replace(key=stored.key, supplied=stored.supplied)


def complete_reference(given: Reference) -> Reference:
    """Cleans the supplied fields and fills those that are missing or unusable from `raw`."""
    return complete_references([given])[0]


def complete_references(given: Sequence[Reference]) -> list[Reference]:
    """`complete_reference` for many at once, which is faster."""
    parsed = parse_references([(each.raw, _links(each)) for each in given])
    return list(map(_completed, given, parsed, strict=True))


def _links(work: Reference) -> list[str]:
    return [link for link in (work.linked_doi, work.linked_arxiv_id) if link]


def _completed(given: Reference, parsed: Reference) -> Reference:
    if not any(given[1:]):
        return parsed  # Only saves time: nothing but the text was given.
    parsed = parsed._replace(key=given.key and storable(given.key))
    usable: dict[str, Any] = {
        "title": _clean_title(given),
        "authors": tuple(filter(None, map(plain_text, given.authors))),
        "year": given.year if _is_believable(given.year, parsed) else None,
        "pmid": given.pmid if given.pmid and given.pmid.isdecimal() else None,
    }
    if given.venue or given.volume or given.page or given.kind:
        venue, volume, page = (plain_text(t or "") for t in (given.venue, given.volume, given.page))
        usable |= supplied_location(
            venue, volume, page, given.kind if given.kind in _KINDS else None
        )
    fields = {name: value for name, value in usable.items() if value}
    return with_supplied(parsed, **fields, **_supplied_identifiers(given, parsed))


def supplied_location(
    venue: str, volume: str, pages: str, kind: str | None
) -> dict[str, str | None]:
    """The `venue`, `volume`, `page` and `kind` of a `Reference`, from untidy fields."""
    if _PREPRINT_SERVER.match(venue):
        return {"venue": None, "volume": None, "page": None, "kind": WorkKind.PREPRINT.value}
    if not (volume or pages) and (journal := only_journal_at(shape_of(venue), 0)):
        # The whole citation is in one field: journal = {Phys. Rev. 47, 777}.
        venue, volume, pages = venue[: journal.end], journal.volume or "", journal.page or ""
    number, page = _VOLUME.search(volume), _FIRST_PAGE.search(pages)
    series = number and (number["before"] or number["after"])
    if venue and series and not venue.endswith(f" {series}"):
        venue = f"{venue} {series}"
    return {
        "venue": venue or None,
        "volume": number["digits"] if number else arabic_numeral(volume),
        "page": page[0] if page else None,
        "kind": kind,
    }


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
    if arxiv_id:
        fields["arxiv_id"] = arxiv_id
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
