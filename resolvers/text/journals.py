"""The journals and conferences that are known by name, from the lists in words/."""

import re
from typing import NamedTuple

from resolvers.normalise import squeeze
from resolvers.text.word_lists import read_word_list

# The look-behinds come last because `re` searches much faster for a pattern that starts with text.
_OPTIONAL_WORD = re.compile(r"the (?<!\wthe )|of (?<!\wof )")


class Conference(NamedTuple):
    acronyms: tuple[str, ...]
    names: tuple[str, ...]


def full_journal_name(name: str) -> str | None:
    """The full name of a listed journal, from any of its names: "ApJ", "apj", "Astrophys. J."."""
    return _JOURNALS.get(_spelling(name))


def is_journal_name(text: str) -> bool:
    return _spelling(text) in _JOURNALS


def _spelling(name: str) -> str:
    return squeeze(_OPTIONAL_WORD.sub("", name.lower()).replace("&", "and"))


def _read_lines(list_name: str) -> list[list[str]]:
    return [line.split(" | ") for line in read_word_list(list_name)]


_JOURNALS = {_spelling(name): names[0] for names in _read_lines("journals") for name in names}
CONFERENCES = tuple(
    Conference(tuple(acronyms.split()), tuple(names))
    for acronyms, *names in _read_lines("conferences")
)
