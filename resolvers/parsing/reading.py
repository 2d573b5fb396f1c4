"""Each entry of a bibliography into a `Reference`, with any further works that it cites."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, batched

from resolvers.model.reference import Reference
from resolvers.normalise import storable
from resolvers.parsing.identifiers.masking import mask_identifiers, read_links
from resolvers.parsing.one_work import read_works
from resolvers.parsing.several_works import split_entry
from resolvers.parsing.text import shape_of, unwrap

# The text of an entry, and its links.
Entry = tuple[str, Sequence[str]]

_ENTRIES_PER_BATCH = 400
# "ibid. B", or only the "B" of "; B608 (2001) 477".
_SAME_JOURNAL = re.compile(r"(?:[Ii](?:bid|bidem|dem|d)\b[., ]*)?(?P<series>[A-Z])?")
_SERIES_AT_END = re.compile(r"(?<=[ .])[A-Z]$")
_SAME_AUTHORS = re.compile(r"^[Ii](?:bid|bidem|dem|d)\b[., ]*")


def parse_reference(raw: str, links: Sequence[str] = ()) -> Reference:
    """The first work that `raw` cites. `links` are its hyperlink targets or hidden identifiers."""
    return _parse_batch([(raw, links)])[0]


def parse_references(entries: Iterable[Entry]) -> list[Reference]:
    """`parse_reference` for many entries, in about a fifth less time."""
    batches = batched(entries, _ENTRIES_PER_BATCH)
    return [reference for batch in batches for reference in _parse_batch(batch)]


def _parse_batch(entries: Sequence[Entry]) -> list[Reference]:
    """Each step is done for all entries before the next, so its code stays in the CPU's caches."""
    texts = [unwrap(raw) for raw, _ in entries]
    masks = [mask_identifiers(text, links) for text, (_, links) in zip(texts, entries, strict=True)]
    shapes = [shape_of(masked.text) for masked in masks]
    splits = [
        split_entry(shape, masked.arxiv_ids) for shape, masked in zip(shapes, masks, strict=True)
    ]
    single = [number for number, stretches in enumerate(splits) if len(stretches) == 1]
    single_works = iter(
        read_works([(storable(entries[n][0]), masks[n], shapes[n]) for n in single])
    )

    references = []
    for (raw, links), text, masked, stretches in zip(entries, texts, masks, splits, strict=True):
        if len(stretches) > 1:
            first, *others = _read_several([text[start:end] for start, end in stretches], links)
            entry = first._replace(raw=storable(raw), excerpt=first.raw, further_works=(*others,))
        elif masked.is_doi_linked:
            # The link may have settled where a broken DOI ends, which the text alone cannot.
            entry = next(single_works)._replace(supplied=("doi",))
        else:
            entry = next(single_works)
        references.append(entry)
    return references


def _read_several(texts: list[str], links: Sequence[str]) -> list[Reference]:
    masks = [mask_identifiers(_SAME_AUTHORS.sub("", text)) for text in texts]
    shapes = [shape_of(masked.text) for masked in masks]
    as_printed = read_works(zip(texts, masks, shapes, strict=True))
    works = list(accumulate(as_printed, _carried_over))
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
