"""How well a work's title fits some stretch of a reference's text."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from rapidfuzz import fuzz

from resolvers.matching import thresholds
from resolvers.matching.compare.wording import (
    differ_in_number,
    is_numeral,
    negates,
    new_words,
    part_number,
    swaps_symbol,
)
from resolvers.matching.printed import PrintedReference
from resolvers.matching.titles import (
    comparable_title,
    split_subtitle,
    title_letters,
    without_remark,
)
from resolvers.matching.words import fold, words_of
from resolvers.model.work import Work
from resolvers.normalise import squeeze
from resolvers.text.venue_starts import SQUEEZED_VENUE_STARTS

# Enough of a title's end to tell where in the reference it would lie.
_ANCHOR_LETTERS = 12
# Only saves time: far below any similarity that counts.
_HOPELESS_SIMILARITY = 55
# So that a title which matches half of the printed one ranks below one that matches all.
_HALF_TITLE_PENALTY = 10
# A title cut off at its end has at least lost no word from its middle.
_CUT_OFF_BONUS = 3
# Inside a parsed title, a title can start after the last author's full stop or after a name.
_BEFORE_TITLE = ("", ".", ":", "?", "!", "-")
# What can follow a title with no punctuation between them.
_AFTER_TITLE = (*SQUEEZED_VENUE_STARTS, "andreferences")


class TitleLevel(IntEnum):
    """How far the titles agree; more is better."""

    # Another title, or none.
    ABSENT = 0
    # Some words differ.
    REWORDED = 1
    # One side lacks the subtitle.
    PARTIAL = 2
    # The same words, but for typing errors.
    DAMAGED = 3
    EXACT = 4


class TitleMatch(NamedTuple):
    """The stretch of `PrintedReference.letters` that is most like a title, and how like."""

    level: TitleLevel
    similarity: float = 0
    start: int = 0
    end: int = 0
    # Whether a number, symbol or negation differs: Part I and Part II, GPT-3 and GPT-4, W and Z.
    renumbered: bool = False
    # Whether each title has a word that the other lacks.
    substituted: bool = False


_ABSENT = TitleMatch(TitleLevel.ABSENT)


def compare_title(printed: PrintedReference, work: Work, min_similarity: float) -> TitleMatch:
    """Looks for the whole title, then for a damaged one, then for one half of it."""
    letters = title_letters(work)
    if letters and letters == printed.title and (whole := _find_whole(printed, letters)):
        return whole
    title = comparable_title(work)
    if not letters or _is_plainly_absent(printed, title, letters):
        return _ABSENT
    if whole := _find_whole(printed, letters):
        return whole
    similar = _find_similar(printed, work, letters, min_similarity)
    if similar.level is TitleLevel.DAMAGED:
        return similar
    half = _find_half(printed, title, len(letters))
    if half and (half.level > similar.level or half.renumbered):
        return half
    return similar


def is_far_from_text(printed: PrintedReference, letters: str, similarity: float) -> bool:
    """Whether a title is unlike the parsed one, and neither of its ends is anywhere in the text."""
    text = printed.letters
    has_end = letters[:_ANCHOR_LETTERS] in text or letters[-_ANCHOR_LETTERS:] in text
    return similarity < _HOPELESS_SIMILARITY and not has_end


def _is_plainly_absent(printed: PrintedReference, title: str, letters: str) -> bool:
    """A short cut for the authors' other papers, which their names bring up."""
    if not is_far_from_text(printed, letters, fuzz.ratio(letters, printed.likely_title)):
        return False
    main, subtitle = split_subtitle(title)
    text = printed.letters
    return not subtitle or not (squeeze(main) in text or squeeze(subtitle) in text)


def _find_whole(printed: PrintedReference, letters: str) -> TitleMatch | None:
    start = _find_between_cuts(printed, letters)
    if start < 0:
        return None
    end = start + len(letters)
    if part_number(printed.clause_after(end)) not in (None, "1"):
        return TitleMatch(TitleLevel.PARTIAL, _partial_similarity(1), start, end, renumbered=True)
    if printed.mark_inside_title(start) not in _BEFORE_TITLE:
        return None
    if _is_half_of_printed_title(printed, start, end):
        similarity = _partial_similarity(len(letters) / len(printed.title))
        return TitleMatch(TitleLevel.PARTIAL, similarity, start, end)
    return TitleMatch(TitleLevel.EXACT, 100, start, end)


def _is_half_of_printed_title(printed: PrintedReference, start: int, end: int) -> bool:
    """Whether the parsed title goes on beyond this stretch, with words that are no venue."""
    if printed.mark_inside_title(start) not in ("", "."):
        return True
    goes_on = bool(printed.mark_inside_title(end))
    return goes_on and not printed.letters.startswith(_AFTER_TITLE, end)


def _find_half(printed: PrintedReference, title: str, length: int) -> TitleMatch | None:
    """The title without its closing remark, its subtitle, or the name before its colon."""
    main, subtitle = split_subtitle(title)
    if not subtitle:
        return None
    bare = without_remark(title)
    for kept, dropped in ((bare, title[len(bare) :]), (main, subtitle), (subtitle, main)):
        letters = squeeze(kept)
        if len(letters) < thresholds.MIN_MAIN_TITLE_LETTERS:
            continue
        start = _find_between_cuts(printed, letters)
        if start < 0 or printed.mark_inside_title(start) not in _BEFORE_TITLE:
            continue
        end = start + len(letters)
        printed_part = part_number(printed.clause_after(end))
        dropped_part = part_number(squeeze(split_subtitle(dropped)[0]))
        renumbered = (printed_part or "1") != (dropped_part or "1")
        if not printed_part and _is_half_of_printed_title(printed, start, end):
            # The other half is not dropped but replaced.
            similarity: float = thresholds.MIN_REWORDED_SIMILARITY
            return TitleMatch(TitleLevel.REWORDED, similarity, start, end, renumbered, True)
        similarity = _partial_similarity(len(letters) / length)
        return TitleMatch(TitleLevel.PARTIAL, similarity, start, end, renumbered)
    return None


def _partial_similarity(share: float) -> float:
    """From 70 to 90, so that a partial title ranks below a whole one, however long."""
    return 70 + 20 * share


def _find_between_cuts(printed: PrintedReference, letters: str) -> int:
    """Where these letters stand as whole clauses, or -1."""
    if letters == printed.title:
        return printed.title_start
    text = printed.letters
    start = text.find(letters)
    while start >= 0:
        end = start + len(letters)
        ends_clause = end in printed.cuts or text.startswith(_AFTER_TITLE, end)
        if start in printed.cuts and ends_clause:
            break
        start = text.find(letters, start + 1)
    return start


def _find_similar(
    printed: PrintedReference, work: Work, letters: str, min_similarity: float
) -> TitleMatch:
    """The stretch that is most like the title, letter by letter."""
    after_names = printed.end_of_names_in_title(work.authors)
    scored = [
        (fuzz.ratio(letters, printed.letters[start:end]), start, end)
        for start, end in set(_possible_stretches(printed, letters, after_names))
        if printed.mark_inside_title(start) in _BEFORE_TITLE or start == after_names
    ]
    similarity, start, end = max(scored, default=(0, 0, 0))
    level = TitleLevel.DAMAGED if similarity >= min_similarity else TitleLevel.REWORDED
    if level is TitleLevel.REWORDED and (cut_off := _find_cut_off(printed, letters, after_names)):
        return _compare_words(printed, work, cut_off)
    if similarity < thresholds.MIN_REWORDED_SIMILARITY:
        return _ABSENT
    if _is_half_of_printed_title(printed, 0 if start == after_names else start, end):
        level = min(level, TitleLevel.PARTIAL)
        similarity -= _HALF_TITLE_PENALTY
    return _compare_words(printed, work, TitleMatch(level, similarity, start, end))


def _find_cut_off(printed: PrintedReference, letters: str, after_names: int) -> TitleMatch | None:
    """The parsed title, if it is the start of this one."""
    start, end = after_names or printed.title_start, printed.title_end
    if end - start < thresholds.MIN_TELLING_TITLE_LETTERS:
        return None
    if not letters.startswith(printed.letters[start:end]):
        return None
    similarity = _contained_similarity(end - start) + _CUT_OFF_BONUS
    return TitleMatch(TitleLevel.REWORDED, similarity, start, end)


def _compare_words(printed: PrintedReference, work: Work, by_letters: TitleMatch) -> TitleMatch:
    """Refines a match by its words: letters cannot tell a typing error from another word."""
    level, similarity = by_letters.level, by_letters.similarity
    start, end = by_letters.start, by_letters.end
    ours = printed.words_in(start, end)
    theirs = words_of(fold(comparable_title(work)))
    if is_numeral(theirs[-1]) and is_numeral(following := printed.clause_after(end)):
        ours.append(following)
    added, dropped = new_words(ours, theirs), new_words(theirs, ours)
    substituted = bool(added and dropped)
    if added or dropped:
        level = TitleLevel.REWORDED
    if level is TitleLevel.REWORDED and not substituted:
        shared_letters = min(end - start, sum(map(len, theirs)))
        similarity = max(similarity, _contained_similarity(shared_letters))
    renumbered = (
        differ_in_number(ours, theirs) or swaps_symbol(added, dropped) or negates(added, dropped)
    )
    return TitleMatch(level, similarity, start, end, renumbered, substituted)


def _contained_similarity(shared_letters: int) -> float:
    """From 70 to 88, for titles in which words are only moved, lost or gained."""
    return min(70 + shared_letters / 2.5, 88)


def _possible_stretches(
    printed: PrintedReference, letters: str, after_names: int
) -> Iterator[tuple[int, int]]:
    """Where the title may lie: where the parser says, or wherever one of its ends is found."""
    if likely := printed.likely_title:
        start = printed.letters.find(likely)
        yield start, start + len(likely)
        if after_names:
            yield after_names, start + len(likely)
    start = printed.letters.find(letters[:_ANCHOR_LETTERS])
    if start >= 0:
        for end in printed.cuts_around(start + len(letters)):
            yield printed.cuts_around(start)[0], end
    tail = printed.letters.find(letters[-_ANCHOR_LETTERS:])
    if tail >= 0:
        end = tail + min(_ANCHOR_LETTERS, len(letters))
        for start in printed.cuts_around(end - len(letters)):
            yield start, printed.cuts_around(end)[-1]
