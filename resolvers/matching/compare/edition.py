"""Whether a reference names another edition, release or volume than a work's."""

import re

from resolvers.matching.compare.wording import as_digits, is_numeral
from resolvers.matching.printed import PrintedReference
from resolvers.matching.titles import comparable_title
from resolvers.matching.words import fold, words_of
from resolvers.model.kinds import WorkKind
from resolvers.model.work import Work

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
# "3rd ed.", "Second Edition", "2nd edn".
_EDITION = re.compile(rf"\b(\d\d?|{'|'.join(_ORDINALS)})(?:st|nd|rd|th)?\.? ed(?:n|ition)?\b")
# "Version 3.2", "v1.0.4", "release 7".
_RELEASE = re.compile(r"\b(?:(?:version|release|ver\.?):? ?v?|v\.? ?)(\d+(?:[.-]\d+)*)")
_RELEASE_NUMBER = re.compile(r"\d+(?:[.-]\d+)*")
# One volume of a set, straight after its title: "Vol. 2", "volume II", "Band 3".
_VOLUME_OF_SET = re.compile(r"(?:vol|volume|band|bd|tome|part) (\w+)\b(?! of\b)")


def is_other_edition(printed: PrintedReference, work: Work) -> bool:
    """Whether both say which edition of a book they are, and say differently."""
    title = comparable_title(work)
    if not work.edition and "dition" not in title:
        return False
    ours = _EDITION.search(printed.folded)
    theirs = _EDITION.search(fold(f"{work.edition or ''} edition. {title}"))
    return bool(ours and theirs and _ordinal(ours[1]) != _ordinal(theirs[1]))


def is_other_release(printed: PrintedReference, work: Work) -> bool:
    """The same for software and data. "3" may stand for "3.2", and "3.2" for "3.2.0"."""
    if not work.version:
        return False
    # The last, as the title may hold a number of its own.
    ours = _RELEASE.findall(printed.without_addresses)[-1:]
    theirs = _RELEASE_NUMBER.search(work.version)
    if not ours or not theirs:
        return False
    pairs = zip(re.split("[.-]", ours[0]), re.split("[.-]", theirs[0]), strict=False)
    return any(one != other for one, other in pairs)


def is_other_volume(printed: PrintedReference, title_end: int, work: Work) -> bool:
    """Whether the words after a book's title name another volume of the set than the work."""
    if work.kind != WorkKind.BOOK and (work.venue or work.arxiv_id):
        return False
    ours = _VOLUME_OF_SET.match(printed.text_after(title_end))
    if not ours or not is_numeral(ours[1]):
        return False
    last_word = words_of(fold(comparable_title(work)))[-1]
    theirs = last_word if is_numeral(last_word) else fold(work.volume or "")
    return is_numeral(theirs) and as_digits(theirs) != as_digits(ours[1])


def _ordinal(word: str) -> str:
    return str(_ORDINALS.index(word) + 1) if word in _ORDINALS else word
