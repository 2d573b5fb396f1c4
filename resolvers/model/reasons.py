"""Why a reference got its verdict, or a candidate its fate. docs/matching.md explains each."""

from enum import StrEnum, auto


class Reason(StrEnum):
    # Accepted.
    IDENTIFIER_AGREES = auto()
    IDENTIFIER_ALONE = auto()
    IDENTIFIER_RETITLED = auto()
    SECOND_IDENTIFIER_WRONG = auto()
    TITLE_AND_AUTHORS = auto()
    SIMILAR_TITLE = auto()
    PARTIAL_TITLE = auto()
    REWORDED_TITLE = auto()
    DISTINCTIVE_TITLE = auto()
    VOLUME_AND_PAGE = auto()
    # A candidate turned down.
    OTHER_TITLE = auto()
    OTHER_AUTHORS = auto()
    OTHER_YEAR = auto()
    OTHER_PART = auto()
    OTHER_EDITION = auto()
    OTHER_KIND = auto()
    NOTICE_OF_OTHER_WORK = auto()
    GENERIC_TITLE = auto()
    TOO_LITTLE_EVIDENCE = auto()
    OUTRANKED = auto()
    TIE = auto()
    # About the reference as a whole.
    IDENTIFIER_OF_OTHER_WORK = auto()
    IDENTIFIER_UNCONFIRMED = auto()
    IDENTIFIER_MALFORMED = auto()
    IDENTIFIER_UNREGISTERED = auto()
    IDENTIFIER_NOT_IN_CATALOG = auto()
    NO_CANDIDATE = auto()
    UNREADABLE = auto()
