"""The label that a publisher puts on the title of a paper that it has taken back."""

import re

_WORD = r"(?:retracted|withdrawn|(?-i:REMOVED))"
_NOUN = r"(?:article|paper|chapter|manuscript|book|abstract)"
_LEADING_LABEL = re.compile(
    # "[Withdrawn] …", "**Paper retracted by author request** …"
    rf"(?:[\[(]|\*+ ?)(?:{_NOUN} )?{_WORD}(?: {_NOUN})?(?=[\])*]| by )"
    # "RETRACTED: …", "Retracted Article: …". Without punctuation the word is part of the title.
    rf"|(?:{_NOUN} )?{_WORD}(?: {_NOUN})?(?= ?[:：]| [-–—] |$)"
    # Elsevier's "TEMPORARY REMOVAL: …" and IEEE's "Notice of Retraction: …" head the paper itself.
    r"|(?:temporary removal|notice of (?:retraction|removal))(?= ?:)"
    # "This paper has been withdrawn", in place of a title.
    rf"|this {_NOUN} has been {_WORD}\b",
    re.IGNORECASE,
)
# "RETRACTED Effects of …": capitals stand in for the colon, unless more capitals follow.
_CAPITAL_LABEL = re.compile(r"(?:RETRACTED|WITHDRAWN)(?: ARTICLE)?(?=[ .—–-]{1,3}[A-Z] ?[a-z])")
# "… in rats [Retracted]", "… (Retracted article. See vol. 12, pg. 3, 2010)".
_TRAILING_LABEL = re.compile(
    rf"[\[(](?:retracted|withdrawn)(?: {_NOUN})?(?:\. see [^()]{{0,60}})?[\])]\.?$", re.IGNORECASE
)
_LONGEST_TRAILING_LABEL = 90
# What parts a leading label from the title: the rest of its bracket, then punctuation.
_AFTER_LABEL = re.compile(r"^(?: by [^\])*]*)?[\])*]*[ :：.–—-]*")


def find_label(title: str) -> re.Match[str] | None:
    """The label at the start or the end of a title, if it has one."""
    lowered = title.lower()
    if not ("retract" in lowered or "withdrawn" in lowered or "remov" in lowered):
        return None  # Only saves time.
    label = _LEADING_LABEL.match(title) or _CAPITAL_LABEL.match(title)
    if label or not title.endswith((")", "]", ").", "].")):
        return label
    return _TRAILING_LABEL.search(title, max(len(title) - _LONGEST_TRAILING_LABEL, 0))


def without_label(title: str) -> str:
    """The title that the paper had before it was labelled. Empty if the label is all there is."""
    label = find_label(title)
    if not label:
        return title
    if label.start():
        return title[: label.start()].rstrip()
    return _AFTER_LABEL.sub("", title[label.end() :])
