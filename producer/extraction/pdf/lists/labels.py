"""Follow the labels of a list: [1], 1., (1), a superscript, [KW13] or [Smith et al., 2020]."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from statistics import median
from typing import NamedTuple

from producer.extraction.pdf.lists.wording import has_authors
from producer.extraction.pdf.pages.lines import Line
from producer.extraction.text.cues import is_closed, is_table_row

# "[12]", and "[S12]" in a supplement.
BRACKETED = re.compile(r"\[ ?[SR]?(?P<number>\d{1,5}) ?\][.:]? *")
# "12. Smith", but not "12.5" or "10.1145/".
DOTTED = re.compile(r"S?(?!00)(?P<number>\d{1,5}) ?\.\)?(?: +|(?=\D)|$)")
# "(12)" in chemistry journals, "12)" in Japanese ones, "/12/" in German reports.
PARENTHESISED = re.compile(r"[(/]?S?(?P<number>\d{1,5}) ?(?:\)|/(?= )) *")
# A superscript, as `read_lines` marks it.
RAISED = re.compile(r"\^(?P<number>\d{1,4}) ")
# "12 Smith", as in LIPIcs.
BARE = re.compile(r"(?P<number>\d{1,4}) +(?=\D)")
# "[KW13]", "[ABC+ 12a]", "[Smith et al., 2020]".
KEYED = re.compile(r"\[(?!Online\]|n\. ?d\.\]|\d+[,–-][\d, –-]+\])[^\[\]]{1,150}\] *")
BULLET = re.compile(r"[•▪■●○◦·►➢] *|[-–] (?=[^\W\d])")
PATTERNS = (BRACKETED, DOTTED, PARENTHESISED, RAISED, BARE, KEYED, BULLET)
# "12 Smith", "12, Smith", "[12 Smith", "12Smith": a number that was typed unlike the list's others.
MISTYPED = re.compile(r"[\[(^]?(?P<number>\d{1,3})(?![\d]|st|nd|rd|th)[\]).,:-]{0,2} *(?=[^\W\d])")

# Authors who number by hand skip or repeat a number now and then.
LONGEST_SKIP = 3
RIVAL_WITHIN_LABELS = 30
# More labelled rows than a table within a list has: the list is over.
MOST_PASSED_OVER = 300
MOST_PAGES_BETWEEN_KEYS = 10

# By page and column.
TextEdges = dict[tuple[int, int], float]


class Label(NamedTuple):
    """The form of a list's labels, and the number of its first: None for keys and bullets."""

    pattern: re.Pattern[str]
    number: int | None

    def match(self, text: str) -> re.Match[str] | None:
        return self.pattern.match(text) or (None if self.number is None else MISTYPED.match(text))

    def remove(self, text: str) -> str:
        found = self.match(text)
        return text[found.end() :] if found else text

    def number_of(self, text: str) -> int | None:
        found = self.match(text)
        return _number(found) if found else None


def read_label(text: str) -> Label | None:
    for pattern in PATTERNS:
        if found := pattern.match(text):
            return Label(pattern, _number(found))
    return None


class Candidate(NamedTuple):
    """A line that opens with what may be a label."""

    line: Line
    above: Line
    # 0 for a key.
    number: int
    is_mistyped: bool


def follow_labels(lines: Sequence[Line], label: Label) -> list[Line]:
    """The lines that open an entry, given that the first does."""
    candidates = _with_those_ahead(
        Candidate(line, above, _number(found) or 0, found.re is MISTYPED)
        for above, line in pairwise(chain(lines[:1], lines))
        if (found := label.match(line.text))
    )
    text_edges = _text_edges(lines, label) if label.pattern is KEYED else {}
    starts, passed_over = [next(candidates)[0]], 0
    # Labels passed over since the last start that count up by themselves: another list.
    others: list[Candidate] = []
    for candidate, ahead in candidates:
        last = starts[-1]
        if candidate.is_mistyped:
            if not others and _is_mistyped_next(last, candidate, ahead):
                starts.append(candidate)
            continue
        passed_over += 1
        if passed_over > MOST_PASSED_OVER:
            break
        if _is_later_line(last.line, candidate, text_edges) and not _must_be_next(
            last, candidate, ahead, label
        ):
            continue
        if label.number is None:
            follows = _is_next_key(last.line, candidate.line, ahead, text_edges)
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
    """Whether the label counts on from `others`, and is set like them."""
    if not others or candidate.number != others[-1].number + 1:
        return False
    line, previous = candidate.line, others[-1].line
    if line.shares_column(previous):
        return abs(line.left - previous.left) < line.size
    return others[0].number == 1 and line.page <= previous.page + 1 and line.size == previous.size


def _number(found: re.Match[str]) -> int | None:
    return int(found["number"]) if "number" in found.re.groupindex else None


def _text_edges(lines: Sequence[Line], label: Label) -> TextEdges:
    """Where later lines stand, in each column in which they hang from labels."""
    lefts: dict[tuple[int, int], list[float]] = defaultdict(list)
    for above, line in pairwise(lines):
        hangs = line.shares_column(above) and line.left > above.left + line.size
        if hangs and label.pattern.match(above.text) and not label.pattern.match(line.text):
            lefts[line.page, line.column].append(line.left)
    return {column: median(found) for column, found in lefts.items()}


def _is_in_margin(line: Line, text_edges: TextEdges) -> bool:
    """Keys of different lengths, aligned on their right, all stand left of the entries' text."""
    return line.left < text_edges.get((line.page, line.column), 0) - line.size


def _is_mistyped_next(last: Candidate, candidate: Candidate, ahead: Sequence[Candidate]) -> bool:
    """Whether the line has the next number, no proper label has it, and it stands as one would."""
    line = candidate.line
    has_rival = any(other.number == candidate.number and not other.is_mistyped for other in ahead)
    if candidate.number != last.number + 1 or has_rival or line.page > last.line.page + 1:
        return False
    is_aligned = line.shares_column(last.line) and abs(line.left - last.line.left) < 0.8 * line.size
    is_confirmed = any(other.number == candidate.number + 1 for other in islice(ahead, 3))
    is_named = has_authors(MISTYPED.sub("", line.text, count=1))
    return line.has_size(last.line.size) and is_aligned + is_confirmed + is_named >= 2


def _must_be_next(
    last: Candidate, candidate: Candidate, ahead: Sequence[Candidate], label: Label
) -> bool:
    """Whether the sequence needs this label, though it is indented more than the last."""
    if label.number is None or candidate.number != last.number + 1:
        return False
    numbers = [other.number for other in ahead if not other.is_mistyped]
    if candidate.number in numbers[:5]:
        return False
    text = label.remove(candidate.line.text)
    is_named = has_authors(text) and is_closed(candidate.above.text)
    return is_named or candidate.number + 1 in numbers[:3]


def _is_later_line(start: Line, candidate: Candidate, text_edges: TextEdges) -> bool:
    """It lies under the text of the last entry, and not under its label."""
    line, above = candidate.line, candidate.above
    if _is_in_margin(line, text_edges):
        return False
    indent = line.left - start.left
    is_near = above.baseline - line.baseline < 2.5 * line.size
    return line.shares_column(start) and is_near and 0.8 * line.size < indent < 15 * line.size


def _is_left_of(other: Line, line: Line, margin: float) -> bool:
    return other.shares_column(line) and other.left < line.left - margin


def _is_next_key(last: Line, line: Line, ahead: Sequence[Candidate], text_edges: TextEdges) -> bool:
    if line.page - last.page > MOST_PAGES_BETWEEN_KEYS or (
        BRACKETED.match(line.text) and is_table_row(line.text)
    ):
        return False
    is_leftmost = not any(_is_left_of(other.line, line, 0.8 * line.size) for other in ahead)
    return is_leftmost or _is_in_margin(line, text_edges)


def _is_next_number(
    last: Candidate, candidate: Candidate, ahead: Sequence[Candidate], may_be_unordered: bool
) -> bool:
    """Whether the label goes on with the list. A *rival* is a later line with the next number."""
    line, above, rise = candidate.line, candidate.above, candidate.number - last.number
    is_aligned = line.shares_column(last.line) and abs(line.left - last.line.left) < 1
    proper = (other for other in ahead if not other.is_mistyped)
    rivals = [other.line for other in proper if other.number == last.number + 1]
    if rise == 1:
        # "12. Springer" may end entry 11, and then the real label stands further left.
        return is_aligned or not any(_is_left_of(rival, line, 2) for rival in rivals)
    follows_entry = above is last.line or above.left > line.left + 4
    if is_aligned and follows_entry and above.baseline - line.baseline < 2.5 * line.size:
        is_slip = rise == 0 or (0 < rise <= LONGEST_SKIP and not rivals)
        return is_slip or (may_be_unordered and candidate.number > 1)
    return 1 < rise <= LONGEST_SKIP and not rivals
