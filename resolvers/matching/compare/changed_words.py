"""Whether a printed title has other words than a work's, as opposed to damaged ones."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from resolvers.latex import GREEK
from resolvers.matching import thresholds
from resolvers.matching.compare.wording import new_words
from resolvers.matching.titles import without_remark
from resolvers.matching.words import fold, words_of

# A glyph that a PDF reader could not name, or a full stop, at which fields were run together.
_SIGN_OF_DAMAGE = re.compile(r"\N{REPLACEMENT CHARACTER}|\w\w\. |&\w+;")
# A publisher's own markup, left in a catalog's title.
_TAG = re.compile(r"</?[A-Za-z_]{2,}>")
# PDF readers drop these.
_LIGATURE = re.compile(r"ff[il]?|f[il]")
# Styles and catalogs spell these out or not, as they please.
_NOT_WORDS = frozenset({"part", *(name.lower() for name in GREEK)})


class _Change(NamedTuple):
    ours: list[str]
    theirs: list[str]
    is_at_edge: bool


def changes_words(printed: str, held: str) -> bool:
    """Whether a word of the title is replaced, added or left out.

    Words lost at either end are an abbreviation, and words gained there may be the authors' or
    the venue's. Symbols and formulas are typeset in too many ways to count.
    """
    if _SIGN_OF_DAMAGE.search(printed) and not _SIGN_OF_DAMAGE.search(held):
        return False
    held = _TAG.sub(" ", held)
    ours, theirs = words_of(fold(printed)), words_of(fold(without_remark(held) or held))
    unshared = {*new_words(ours, theirs), *new_words(theirs, ours)} - _NOT_WORDS
    for change in _changes(ours, theirs):
        if _is_plural(change):
            return True
        if _is_damage(change) or _is_cut_or_run_on(change):
            continue
        words = unshared.intersection(change.ours + change.theirs)
        if any(len(word) > thresholds.MAX_SYMBOL_LETTERS and word.isalpha() for word in words):
            return True
    return False


def _changes(ours: list[str], theirs: list[str]) -> Iterator[_Change]:
    """The stretches between the words that both titles have."""
    edits = Levenshtein.opcodes(ours, theirs)
    for is_equal, group in groupby(edits, key=lambda edit: edit.tag == "equal"):
        if not is_equal:
            run = list(group)
            start, end = run[0].src_start, run[-1].src_end
            held = theirs[run[0].dest_start : run[-1].dest_end]
            yield _Change(ours[start:end], held, start == 0 or end == len(ours))


def _is_plural(change: _Change) -> bool:
    """Whether "model" stands for "models", or the reverse. No damage does that."""
    if len(change.ours) != 1 or len(change.theirs) != 1:
        return False
    shorter, longer = sorted(change.ours + change.theirs, key=len)
    return longer == f"{shorter}s" and len(shorter) > thresholds.MAX_SYMBOL_LETTERS


def _is_cut_or_run_on(change: _Change) -> bool:
    """Whether one title just starts earlier or ends later than the other, even within a word."""
    shorter, longer = sorted(("".join(change.ours), "".join(change.theirs)), key=len)
    return change.is_at_edge and shorter in longer


def _is_damage(change: _Change) -> bool:
    if len(change.theirs) == 1 < len(change.ours) and all(
        w in change.theirs[0] for w in change.ours
    ):
        return True  # The catalog has run them together.
    ours, theirs = (_LIGATURE.sub("", "".join(words)) for words in (change.ours, change.theirs))
    return Levenshtein.distance(ours, theirs) <= thresholds.MAX_DAMAGED_LETTERS
