"""References whose file gives fields: BibTeX, biblatex, amsrefs, CSL and TEI."""

from typing import Any, NamedTuple

from producer.extraction.entries import SEVERAL_DOIS, check_length
from resolvers.identifiers import parse_arxiv_id, parse_doi
from resolvers.model.reference import Reference
from resolvers.parsing import described_reference
from resolvers.parsing.supplied import supplied_location
from resolvers.text.years import first_year

AND_OTHERS = "et al."


class Description(NamedTuple):
    """Plain text throughout."""

    authors: tuple[str, ...] = ()
    title: str = ""
    # The journal, the proceedings, or the book that holds a chapter.
    venue: str = ""
    # Also a school or an institution.
    publisher: str = ""
    volume: str = ""
    number: str = ""
    pages: str = ""
    date: str = ""
    # A `WorkKind`.
    kind: str | None = None
    # Whatever else helps to find the work.
    notes: tuple[str, ...] = ()
    doi: str = ""
    eprint: str = ""
    pmid: str = ""
    url: str = ""


def to_reference(work: Description, raw: str = "") -> Reference:
    """The fields go in as they are. Without `raw`, they are also written out, for display."""
    year = first_year(work.date)
    text = raw or _write_out(work, year)
    check_length(text)
    fields: dict[str, Any] = supplied_location(work.venue, work.volume, work.pages, work.kind)
    # Printed text or a note may say what the fields leave out: note = {Phys. Rev. 47, 777 (1935)}.
    if raw or (work.notes and not work.venue):
        fields = {name: value for name, value in fields.items() if value}
    if year or not (raw or work.notes):
        fields["year"] = year
    if work.title or work.authors:
        fields["title"] = work.title or None
        fields["authors"] = tuple(name for name in work.authors if name != AND_OTHERS)
    return described_reference(text, _identifiers(work) if raw else (), fields)


def _write_out(work: Description, year: int | None) -> str:
    volume = f"{work.volume}({work.number})" if work.volume and work.number else work.volume
    place = _join(", ", _join(" ", work.venue or work.publisher, volume), work.pages)
    parts = [", ".join(work.authors), work.title, _join(" ", place, f"({year})" if year else "")]
    sentences = [
        part if part.endswith((".", "?", "!")) else part + "."
        for part in (*parts, *work.notes)
        if part
    ]
    text = " ".join(sentences)
    return _join(" ", text, *(name for name in _identifiers(work) if name not in text))


def _identifiers(work: Description) -> list[str]:
    doi, preprint = parse_doi(work.doi), parse_arxiv_id(work.eprint)
    has_one_doi = any(map(str.isdigit, work.doi)) and not SEVERAL_DOIS.search(work.doi)
    identifiers = [
        f"doi:{doi or work.doi}" if has_one_doi else "",
        f"arXiv:{preprint[0]}" if preprint else work.eprint,
        f"PMID: {work.pmid}" if work.pmid.isdecimal() else "",
        "" if doi and parse_doi(work.url) == doi else work.url,
    ]
    return [identifier for identifier in identifiers if identifier]


def _join(separator: str, *parts: str) -> str:
    return separator.join(part for part in parts if part)
