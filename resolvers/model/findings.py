"""Printed fields that contradict the work that a reference cites."""

from enum import StrEnum, auto
from typing import NamedTuple


class Field(StrEnum):
    """The printed fields that are checked against a work."""

    TITLE = auto()
    AUTHORS = auto()
    YEAR = auto()
    VENUE = auto()
    PAGES = auto()
    DOI = auto()
    ARXIV_ID = auto()


class Finding(NamedTuple):
    """A printed field that contradicts every version of the work that we hold."""

    field: str
    printed: str
    found: str | None
