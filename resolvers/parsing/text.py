"""A reference's text made ready to read, and its shape: the same text in a small alphabet."""

import re
import unicodedata

from resolvers.normalise import NON_ASCII, plain_text

# TeX that `plain_text` leaves alone in a title but that a raw entry may hold: "J.~Doe", ``x''.
_TIE = re.compile(r"(?<=[.,a-z])~(?=[A-Z0-9(])")
# The label of a list entry: "[12]", "[ABC+98]", "(46)", "35.", "•", "(b)".
_LABEL = re.compile(
    r"(?:\[ ?[0-9]{1,4}[a-z]? ?\]|\[[A-Z][\w+ .]{0,14}[0-9]{2}[a-z]?\]|\[[A-Z]{1,5}[a-z]?\]"
    r"|\(? ?(?:[0-9]{1,3}|[a-zA-Z]'?) ?\)|(?!1[5-9]|20)[0-9]{4}\. |[•*·▪]|-(?= [A-Z]\.)"
    r"|[0-9]{1,3}(?: ?\.(?![0-9])|-(?=[A-Z][a-z]+ [A-Z]{1,3},)"
    r"|(?= [A-Z](?:\.|[a-z]+,? [A-Z][A-Z.,]))))[ .]*"
)
# Words that introduce a reference: "See, e.g.,", "For a review see".
LEAD_IN = (
    r"(?:(?:[Ff]or (?:[\w-]{1,20},? ){1,14}?)?[Ss]ee\b|[Cc]f\.|Vgl\.)"
    r"(?:[ ,:]*(?:also|however|e\. ?g\.|for (?:example|instance)))*[ ,:]+"
)
# The same, or a clause that runs up to a name: "This is discussed at length in" V. Rivelles.
_INTRODUCTION = re.compile(
    r"(?=(?:See|For|Th[ei]|An? |Some|It |Other|More|Early|Recent|Further|Reviews|We |In ))"
    r"(?=[^.]{0,120}?\b(?:[Ss]ee|[Rr]eviews?|is|are|was|were|been|be|includes?)\b)"
    r"[^.\"“`]{2,200}?(?:\b(?:in|by|see|also|are|is|includes?|e\.g\.)|[,:])[,:]? "
    r"(?<!edited by )(?=(?:[A-Z]\.[ -]?){1,3}[A-Z][a-z]++(?:,| and| et))"
    rf"|{LEAD_IN}"
)
_DAY_OF_VISIT = re.compile(r" ?\[cited [^\]]{4,25}\]")
_LETTER = re.compile(r"^\(?a\) ?")
# Affiliation marks copied with the names: "Renata Kallosh1 and", "A. Sen1,2, B. Roy*".
_MARKED_NAME = re.compile(
    r"((?:,? and |,? & |, )?(?:[A-Z][\w.'-]{0,20} ){1,3}[A-Z][^\W\d]{1,30})"
    r"(?:[1-9*†‡∗](?:,[1-9*†‡∗]){0,3})?(?=[,.] | and | & )"
)
# The sign that a list of names has them.
_NAME_MARK = re.compile(r"[1-9*†‡∗](?<=[a-z].)(?:,| and | & )")
_BYLINE_CHARACTERS = 50
# A version number that an export took for the end of a sentence: "Qwen2. 5 technical report".
_SPLIT_VERSION = re.compile(r"\. (?<=[A-Za-z-][0-9]\. )(?=[0-9](?:-[A-Za-z]|: [A-Za-z]| [a-z]{4}))")
# Punctuation that a PDF reader put on the wrong side of a space: "Phys .Rev ,72".
_LATE_STOP = re.compile(r" ([.,;:])(?: ?(?=[\w(\[\x01])|(?=\W|$))")
# An accent that a PDF reader left beside its letter: "Kr ¨oger", "Andr´e".
_LOOSE_ACCENT = re.compile(r"(?:(?<=\w) )?([´¨ˆ˜ˇ˘˙˝¯]) ?([aeiouyıAEIOUcnszrgCSZ])")
_ANY_LOOSE_ACCENT = re.compile("[´¨ˆ˜ˇ˘˙˝¯]")
_COMBINING = dict(
    zip("´¨ˆ˜ˇ˘˙˝¯", "\u0301\u0308\u0302\u0303\u030c\u0306\u0307\u030b\u0304", strict=True)
)
# A small-capitals word split after its first letter: "A MIT, N.", "T SAFRIR".
_SPLIT_CAPITALS = re.compile(r"(?:^|(?<=, )|(?<=AND ))([A-Z]) (?=[A-Z][A-Z -]{0,40}, [A-Z]\.)")

# Each stands for the marks after it. Opening quotes become a backtick.
_MARKS = {
    "`": "“‘«‹„‚「『《〈", '"': "”»›」』》〉‟″", "'": "’ʼ′´", "-": "‐‑‒–—―−─", ",": "，、،",
    ".": "。．", ":": "：", ";": "；", "(": "（", ")": "）", "[": "【［", "]": "】］", "?": "？",
}  # fmt: skip
# Stands for a letter of a script without case.
CASELESS = "~"
# Ligatures, which would otherwise stay in a title or end a DOI: "Eﬃcient".
_LIGATURE = re.compile("[ﬀ-ﬆ]")


def unwrap(raw: str) -> str:
    """`raw` on one line, without markup or TeX."""
    text = plain_text(raw)
    if "~" in text and "/~" not in text:
        text = _TIE.sub(" ", text)
    if not text.isascii():
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    if "``" in text:
        text = text.replace("``", "“").replace("''", "”")
    return text


def tidy(text: str) -> str:
    """`text` without its label, and with the damage that PDF readers do undone."""
    if " ," in text or " ." in text or " :" in text:
        text = _LATE_STOP.sub(_space_after_stop, text)
    if "( " in text or " )" in text:
        text = text.replace("( ", "(").replace(" )", ")")
    if not text.isascii() and _ANY_LOOSE_ACCENT.search(text):
        text = _LOOSE_ACCENT.sub(_compose, text)
    if opening := _LABEL.match(text):
        text = text[opening.end() :]
    if opening := _INTRODUCTION.match(text):
        text = _LETTER.sub("", text[opening.end() :])
    if "[cited " in text:
        text = _DAY_OF_VISIT.sub("", text)
    if text[:20].isupper():
        text = _SPLIT_CAPITALS.sub(r"\1", text)
    if _NAME_MARK.search(text, 0, _BYLINE_CHARACTERS):
        text = _without_name_marks(text)
    return _SPLIT_VERSION.sub(".", text)


def shape_of(text: str) -> str:
    """ASCII of the same length, so that one simple pattern serves every script."""
    if "~" in text:
        text = text.replace("~", "^")
    return text if text.isascii() else NON_ASCII.sub(_shape_run, text)


class _Shapes(dict[int, str]):
    """A table for `str.translate` that works out each character when first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        base = unicodedata.normalize("NFKD", character)[0]
        if base.isascii() and base.isalpha():
            shape = base
        elif character.isupper():
            shape = "Q"
        elif character.islower() or unicodedata.combining(character):
            shape = "q"
        else:
            shape = CASELESS if character.isalpha() else "^"
        self[code] = shape
        return shape


_SHAPES = _Shapes({ord(mark): shape for shape, marks in _MARKS.items() for mark in marks})


def _shape_run(run: re.Match[str]) -> str:
    return run[0].translate(_SHAPES)


def _without_name_marks(text: str) -> str:
    names, end = [], 0
    while name := _MARKED_NAME.match(text, end):
        names.append(name[1])
        end = name.end()
        if name[1].startswith((" and ", ", and ")):
            break
    return "".join(names) + text[end:]


def _space_after_stop(found: re.Match[str]) -> str:
    following = found.string[found.end() : found.end() + 1]
    return found[1] + " " if following.isalnum() or following in "([\x01" else found[1]


def _compose(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", found[2].replace("ı", "i") + _COMBINING[found[1]])
