"""A quick way to read the tidy author lists that most references have.

One pattern checks a whole list, where `lists.read_any_list` weighs each name in each form. It
accepts a list only if its end is beyond doubt, and then both give the same names.
"""

import re
from typing import NamedTuple

from resolvers.parsing.authors.name_forms import Form
from resolvers.text.name_words import PARTICLE
from resolvers.text.years import YEAR_DIGITS


class NameList(NamedTuple):
    form: Form
    # Where each name starts and ends.
    spans: list[tuple[int, int]]
    # Whether "and" or "et al." showed where the list ends.
    closed: bool
    end: int


_WORD = r"[A-Z][a-z]++(?:-?[A-Z][a-z]++|-[a-z]++)?+"
_FAMILY = rf"(?:{PARTICLE}{{1,2}})?{_WORD}"
_INITIALS = r"[A-Z]\.(?:[ -]?[A-Z]\.){0,3}+"
_DATE = rf"\(?{YEAR_DIGITS}[a-z]?[.,)]"
# Two words that no name is made of: "On the", "Deep learning".
_SENTENCE = rf"[A-Z][a-z-]*+ (?!and |et |{PARTICLE})[a-z]{{2}}"


class _PlainForm(NamedTuple):
    name: str
    # What must follow the list if "and" stands before its last name, and what otherwise.
    after_closed_list: str
    after_open_list: str


_FORMS = {
    Form.INITIALS_FIRST: _PlainForm(
        # "Yu." and "Ch." may be initials too.
        name=rf"{_INITIALS} ?(?!(?:Y[au]|[A-Z]h)\.){_FAMILY}",
        after_closed_list=r"[.,] (?!and |[JS]r)",
        after_open_list=rf"[.,] {_SENTENCE}|, (?:`|Phys\.|Nucl\.|JHEP)",
    ),
    Form.GIVEN_FIRST: _PlainForm(
        name=rf"{_WORD}(?: [A-Z]\.?(?= )| {_WORD}(?= [A-Z])){{0,2}}+ (?!Collab){_FAMILY}",
        after_closed_list=r"\. ",
        after_open_list=rf"\. {_DATE}",
    ),
    Form.COMMA_INITIALS: _PlainForm(
        name=rf"{_FAMILY}, {_INITIALS}",
        after_closed_list=rf",? {_DATE}|: ",
        after_open_list=rf",? {_DATE}|: ",
    ),
    Form.TRAILING_INITIALS: _PlainForm(
        name=rf"{_FAMILY} [A-Z]{{1,3}}+",
        after_closed_list=rf" {_DATE}",
        after_open_list=rf" {_DATE}|: |(?<=[A-Z]{{2}})\. {_SENTENCE}",
    ),
}
_PATTERNS = [
    (
        form,
        re.compile(name),
        re.compile(
            rf"(?P<names>{name}(?:, {name})*+(?P<last>,? (?:and|&) {name})?+)"
            rf"(?(last)(?={after_last})|(?:(?P<others>,? et al\.)|(?={after_other})))"
        ),
    )
    for form, (name, after_last, after_other) in _FORMS.items()
]


def read_plain_list(shape: str) -> NameList | None:
    for form, name, whole_list in _PATTERNS:
        if found := whole_list.match(shape):
            spans = [each.span() for each in name.finditer(shape, 0, found.end("names"))]
            return NameList(form, spans, bool(found["last"] or found["others"]), found.end())
    return None
