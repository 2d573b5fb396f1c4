"""The words that pages use for the record's codes. The evidence page lists them all."""

from producer.details.summary import OWN_TEXT, Group
from producer.details.wording import Term
from producer.notices.summary import Standing
from resolvers.model.states import ResolverSource, Status

STATES: dict[str, Term] = {
    Status.VERIFIED_EXACT: Term(
        "Exact match",
        "A printed identifier leads to a work that agrees with the reference, or the whole title "
        "and an author agree with a known work. No printed field contradicts it.",
    ),
    Status.VERIFIED_FUZZY: Term(
        "Close match",
        "A known work has a similar title, or the same venue, volume and page, and no other work "
        "comes close. Or the work is beyond doubt, but a printed field contradicts it.",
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

LANES = {
    "reference_resolution": Term(
        "References", "Cited works in the record, of all that the paper has."
    ),
    "standing_notices": Term(
        "Notices", "References and citations in the record that carry a notice, checked or not."
    ),
    "inbound_itemization": Term(
        "Citations", "Citations in the record, of all that this database holds for the paper."
    ),
    "external_citation_measurements": Term(
        "Outside counts", "Sources that gave a citation count. Counts are never added together."
    ),
}

# By the record's `citation.source`.
LIST_SOURCES = {
    "pdf_text": "Read from the paper’s PDF. Odd spacing or characters may come from that reading.",
    "latex_source": "Read from the paper’s LaTeX source.",
    "bibtex": "Read from a BibTeX file, so the paper may print them in another form.",
    "grobid_tei": "Read from the paper’s PDF by GROBID.",
    "supplied": "This list was supplied as a file. Its text may differ from the paper’s own.",
}

# The groups that the integrity page lists, with what it says about each.
INTEGRITY_GROUPS = {
    Group.NO_LONGER_STANDING: "A paper may cite such a work knowingly, or be older than the event.",
    Group.OTHER_NOTICES: "A source reports an event for the cited work. It is not a retraction.",
    Group.FINDINGS: "A typing error, a misread file or a fault in the catalog can cause this.",
}
