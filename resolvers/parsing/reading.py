"""One entry of a bibliography into a `Reference`, with any further works that it cites."""

import re
from collections.abc import Sequence

from resolvers.model.reference import Reference
from resolvers.normalise import storable
from resolvers.parsing.identifiers.masking import mask_identifiers, read_links
from resolvers.parsing.one_work import read_work
from resolvers.parsing.several_works import split_entry
from resolvers.parsing.text import shape_of, unwrap

# "ibid. B", or only the "B" of "; B608 (2001) 477".
_SAME_JOURNAL = re.compile(r"(?:[Ii](?:bid|bidem|dem|d)\b[., ]*)?(?P<series>[A-Z])?")
_SERIES_AT_END = re.compile(r"(?<=[ .])[A-Z]$")
_SAME_AUTHORS = re.compile(r"^[Ii](?:bid|bidem|dem|d)\b[., ]*")


def parse_reference(raw: str, links: Sequence[str] = ()) -> Reference:
    """The first work that `raw` cites. `links` are its hyperlink targets or hidden identifiers."""
    text = unwrap(raw)
    masked = mask_identifiers(text, links)
    shape = shape_of(masked.text)
    stretches = split_entry(shape, masked.arxiv_ids)
    if len(stretches) > 1:
        first, *others = _read_works([text[start:end] for start, end in stretches], links)
        return first._replace(raw=storable(raw), excerpt=first.raw, further_works=tuple(others))
    reference = read_work(storable(raw), masked, shape)
    # The link may have settled where a broken DOI ends, which the text alone cannot do again.
    return reference._replace(supplied=("doi",)) if masked.is_doi_linked else reference


def _read_works(texts: list[str], links: Sequence[str]) -> list[Reference]:
    works: list[Reference] = []
    for text in texts:
        masked = mask_identifiers(_SAME_AUTHORS.sub("", text))
        work = read_work(text, masked, shape_of(masked.text))
        works.append(_carried_over(works[-1], work) if works else work)
    dois, arxiv_ids = read_links(links)
    return _with_links(_with_links(works, "doi", dois), "arxiv_id", arxiv_ids)


def _carried_over(previous: Reference, work: Reference) -> Reference:
    """A further work leaves out the authors and the journal that it shares with the one before."""
    authors, venue = work.authors or previous.authors, work.venue
    same_journal = _SAME_JOURNAL.fullmatch(venue or "")
    if same_journal and work.volume and work.page and not work.title:
        venue = previous.venue
        if venue and (series := same_journal["series"]):
            venue = f"{_SERIES_AT_END.sub('', venue).rstrip()} {series}"
    return work._replace(authors=authors, venue=venue)


def _with_links(works: list[Reference], field: str, linked: list[str]) -> list[Reference]:
    """Hands out the links in order, but only if there is one for each work that prints none.

    Otherwise nothing says which work a link belongs to.
    """
    printed = {getattr(work, field) for work in works}
    unprinted = [value for value in dict.fromkeys(linked) if value not in printed]
    lacking = [number for number, work in enumerate(works) if not getattr(work, field)]
    if len(unprinted) == len(lacking):
        for number, value in zip(lacking, unprinted, strict=True):
            work = works[number]
            is_doi = field == "doi"
            works[number] = (
                work._replace(linked_doi=value) if is_doi else work._replace(linked_arxiv_id=value)
            )
    return works
