"""References whose file gives fields and no printed text: BibTeX, biblatex, amsrefs and TEI."""

from typing import NamedTuple

from producer.extraction.entries import SEVERAL_DOIS, YEAR, check_length
from resolvers.identifiers import parse_arxiv_id, parse_doi
from resolvers.model.reference import Reference
from resolvers.parsing import parse_reference, with_supplied


class Description(NamedTuple):
    """Plain text throughout. `notes` is whatever else helps to find the work."""

    authors: tuple[str, ...] = ()
    title: str = ""
    venue: str = ""
    volume: str = ""
    number: str = ""
    pages: str = ""
    date: str = ""
    notes: tuple[str, ...] = ()
    doi: str = ""
    eprint: str = ""
    url: str = ""


def to_reference(work: Description, raw: str = "") -> Reference:
    """Unless `raw` is given, the fields are written out as one would print them."""
    year = YEAR.search(work.date)
    written = _write_out(work, year[0] if year else "")
    check_length(raw or written)
    # Identifiers turn up in any field: journal = {arXiv preprint arXiv:1607.06450}.
    parsed = parse_reference(raw or written, _identifiers(work) if raw else ())
    if not (work.title or work.authors):
        return parsed  # The whole reference is in a note.
    return with_supplied(
        parsed,
        title=work.title or None,
        authors=tuple(name for name in work.authors if name != "et al."),
        year=int(year[0]) if year else parsed.year if raw or work.notes else None,
    )


def _write_out(work: Description, year: str) -> str:
    volume = f"{work.volume}({work.number})" if work.volume and work.number else work.volume
    place = _join(", ", _join(" ", work.venue, volume), work.pages)
    parts = [", ".join(work.authors), work.title, _join(" ", place, year and f"({year})")]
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
        "" if doi and parse_doi(work.url) == doi else work.url,
    ]
    return [identifier for identifier in identifiers if identifier]


def _join(separator: str, *parts: str) -> str:
    return separator.join(part for part in parts if part)
