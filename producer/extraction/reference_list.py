"""What reading one paper or bibliography gives."""

from enum import StrEnum
from typing import NamedTuple

from resolvers.model.reference import Reference


class ListSource(StrEnum):
    PDF_TEXT = "pdf_text"
    LATEX_SOURCE = "latex_source"
    BIBTEX = "bibtex"
    GROBID_TEI = "grobid_tei"
    SUPPLIED = "supplied"


class ReferenceList(NamedTuple):
    source: ListSource
    references: list[Reference]
