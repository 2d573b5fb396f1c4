"""Splits an entry that cites several works.

An entry is cut at a joint, such as a semicolon, only if the text before the joint already
describes a work and the text after it opens another. Patterns read the shape of the text, in which
identifiers, addresses and errata are masked.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from resolvers.parsing.identifiers.dois import Printed
from resolvers.parsing.identifiers.masking import GAP
from resolvers.parsing.locators import FULL_LOCATOR
from resolvers.parsing.text import LEAD_IN
from resolvers.parsing.venues import MEETING_WORD, PUBLISHER, is_only_a_journal, read_journal
from resolvers.text.name_words import PARTICLE
from resolvers.text.word_lists import any_word_of

# "J.-P. van Roy", but not "J. Phys".
_NAME = (
    rf"(?:[A-Z][a-z]?\.(?:-[a-z]\.)?[ -]{{0,2}}){{1,4}}{PARTICLE}{{0,2}}"
    r"(?!Phys\b|Math\b|Chem\b)[A-Z][\w'^,-]*[a-z]"
)
_END_OF_CITATION = r"""[;0-9)\]\x01\x02"']"""
_JOINT = re.compile(
    # A semicolon; any mark after a number, an identifier or a quotation; or a stop before a name.
    rf"(?:;|{_END_OF_CITATION}(?=[ .,:;])|\.(?<=[a-z]{{2}}\.)(?= [A-Z]\.| \([b-z]\)))"
    r"(?P<marks>[ .,:;^]{0,8}+(?:// )?)"
    rf"(?P<words>(?:(?:and|also|[Bb]ut) )*+(?:{LEAD_IN})?)(?P<letter>\(?[b-z]\) ?)?"
    # Then something that a reference can start with.
    rf"(?=(?P<ibid>[Ii](?:bid|dem\b|d\.))|(?P<name>{_NAME})|(?P<quote>[`\"][`A-Za-z(])"
    r"|[A-Z0-9][^;]{5})"
)
# Few entries pass this test, which is far quicker than looking at each joint.
_VOLUME_THEN_YEAR = r"[0-9]++,? ?[0-9]*+ ?\([12]"
_MAY_HOLD_SEVERAL = re.compile(
    rf"{_END_OF_CITATION}(?:(?<=;)(?<![A-Z]\.;)(?![0-9]+[(:])"
    r"""|[ .,:]++(?://|[A-Z][a-z]?\.|[`"]|[Ii]bid|[Ss]ee\b|and\b|For\b|\(?b\)"""
    rf"|[A-Z]? ?{_VOLUME_THEN_YEAR}"
    rf"|(?<=[0-9)\x01][.,] )[A-Z][^;0-9\x01]{{2,160}}+(?:\x01|{_VOLUME_THEN_YEAR})))"
)
_SENTENCE_THEN_NAMES = re.compile(rf"\. (?<=[a-z]{{2}}\. ){_NAME}(?:, | and )")
_OPENS_WITH_NAMES = re.compile(rf"(?:{_NAME}(?: [A-Z][\w-]+)?(?:,? and |, ?| et al\.?,? ))+")
_CLOSED_LIST = re.compile(rf"(?:{_NAME},? ){{1,20}}and {_NAME}\.?")
_NAMES_THEN_QUOTE = re.compile(r"(?:(?:[A-Z][\w.-]{0,20},?|and) ){0,20}`[A-Z]")
_EDITORS = re.compile(r"[^;\"`0-9]{0,120}?\b(?:[Ee]ds?|[Ee]ditors?)\b")
_INSIDE_BOOK = re.compile(r"\b(?:[Ii]n:?|[Ee]ds?\.?|by)[ ,]*$")
_REMARK = re.compile(
    rf"(?i:{any_word_of('not_venues')}|reprint|translat|english|publisher|epub|discussion|quiz)|In\b"
)
# A Russian journal and its cover-to-cover translation, or the two editions of Angewandte Chemie.
_ORIGINAL_EDITION = re.compile(
    r"\b(?:Zh|Yad|Fiz|Usp|Dokl\. ?Akad|Izv|Pis'?ma|Funkts|Teor|Mat\. ?Sb|ZhETF)\b"
    r"|Angew\. Chem\.?,? [0-9]"
)
_AFTER_ID = re.compile(r"(?P<bracket>[\])]?)[ .,:;]*+(?:and )?")
_ERRATUM_MARK = re.compile(r"\(E\)")
_CLOSING_QUOTE = re.compile(r"""[^ ]"|[,.]'|[` ][`']?[A-Z].{9,300}'(?:[,.;]|$)""")
_WORD = re.compile(r"[A-Za-z]{2,}")
# How far to look on each side of a joint, which keeps the time linear.
_REACH = 400
_FEWEST_TITLE_WORDS = 3


def split_entry(shape: str, arxiv_ids: Sequence[Printed]) -> list[tuple[int, int]]:
    """Where each cited work starts and ends. `arxiv_ids` are those masked in `shape`, in order."""
    stretches = _split_at_joints(shape)
    if len(arxiv_ids) < 2:
        return stretches
    return [part for stretch in stretches for part in _split_at_ids(shape, *stretch, arxiv_ids)]


def _split_at_ids(
    shape: str, start: int, end: int, arxiv_ids: Sequence[Printed]
) -> Iterator[tuple[int, int]]:
    """Two different arXiv ids are two works, whatever stands between them."""
    first = bisect_left(arxiv_ids, start, key=attrgetter("start"))
    inside = arxiv_ids[first : bisect_left(arxiv_ids, end, key=attrgetter("start"))]
    for one, other in pairwise(inside):
        if one.value != other.value and (joint := _AFTER_ID.match(shape, one.end, other.start)):
            yield start, joint.end("bracket")
            start = joint.end()
    yield start, end


def _split_at_joints(shape: str) -> list[tuple[int, int]]:
    if not (_MAY_HOLD_SEVERAL.search(shape) or _has_sentence_then_names(shape)):
        return [(0, len(shape))]
    stretches: list[tuple[int, int]] = []
    start = 0
    for joint in _JOINT.finditer(shape):
        end = joint.start() + (shape[joint.start()] != ";")
        before = shape[max(start, end - _REACH) : end]
        after = shape[joint.end() : joint.end() + _REACH]
        if _parts_two_works(before, joint, after, is_first=not stretches):
            stretches.append((start, end))
            start = joint.end()
    return [*stretches, (start, len(shape))]


def _has_sentence_then_names(shape: str) -> bool:
    """ "A. Sen, Tachyon matter. B. Roy, Rolling tachyons." has no other sign of a second work."""
    return shape[1:2] == "." and bool(_SENTENCE_THEN_NAMES.search(shape))


def _parts_two_works(before: str, joint: re.Match[str], after: str, is_first: bool) -> bool:
    is_semicolon = ";" in joint[0]
    is_announced = bool(joint["letter"] or "ee" in joint["words"])
    if _is_inside_brackets(before) and not joint["letter"]:
        return False
    is_located = bool(FULL_LOCATOR.search(before))
    is_cited = is_located or GAP in before
    if joint["letter"] and (is_cited or is_semicolon):
        return True
    own = after.partition(";")[0]
    if joint["ibid"]:
        return is_cited and not _ERRATUM_MARK.search(own[:50])
    if not joint["quote"] and (journal := read_journal(own, 0)):
        name = own[journal.start : journal.end]
        is_whole = bool(journal.volume and journal.page and journal.year)
        is_journal = is_only_a_journal(name) and not _is_name_then_journal(name, joint)
        if len(name) < 2 or (is_journal and journal.page):
            return is_located and is_whole and not _is_same_article(before, own)
    if is_semicolon and "`" in before and _NAMES_THEN_QUOTE.match(own):
        return True  # Even if the quotation before was never closed.
    is_quoted = bool(_CLOSING_QUOTE.search(before))
    if joint["quote"]:
        if is_cited:
            return is_semicolon or (is_quoted and not MEETING_WORD.search(before[-60:]))
        # A book's title may follow a chapter's, but not in the styles that start with initials.
        is_usual_style = not is_first or bool(_OPENS_WITH_NAMES.search(before, 0, 60))
        return is_quoted and is_usual_style and joint[0] != '" '
    if joint["name"]:
        return _names_open_a_work(before, joint, own, is_cited, is_first)
    if _REMARK.match(own) or own[0].isdigit():
        return False
    if is_semicolon or is_announced:
        is_described = is_cited or (is_quoted and is_semicolon)
        return is_described and (_has_evidence(own) or _is_bare_title(before, own))
    # "... 95. Solitonic strings, Phys. Rev. D 53 (1996) 5619"
    title = own.partition(",")[0]
    is_titled = len(_WORD.findall(title)) >= _FEWEST_TITLE_WORDS and not MEETING_WORD.search(title)
    ends_citation = before[-1] == GAP or bool(FULL_LOCATOR.search(before[-30:]))
    is_repeated = (is_located and FULL_LOCATOR.search(own)) or (GAP in before and GAP in own)
    return bool(is_titled and ends_citation and is_repeated)


def _names_open_a_work(
    before: str, joint: re.Match[str], own: str, is_cited: bool, is_first: bool
) -> bool:
    """Names after a joint may also be editors, a publisher, or more authors of the same work."""
    if _EDITORS.match(own) or _INSIDE_BOOK.search(before[-12:]):
        return False
    is_semicolon = ";" in joint[0]
    if is_semicolon and (is_cited or not is_first):
        return True
    names = _OPENS_WITH_NAMES.match(own)
    if names and _CLOSED_LIST.fullmatch(before):
        return True  # A list of names has one "and".
    rest = own[names.end() :] if names else own
    if PUBLISHER.search(own[:40]) and not _has_evidence(own):
        return False
    if is_cited:
        return _has_evidence(own) or bool(names and _is_wordy(rest))
    if _CLOSING_QUOTE.search(before):
        return is_semicolon or bool(names and (rest[:1] in '`"' or joint["marks"][:1] == "."))
    # With no number, identifier or quotation, only the repeated form "names, title" tells.
    first_names = _OPENS_WITH_NAMES.search(before)
    if is_semicolon and first_names and ", " in first_names[0]:
        return True  # Commas part this list's names, so the semicolon parts works.
    if not (names and (is_semicolon or "." in joint[0])):
        return False
    if not first_names:
        return not is_first and _is_wordy(before)
    title = before[first_names.end() :]
    is_titled = _is_wordy(title) and (is_semicolon or "." not in title[:-1])
    return is_titled and (_has_evidence(own) or _is_wordy(rest))


def _is_name_then_journal(name: str, joint: re.Match[str]) -> bool:
    """ "J. Polchinski Nucl. Phys. B" starts with an author, and "J. High Energy Phys." does not."""
    return bool(joint["name"]) and not name.startswith(("J.", "Z.")) and name[1] == "."


def _has_evidence(piece: str) -> bool:
    return GAP in piece or "`" in piece or '"' in piece or bool(FULL_LOCATOR.search(piece))


def _is_wordy(text: str) -> bool:
    return len(_WORD.findall(text)) >= _FEWEST_TITLE_WORDS


def _is_bare_title(before: str, piece: str) -> bool:
    """In the style "A. Sen, Title, Journal", the same authors' next title may stand alone."""
    title = piece.partition(",")[0]
    is_worded = len(_WORD.findall(title)) > _FEWEST_TITLE_WORDS and not PUBLISHER.search(title)
    return is_worded and bool(FULL_LOCATOR.search(before[-30:]))


def _is_inside_brackets(before: str) -> bool:
    tail = before[-120:]
    return tail.rfind("[") > tail.rfind("]") or tail.count("(") > tail.count(")")


def _is_same_article(before: str, piece: str) -> bool:
    """Whether a second locator is the article's erratum or translation."""
    if _ERRATUM_MARK.search(piece[:60]):
        return True
    return bool(_ORIGINAL_EDITION.search(before[-70:])) != bool(
        _ORIGINAL_EDITION.search(piece[:60])
    )
