"""The fields of one cited work, from its text with the identifiers masked."""

import re
from collections.abc import Iterable
from itertools import starmap

from resolvers.model.reference import Reference
from resolvers.parsing.authors.lists import AuthorList
from resolvers.parsing.authors.name_forms import Form
from resolvers.parsing.identifiers.masking import Masked, close_gaps
from resolvers.parsing.kinds import kind_of_work
from resolvers.parsing.readability import is_real_title
from resolvers.parsing.tagger.choices import choose_year
from resolvers.parsing.tagger.layout import Layout
from resolvers.parsing.tagger.model import load_model
from resolvers.parsing.text import shape_of, tidy
from resolvers.parsing.titles import Span, find_title_and_venue, title_text
from resolvers.parsing.venues import Venue
from resolvers.text.hyphens import rejoin_words

# A name that ends in an initial or "Jr.", whose full stop belongs to it.
_ENDS_IN_INITIAL = re.compile(r"(?:\b[A-Z]|[JS]r|Y[ua])\.$")
# The words of an organisation that stands as the author: "OpenAI", "World Health Organization".
_ORGANISATION = re.compile(
    r"[A-Za-z0-9~][^\x01`\"(\[]{1,120}?(?=,? et\.? al|[.,:;]* ?(?:[`\"(\[]|$)|[.,] [0-9]{4})"
)
# A year that is a field of its own: ", 2016.", "(2016)", ", June 2016".
_SET_OFF_YEAR = re.compile(r"(?<=[ (])[0-9]{4}[a-z]?(?:[.,;)]|$)")
_IN_RANGE = re.compile(r"(?<=[0-9]-)|[0-9]{4}-[0-9]{1,4}(?![0-9-])")
_DAY_OF_VISIT = re.compile(r"ccess|etriev|isited|iewed|[Cc]ited|onsult|cesso")


class _Reading:
    """One work's text, and the fields that have been read from it so far."""

    def __init__(self, raw: str, masked: Masked, shape: str) -> None:
        self._raw, self._masked = raw, masked
        self._text = tidy(close_gaps(masked.text))
        self._shape = shape if self._text == masked.text else shape_of(self._text)

    def find_authors(self) -> None:
        self._layout = Layout(self._shape, load_model().lexicon)

    def find_title_and_venue(self) -> None:
        self._title_span, self._venue = find_title_and_venue(self._layout)

    def read_title(self) -> None:
        title = title_text(self._text, *self._title_span) if self._title_span else None
        self._title = rejoin_words(title) if title and is_real_title(title) else None
        if self._title is None:
            self._title_span = None

    def read_year(self) -> None:
        self._year = _year(self._layout, self._title_span, self._venue)

    def reference(self) -> Reference:
        masked, layout, title_span, venue = (
            self._masked,
            self._layout,
            self._title_span,
            self._venue,
        )
        venue_name = _venue_name(self._text, venue)
        title_end = title_span[1] if title_span else layout.authors.end
        kind = None if venue_name and venue.page else kind_of_work(self._shape[title_end:])
        return Reference(
            self._raw,
            self._title,
            _author_names(self._text, layout, title_span, venue),
            self._year,
            masked.doi,
            masked.arxiv_id,
            masked.linked_doi,
            masked.linked_arxiv_id,
            masked.malformed,
            None if kind else venue_name,
            venue.volume,
            venue.page,
            masked.pmid,
            kind,
            masked.notice_dois,
        )


_STEPS = (
    _Reading.find_authors,
    _Reading.find_title_and_venue,
    _Reading.read_title,
    _Reading.read_year,
)


def read_works(texts: Iterable[tuple[str, Masked, str]]) -> list[Reference]:
    """Each work is given as its raw text, that text masked, and the shape of the masked text."""
    readings = list(starmap(_Reading, texts))
    for step in _STEPS:
        for reading in readings:
            step(reading)
    return [reading.reference() for reading in readings]


def _venue_name(text: str, venue: Venue) -> str | None:
    name = rejoin_words(text[venue.start : venue.end])
    if name.find(".") == len(name) - 1:
        name = name[:-1]  # The stop that ends a field, as no other word has one.
    return f"{name} {venue.series}".strip() or None


def _year(layout: Layout, title: Span | None, venue: Venue) -> int | None:
    """The tagger is asked only if the style leaves a doubt."""
    shape, years = layout.shape, layout.years()
    if not years:
        return None
    first = years[0]
    dates = sum(at < layout.authors.end for at in years) if layout.authors.dated else 0
    if dates == 1:
        return int(shape[first : first + 4])
    if venue.year and venue.volume and venue.page and not layout.authors.dated:
        return venue.year
    if venue.page and not layout.authors.dated:
        years = [at for at in years if not _IN_RANGE.match(shape, at)]
    printed = {shape[at : at + 4] for at in years}
    if len(printed) == 1:
        is_after_title = not title or years[-1] > title[1]
        is_set_off = is_after_title and _SET_OFF_YEAR.match(shape, years[-1])
        if is_set_off and not _DAY_OF_VISIT.search(shape, title[1] if title else 0):
            return int(printed.pop())
    return choose_year(layout, load_model(), years, title)


def _author_names(text: str, layout: Layout, title: Span | None, venue: Venue) -> tuple[str, ...]:
    authors = layout.authors
    spans = authors.spans
    next_field = title[0] if title else venue.start if venue.end > venue.start else None
    if next_field is not None and (not spans or spans[-1][1] > next_field):
        spans = _spans_before(next_field, authors, layout.shape, has_title=bool(title))
    names = [text[start:end] for start, end in spans]
    return tuple(
        [name if name[-1].isalpha() and "- " not in name else _trimmed(name) for name in names]
    )


def _spans_before(field: int, authors: AuthorList, shape: str, has_title: bool) -> list[Span]:
    """The names that stand before a field which the author list had run into."""
    spans = [(start, min(end, field)) for start, end in authors.spans if start < field]
    if spans or not has_title or authors.form is Form.SAME_AS_BEFORE:
        return spans
    organisation = _ORGANISATION.match(shape, 0, field)
    return [organisation.span()] if organisation else []


def _trimmed(name: str) -> str:
    name = name.rstrip(' ,;:`"“(')
    if not _ENDS_IN_INITIAL.search(shape_of(name[-4:])):
        name = name.rstrip(".")
    return rejoin_words(name)
