"""The kinds of work, as far as matching tells them apart."""

from enum import StrEnum, auto


class WorkKind(StrEnum):
    ARTICLE = auto()
    CONFERENCE_PAPER = auto()
    PREPRINT = auto()
    BOOK = auto()
    CHAPTER = auto()
    THESIS = auto()
    REPORT = auto()
    DATASET = auto()
    SOFTWARE = auto()
    # A referee's report, a decision letter or an author's response.
    PEER_REVIEW = auto()
    BOOK_REVIEW = auto()
    # A figure, table or supplement with a DOI of its own.
    COMPONENT = auto()
    # A whole journal, issue or volume of proceedings.
    COLLECTION = auto()
    OTHER = auto()
