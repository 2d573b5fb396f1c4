"""One reference string into a `Reference`."""

import re
from collections.abc import Sequence

from resolvers.model.reference import Reference
from resolvers.normalise import storable
from resolvers.parsing.fields import find_title, find_year
from resolvers.parsing.layout import Layout
from resolvers.parsing.model import load_model
from resolvers.parsing.name_forms import Form
from resolvers.parsing.printed_identifiers import GAP, take_identifiers
from resolvers.parsing.readability import is_real_title
from resolvers.parsing.text import shape_of, tidy, unwrap
from resolvers.text.hyphens import rejoin_words

# A name that ends in an initial or "Jr.", whose full stop belongs to it.
_ENDS_IN_INITIAL = re.compile(r"(?:\b[A-Z]|[JS]r|Y[ua])\.$")
# The words of an organisation that stands as the author: "OpenAI", "World Health Organization".
_ORGANISATION = re.compile(
    r"[A-Za-z0-9~][^\x01`\"(\[]{1,120}?(?=,? et\.? al|[.,:;]* ?(?:[`\"(\[]|$)|[.,] [0-9]{4})"
)
_QUOTE_PAIRS = {"“": "”", "‘": "’", "«": "»", "(": ")", "[": "]"}


def parse_reference(raw: str, links: Sequence[str] = ()) -> Reference:
    """`links` are the entry's hyperlink targets or hidden identifiers."""
    identifiers, rest = take_identifiers(unwrap(raw), links)
    text = tidy(rest)
    model = load_model()
    layout = Layout(shape_of(text), model.lexicon)
    title = find_title(layout, model)
    if title and not is_real_title(text[title[0] : title[1]]):
        title = None
    return Reference(
        storable(raw),
        _title_text(text, *title) if title else None,
        _author_names(text, layout, title[0] if title else None),
        find_year(layout, model, title),
        *identifiers,
    )


def _title_text(text: str, start: int, end: int) -> str | None:
    title = text[start:end].replace(GAP, " ").strip()
    following = text[end : end + 3]
    if following[:1] in "?!":
        title += following[:1]
    for opening, closing in _QUOTE_PAIRS.items():
        if closing in following and title.count(opening) > title.count(closing):
            title += closing
    if following[:1] == '"' and title.count('"') % 2:
        title += '"'
    # A title that opens with a quotation has lost the opening mark: “Hello” said the robot.
    if "”" in title and "“" not in title.partition("”")[0]:
        title = "“" + title
    elif text[:start].rstrip().endswith('"') and title.count('"') % 2:
        title = '"' + title
    return rejoin_words(title) or None


def _author_names(text: str, layout: Layout, title_start: int | None) -> tuple[str, ...]:
    spans, shape = layout.authors.spans, layout.shape
    if title_start is not None:
        spans = [(start, min(end, title_start)) for start, end in spans if start < title_start]
        if not spans and layout.authors.form != Form.SAME_AS_BEFORE:
            organisation = _ORGANISATION.match(shape, 0, title_start)
            spans = [organisation.span()] if organisation else []
    return tuple([_name_text(text[start:end]) for start, end in spans])


def _name_text(name: str) -> str:
    if not name[-1].isalpha():
        name = name.rstrip(' ,;:`"“(')
        if not _ENDS_IN_INITIAL.search(shape_of(name)):
            name = name.rstrip(".")
    return rejoin_words(name)
