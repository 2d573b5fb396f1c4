"""One entry of a bibliography."""

from typing import NamedTuple


class Reference(NamedTuple):
    """`raw` is empty when only fields were supplied. Identifiers are canonical."""

    raw: str = ""
    title: str | None = None
    authors: tuple[str, ...] = ()
    year: int | None = None
    doi: str | None = None
    arxiv_id: str | None = None
    # Given only by a hyperlink or a hidden field.
    linked_doi: str | None = None
    linked_arxiv_id: str | None = None
    # Text presented as a DOI or arXiv id that cannot be repaired into one.
    malformed_identifier: str | None = None
