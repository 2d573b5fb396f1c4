"""Why a reference has its state, in a sentence or two. docs/matching.md has the exact rules."""

from producer.details.labels import day
from producer.details.wording import source_name
from producer.record.format import Json
from resolvers.model.reasons import Reason

REASONS: dict[str, str] = {
    Reason.IDENTIFIER_AGREES: "By its identifier and the text around it.",
    Reason.IDENTIFIER_ALONE: "By its identifier; the text gives nothing else to compare.",
    Reason.IDENTIFIER_RETITLED: "By its identifier; the title is worded differently.",
    Reason.SECOND_IDENTIFIER_WRONG: "By one identifier; the other is another work’s.",
    Reason.TITLE_AND_AUTHORS: "By title and authors.",
    Reason.SIMILAR_TITLE: "By authors and a nearly equal title.",
    Reason.PARTIAL_TITLE: "By authors and title; one side lacks the subtitle.",
    Reason.REWORDED_TITLE: "By authors and a title with some other words.",
    Reason.DISTINCTIVE_TITLE: "By its distinctive title.",
    Reason.VOLUME_AND_PAGE: "By journal, volume and page.",
    Reason.OTHER_TITLE: "The nearest known work has another title.",
    Reason.OTHER_AUTHORS: "The nearest known work has other authors.",
    Reason.OTHER_YEAR: "The nearest known work is from another year.",
    Reason.OTHER_PART: "The nearest known work has another number or symbol in its title.",
    Reason.OTHER_EDITION: "The nearest known work is another edition or publication.",
    Reason.OTHER_KIND: "The nearest known work is another kind of thing, such as a review of it.",
    Reason.NOTICE_OF_OTHER_WORK: "Of this and the nearest known work, one comments on the other.",
    Reason.GENERIC_TITLE: "The title is too common to tell which work is meant.",
    Reason.TOO_LITTLE_EVIDENCE: "A known work may be meant, but too little agrees to say so.",
    Reason.OUTRANKED: "Another known work fits better.",
    Reason.TIE: "Several known works fit equally well.",
    Reason.IDENTIFIER_OF_OTHER_WORK: "The identifier belongs to a different work.",
    Reason.IDENTIFIER_UNCONFIRMED: "The identifier’s work agrees with the text only in part.",
    Reason.IDENTIFIER_MALFORMED: "What is given as a DOI or arXiv id cannot be one.",
    Reason.IDENTIFIER_UNREGISTERED: "The identifier’s registry says that it does not exist.",
    Reason.IDENTIFIER_NOT_IN_CATALOG: "The catalog has no work with this identifier.",
    Reason.NO_CANDIDATE: "The catalog has no work like it.",
    Reason.UNREADABLE: "The text could not be read as a reference.",
    # These two are no resolver's.
    "imported": "As an imported record has it.",
    "operator_override": "Set by an operator.",
}

_LOOKUPS = {
    "not_asked": "Not looked up at {sources} yet.",
    "could_not_ask": "{sources} could not be asked.",
    "not_found": "Not found at {sources} on {date}.",
}


def explanation(reason: str, lookup: Json | None) -> str:
    """The reason in words and, for an unmatched reference, how far the outside search went."""
    why = REASONS.get(reason) or f"{reason.replace('_', ' ').capitalize()}."
    if lookup is None:
        return why
    joiner = " and " if lookup["outcome"] == "could_not_ask" else " or "
    sources = joiner.join(map(source_name, lookup["sources"]))
    date = day(lookup["asked_at"] or "")
    return f"{why} {_LOOKUPS[lookup['outcome']].format(sources=sources, date=date)}"
