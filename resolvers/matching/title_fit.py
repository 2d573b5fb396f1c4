"""How well a work's title fits some stretch of a reference."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from rapidfuzz import fuzz

from resolvers.matching.cited import Cited
from resolvers.matching.text import fold, words_of
from resolvers.matching.titles import full_title, split_subtitle, without_remark
from resolvers.matching.wording import (
    differ_in_number,
    is_numeral,
    new_words,
    part_number,
    swaps_symbol,
)
from resolvers.model.work import Work
from resolvers.normalise import squeeze

# Below this similarity two titles are simply different.
_REWORDED_SIMILARITY = 65
_UNRELATED_SIMILARITY = 55
_HALF_TITLE_PENALTY = 10
_CUT_OFF_BONUS = 3
# Enough of a title's end to tell where in the reference it would lie.
_ANCHOR = 12
_SHORTEST_PART = 4
_SHORTEST_START = 20
# Inside a parsed title, a title can start after the last author's full stop or after a name.
_BEFORE_TITLE = ("", ".", ":", "?", "!", "-")
# How a venue starts when no punctuation parts it from the title.
_VENUE_STARTS = (
    "inproc", "intheproc", "proceedings", "procof", "arxiv", "preprint", "acm", "ieee",
    "technicalrep", "andreferences",
)  # fmt: skip


class Fit(IntEnum):
    """More is better."""

    NONE = 0
    REWORDED = 1
    PARTIAL = 2
    DAMAGED = 3
    EXACT = 4


class TitleFit(NamedTuple):
    """`start` and `end` bound the stretch in `Cited.letters`."""

    fit: Fit
    similarity: float = 0
    start: int = 0
    end: int = 0
    # Whether a number or a symbol differs: Part I and Part II, GPT-3 and GPT-4, W and Z.
    renumbered: bool = False
    # Whether each title has a word that the other lacks.
    substituted: bool = False


NO_FIT = TitleFit(Fit.NONE)


def fit_title(cited: Cited, work: Work, min_similarity: float) -> TitleFit:
    title = full_title(work)
    return fit_letters(cited, work, title, squeeze(title), min_similarity)


def fit_letters(
    cited: Cited, work: Work, title: str, letters: str, min_similarity: float
) -> TitleFit:
    """The same, for a caller that already has the full title and its squeezed letters."""
    if not letters or _is_plainly_absent(cited, title, letters):
        return NO_FIT
    if whole := _find_whole(cited, letters):
        return whole
    similar = _find_similar(cited, work, letters, min_similarity)
    if similar.fit is Fit.DAMAGED:
        return similar
    part = _find_part(cited, title, len(letters))
    return part if part and (part.fit > similar.fit or part.renumbered) else similar


def _is_plainly_absent(cited: Cited, title: str, letters: str) -> bool:
    """A short cut for the authors' other papers, which their names bring up."""
    text = cited.letters
    if letters[:_ANCHOR] in text or letters[-_ANCHOR:] in text:
        return False
    if fuzz.ratio(letters, cited.likely_title) >= _UNRELATED_SIMILARITY:
        return False
    return not any(half and squeeze(half) in text for half in split_subtitle(title))


def _find_whole(cited: Cited, letters: str) -> TitleFit | None:
    start = _find_between_cuts(cited, letters)
    if start < 0:
        return None
    end = start + len(letters)
    if part_number(cited.clause_after(end)) not in (None, "1"):
        return TitleFit(Fit.PARTIAL, _share(1, 1), start, end, renumbered=True)
    if cited.mark_inside_title(start) not in _BEFORE_TITLE:
        return None
    if _is_half_of_title(cited, start, end):
        return TitleFit(Fit.PARTIAL, _share(len(letters), len(cited.title)), start, end)
    return TitleFit(Fit.EXACT, 100, start, end)


def _is_half_of_title(cited: Cited, start: int, end: int) -> bool:
    """Whether the parsed title goes on beyond this stretch, with words that are no venue."""
    if cited.mark_inside_title(start) not in ("", "."):
        return True
    return bool(cited.mark_inside_title(end)) and not cited.letters.startswith(_VENUE_STARTS, end)


def _find_part(cited: Cited, title: str, length: int) -> TitleFit | None:
    """The title without its subtitle, or without the name before its colon."""
    main, subtitle = split_subtitle(title)
    if not subtitle:
        return None
    bare = without_remark(title)
    for kept, dropped in ((bare, title[len(bare) :]), (main, subtitle), (subtitle, main)):
        letters = squeeze(kept)
        start = _find_between_cuts(cited, letters) if len(letters) >= _SHORTEST_PART else -1
        if start < 0 or cited.mark_inside_title(start) not in _BEFORE_TITLE:
            continue
        end = start + len(letters)
        ours = part_number(cited.clause_after(end))
        theirs = part_number(squeeze(split_subtitle(dropped)[0]))
        replaced = not ours and _is_half_of_title(cited, start, end)
        fit = Fit.REWORDED if replaced else Fit.PARTIAL
        similarity = _REWORDED_SIMILARITY if replaced else _share(len(letters), length)
        return TitleFit(fit, similarity, start, end, (ours or "1") != (theirs or "1"), replaced)
    return None


def _share(part: int, whole: int) -> float:
    """A partial title ranks below a whole one, however long."""
    return 70 + 20 * part / whole


def _find_between_cuts(cited: Cited, letters: str) -> int:
    if letters == cited.title:
        return cited.title_start
    text = cited.letters
    start = text.find(letters)
    while start >= 0:
        end = start + len(letters)
        if start in cited.cuts and (end in cited.cuts or text.startswith(_VENUE_STARTS, end)):
            break
        start = text.find(letters, start + 1)
    return start


def _find_similar(cited: Cited, work: Work, letters: str, min_similarity: float) -> TitleFit:
    text, after_names = cited.letters, cited.end_of_names_in_title(work.authors)
    similarity, start, end = max(
        (
            (fuzz.ratio(letters, text[start:end]), start, end)
            for start, end in set(_stretches(cited, letters, after_names))
            if cited.mark_inside_title(start) in _BEFORE_TITLE or start == after_names
        ),
        default=(0, 0, 0),
    )
    fit = Fit.DAMAGED if similarity >= min_similarity else Fit.REWORDED
    if fit is Fit.REWORDED and (cut_off := _find_start(cited, letters, after_names)):
        return _compare_words(cited, work, cut_off)
    if similarity < _REWORDED_SIMILARITY:
        return NO_FIT
    if _is_half_of_title(cited, 0 if start == after_names else start, end):
        fit, similarity = min(fit, Fit.PARTIAL), similarity - _HALF_TITLE_PENALTY
    return _compare_words(cited, work, TitleFit(fit, similarity, start, end))


def _find_start(cited: Cited, letters: str, after_names: int) -> TitleFit | None:
    """The parsed title, if it is the start of this one with the end cut off."""
    start, end = after_names or cited.title_start, cited.title_start + len(cited.title)
    if end - start < _SHORTEST_START or not letters.startswith(cited.letters[start:end]):
        return None
    return TitleFit(Fit.REWORDED, _containment(end - start) + _CUT_OFF_BONUS, start, end)


def _compare_words(cited: Cited, work: Work, by_letters: TitleFit) -> TitleFit:
    """Letters cannot tell a typing error from another word or number."""
    fit, similarity, start, end = by_letters[:4]
    ours, theirs = cited.words_in(start, end), words_of(fold(full_title(work)))
    if is_numeral(theirs[-1]) and is_numeral(after := cited.clause_after(end)):
        ours.append(after)
    added, dropped = new_words(ours, theirs), new_words(theirs, ours)
    substituted = bool(added and dropped)
    if added or dropped:
        fit = Fit.REWORDED
    if fit is Fit.REWORDED and not substituted:
        similarity = max(similarity, _containment(min(end - start, sum(map(len, theirs)))))
    renumbered = differ_in_number(ours, theirs) or swaps_symbol(added, dropped)
    return TitleFit(fit, similarity, start, end, renumbered, substituted)


def _containment(shared_letters: int) -> float:
    """The similarity, from 70 to 88, of titles in which words are only moved, lost or gained."""
    return min(70 + shared_letters / 2.5, 88)


def _stretches(cited: Cited, letters: str, after_names: int) -> Iterator[tuple[int, int]]:
    """Where the title may lie: where the parser says, or wherever one of its ends is found."""
    if likely := cited.likely_title:
        start = cited.letters.find(likely)
        yield start, start + len(likely)
        if after_names:
            yield after_names, start + len(likely)
    start = cited.letters.find(letters[:_ANCHOR])
    if start >= 0:
        for end in cited.cuts_around(start + len(letters)):
            yield cited.cuts_around(start)[0], end
    tail = cited.letters.find(letters[-_ANCHOR:])
    if tail >= 0:
        end = tail + min(_ANCHOR, len(letters))
        for start in cited.cuts_around(end - len(letters)):
            yield start, cited.cuts_around(end)[-1]
