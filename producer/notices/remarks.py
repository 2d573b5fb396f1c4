"""What we say about an event: codes in the store and in logic, sentences only on output."""

from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

import orjson


class Code(StrEnum):
    """The values are stored, so they never change. The sentences below may."""

    TITLE_LABEL = auto()
    LISTED_BY_PUBLISHER = auto()
    LISTED_BY_RETRACTION_WATCH = auto()
    UNCONFIRMED = auto()
    READ_IN_REVERSE = auto()
    NAMED_IN_REVERSED_LINK = auto()
    CORRECTION_TAKEN_BACK = auto()
    TITLED_AS_CORRECTION = auto()
    TYPE_FROM_TITLE = auto()
    TITLE_SUGGESTS_TYPE = auto()
    IS_NOTICE = auto()
    IS_NOTICE_ABOUT_SEVERAL = auto()
    OPENALEX_FLAG = auto()
    OPENALEX_NOTICE = auto()
    OPENALEX_OTHER_DOI = auto()
    ARXIV_WITHDRAWN = auto()
    ARXIV_ONLY_VERSION_WITHDRAWN = auto()
    ARXIV_MAYBE_WITHDRAWN = auto()
    ARXIV_BROUGHT_BACK = auto()
    ARXIV_COMMENTS = auto()
    DBLP_WITHDRAWN = auto()


SENTENCES = {
    Code.TITLE_LABEL: 'The title is labelled "{}".',
    Code.LISTED_BY_PUBLISHER: 'The publisher lists it in Crossref as "{}".',
    Code.LISTED_BY_RETRACTION_WATCH: 'Retraction Watch lists it in Crossref as "{}".',
    Code.UNCONFIRMED: "Neither a Retraction Watch link nor a label on the title confirms it.",
    Code.READ_IN_REVERSE: (
        "The publisher's link seems to point the wrong way, and is read in reverse."
    ),
    Code.NAMED_IN_REVERSED_LINK: "{} names this work in a {} link.",
    Code.CORRECTION_TAKEN_BACK: "A correction to this work was taken back, not the work itself.",
    Code.TITLED_AS_CORRECTION: "The notice is titled as a correction, though.",
    Code.TYPE_FROM_TITLE: "The notice is titled as a {}, and is read as one.",
    Code.TITLE_SUGGESTS_TYPE: "The notice's title speaks of a {}, though.",
    Code.IS_NOTICE: "This DOI is itself a notice ({}) about {}.",
    Code.IS_NOTICE_ABOUT_SEVERAL: "This DOI is itself a notice ({}) about {} and {} more.",
    Code.OPENALEX_FLAG: (
        "OpenAlex flags this work as retracted; it names no notice, and the flag can be wrong."
    ),
    Code.OPENALEX_NOTICE: "OpenAlex lists this DOI as a retraction notice.",
    Code.OPENALEX_OTHER_DOI: "It files the work under {}.",
    Code.ARXIV_WITHDRAWN: "Version v{} is a withdrawal from arXiv; earlier versions stay online.",
    Code.ARXIV_ONLY_VERSION_WITHDRAWN: "Version v{} is a withdrawal from arXiv.",
    Code.ARXIV_MAYBE_WITHDRAWN: "Version v{} may be a withdrawal: arXiv's signs of one disagree.",
    Code.ARXIV_BROUGHT_BACK: "Version v{} brought the paper back to arXiv.",
    Code.ARXIV_COMMENTS: "Comments: {}",
    Code.DBLP_WITHDRAWN: "DBLP marks its record of this work as withdrawn.",
}


class Remark(NamedTuple):
    """One sentence about an event, as its code and the values that fill its gaps."""

    code: Code
    values: tuple[str, ...] = ()


def remark(code: Code, *values: object) -> Remark:
    return Remark(code, tuple(map(str, values)))


def spell_reason(remarks: Iterable[Remark], source_text: str | None = None) -> str | None:
    """An event's `reason` in a record: our sentences, then the source's own words."""
    sentences = [SENTENCES[code].format(*values) for code, values in remarks]
    if not sentences:
        return source_text
    return " ".join([*sentences, source_text] if source_text else sentences)


def pack_remarks(remarks: Sequence[Remark]) -> str | None:
    """As they are stored: `[["title_label", "RETRACTED"]]`."""
    return orjson.dumps([(code, *values) for code, values in remarks]).decode() if remarks else None


def unpack_remarks(packed: str | None) -> tuple[Remark, ...]:
    listed = orjson.loads(packed) if packed else ()
    return tuple(Remark(Code(code), tuple(values)) for code, *values in listed)
