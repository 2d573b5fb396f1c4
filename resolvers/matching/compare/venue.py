"""Whether a reference names the journal or the proceedings that a work appeared in."""

from enum import IntEnum
from functools import lru_cache
from itertools import chain

from rapidfuzz import fuzz

from resolvers.matching import thresholds
from resolvers.matching.compare.kind import BOOK_WORDS
from resolvers.matching.venues import (
    VenueKind,
    VenueName,
    abbreviate,
    contains,
    is_abbreviation,
    venue_name,
)
from resolvers.matching.words import STOP_WORDS
from resolvers.normalise import squeeze


class VenueLevel(IntEnum):
    """How far the venues agree; more is better."""

    # Both are plain enough to tell that they are two venues.
    DIFFERENT = 0
    UNKNOWN = 1
    # One name holds the other, which may be a subtitle more or a sister journal.
    RELATED = 2
    SAME = 3


@lru_cache(maxsize=1 << 14)
def compare_venues(printed: str, held: str, on_letter_page: bool = False) -> VenueLevel:
    """Compares two names. On a page such as "L23", a journal may stand for its Letters."""
    ours, theirs = venue_name(printed), venue_name(held)
    if not ours.all_words or not theirs.all_words or ours.is_preprint_server:
        return VenueLevel.UNKNOWN
    if ours.all_words == theirs.all_words:
        return VenueLevel.SAME
    if theirs.kind is VenueKind.CONFERENCE and _prints_acronym(ours, theirs):
        return VenueLevel.SAME
    if on_letter_page and abbreviate(ours.parent_words, theirs.parent_words):
        return VenueLevel.SAME
    level = _compare_as_journals(ours, theirs)
    if level is VenueLevel.UNKNOWN:
        level = _compare_as_conferences(ours, theirs)
    if level is VenueLevel.UNKNOWN and _have_other_subjects(ours, theirs):
        level = VenueLevel.DIFFERENT
    if level is VenueLevel.DIFFERENT and _may_reprint(ours, theirs):
        return VenueLevel.UNKNOWN
    return level


def is_named_in(text: str, held: str) -> bool:
    """Whether words in which the parser found no venue, or a wrong one, hold this name."""
    ours, theirs = VenueName(text), venue_name(held)
    if _may_be_side_event(ours, theirs) or _differ_in_kind(ours, theirs):
        return False
    if not theirs.acronyms.isdisjoint(ours.all_words):
        return True
    if any(venue_name(word).journal == theirs.journal for word in ours.subject if theirs.journal):
        return True
    words = [word for word in ours.all_words if len(word) == 1 or word not in STOP_WORDS]
    if theirs.kind is VenueKind.CONFERENCE:
        return len(theirs.main_subject) > 1 and contains(ours.subject, theirs.main_subject)
    return len(theirs.words) > 1 and contains(words, theirs.words)


def _prints_acronym(ours: VenueName, conference: VenueName) -> bool:
    """A short cut for the usual case, in which a conference's acronym is among the words."""
    is_bare = len(conference.all_words) == 1 and conference.all_words[0] in ours.all_words
    return is_bare and not ours.is_side_event and ours.kind is not VenueKind.JOURNAL


def _differ_in_kind(ours: VenueName, theirs: VenueName) -> bool:
    """Many a journal has the name of a conference, less a word or two."""
    return bool(ours.kind and theirs.kind) and ours.kind is not theirs.kind


def _may_be_side_event(ours: VenueName, theirs: VenueName) -> bool:
    """Whether one may be a conference, and the other a workshop that bears its name."""
    if ours.is_side_event == theirs.is_side_event:
        return False
    # Catalogs give a workshop that stands alone by its bare acronym.
    return theirs.is_side_event or bool(theirs.conferences) or theirs.kind is not None


def _compare_as_journals(ours: VenueName, theirs: VenueName) -> VenueLevel:
    """Word by word, as journals are abbreviated."""
    if ours.journal and theirs.journal:
        # Before it was split, and in careless references since, a journal has no section.
        one_lacks_section = ours.stem == theirs.stem and not (ours.section and theirs.section)
        return VenueLevel.RELATED if one_lacks_section else VenueLevel.DIFFERENT
    if _differ_in_kind(ours, theirs):
        return VenueLevel.UNKNOWN
    shorter, longer = sorted((ours.stem, theirs.stem), key=len)
    if len(shorter) == 1:
        overlap = shorter == longer[:1] or (len(shorter[0]) > 2 and abbreviate(shorter, longer))
    else:
        overlap = contains(longer, shorter)
    if not overlap:
        by_initials = _is_acronym(ours, theirs) or _is_acronym(theirs, ours)
        return VenueLevel.SAME if by_initials else VenueLevel.UNKNOWN
    if ours.section and theirs.section and ours.section != theirs.section:
        return VenueLevel.DIFFERENT
    if ours.is_letters != theirs.is_letters or ours.is_supplement != theirs.is_supplement:
        return VenueLevel.DIFFERENT
    if len(shorter) == len(longer) and ours.is_side_event == theirs.is_side_event:
        return VenueLevel.SAME
    if VenueKind.CONFERENCE in (ours.kind, theirs.kind):
        return VenueLevel.UNKNOWN
    return VenueLevel.RELATED


def _is_acronym(short: VenueName, full: VenueName) -> bool:
    """The general rule: each capital starts a word, as in "JCTC" and "NuPhB"."""
    if short.journal or short.conferences or len(short.spelt_out) <= len(short.stem):
        return False
    return abbreviate(short.spelt_out, full.words) or abbreviate(short.spelt_out, full.stem)


def _compare_as_conferences(ours: VenueName, theirs: VenueName) -> VenueLevel:
    """By acronym or subject, as the full titles of proceedings are too long to print."""
    if _differ_in_kind(ours, theirs):
        return VenueLevel.UNKNOWN
    shared = (
        not ours.acronyms.isdisjoint(theirs.acronyms)
        or not ours.conferences.isdisjoint(theirs.conferences)
    )  # fmt: skip
    if not shared and ours.conferences and theirs.conferences:
        return VenueLevel.DIFFERENT
    if _may_be_side_event(ours, theirs):
        return VenueLevel.UNKNOWN
    if shared or abbreviate(ours.main_subject, theirs.main_subject):
        return VenueLevel.SAME
    if _gives_initials(ours, theirs) or _gives_initials(theirs, ours):
        return VenueLevel.SAME
    if _holds_subject(ours, theirs) or _holds_subject(theirs, ours):
        return VenueLevel.RELATED
    return VenueLevel.UNKNOWN


def _gives_initials(one: VenueName, other: VenueName) -> bool:
    """Whether an acronym of `one` is made of the initials of `other`, with or without "IC"."""
    of_subject = "".join(word[0] for word in other.main_subject)
    of_name = "".join(word[0] for word in other.stem if not word.startswith("sig"))
    return any(
        len(acronym) > 2
        and (of_name.endswith(acronym) or (len(of_subject) > 2 and acronym.endswith(of_subject)))
        for acronym in one.acronyms
    )


def _holds_subject(one: VenueName, other: VenueName) -> bool:
    return len(other.main_subject) > 1 and contains(one.subject, other.main_subject)


def _have_other_subjects(ours: VenueName, theirs: VenueName) -> bool:
    """Whether both are spelt out or listed, and have few words in common."""
    if not ours.acronyms.isdisjoint(theirs.acronyms):
        return False
    if not ours.conferences.isdisjoint(theirs.conferences):
        return False
    if not theirs.acronyms.isdisjoint(ours.all_words):
        return False
    if not ours.kind and not BOOK_WORDS.isdisjoint(ours.all_words):
        return False  # The publisher, printed in the venue's place.
    if _is_damaged_name(ours, theirs):
        return False
    our_subjects, their_subjects = _subjects(ours), _subjects(theirs)
    if not our_subjects or not their_subjects:
        return False
    starts = [subject[0] for subject in their_subjects if subject]
    if _shared_percent(our_subjects[-1][:1], starts) and not ours.conferences and not ours.journal:
        return False  # It may be the same name, cut short.
    held = [*theirs.subject, *chain.from_iterable(their_subjects)]
    shared = max(_shared_percent(subject, held) for subject in our_subjects)
    if theirs.journal or theirs.conferences:
        return shared <= thresholds.MAX_OTHER_VENUE_SHARED_PERCENT
    # An unlisted venue may have a longer name than the catalog gives it.
    shared = max(shared, _shared_percent(their_subjects[0], ours.subject))
    return shared < thresholds.MAX_OTHER_VENUE_SHARED_PERCENT


def _is_damaged_name(ours: VenueName, theirs: VenueName) -> bool:
    """Whether a listed conference's name is there but for a few letters, as scans leave it."""
    letters = squeeze(ours.folded)
    names = (squeeze(name) for known in theirs.conferences for name in known.names)
    needed = thresholds.MIN_EMBEDDED_SIMILARITY
    return any(
        len(name) <= len(letters) and fuzz.partial_ratio(name, letters, score_cutoff=needed)
        for name in names
    )


def _subjects(name: VenueName) -> list[list[str]]:
    """What the venue is about, in each of its names. None for an unlisted acronym."""
    listed = [venue_name(one).subject for known in name.conferences for one in known.names]
    spelt = [word for word in name.main_subject if word not in name.acronyms]
    if name.journal:
        spelt = name.subject
    return [*listed, spelt] if spelt else listed


def _shared_percent(ours: list[str], theirs: list[str]) -> float:
    shared = sum(any(_is_same_word(one, other) for other in theirs) for one in ours)
    return 100 * shared / max(len(ours), 1)


def _is_same_word(one: str, other: str) -> bool:
    is_misspelt = fuzz.ratio(one, other) >= thresholds.MIN_MISSPELT_WORD_SIMILARITY
    return is_misspelt or is_abbreviation(one, other)


def _may_reprint(ours: VenueName, theirs: VenueName) -> bool:
    """Whether one paper could rightly be cited under both names."""
    if theirs.is_side_event or theirs.is_preprint_server:
        return True
    return ours.is_proceedings_series or theirs.is_proceedings_series
