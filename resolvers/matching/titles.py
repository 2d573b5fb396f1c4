"""What can be told from a title alone: its forms, its kind and how much it identifies."""

import re
from enum import Enum, auto
from functools import lru_cache

from resolvers.matching import thresholds
from resolvers.matching.words import STOP_WORDS, clauses_of, fold, words_of
from resolvers.model.work import Work
from resolvers.normalise import squeeze
from resolvers.text.title_labels import without_label
from resolvers.text.venue_starts import VENUE_START

# Where a subtitle or a part number starts: "Lanternfish: A Column Store", "Shells. II".
_SUBTITLE = re.compile(r"[:：]|[.?!] | -+ |--|—| – | \(")
_PUNCTUATION = re.compile(r"[-:：.?!—–(]")
# How a follow-up names, in squeezed letters, the work it is about: "Corrigendum to “Peat…”".
_FOLLOW_UP = re.compile(
    r"(?:authors?|publishers?|editorial)?(?:(?P<erratum>errat(?:um|a)|corrigend(?:um|a)|correction"
    r"|addendum)|(?P<retraction>retraction(?:not(?:ic)?e)?|noticeofretraction|expressionofconcern)"
    r"|(?P<reply>reply|response|rejoinder)|(?P<comment>a?comments?(?:ary)?(?=on)|a?noteon"
    r"|(?:book)?reviewof|bookreview|discussionof))"
)
# The same as the last clause of a title: "Efficient Markets: Reply", "Peat growth (Erratum)".
_CLOSING_FOLLOW_UP = re.compile(
    r"(?:an?)?(?:(?P<erratum>errat(?:um|a)|corrigendum|correction|addendum)|(?P<retraction>retraction)"
    r"|(?P<reply>reply(?:to\w+)?|rejoinder|(?:authors?)?response)|(?P<comment>comments?|bookreview))"
)
# Titles that every journal prints again and again.
_GENERIC = re.compile(
    r"(?:a|an|the)?(?:guest)?(?:editors?)?(?:preface|foreword|introduction|editorial|conclusions?"
    r"|erratum|errata|corrigendum|correction|reply|response|comments?|discussion|rejoinder|index"
    r"|(?:book)?reviews?|letters?|abstracts?|obituary|overview|summary|keynote|frontmatter|news"
    r"|message|note|untitled)(?:(?:to|from|of)the(?:special(?:issue|section)|editors?(?:inchief)?))?"
)
# What parsers mistake for a title: an address, a venue, or a list of names ("M., H UANG , J.").
_NOT_A_TITLE = re.compile(
    rf"\W*(?:https?:|www\.|{VENUE_START.pattern}|In[A-Z]{{2}}|Available\b)"
    r"|[^:]{0,40}\b[A-Z]\.?(?: ?[,;]|$)|[A-Z]\w*\. ?[A-Z]\w*\."
)

_FIRST_IDEOGRAPH = "\u2e80"


class FollowUp(Enum):
    """The kinds of publication that repeat the title of another."""

    ERRATUM = auto()
    RETRACTION = auto()
    REPLY = auto()
    COMMENT = auto()


def comparable_title(work: Work) -> str:
    """Title and subtitle, without a publisher's label."""
    title = without_label(work.title or "")
    return f"{title}: {work.subtitle}" if work.subtitle else title


def title_letters(work: Work) -> str:
    """The `comparable_title`, squeezed. One work is compared several times in a row."""
    return _letters_of(work.title, work.subtitle)


@lru_cache(maxsize=1 << 12)
def _letters_of(title: str | None, subtitle: str | None) -> str:
    return squeeze(without_label(title or "") + (subtitle or ""))


def split_subtitle(title: str) -> tuple[str, str]:
    """The main title and the rest, which is empty if there is no subtitle."""
    # Looking for one character first is several times quicker.
    punctuation = _PUNCTUATION.search(title)
    mark = punctuation and _SUBTITLE.search(title, max(punctuation.start() - 1, 1))
    return (title[: mark.start()], title[mark.end() :]) if mark else (title, "")


def without_remark(title: str) -> str:
    """The title without a closing remark in brackets, such as "(Extended Abstract)"."""
    return title.rpartition(" (")[0] if title.endswith(")") else ""


def follow_up_kind(opening: str, closing: str = "") -> FollowUp | None:
    """The kind of follow-up that a title announces, from its squeezed start and last clause."""
    found = _FOLLOW_UP.match(opening) or _CLOSING_FOLLOW_UP.fullmatch(closing)
    return FollowUp[found.lastgroup.upper()] if found and found.lastgroup else None


def follow_up_kind_of(title: str) -> FollowUp | None:
    """The same for a whole title as printed."""
    clauses = [clause for clause in clauses_of(fold(title)) if clause]
    return follow_up_kind("".join(clauses), clauses[-1]) if clauses else None


def long_words(title: str) -> set[str]:
    """Those that unrelated titles seldom share, in the singular."""
    shortest = thresholds.MIN_TELLING_WORD_LETTERS
    return {word.removesuffix("s") for word in words_of(fold(title)) if len(word) >= shortest}


def is_generic(letters: str) -> bool:
    return _GENERIC.fullmatch(letters) is not None


def is_distinctive(title: str) -> bool:
    """Whether a title is long enough that unrelated authors would hardly both choose it."""
    letters = squeeze(title)
    ideographs = 0 if letters.isascii() else sum(one >= _FIRST_IDEOGRAPH for one in letters)
    if ideographs >= thresholds.MIN_DISTINCTIVE_IDEOGRAPHS:
        return True
    if len(letters) < thresholds.MIN_DISTINCTIVE_LETTERS or is_generic(letters):
        return False
    significant = [word for word in words_of(fold(title)) if word not in STOP_WORDS]
    return len(significant) >= thresholds.MIN_DISTINCTIVE_WORDS


def is_believable(title: str) -> bool:
    """Whether a parsed title is sure enough to be one that it can contradict a work."""
    if _NOT_A_TITLE.match(title):
        return False
    words = [word for word in words_of(fold(title)) if len(word) > 3 and word.isalpha()]
    return len(words) >= thresholds.MIN_BELIEVABLE_TITLE_WORDS or is_distinctive(title)
