"""What one entry of a bibliography says about the works that it cites."""

from typing import NamedTuple


class Reference(NamedTuple):
    """One cited work as the paper printed it. Identifiers are canonical.

    The first work of an entry stands for the entry: it holds the whole text in `raw`, and the
    entry's other works in `further_works`.
    """

    # Empty when only fields were supplied.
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
    # The journal or proceedings as printed, the volume, and the first page or article number.
    venue: str | None = None
    volume: str | None = None
    page: str | None = None
    pmid: str | None = None
    # A `WorkKind`, if the entry says what it cites (`@book`, "PhD thesis").
    kind: str | None = None
    # DOIs printed as those of notices about the work: "Retraction in: ... doi:...".
    notice_dois: tuple[str, ...] = ()
    # The entry's BibTeX key.
    key: str | None = None
    # The fields that the file gave as fields. Parsing again keeps them and redoes the others.
    supplied: tuple[str, ...] = ()
    # The stretch of `raw` that describes this work; None if all of it does.
    excerpt: str | None = None
    # In printed order. Each holds its own stretch of the entry in `raw`.
    further_works: tuple[Reference, ...] = ()

    @property
    def own_text(self) -> str:
        """The printed text about this work alone."""
        return self.excerpt or self.raw

    @property
    def cited_works(self) -> tuple[Reference, ...]:
        """Every work that the entry cites, this one first."""
        return (self, *self.further_works)
