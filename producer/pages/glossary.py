"""The words that pages use for the record's codes. The evidence page lists them all."""

from typing import NamedTuple

from producer.notices.summary import Standing
from resolvers.model.states import ResolverSource, Status


class Term(NamedTuple):
    label: str
    meaning: str


# Not a state of the format: how pages show a verified state that no outside source supports.
OWN_TEXT = "own_text"

STATES: dict[str, Term] = {
    Status.VERIFIED_EXACT: Term(
        "Exact match",
        "A printed identifier leads to a work that agrees with the reference, or the whole title "
        "and an author agree with a known work.",
    ),
    Status.VERIFIED_FUZZY: Term(
        "Close match",
        "A known work has a similar title, or the same venue, volume and page. No other work "
        "comes close, and author and year agree where the reference gives them.",
    ),
    Status.METADATA_MISMATCH: Term(
        "Metadata mismatch",
        "The printed identifier belongs to a different work from the one that the reference "
        "describes. A typing or extraction error is enough to cause this.",
    ),
    Status.MALFORMED_IDENTIFIER: Term(
        "Malformed identifier",
        "Something printed as a DOI or arXiv id cannot be one, or its registry does not know it. "
        "The rest of the reference may still match a work.",
    ),
    Status.PARSE_UNCERTAIN: Term("Unreadable", "The text could not be read as a reference."),
    Status.UNRESOLVED: Term(
        "Unresolved",
        "The reference is readable and nothing matched it. That is usual for software, manuals "
        "and web pages, and is no sign that the work does not exist.",
    ),
    OWN_TEXT: Term(
        "Own text only",
        "An imported record calls the reference verified, but the work that it names was made "
        "from a reference’s own text. No outside source attests that work.",
    ),
}

RESOLVERS: dict[str, Term] = {
    ResolverSource.DOI: Term("DOI", "The reference’s DOI was looked up."),
    ResolverSource.ARXIV_ID: Term("arXiv id", "The reference’s arXiv id was looked up."),
    ResolverSource.LOCAL_ARXIV: Term(
        "arXiv title", "The title was found among the arXiv papers in the catalog."
    ),
    ResolverSource.RAW_FALLBACK: Term(
        "Text search", "The reference’s text was compared with known works."
    ),
}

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

STANDINGS = {
    Standing.RETRACTED: "A source reports a retraction, and no reinstatement since.",
    Standing.RETRACTED_AND_REPLACED: "The work was retracted and a new version took its place.",
    Standing.WITHDRAWN: "The work was withdrawn. On arXiv, earlier versions stay online.",
    Standing.REMOVED: "The publisher took the work down.",
    Standing.EXPRESSION_OF_CONCERN: "The publisher raised a question. This is not a retraction.",
    Standing.REINSTATED: "An earlier notice was lifted.",
    Standing.CORRECTED: "A correction or erratum was published. This is not a retraction.",
    Standing.OTHER: "A source reports another kind of update, such as an addendum.",
}

# Why a work was not checked: the format's three reasons, then those that pages work out.
UNCHECKED = {
    "canonical_work_link_unavailable": "not linked to a known work",
    "work_has_no_identifier": "the work has no identifier to look up",
    "sources_not_checked": "no source that covers this work has answered",
    "preprint_only": "arXiv reports no withdrawal, but no source has answered for the DOI",
    "another_work": "the identifier belongs to another work",
    "receipts_do_not_cover": "the sources that the record names do not cover this work",
}

LANES = {
    "reference_resolution": Term("References", "References listed, of all that the paper has."),
    "standing_notices": Term(
        "Notices", "Listed references and citations that carry a notice, checked or not."
    ),
    "inbound_itemization": Term(
        "Citations", "Citations listed, of all that this database holds for the paper."
    ),
    "external_citation_measurements": Term(
        "Outside counts", "Sources that gave a citation count. Counts are never added together."
    ),
}


def source_name(code: str) -> str:
    """A code that we do not know, as an imported record may hold, is shown as it is."""
    term = RECEIPTS.get(code) or METADATA_SOURCES.get(code)
    return term.label if term else code
