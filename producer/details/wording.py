"""Plain words for the codes that both the pages and the terminal show."""

from typing import NamedTuple

from producer.notices.standing import Unchecked


class Term(NamedTuple):
    label: str
    meaning: str


METADATA_SOURCES = {
    "pith": Term("arXiv", "arXiv’s own description of a paper in the catalog."),
    "crossref": Term("Crossref", "What the publisher registered with the DOI."),
    "datacite": Term("DataCite", "What a repository registered with the DOI."),
    "openalex": Term("OpenAlex", "An open index of scholarly works."),
    "dblp": Term("DBLP", "The computer science bibliography."),
    "csl": Term("Catalog file", "A CSL-JSON file that this site’s operator loaded."),
    "retraction_watch": Term("Retraction Watch", "The work’s row in the Retraction Watch data."),
    "raw_reference": Term("Reference text", "Made from a reference. It attests nothing."),
    "arxiv_reference": Term(
        "Reference text with an arXiv id",
        "Made from a reference, in imported records only. It counts as a match only if the "
        "catalog holds that arXiv paper.",
    ),
}

RECEIPTS = {
    "crossref": Term(
        "Crossref",
        "Crossref’s whole feed of updates was read. It covers works with a Crossref DOI.",
    ),
    "retraction_watch": Term(
        "Retraction Watch",
        "The whole Retraction Watch file was read. It covers works with a DOI other than "
        "arXiv’s own, and is thorough only for retractions.",
    ),
    "arxiv": Term("arXiv", "arXiv’s record of this one paper was read, for withdrawals."),
    "crossref_status_cache": Term("Crossref look-up", "Crossref answered for this one DOI."),
    "openalex_status_cache": Term("OpenAlex look-up", "OpenAlex answered for this one DOI."),
}

_SERVICES = {"doi": "doi.org"}

# Why a work was not checked for notices.
UNCHECKED: dict[str, str] = {
    Unchecked.NO_WORK: "no work is matched",
    Unchecked.NO_IDENTIFIER: "the work has no identifier to look up",
    Unchecked.NOT_CHECKED: "no source that covers this work has answered",
    Unchecked.PREPRINT_ONLY: "arXiv reports no withdrawal, but no source has answered for the DOI",
    Unchecked.RECEIPTS_DO_NOT_COVER: "the sources that the record names do not cover this work",
}


def why_unchecked(code: str) -> str:
    return UNCHECKED.get(code, code)


def source_name(code: str) -> str:
    """A code that we do not know, as an imported record may hold, is shown as it is."""
    term = RECEIPTS.get(code) or METADATA_SOURCES.get(code)
    return term.label if term else _SERVICES.get(code, code)
