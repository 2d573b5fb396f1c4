"""Find where entries start in pasted text that has no labels."""

import re
from itertools import groupby, pairwise

from producer.extraction.entries import REPEATED_AUTHORS
from producer.extraction.text.cues import AUTHORS, is_dated
from resolvers.text.venue_starts import VENUE_START

# Longer lines were not wrapped by a page or an editor.
MAX_WRAP_WIDTH = 180
# A line below this share of the width ended because its entry did.
FULL_LINE = 0.75
# The share of line breaks that are plainly inside an entry, above which the text is wrapped.
MIN_PLAIN_WRAPS = 0.15

# What opens an entry besides a person: "OpenAI. 2023", "GALSTER, M.", "“A web page,”".
OTHER_OPENING = re.compile(r"[^\W\d_a-z][\w-]{1,30}(?:\. [A-Z(\d]| et al)|[“\"]")
# What looks like a name and goes on an entry: "In J. Smith, editor", "Available: ...".
NO_OPENING = re.compile(
    rf"In\b|URL\b|IS[BS]N|DOI|Available|Retrieved|Accessed|{VENUE_START.pattern}"
)
# The end of a line that no entry ends with: "Smith, J.,", "Redesign-", "Journal of".
OPEN_END = re.compile(r"(?:[,:;&(–-]| (?:and|of|the|[Ii]n|on|for|pages|pp\.|URL))$")
# The start of a line that no entry starts with: "learning. In", "(2019).", "1234–1240".
OPEN_START = re.compile(r"[a-z(&]|\d+[-–,.:(]")
# What an entry ends with: a full stop, though not an initial's, a number or an address.
CLOSED_END = re.compile(r"(?:(?<!^[A-Z])\.|[\d)\]]|://\S+|\.[”\"])$")
# A line that is an identifier or an address, alone or as the tail of an entry.
IDENTIFIER_START = re.compile(
    r"https?://|www\.|10\.\d{4}|doi\b|arxiv\b|\d{4}\.\d{4}", re.IGNORECASE
)
# A line that is not a reference but a title above the list: "Reading list", "Exported 2024-05-01".
SIGN_OF_REFERENCE = re.compile(r"[,/]|\.\S|\. ")


def group_unlabelled(lines: list[str]) -> list[list[str]]:
    filled = [line for line in lines if line]
    if not filled:
        return []
    lengths = sorted(map(len, filled))
    width = lengths[len(lengths) * 19 // 20]
    if width > MAX_WRAP_WIDTH:
        return _without_title([[line] for line in filled])
    blocks = [list(block) for is_filled, block in groupby(lines, bool) if is_filled]
    groups = _by_hanging_indent(filled) or _by_wording(blocks, width)
    # Where blank lines explain nearly every start, the few others are false.
    one_per_block = len(blocks) > 2 and len(blocks) >= 0.8 * len(groups) and _is_wrapped(blocks)
    return _without_title(blocks if one_per_block else groups)


def _without_title(groups: list[list[str]]) -> list[list[str]]:
    """Drop the lines at the top that have neither the years nor the punctuation of the rest."""
    sample = [" ".join(group) for group in groups[:20]]
    like_reference = [bool(SIGN_OF_REFERENCE.search(text)) for text in sample]
    first = like_reference.index(True) if any(like_reference[:4]) else 0
    return groups[first:] if all(like_reference[first:]) else groups


def _by_hanging_indent(lines: list[str]) -> list[list[str]]:
    indents = [len(line) - len(line.lstrip()) for line in lines]
    starts = [number for number, indent in enumerate(indents) if indent == indents[0]]
    groups = [lines[start:end] for start, end in pairwise([*starts, len(lines)])]
    # A stray space before a whole reference is no hanging indent.
    breaks = [pair for group in groups for pair in pairwise(group)]
    wrapped = sum(not _could_start(before.strip(), line.strip()) for before, line in breaks)
    return groups if len(groups) > 1 and wrapped > len(breaks) / 2 else []


def _is_wrapped(blocks: list[list[str]]) -> bool:
    breaks = sum(len(block) - 1 for block in blocks)
    return len(_plain_wraps(blocks)) > MIN_PLAIN_WRAPS * breaks


def _plain_wraps(blocks: list[list[str]]) -> list[int]:
    """For each break that is plainly inside an entry, the width that would have avoided it."""
    starts = [block[0].lstrip() for block in blocks]
    capitalised = sum(start[0].isupper() for start in starts) > len(starts) / 2
    return [
        _width_with_next_word(before, line)
        for block in blocks
        for before, line in pairwise(block)
        if OPEN_END.search(before[-8:]) or (capitalised and _opens_midway(line.lstrip()))
    ]


def _width_with_next_word(before: str, line: str) -> int:
    return len(before) + 1 + len(line.split(maxsplit=1)[0])


def _opens_midway(line: str) -> bool:
    if IDENTIFIER_START.match(line):
        return False
    return bool(OPEN_START.match(line)) and not AUTHORS.match(line)


def _by_wording(blocks: list[list[str]], width: int) -> list[list[str]]:
    # An editor fills each line exactly; lines copied from a page vary in their count of letters.
    wraps = sorted(_plain_wraps(blocks))
    is_exact = len(wraps) >= 5 and wraps[len(wraps) // 4] > width
    full = width if is_exact else FULL_LINE * width
    split = _split_wrapped if _is_wrapped(blocks) or is_exact else _split_unwrapped
    return [group for block in blocks for group in split(block, full)]


def _split_unwrapped(lines: list[str], full: float) -> list[list[str]]:
    """One entry a line, but for the odd long one that ends in a comma."""
    groups = [[lines[0]]]
    for before, line in pairwise(lines):
        is_cut = _width_with_next_word(before, line) > full and OPEN_END.search(before[-8:])
        if not (is_cut and (_opens_midway(line.lstrip()) or not is_dated(before))):
            groups.append([])
        groups[-1].append(line)
    return groups


def _split_wrapped(lines: list[str], full: float) -> list[list[str]]:
    groups = [[lines[0]]]
    # Starts after a full line, which rest on wording alone.
    doubtful = set()
    dated = is_dated(lines[0])
    for before, line in pairwise(lines):
        text, is_full = line.lstrip(), _width_with_next_word(before, line) > full
        if is_full and dated and _could_start(before, text):
            doubtful.add(len(groups))
        if len(groups) in doubtful or not (is_full or _continues(before, text)):
            groups.append([])
            dated = False
        groups[-1].append(line)
        dated = dated or is_dated(line)
    entries: list[list[str]] = []
    for number, group in enumerate(groups):
        # "Computational Linguistics, 20(2):155–171." reads like a name, but has no date.
        if number in doubtful and not is_dated(" ".join(group)):
            entries[-1] += group
        else:
            entries.append(group)
    return entries


def _continues(before: str, line: str) -> bool:
    if IDENTIFIER_START.match(line) or OPEN_END.search(before[-8:]):
        return True
    return _opens_midway(line) and not (before.endswith(".") and line[0].isalpha())


def _could_start(before: str, line: str) -> bool:
    opens = AUTHORS.match(line) or OTHER_OPENING.match(line) or REPEATED_AUTHORS.match(line)
    closed = CLOSED_END.search(before.rpartition(" ")[2][-200:])
    return bool(opens and closed and not NO_OPENING.match(line))
