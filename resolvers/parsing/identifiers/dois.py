"""DOIs in running text, where line breaks have left spaces in them and prose follows them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from resolvers.identifiers import MAX_DOI_CHARACTERS, parse_doi
from resolvers.normalise import squeeze
from resolvers.text.years import YEAR_DIGITS


class Printed(NamedTuple):
    """An identifier and where it stands. `value` is None if it is malformed."""

    value: str | None
    start: int
    end: int


# A prefix and its slash: "10.1145/", "10. 1145 /", "10.11 45/", "10.5555%2F".
_PREFIX = re.compile(r"1(?<![0-9]1) ?0 ?\. ?[1-9](?: ?[0-9]){3,4}(?:\.[0-9]+)? ?(?:/|%2[fF])")
# What announces a DOI, up to the place where it starts: "doi: ", "https: //dx.doi.org/".
_LABEL = re.compile(
    r"(?:(?:\bURL:? ?)?(?:https? ?: ?/ ?/ ?)?(?:dx\. ?|www\. ?)?doi ?\. ?(?:acm\. ?)?org ?/ ?"
    r"|doi ?[:.]? ?)+$",
    re.IGNORECASE,
)
# A DOI in the path or query of some other address: "link.springer.com/article/".
_INSIDE_URL = re.compile(r"[/=] ?$")
# One run of the characters that DOIs use, or the end of "10.1145/603867 . 603884".
_PIECE = re.compile(r" ?((?:\. (?=[0-9]{5}))?[!#-~‐-―−]+)")
# Text that follows a DOI with no space: ".URL", ";http://", "[hep-th]", ",2020".
_GLUED_TEXT = re.compile(
    r"[.,;(\[](?:URL|https?:|ar[xX]iv ?:|PMC?ID|ISBN|ISSN|Epub|Accessed|doi(?::|$)|\([a-z]\))"
    rf"|\[[A-Za-z][^\]0-9]*(?:\]|$)|,{YEAR_DIGITS}\b|(?<=[0-9])(?:https?:|arXiv:|PMID)"
)
# What a publisher's site adds after the DOI: "/full", ".pdf", "?via=ihub".
_URL_TAIL = re.compile(
    r"(?:/(?:full|abstract|e?pdf|meta|html|fulltext(?:\.html)?|summary|references)|\.pdf"
    r"|\.full(?:-text|\.pdf)?|\.abstract)?/?(?:[?&].*|#.+)?$"
)
# bioRxiv's version, which is not part of the DOI: "10.1101/2021.03.09.999417v2".
_BIORXIV_VERSION = re.compile(r"^(10\.1101/[0-9.]+)v[0-9]+.*")
# A word that starts the next field, or another DOI.
_NEXT_FIELD = re.compile(
    r"[(\[]?(?:URL|http|www\.|ar[xX]iv:|PM[CI]|IS[BS]N|doi\b|DOI|10\.[0-9]{4,5}/|MR[0-9]|pp?\.)"
    r"|[a-z-]+/[0-9]{7}"
)
# A year or a page range after the DOI: "2020.", "(2020)", "12-19,".
_YEAR = re.compile(rf"[(.]?{YEAR_DIGITS}[a-z]?\)?[.,;]?")
# DOIs that visibly lack their last part: "…/TPDS.2008.", "…/j.mlr.2013.04.", "…/PhysRevD.94."
_UNFINISHED = re.compile(
    r"10\.1109/[a-z-]+\.[0-9]{4}\.|10\.1016/j\.[a-z]+\.[0-9]{4}\.(?:[0-9]{2}\.)?"
    r"|10\.1103/[a-z]+\.[0-9]+\.|10\.4230/[a-z.]+[0-9]{4}\.|10\.18653/v1/[0-9]{4}\.(?:[a-z-]+[0-9]?\.)?"
    r"|10\.48550/arxiv\.(?:[0-9]{4}\.)?|.*[>\]][23]\.(?:0\.)?",
    re.IGNORECASE,
)
# Numbers of known length, cut short: "10.1145/23708", "10.1007/978-3-3", "…/DATE.2009.50907".
_CUT_IN_A_NUMBER = re.compile(
    r"10\.1145/[0-9]{1,6}|10\.1007/978-[0-9-]{1,11}|10\.1109/[A-Za-z]+\.20[0-9]{2}\.[0-9]{4,5}"
)
# ACM's two numbers, which are equally long in a whole DOI.
_ACM = re.compile(r"10\.(?:1145|5555)/([0-9]+)\.([0-9]+)\.?")
# Springer's chapters, whose underscore PDFs often draw as a rule: "978-3-662-49192-8 24".
_SPRINGER_BOOK = re.compile(r"10\.1007/(?:97[89]-[0-9-]{11}|[0-9]-[0-9-]{9})-[0-9Xx]")
# A chapter number, or pages that cite the entry.
_SMALL_NUMBER = re.compile(r"[0-9]{1,3}[.,]?")
# The rest of a DOI after a full stop: "2738007", "2012.37", "e1003", "acl-long.5".
_REMAINDER = re.compile(r"[0-9]{3,}[.,;)]?$|[a-zA-Z0-9-]+\.[0-9a-z]|[a-z]{1,2}[0-9]{3}")
# Any digit.
_DIGIT = re.compile(r"[0-9]")
# A template left unfilled: "10.1145/nnnnnnn.nnnnnnn", "10.1109/XXX.2020.XXXXXXX".
_PLACEHOLDER = re.compile(r"[/.](?:x{4,}|n{5,})(?:\.|$)")
# A label before something DOI-like: "doi:5555/j.x.1", "doi.org/10.XXXX/1". Not a shortDOI.
_LABELLED_ATTEMPT = re.compile(
    r"doi(?: ?: ?(?:https?://(?:dx\.)?doi\.org/)?|\.org/| (?=10\.))(?!10/[a-z0-9]+\b|http|www\.)"
    r"(?=\S{0,40}[0-9])[^\s./]{1,40}[./][^\s]*[^\s.,;]",
    re.IGNORECASE,
)
_CLOSERS = {")": "(", "]": "[", ">": "<", "}": "{"}
_LABEL_REACH = 60


def find_dois(text: str, linked: Sequence[str] = ()) -> Iterator[Printed]:
    """Every DOI in single-spaced `text`. The `linked` DOIs settle where a broken one ends."""
    position = 0
    while prefix := _PREFIX.search(text, position):
        before = text[max(position, prefix.start() - _LABEL_REACH) : prefix.start()]
        label = _LABEL.search(before) if "doi" in before.lower() else None
        printed, end = _join_pieces(text, prefix)
        doi = _clean(printed, in_url=bool(_INSIDE_URL.search(before[-2:])))
        for link in linked:
            link_end = _end_of_spelling(link, text, prefix.start())
            if link_end and (link_end >= end - 2 or _is_whole_before(link, text, link_end)):
                doi, end = link, link_end
                break
        if doi or label:
            yield Printed(doi, prefix.start() - (len(label[0]) if label else 0), end)
        position = end


def find_malformed_doi(text: str) -> Printed | None:
    """Something labelled as a DOI, in text from which the real ones have been cut."""
    attempt = _LABELLED_ATTEMPT.search(text) if "doi" in text.lower() else None
    return Printed(None, *attempt.span()) if attempt else None


def _join_pieces(text: str, prefix: re.Match[str]) -> tuple[str, int]:
    doi, end = prefix[0].replace(" ", ""), prefix.end()
    while len(doi) <= MAX_DOI_CHARACTERS and (found := _PIECE.match(text, end)):
        piece = found[1].replace(" ", "")
        joint = _joint(doi, piece) if found.start(1) > end else ""
        if joint is None:
            break
        if glued := _GLUED_TEXT.search(piece):
            return doi + joint + piece[: glued.start()], found.start(1) + glued.start()
        doi, end = doi + joint + piece, found.end()
    return doi, end


def _joint(doi: str, piece: str) -> str | None:
    """What the space between `doi` and `piece` stands for, or None if the DOI ends there."""
    if _NEXT_FIELD.match(piece) or doi[-1] == ",":
        return None
    if _SPRINGER_BOOK.fullmatch(doi) and _SMALL_NUMBER.fullmatch(piece):
        return "_"
    return "" if _continues(doi, piece) else None


def _continues(doi: str, piece: str) -> bool:
    has_digit = bool(_DIGIT.search(piece))
    suffix = doi.partition("/")[2]
    if doi[-1] in "-‐‑–_(<" or not suffix or doi.count("<") > doi.count(">"):
        return has_digit or not piece.istitle() or len(piece) < 3 or piece[-1] in "./-"
    if doi[-1] in "/:;":
        return has_digit and (doi[-1] != ";" or doi.lower().endswith(".co;"))
    if not _DIGIT.search(suffix):
        return has_digit or piece[0] == "."
    if acm := _ACM.fullmatch(doi):
        return len(acm[2]) < len(acm[1]) and doi[-1] != "." and piece[0].isdigit()
    if _UNFINISHED.fullmatch(doi):
        return has_digit or piece[-1] == "-"
    if _CUT_IN_A_NUMBER.fullmatch(doi) and piece[0].isdigit():
        return not _YEAR.fullmatch(piece)
    if _YEAR.fullmatch(piece) or not has_digit or doi[-2:] == ").":
        return False
    if piece[0] in "./-_)" or (piece[0] == "(" and piece[-1].isalnum()):
        return True
    return bool(_REMAINDER.match(piece)) and (doi[-1] == "." or piece[0].isdigit())


def _clean(printed: str, in_url: bool) -> str | None:
    doi = parse_doi(printed) or ""
    while doi and (
        doi[-1] in ".,;:'!?([<-"
        or (doi[-1] in _CLOSERS and doi.count(doi[-1]) > doi.count(_CLOSERS[doi[-1]]))
    ):
        doi = doi[:-1]
    if in_url:
        doi = _URL_TAIL.sub("", doi, count=1)
    if doi.startswith("10.1101/"):
        doi = _BIORXIV_VERSION.sub(r"\1", doi)
    return doi if doi.partition("/")[2] and not _PLACEHOLDER.search(doi) else None


def _end_of_spelling(link: str, text: str, start: int) -> int | None:
    """Where the letters and digits of `link` end, if `text` spells them from `start`."""
    wanted, matched = squeeze(link), 0
    for position in range(start, min(len(text), start + 2 * len(link))):
        character = text[position].lower()
        if character.isalnum():
            if character != wanted[matched]:
                return None
            matched += 1
            if matched == len(wanted):
                return position + 1
    return None


def _is_whole_before(link: str, text: str, end: int) -> bool:
    """Whether a link that stops before the printed text does is whole, not cut at a line end."""
    rest = text[end : end + 2]
    unfinished = (
        _UNFINISHED.fullmatch(link + ".")
        or _ACM.fullmatch(link + ".0")
        or not _DIGIT.search(link.partition("/")[2])
    )
    return rest.lstrip(".").startswith(" ") and link[-1].isalnum() and not unfinished
