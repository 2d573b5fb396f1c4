"""Check a list by its wording: entries that are merged, cut to pieces, or passed over."""

import re
from collections.abc import Iterator, Sequence
from statistics import median

from producer.extraction.pdf.checks.by_labels import count_hidden_labels
from producer.extraction.pdf.checks.contradiction import Contradiction
from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.endings import opens_section
from producer.extraction.pdf.lists.found_list import FoundList
from producer.extraction.pdf.pages.lines import Line, Place, text_of
from producer.extraction.text import cues
from producer.extraction.text.cues import CAPITAL, NAME
from resolvers.text.years import YEAR, YEAR_DIGITS

# "... 12–19. Smith, J. A. (2019)": an entry's opening, after the end of another.
OPENING_WITHIN_ENTRY = re.compile(
    rf"(?<=[a-z\d)][a-z\d)]\.) {NAME}, (?:{CAPITAL}\.|{NAME})[^\d:“\"]{{0,120}}?"
    rf"\(?{YEAR_DIGITS}[a-z]?[).:]"
)

# A line number or a label that was not recognised.
LEADING_NUMBER = re.compile(r"^[\[(^]?\d{1,4}[\]).]? ")
# So many lines without a reference among them show that a list is over.
LINES_AFTER_LIST = 8


def check_merged_entries(found: FoundList) -> Iterator[Contradiction]:
    """Entries that hold the openings of others, or many times the usual number of years."""
    texts = found.texts()
    if found.label:
        # One label may cover several works, but not most of a list's.
        years = [len(YEAR.findall(text)) for text in texts]
        hidden = max(years) if max(years) > max(20, sum(years) / 2) else 0
        hidden = max(hidden, count_hidden_labels(found, texts))
    else:
        usual_length = median(map(len, texts)) if len(texts) >= 5 else 200
        hidden = sum(_count_hidden_entries(text, usual_length) for text in texts)
    yield Contradiction(f"about {hidden} entries could not be told apart from others", hidden)


def _count_hidden_entries(text: str, usual_length: float) -> int:
    first_year = YEAR.search(text)
    if not first_year:
        return 0
    openings = len(OPENING_WITHIN_ENTRY.findall(text, first_year.end()))
    if len(text) > 4 * usual_length:
        return max(openings, len(set(YEAR.findall(text))) - 4)
    return openings


def check_fragments(found: FoundList) -> Iterator[Contradiction]:
    """Entries that are only a part of one. Every list has a few without authors or a date."""
    texts = found.texts()
    scraps = sum(map(_is_scrap, texts))
    description = f"{scraps} of its {len(texts)} entries are only parts of a reference"
    yield Contradiction(description, max(scraps - len(texts) // 10, 0))


def _is_scrap(text: str) -> bool:
    if wording.stands_for_authors(text) or wording.YEAR_AFTER_NAMES.match(text):
        return False
    opening = wording.opening_score(text)
    is_whole_work = opening >= wording.SURE and len(text) > 60
    return opening <= -wording.SURE or not (cues.is_dated(text) or is_whole_work)


def check_entries_passed_over(
    found: FoundList, lines: Sequence[Line], taken: set[Place]
) -> Iterator[Contradiction]:
    """References in the list's type that stand among its entries, or right after the last."""
    first, last = found.entries[0][0], found.entries[-1][-1]
    places = [line.place for line in lines]
    start, end = places.index(first.place), places.index(last.place)
    passed_over: list[str] = []
    reach = end + LINES_AFTER_LIST
    for index in range(start, len(lines)):
        line = lines[index]
        if line.place in taken and index > end:
            break
        if line.place in taken:
            continue
        stands_out = line.is_bold or line.size > 1.1 * first.size or opens_section(line, first.size)
        if index > reach or (index > end and stands_out):
            break
        text = LEADING_NUMBER.sub("", text_of(lines[index : index + 3]))
        is_plain = wording.INVERTED_NAME.match(text) and cues.reads_as_reference(text)
        is_next = index < end or wording.is_in_order(text_of(found.entries[-1]), text)
        is_set_alike = abs(line.size - first.size) < 0.3 and not cues.is_table_row(line.text)
        if is_plain and is_set_alike and (is_next or passed_over):
            passed_over.append(line.text)
            reach = max(reach, index + LINES_AFTER_LIST)
    example = passed_over[0][:40] if passed_over else ""
    description = f"{len(passed_over)} references beside it were not read, such as {example!r}"
    yield Contradiction(description, len(passed_over))
