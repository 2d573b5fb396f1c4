"""What reading one paper or bibliography gives."""

from enum import StrEnum
from typing import NamedTuple

from resolvers.model.reference import Reference

# Raised whenever a file, PDFs included, may give other entries than before: `status` counts the
# lists that an older reader made.
READER_VERSION = 2


class ListSource(StrEnum):
    PDF_TEXT = "pdf_text"
    LATEX_SOURCE = "latex_source"
    BIBTEX = "bibtex"
    GROBID_TEI = "grobid_tei"
    SUPPLIED = "supplied"


class ReferenceList(NamedTuple):
    source: ListSource
    references: list[Reference]
    # Keys that the paper cites and that no .bib holds. Each is in `references` as an entry that
    # cannot be read, so the count is right; the paper's PDF is the better source.
    missing_keys: tuple[str, ...] = ()
