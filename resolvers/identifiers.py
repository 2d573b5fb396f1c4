"""What a DOI and an arXiv id look like, and their canonical forms.

Finding them in the running text of a reference is the job of `resolvers.parsing`.
"""

import re
from urllib.parse import unquote

from resolvers.normalise import storable

# The archives that issued ids before April 2007.
ARXIV_ARCHIVES = (
    "acc-phys", "adap-org", "alg-geom", "ao-sci", "astro-ph", "atom-ph", "bayes-an", "chao-dyn",
    "chem-ph", "cmp-lg", "comp-gas", "cond-mat", "cs", "dg-ga", "funct-an", "gr-qc", "hep-ex",
    "hep-lat", "hep-ph", "hep-th", "math-ph", "math", "mtrl-th", "nlin", "nucl-ex", "nucl-th",
    "patt-sol", "physics", "plasm-ph", "q-alg", "q-bio", "quant-ph", "solv-int", "supr-con",
)  # fmt: skip
# Every DOI that arXiv registers is this followed by the paper's id.
ARXIV_DOI_PREFIX = "10.48550/arxiv."
MAX_DOI_CHARACTERS = 300

# A whole id as typed: "arXiv:2106.09685v2 [cs.CL]", "arxiv.org/pdf/math.GT/0409931.pdf".
_ARXIV_ID = re.compile(
    r"""(?:(?:https?://)?(?:[a-z]+\.)?arxiv\.org/(?:abs|pdf|html|ps|src|e-print|format)/
         | (?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:\s?)?10\.48550/arxiv\.
         | oai:arxiv\.org: | abs/ )?
        (?:arxiv\s?:?\s?)?
        (?:(?P<new>\d{4}\.\d{4,5}) | (?P<archive>[a-z-]+)(?:\.[a-z-]+)?/(?P<number>\d{7}))
        (?:v(?P<version>[1-9]\d{0,3}))?(?:\.pdf)?/?(?:[?\#]\S*|\s?\[[a-z.-]+\])?""",
    re.VERBOSE | re.ASCII,
)
# A whole DOI, after any labels: "doi: 10.1/x", "https://doi.org/https://doi.org/10.1/x".
_DOI = re.compile(
    r"(?:(?P<url>(?:https?://)?(?:dx\.|www\.)?doi\.(?:acm\.|ieeecomputersociety\.)?org/+)"
    r"|(?:info:|urn:)?doi[:/ ] ?)*(?P<doi>10\.[0-9]{4,9}(?:\.[0-9]+)*/\S+)"
)
# The dashes that typesetting puts in place of a hyphen.
_DASH = re.compile("[‐-―−]")
# TeX's escapes in a BibTeX field: 10.1007/978-3\_7, {\_}.
_TEX_ESCAPE = re.compile(r"\\textunderscore ?|[\\{}]")


def parse_arxiv_id(text: str) -> tuple[str, int | None] | None:
    """The canonical id and the version, if all of `text` is an id, its URL or its DOI."""
    found = _ARXIV_ID.fullmatch(_plain_characters(text))
    if not found:
        return None
    arxiv_id = found["new"] or f"{found['archive']}/{found['number']}"
    if not _could_be_issued(arxiv_id):
        return None
    return arxiv_id, int(found["version"]) if found["version"] else None


def arxiv_year_month(arxiv_id: str) -> tuple[int, int]:
    """When a canonical id was issued."""
    archive, _, digits = arxiv_id.rpartition("/")
    year = int(digits[:2])
    return year + (1900 if archive and year > 90 else 2000), int(digits[2:4])


def parse_doi(text: str) -> str | None:
    """The bare lower-case DOI, if all of `text` is one, labelled or not, or its doi.org URL."""
    found = _DOI.fullmatch(_plain_characters(text))
    if not found or len(found["doi"]) > MAX_DOI_CHARACTERS:
        return None
    return found["doi"].partition("?")[0] if found["url"] else found["doi"]


def _plain_characters(text: str) -> str:
    if "%" in text:
        text = unquote(text.replace("\\%", "%"))
    if "\\" in text or "{" in text:
        text = _TEX_ESCAPE.sub(lambda escape: "_" if len(escape[0]) > 1 else "", text)
    if not text.isascii():
        text = _DASH.sub("-", text)
    return storable(text).strip().lower()


def _could_be_issued(arxiv_id: str) -> bool:
    issued = arxiv_year_month(arxiv_id)
    if not 1 <= issued[1] <= 12:
        return False
    archive, _, digits = arxiv_id.rpartition("/")
    serial = digits[4:].lstrip(".")
    if not int(serial):
        return False
    if archive:
        return archive in ARXIV_ARCHIVES and (1991, 7) <= issued <= (2007, 3)
    return issued >= (2007, 4) and len(serial) == (5 if issued >= (2015, 1) else 4)
