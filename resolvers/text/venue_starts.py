"""The words that say "a venue starts here": "In Proceedings of", "arXiv preprint"."""

import re

from resolvers.normalise import squeeze
from resolvers.text.word_lists import read_word_list

_PHRASES = read_word_list("venue_starts")
# Squeezed, a shorter phrase would be the start of ordinary words: "CoRR" of "correlation".
_SHORTEST_SQUEEZED = 5


def _loosely(phrase: str) -> str:
    """Styles put a colon or a stop between the words, and PDF readers lose the space."""
    return r"[.:]? ?".join(map(re.escape, phrase.split())) + ("" if phrase[-1] == "." else r"\b")


# For printed text, in any case.
VENUE_START = re.compile(rf"(?i:{'|'.join(map(_loosely, _PHRASES))})")
# For squeezed text: `letters.startswith(SQUEEZED_VENUE_STARTS)`.
SQUEEZED_VENUE_STARTS = tuple(
    letters for letters in map(squeeze, _PHRASES) if len(letters) >= _SHORTEST_SQUEEZED
)
