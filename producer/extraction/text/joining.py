"""Join the lines of an entry, and mend the words and addresses that they broke."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from resolvers.text.hyphens import Vocabulary
from resolvers.text.years import YEAR_DIGITS

# A token that is, or has begun to be, a web address or a DOI.
ADDRESS = re.compile(
    r"https?:|ftp:|www\.|\b10\.\d{4,9}/|doi\.org|(?:doi:|^)10\.(?:\d{4,9})?$", re.IGNORECASE
)
# "doi.org/10.", "10.1145/": a DOI whose suffix has not begun.
OPEN_DOI_PREFIX = re.compile(r"(?:^|:|org/)10\.(?:\d{4,9}/)?$")
# "arXiv:1706.", "hep-th/", "abs/1706.": an arXiv id cut short.
OPEN_ARXIV_ID = re.compile(
    r"(?:arxiv:|abs/)\d{4}\.$|\babs/$|\b(?:hep-\w\w|\w+-ph|gr-qc|cond-mat)/$", re.I
)
# "2019.", "(2019)", "[Online]", "arXiv:1706.03762", "Accessed": what follows a whole address.
AFTER_ADDRESS = re.compile(
    rf"{YEAR_DIGITS}[a-z]?[.,]?$|[(\[]|arXiv:|doi:|https?:|[A-Z][a-z]*[.,:]?$|[A-Z]{{2,5}}:?$"
    r"|(?:accessed|retrieved|visited|last|and|in|pp\.)[,:]?$"
)
# The inside of an address: "files/paper.pdf", "s41586-020", "3607092".
ADDRESS_PIECE = re.compile(r"\w[/_=.-]\w|^\d{5}|^[/._?#=&-]\w|^(?:html?|pdf)\b")
# "332", "x.", "2011", but not the year in "2011.".
SCRAP = re.compile(rf"(?!{YEAR_DIGITS}\.)[a-z\d]+\.?")
LONGEST_ADDRESS = 2000
# "10 . 1016 / j . neunet", "https : / / doi . org": biblatex stretches addresses to fill a line.
SPACED_ADDRESS = re.compile(
    r"(?:https?(?= ?:)|www(?= ?\.)|10(?= ?\. ?\d{4,9} ?/))\S{0,300}+(?:(?: [./:_=?&~-])++ ?\S*+)++"
)
# "Science, 316 , 998": the slant of an italic is followed by a little room.
SPACE_BEFORE_STOP = re.compile(r" (?<=[\w)] )(?=[,.;](?: (?!\.)|$))")


def join_lines(lines: Sequence[str], links: Sequence[str], vocabulary: Vocabulary) -> str:
    targets = " ".join(unquote(link).lower() for link in links)
    tokens: list[str] = []
    for count, line in enumerate(lines, 1):
        words = line.split()
        if not (tokens and words):
            joined = None
        elif address := ADDRESS.search(tokens[-1][-LONGEST_ADDRESS:]):
            is_final = count == len(lines) and len(words) == 1
            joined = _join_address(tokens[-1], words[0], address, targets, is_final)
        else:
            joined = _join_words(tokens[-1], words[0], vocabulary)
        if joined:
            tokens[-1] = joined
            del words[0]
        tokens += words
    text = SPACED_ADDRESS.sub(lambda found: found[0].replace(" ", ""), " ".join(tokens))
    return SPACE_BEFORE_STOP.sub("", text)


def _join_words(before: str, after: str, vocabulary: Vocabulary) -> str | None:
    """The one token that two make across a line break, or None if they are two."""
    if before.endswith("-"):
        return vocabulary.join(before, after)
    is_dash = before[-1] in "–—" and before[-2:-1].isalnum()
    is_cut = OPEN_ARXIV_ID.search(before) and after[0].isdigit()
    return (
        before + after
        if is_dash or is_cut or (before in ("http", "https") and after[0] == ":")
        else None
    )


def _join_address(
    before: str, after: str, address: re.Match[str], targets: str, is_final: bool
) -> str | None:
    start = unquote(address.string[address.start() :]).lower().removeprefix("doi:")
    rest = unquote(after).lower().rstrip(".,;)]")
    if rest and start + rest in targets:
        return before + after
    if before.endswith("-"):
        return (before[:-1] if start[:-1] + rest in targets else before) + after
    if f"{start.rstrip('.,;')} " in f"{targets} " or before[-1] in ",;":
        return None
    if before.endswith((":", "//", "www.", "_", "=", "?", "#", "&", "~", "doi.org/")):
        return before + after
    # Word processors break an address anywhere, and leave a scrap on a last line.
    if is_final and before[-1].isalnum() and SCRAP.fullmatch(after):
        return before + after
    if AFTER_ADDRESS.match(after) and not OPEN_DOI_PREFIX.search(before):
        return None
    return before + after if before[-1] in "/." or ADDRESS_PIECE.search(after) else None
