"""Whether a reference names the journal or the proceedings that a work appeared in."""

import re
from functools import lru_cache

from resolvers.matching.locators import Locator
from resolvers.matching.words import STOP_WORDS, fold

# The words of a venue, apart from the volume that may be glued to them: "Phys.Rev. D62".
_VENUE_WORD = re.compile(r"[^\W\d]+")
_VENUE_FILLER = STOP_WORDS | {"proceedings", "proc", "vol", "volume", "pp", "section", "series"}
# "Proceedings" alone is not enough: "Proc. Natl. Acad. Sci." is a journal.
_MEETING = re.compile(
    r"\b(?:conf|conference|symp|symposium|workshop|meeting|congress|in proc\w*)\b"
)
_JOURNAL = re.compile(r"\b(?:j|journal|trans|transactions|letters|lett|magazine|annals|record)\b")
# What a meeting's name may have or lack: "the Thirtieth Annual ACM International Conference on".
_MEETING_FILLER = re.compile(
    r"int(?:l|er\w*nal|ern)?|annu(?:al)?|conf(?:erence)?|symp(?:osium)?|meeting|advances|adv|acm|ieee"
    r"|cvf|st|nd|rd|th|first|second|third|(?:twen|thir|for|fif|six)ty|\w+(?:[efhnrx]|ie)th|\w"
)
# Where the name ends and the locator, the dates or the sponsors begin.
_AFTER_NAME = re.compile(r"[,:(]| - ")
# A meeting's short name: "CVPR", "NeurIPS"; not its publisher or country.
_ACRONYM = re.compile(r"\b(?!(?:ACM|IEEE|CVF|USA|SIAM|USENIX|IFIP|III)\b)[A-Z][A-Za-z]*[A-Z]{2}\b")
_SHORTEST_INITIALS = 4
# These bear the name of a meeting and have proceedings of their own.
_SIDE_EVENTS = ("workshop", "companion")


def has_venue_words(text: str) -> bool:
    return any(len(word) > 1 for word in _VENUE_WORD.findall(text))


def kind_of_venue(text: str) -> int:
    """1 if folded `text` speaks of a journal, -1 if of a meeting, 0 if of both or neither."""
    return bool(_JOURNAL.search(text)) - bool(_MEETING.search(text))


def kind_of_place(locator: Locator) -> int:
    """The same for a work, whose venue may be a bare acronym."""
    if not locator.venue:
        return 0
    return _kind_of_name(locator.venue) or (1 if locator.volume else -1)


@lru_cache(maxsize=1 << 12)
def _kind_of_name(venue: str) -> int:
    return kind_of_venue(fold(venue))


def names_venue(text: str, venue: str) -> bool:
    """Whether folded `text` names `venue` in full, in short or by its initials."""
    ours, theirs = _venue_words(text), _venue_words(fold(venue))
    if not theirs or not ours:
        return False
    if len(theirs) == 1:
        return theirs[0] in ours or (
            len(theirs[0]) > 2 and theirs[0] in "".join(word[0] for word in ours)
        )
    initials = "".join(word[0] for word in theirs)
    if initials in ours or (initials[:-1] in ours and theirs[-1] in ours):
        return True
    # The letter of a section may be left out, as in "Nucl. Phys. 461", but not changed.
    section = theirs.pop() if len(theirs[-1]) == 1 else ""
    for start in range(len(ours) - len(theirs) + 1):
        if all(map(_abbreviates, ours[start:], theirs)):
            following = "".join(ours[start + len(theirs) :][:1])
            if not section or len(following) != 1 or following == section:
                return True
    return False


def names_meeting(text: str, venue: str) -> bool:
    """The same for proceedings, whose full titles are too long for anyone to print."""
    # An editor's initial would pass for the "J." of a journal.
    text, folded = text.rpartition(" editors ")[2], venue.lower()
    if kind_of_venue(text) > 0 or any((side in text) != (side in folded) for side in _SIDE_EVENTS):
        return False
    subject, acronyms = _names_of_meeting(venue)
    ours = _subject(text)
    return not acronyms.isdisjoint(ours) or (
        " " in subject and names_venue(" ".join(ours), subject)
    )


@lru_cache(maxsize=1 << 12)
def _names_of_meeting(venue: str) -> tuple[str, frozenset[str]]:
    words = _subject(_AFTER_NAME.split(fold(venue))[0])
    acronyms = _subject(" ".join(_ACRONYM.findall(venue)).lower())
    if len(words) >= _SHORTEST_INITIALS:
        acronyms.append("".join(word[0] for word in words))
    return " ".join(words), frozenset(acronyms)


def _subject(name: str) -> list[str]:
    words = _VENUE_WORD.findall(name.replace("neurips", "nips"))
    return [word for word in words if not _is_meeting_filler(word)]


@lru_cache(maxsize=1 << 12)
def _is_meeting_filler(word: str) -> bool:
    return word in _VENUE_FILLER or _MEETING_FILLER.fullmatch(word) is not None


def _venue_words(text: str) -> list[str]:
    return [word for word in _VENUE_WORD.findall(text) if word not in _VENUE_FILLER]


def _abbreviates(one: str, other: str) -> bool:
    """Whether either word is short for the other, as "Rept" is for "Reports"."""
    if one[0] != other[0]:
        return False
    short, long = (one, other) if len(one) < len(other) else (other, one)
    letters = iter(long)
    return all(letter in letters for letter in short)
