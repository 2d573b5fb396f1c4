"""Follow the labels of a list: [1], 1., (1), a superscript, [KW13] or [Smith et al., 2020]."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from producer.extraction.pdf.lines import Line
from producer.extraction.text.cues import is_table_row

# "[12]", and "[S12]" in a supplement.
BRACKETED = re.compile(r"\[ ?[SR]?(?P<number>\d{1,5}) ?\][.:]? *")
# "12. Smith", but not "12.5" or "10.1145/".
DOTTED = re.compile(r"S?(?!00)(?P<number>\d{1,5}) ?\.(?: +|(?=\D)|$)")
# "(12)" in chemistry journals, "12)" in Japanese ones.
PARENTHESISED = re.compile(r"\(?S?(?P<number>\d{1,5}) ?\) *")
# A superscript, as `read_lines` marks it.
RAISED = re.compile(r"\^(?P<number>\d{1,4}) ")
# "12 Smith", as in LIPIcs.
BARE = re.compile(r"(?P<number>\d{1,4}) +(?=\D)")
# "[KW13]", "[ABC+ 12a]", "[Smith et al., 2020]".
KEYED = re.compile(r"\[(?!Online\]|n\. ?d\.\]|\d+[,–-][\d, –-]+\])[^\[\]]{1,150}\] *")
PATTERNS = (BRACKETED, DOTTED, PARENTHESISED, RAISED, BARE, KEYED)

# Authors who number by hand skip or repeat a number now and then.
LONGEST_SKIP = 3
RIVAL_WITHIN_LABELS = 30
# More labelled rows than a table within a list has: the list is over.
MOST_PASSED_OVER = 300
MOST_PAGES_BETWEEN_KEYS = 10


class Label(NamedTuple):
    pattern: re.Pattern[str]
    number: int | None

    def remove(self, text: str) -> str:
        found = self.pattern.match(text)
        return text[found.end() :] if found else text


def read_label(text: str) -> Label | None:
    for pattern in PATTERNS:
        if found := pattern.match(text):
            return Label(pattern, _number(found))
    return None


class Candidate(NamedTuple):
    line: Line
    above: Line
    # 0 for a key.
    number: int


def follow_labels(lines: Sequence[Line], label: Label) -> list[Line]:
    """The lines that open an entry, given that the first does."""
    candidates = _with_those_ahead(
        Candidate(line, above, _number(found) or 0)
        for above, line in pairwise(chain(lines[:1], lines))
        if (found := label.pattern.match(line.text))
    )
    starts, passed_over = [next(candidates)[0]], 0
    # Labels passed over since the last start that count up by themselves: another list.
    others: list[Candidate] = []
    for candidate, ahead in candidates:
        last, passed_over = starts[-1], passed_over + 1
        if passed_over > MOST_PASSED_OVER:
            break
        if _is_later_line(last.line, candidate):
            continue
        if label.number is None:
            follows = _is_next_key(last.line, candidate.line, ahead)
        elif _extends(others, candidate):
            others.append(candidate)
            continue
        else:
            may_be_unordered = label.pattern is BRACKETED and not others
            follows = _is_next_number(last, candidate, ahead, may_be_unordered)
        if follows:
            starts.append(candidate)
            passed_over = 0
        others = [] if follows else [candidate]
    return [start.line for start in starts]


def _with_those_ahead(
    candidates: Iterator[Candidate],
) -> Iterator[tuple[Candidate, Sequence[Candidate]]]:
    ahead = deque(islice(candidates, RIVAL_WITHIN_LABELS))
    while ahead:
        ahead.extend(islice(candidates, 1))
        yield ahead.popleft(), ahead


def _extends(others: Sequence[Candidate], candidate: Candidate) -> bool:
    if not others or candidate.number != others[-1].number + 1:
        return False
    line, previous = candidate.line, others[-1].line
    if line.shares_column(previous):
        return abs(line.left - previous.left) < line.size
    return others[0].number == 1 and line.page <= previous.page + 1 and line.size == previous.size


def _number(found: re.Match[str]) -> int | None:
    return int(found["number"]) if found.re is not KEYED else None


def _is_later_line(start: Line, candidate: Candidate) -> bool:
    """It lies under the text of the last entry, and not under its label."""
    line, above = candidate.line, candidate.above
    indent = line.left - start.left
    is_near = above.baseline - line.baseline < 2.5 * line.size
    return line.shares_column(start) and is_near and 0.8 * line.size < indent < 15 * line.size


def _is_left_of(other: Line, line: Line, margin: float) -> bool:
    return other.shares_column(line) and other.left < line.left - margin


def _is_next_key(last: Line, line: Line, ahead: Sequence[Candidate]) -> bool:
    if line.page - last.page > MOST_PAGES_BETWEEN_KEYS or (
        BRACKETED.match(line.text) and is_table_row(line.text)
    ):
        return False
    return not any(_is_left_of(other.line, line, 0.8 * line.size) for other in ahead)


def _is_next_number(
    last: Candidate, candidate: Candidate, ahead: Sequence[Candidate], may_be_unordered: bool
) -> bool:
    line, above, rise = candidate.line, candidate.above, candidate.number - last.number
    is_aligned = line.shares_column(last.line) and abs(line.left - last.line.left) < 1
    rivals = [other.line for other in ahead if other.number == last.number + 1]
    if rise == 1:
        # "12. Springer" may end entry 11, and then the real label stands further left.
        return is_aligned or not any(_is_left_of(rival, line, 2) for rival in rivals)
    follows_entry = above is last.line or above.left > line.left + 4
    if is_aligned and follows_entry and above.baseline - line.baseline < 2.5 * line.size:
        is_slip = rise == 0 or (0 < rise <= LONGEST_SKIP and not rivals)
        return is_slip or (may_be_unordered and candidate.number > 1)
    return 1 < rise <= LONGEST_SKIP and not rivals
