"""Lists of `name = value`, as BibTeX entries, amsrefs entries and biblatex names hold them."""

import re
from collections.abc import Iterator, Mapping

from producer.extraction.entries import check_length
from producer.extraction.tex.syntax import skip_space
from resolvers.text.braces import outside_braces

# A field's name, or a line that someone commented out, or the brace that ends the entry.
FIELD_NAME = re.compile(r"%.*|(?<![\w:.+-])(?P<name>[\w:.+-]++)\s*+=|(?P<end>\})")
# A number or the name of an @string: year = 2019, journal = jacm.
BARE_VALUE = re.compile(r'[^\s,#{}()"%]+')
# BibTeX counts every brace, even "\{"; biber and people write \" inside quotes.
BRACE_OR_QUOTE = re.compile(r'\\"|[{}"]')


def read_pairs(text: str, strings: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Lower-case names with their values. A missing comma between two fields is forgiven."""
    position = 0
    while (match := FIELD_NAME.search(text, position)) and not match["end"]:
        position = match.end()
        if match["name"]:
            value, position = read_value(text, position, strings)
            yield match["name"].lower(), value


def read_value(text: str, position: int, strings: Mapping[str, str]) -> tuple[str, int]:
    """A value, which "#" may join from several pieces, and where it ends."""
    value, position = _piece(text, skip_space(text, position), strings)
    while text.startswith("#", joint := skip_space(text, position)):
        check_length(value)
        piece, position = _piece(text, skip_space(text, joint + 1), strings)
        value += piece
    return value, position


def _piece(text: str, start: int, strings: Mapping[str, str]) -> tuple[str, int]:
    if bare := BARE_VALUE.match(text, start):
        return strings.get(bare[0].lower(), bare[0]), bare.end()
    closer = {"{": "}", '"': '"'}.get(text[start : start + 1])
    if closer is None:
        return "", start
    for mark in outside_braces(BRACE_OR_QUOTE, text, start + 1):
        if mark[0] == closer:
            return text[start + 1 : mark.start()], mark.end()
    return text[start + 1 :], len(text)
