"""Takes the identifiers and addresses out of a reference, so that no field is cut from one."""

import re
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from resolvers.identifiers import ARXIV_DOI_PREFIX, parse_arxiv_id, parse_doi
from resolvers.parsing.identifiers.arxiv_ids import (
    find_labelled_arxiv_ids,
    find_unlabelled_arxiv_ids,
)
from resolvers.parsing.identifiers.dois import Printed, find_dois, find_malformed_doi
from resolvers.parsing.notices import find_notice_remarks
from resolvers.text.years import YEAR_DIGITS

# Stands where an identifier was. Text has no control characters by then.
GAP = "\x01"
# Stands where an address, a catalogue number or a remark about a notice was.
OTHER_GAP = "\x02"

# An address, with the pieces that line breaks split off: "http: //x.org/a/ b.html".
_URL = re.compile(
    r"(?:https? ?: ?/ ?/ ?|ftp://|www ?\. ?)[^\s“”\"]*"
    rf"(?:(?<=[/=_?&#~-]) (?![A-Z][a-z]+[ :,]|[(\[]|{YEAR_DIGITS}[.,]?(?: |$))\S+"
    r"|(?<=\.) (?:com|org|net|edu|gov|io|html?|pdf|php)\b\S*| \.[a-z]\S*"
    r"| (?=[^\s/=]{0,40}[/=])[a-z0-9/]\S*)*"
)
# Catalogue numbers, which hold digits like those of years and arXiv ids: "ISSN 2041-1723",
# "MR 1922099 (2003f:32029)", "Zbl 1507.14012", "ascl:1609.011".
_CATALOGUE_NUMBER = re.compile(
    r"IS[BS]N(?:-1[03])?:? ?[0-9][0-9Xx–-]+|PMC?ID:? ?(?:PMC)?[0-9]+"
    r"|MR ?[0-9]{6,7}(?: \([0-9a-z]{2,5}(?::| #)[0-9]+\))?"
    r"|(?:Zbl|ZBL|zbMATH|JFM|ascl|vi[Xx]ra|[Cc]hina[Xx]iv)[ .:]{0,2}[0-9][0-9.]+[0-9]"
    # A standard's number, before its year: "ISO 1996-7:2017".
    r"|(?<=(?:ISO|IEC) )[0-9][0-9-]+:"
)
_CATALOGUE_SIGN = re.compile(r"IS[BSO]|IEC|PM[CI]|MR|Z[bB]|zb|JFM|ascl|i[Xx]ra|ina[Xx]iv")
# "PMID: 9971715", "[PubMed: 9971715]", or the address of a PubMed page.
_PMID = re.compile(
    r"(?:PMID|pmid|PubMed(?: ID)?:)[ :=]{0,2}([1-9][0-9]{0,8})(?![0-9])"
    r"|pubmed(?:\.ncbi\.nlm\.nih\.gov)?/([1-9][0-9]{0,8})(?![0-9])"
)
_GAPS = re.compile(GAP + GAP + "+")
# Most references hold none, and show it by lacking long numbers, slashes, labels and these signs.
_MAY_HOLD_IDENTIFIER = re.compile(
    r"[0-9/:](?:(?<=[0-9])(?:[0-9]{4}|[0-9]{2} ?\. ?[0-9xX?]"
    r"|[0-9]{3}-[0-9]{3}[0-9X]|[0-9]{2}-[0-9]-)|(?<=/)|(?<=[a-zA-Z]:)[^ ]|(?<=(?:oi|OI|iv|ID):))"
)
_SIGNS = ("www", "doi", "DOI", "ISO", "IEC", "PMID")
_MAX_MALFORMED_CHARACTERS = 200


class Masked(NamedTuple):
    """A reference's identifiers, and its text with a mask on each of their characters."""

    text: str
    doi: str | None = None
    arxiv_id: str | None = None
    linked_doi: str | None = None
    linked_arxiv_id: str | None = None
    malformed: str | None = None
    pmid: str | None = None
    notice_dois: tuple[str, ...] = ()
    # Whether a link spells the printed DOI.
    is_doi_linked: bool = False
    # Every sound arXiv id, in order of position.
    arxiv_ids: Sequence[Printed] = ()


def mask_identifiers(text: str, links: Sequence[str] = ()) -> Masked:
    """Takes the identifiers out of single-spaced `text`.

    Each step reads only what the earlier ones left, so nothing is cut out of another identifier.
    """
    rest, notice_dois = _mask_notices(text)
    if not (links or _MAY_HOLD_IDENTIFIER.search(rest) or any(map(rest.__contains__, _SIGNS))):
        return Masked(rest, notice_dois=notice_dois)
    linked_dois, linked_arxiv_ids = read_links(links)
    linked_dois = [doi for doi in linked_dois if doi not in notice_dois]
    pmid = _find_pmid(" ".join([rest, *links]))
    rest, dois = _mask_dois(rest, linked_dois)
    rest, arxiv_ids = _mask_arxiv_ids(rest, dois)
    doi, arxiv_id = _first_value(dois), _first_value(arxiv_ids)

    # A link that stops short of the printed DOI was cut at the end of a line.
    repeats_doi = doi is not None and doi.startswith(tuple(linked_dois))
    linked_doi = None if repeats_doi else next(iter(linked_dois), None)
    linked_arxiv_id = None if arxiv_id in linked_arxiv_ids else next(iter(linked_arxiv_ids), None)
    broken_dois = [] if doi or linked_doi else dois
    broken_arxiv_ids = [] if arxiv_id or linked_arxiv_id else arxiv_ids
    malformed = None
    if broken := broken_dois + broken_arxiv_ids:
        malformed = text[broken[0].start : broken[0].end][:_MAX_MALFORMED_CHARACTERS]
    return Masked(
        rest, doi, arxiv_id, linked_doi, linked_arxiv_id, malformed, pmid, notice_dois,
        is_doi_linked=doi in linked_dois,
        arxiv_ids=sorted([found for found in arxiv_ids if found.value], key=attrgetter("start")),
    )  # fmt: skip


def close_gaps(masked: str) -> str:
    """`masked` with one `GAP` in place of each masked stretch."""
    masked = masked.replace(OTHER_GAP, GAP)
    return _GAPS.sub(GAP, masked) if GAP in masked else masked


def _mask_notices(text: str) -> tuple[str, tuple[str, ...]]:
    dois: list[str] = []
    for start, end in find_notice_remarks(text):
        dois += [doi.value for doi in find_dois(text[start:end]) if doi.value]
        text = text[:start] + OTHER_GAP * (end - start) + text[end:]
    return text, tuple(dois)


def _find_pmid(text: str) -> str | None:
    found = _PMID.search(text) if "PMID" in text or "ub" in text or "pmid" in text else None
    return found[1] or found[2] if found else None


def _mask_dois(text: str, linked: list[str]) -> tuple[str, list[Printed]]:
    dois = list(find_dois(text, linked)) if "/" in text or "%" in text else []
    text = _cut(text, dois)
    if attempt := find_malformed_doi(text):
        return _cut(text, [attempt]), [*dois, attempt]
    return text, dois


def _mask_arxiv_ids(text: str, dois: list[Printed]) -> tuple[str, list[Printed]]:
    """Addresses and catalogue numbers are masked too, before any bare id is looked for."""
    labelled = find_labelled_arxiv_ids(_lower(text))
    text = _cut_addresses(_cut(text, labelled))
    unlabelled = list(find_unlabelled_arxiv_ids(_lower(text)))
    in_dois = [_as_arxiv_id(doi) for doi in dois if _is_arxiv_doi(doi.value)]
    return _cut(text, unlabelled), labelled + in_dois + unlabelled


def read_links(links: Sequence[str]) -> tuple[list[str], list[str]]:
    """The DOIs and the arXiv ids that `links` lead to."""
    dois, arxiv_ids = [], []
    for link in links:
        if parsed := parse_arxiv_id(link):
            arxiv_ids.append(parsed[0])
        if doi := parse_doi(link) or _first_value(find_dois(link)):
            dois.append(doi)
    return dois, arxiv_ids


def _cut(text: str, found: Sequence[Printed]) -> str:
    """Blanks `found`, in order of position, keeping every other character where it is."""
    if not found:
        return text
    pieces, position = [], 0
    for _, start, end in found:
        pieces += [text[position:start], GAP * (end - max(start, position))]
        position = max(position, end)
    return "".join(pieces) + text[position:]


def _cut_addresses(text: str) -> str:
    if "http" in text or "www" in text or "ftp:" in text:
        text = _URL.sub(_blank, text)
    if _CATALOGUE_SIGN.search(text):
        text = _CATALOGUE_NUMBER.sub(_blank, text)
    return text


def _blank(found: re.Match[str]) -> str:
    """A semicolon after an address stays, as it may part two works."""
    kept = ";" if found[0].endswith(";") else ""
    return OTHER_GAP * (len(found[0]) - len(kept)) + kept


def _lower(text: str) -> str:
    # İ is the one letter whose lower case is longer, which would shift every position.
    return text.replace("İ", "I").lower()


def _is_arxiv_doi(doi: str | None) -> bool:
    return doi is not None and doi.startswith(ARXIV_DOI_PREFIX)


def _as_arxiv_id(doi: Printed) -> Printed:
    parsed = parse_arxiv_id(doi.value or "")
    return doi._replace(value=parsed[0] if parsed else None)


def _first_value(found: Iterable[Printed]) -> str | None:
    for printed in found:
        if printed.value:
            return printed.value
    return None
