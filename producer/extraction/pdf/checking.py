"""Check a reading against the other evidence that the paper holds of its reference list.

Each check names what it found and says how many entries that concerns. Authors make slips of their
own, so a reading is only refused when the contradictions concern more than a few.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from statistics import median
from typing import NamedTuple

from producer.extraction.pdf.citations import Citations, author_years
from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.endings import opens_section
from producer.extraction.pdf.lists.finding import ListFinder
from producer.extraction.pdf.lists.found_list import FoundList
from producer.extraction.pdf.pages.lines import Line, Place, text_of
from producer.extraction.text import cues
from producer.extraction.text.cues import CAPITAL, NAME
from resolvers.normalise import squeeze
from resolvers.text.years import YEAR, YEAR_DIGITS

# An author's own slips explain this many entries of any list, and this share of a long one.
MOST_SLIPS = 2
MOST_SLIPS_SHARE = 0.07
# With fewer citations by author and year, the paper does not cite in that way.
FEWEST_CITATIONS = 10
# "... 12–19. Smith, J. A. (2019)": an entry's opening, after the end of another.
OPENING_WITHIN_ENTRY = re.compile(
    rf"(?<=[a-z\d)][a-z\d)]\.) {NAME}, (?:{CAPITAL}\.|{NAME})[^\d:“\"]{{0,120}}?"
    rf"\(?{YEAR_DIGITS}[a-z]?[).:]"
)

BEFORE_NUMBER = re.compile(r" (?=[\[(]?\d{1,3}[\]).]? [^\W\d])")
# A line number or a label that was not recognised.
LEADING_NUMBER = re.compile(r"^[\[(^]?\d{1,4}[\]).]? ")
# So many lines without a reference among them show that a list is over.
LINES_AFTER_LIST = 8


class Contradiction(NamedTuple):
    # Finishes "the reference list that was read contradicts the paper: ...".
    description: str
    # How many entries are missing, merged or made up, if the evidence is right.
    entries: int


class Reading(NamedTuple):
    """One way to read a paper's lists, and what speaks against it."""

    lists: list[FoundList]
    contradictions: list[Contradiction]
    citations: Citations

    @property
    def total(self) -> int:
        return sum(len(found.entries) for found in self.lists)

    @property
    def plain_references(self) -> int:
        """How many entries have authors and a date, and open as an entry does."""
        texts = [text for found in self.lists for text in found.texts() if text]
        return sum(wording.opening_score(text) > 1.5 and cues.is_dated(text) for text in texts)

    @property
    def cited_entries(self) -> int:
        return sum(self.citations.cites(text) for found in self.lists for text in found.texts())

    @property
    def doubted(self) -> int:
        """The checks often see the same fault, so the worst of them counts, and not their sum."""
        return max((contradiction.entries for contradiction in self.contradictions), default=0)

    @property
    def fits(self) -> bool:
        return self.doubted <= max(MOST_SLIPS, MOST_SLIPS_SHARE * self.total)


def check_reading(lists: list[FoundList], finder: ListFinder, targets: Counter[int]) -> Reading:
    """`targets` counts, by page, the places to which the paper's citations link."""
    citations = finder.citations_before(lists[0].entries[0][0])
    taken = {line.place for found in lists for entry in found.entries for line in entry}
    left_over = [line for line in finder.lines if line.place not in taken]
    found_against = [*_citation_targets(lists, targets)]
    if numbered := [found for found in lists if found.is_numbered]:
        found_against += _label_sequence(numbered)
        found_against += _labels_left_over(numbered, left_over)
        found_against += _cited_numbers(numbered, citations)
    for found in lists:
        found_against += _merged_entries(found)
        if not found.label:
            found_against += _fragments(found)
            found_against += _entries_passed_over(found, finder.lines, taken)
    if not any(found.is_numbered and found.has_heading for found in lists):
        texts = [text for found in lists for text in found.texts()]
        found_against += _cited_entries_left_over(texts, left_over, citations)
        found_against += _citations_without_entry(texts, citations)
    return Reading(lists, [found for found in found_against if found.entries], citations)


def _numbers(found: FoundList) -> list[int]:
    label = found.label
    return [label.number_of(entry[0].text) or 0 for entry in found.entries] if label else []


def _citation_targets(lists: list[FoundList], targets: Counter[int]) -> Iterator[Contradiction]:
    """LaTeX links each citation to its entry. One numbered entry can hold several targets."""
    if not targets or any(found.is_numbered for found in lists):
        return
    starts = [entry[0].page for found in lists for entry in found.entries]
    # A target may be left at the foot of the page before its entry.
    read = sum(page in targets or page - 1 in targets for page in starts)
    linked = targets.total()
    if not read:
        # The links lead elsewhere, as after pages were put in front, and so say nothing.
        return
    description = f"its citations link to {linked} entries, and {read} were read there"
    yield Contradiction(description, max(linked - read, 0))


def _label_sequence(lists: list[FoundList]) -> Iterator[Contradiction]:
    """A list counts from 1, or on from the list before, and leaves no number out."""
    missing: list[int] = []
    reached = 0
    for found in lists:
        numbers = _numbers(found)
        first = reached + 1 if min(numbers) > reached else 1 if min(numbers) <= 3 else min(numbers)
        reached = max(numbers)
        # A number that is printed twice stands for one that is left out.
        repeated = len(numbers) - len(set(numbers))
        missing += sorted(set(range(first, reached)) - set(numbers))[repeated:]
    shown = ", ".join(map(str, missing[:5])) + ", ..." * (len(missing) > 5)
    yield Contradiction(f"no entry was found for the labels {shown}", len(missing))


def _labels_left_over(lists: list[FoundList], left_over: Sequence[Line]) -> Iterator[Contradiction]:
    """References outside the lists whose labels count on from the last that was read."""
    label, last_entry = lists[-1].label, lists[-1].entries[-1]
    assert label
    last = max(_numbers(lists[-1]))
    numbers = set()
    for index, line in enumerate(left_over):
        if line.page >= last_entry[0].page and label.pattern.match(line.text):
            text = label.remove(text_of(left_over[index : index + 4]))
            if wording.reads_as_authored_reference(text):
                numbers.add(label.number_of(line.text) or 0)
    # The number of a page or a volume can open a line too, but is not one of a sequence.
    in_sequence = (n for n in numbers if n - 1 == last or {n - 1, n + 1} & numbers)
    higher = [number for number in in_sequence if number > last and not YEAR.match(str(number))]
    # Another list, such as that of the citing works, counts from 1.
    if higher and sum(number <= last for number in numbers) <= MOST_SLIPS:
        yield Contradiction(f"it ends at {last}, but labels go on to {max(higher)}", len(higher))


def _cited_numbers(lists: list[FoundList], citations: Citations) -> Iterator[Contradiction]:
    last = reached = max(number for found in lists for number in _numbers(found))
    cited = citations.numbers
    if sum(number <= last for number in cited) < 0.5 * last:
        return
    # Intervals and array indices are in brackets too, but do not count on from the last label.
    beyond = 0
    for number in sorted(cited):
        if reached < number <= reached + 2:
            reached, beyond = number, beyond + 1
    yield Contradiction(f"it ends at {last}, but the text cites up to [{reached}]", beyond)


def _merged_entries(found: FoundList) -> Iterator[Contradiction]:
    """Entries that hold the openings of others, or many times the usual number of years."""
    texts = found.texts()
    if found.label:
        # One label may cover several works, but not most of a list's.
        years = [len(YEAR.findall(text)) for text in texts]
        hidden = max(years) if max(years) > max(20, sum(years) / 2) else 0
        hidden = max(hidden, _count_hidden_labels(found, texts))
    else:
        usual_length = median(map(len, texts)) if len(texts) >= 5 else 200
        hidden = sum(_count_hidden_entries(text, usual_length) for text in texts)
    yield Contradiction(f"about {hidden} entries could not be told apart from others", hidden)


def _count_hidden_labels(found: FoundList, texts: list[str]) -> int:
    """The labels that count on from the list's last, but stand within its entries."""
    if not (found.label and found.is_numbered):
        return 0
    last, within = max(_numbers(found)), set()
    for text in texts:
        for space in BEFORE_NUMBER.finditer(text):
            label = found.label.pattern.match(text, space.end())
            if label and int(label["number"]) > last and wording.has_authors(text[label.end() :]):
                within.add(int(label["number"]))
    return next(rise for rise in count() if last + rise + 1 not in within)


def _count_hidden_entries(text: str, usual_length: float) -> int:
    first_year = YEAR.search(text)
    if not first_year:
        return 0
    openings = len(OPENING_WITHIN_ENTRY.findall(text, first_year.end()))
    if len(text) > 4 * usual_length:
        return max(openings, len(set(YEAR.findall(text))) - 4)
    return openings


def _fragments(found: FoundList) -> Iterator[Contradiction]:
    """Entries that are only a part of one. Every list has a few without authors or a date."""
    texts = found.texts()
    scraps = sum(not cues.is_dated(text) or wording.opening_score(text) <= -3 for text in texts)
    scraps -= sum(wording.stands_for_authors(text) for text in texts)
    description = f"{scraps} of its {len(texts)} entries are only parts of a reference"
    yield Contradiction(description, max(scraps - len(texts) // 10, 0))


def _entries_passed_over(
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


def _cited_entries_left_over(
    texts: list[str], left_over: Sequence[Line], citations: Citations
) -> Iterator[Contradiction]:
    """References outside the lists that the text cites, and that the lists do not have."""
    listed = {work for text in texts for work in author_years(text)}
    missed: dict[frozenset[tuple[str, str]], str] = {}
    for index, (above, line) in enumerate(pairwise(left_over), 1):
        text = LEADING_NUMBER.sub("", text_of(left_over[index : index + 2]))
        if not wording.INVERTED_NAME.match(text) or wording.ending_score(above.text) < -1:
            continue
        works = frozenset(author_years(text))
        if works & citations.works and listed.isdisjoint(works) and not cues.is_prose(text):
            missed[works] = line.text
    example = next(iter(missed.values()), "")[:40]
    description = f"{len(missed)} cited references stand outside it, such as {example!r}"
    yield Contradiction(description, len(missed))


def _citations_without_entry(texts: list[str], citations: Citations) -> Iterator[Contradiction]:
    """Cited authors who are nowhere in the lists.

    Authors forget some entries, and not all that looks like a citation is one. So it takes either
    most of the names, or all those from one end of the alphabet.
    """
    cited = sorted({name for name, _ in citations.works if name})
    if len(cited) < FEWEST_CITATIONS:
        return
    letters = squeeze(" ".join(texts))
    absent = [name for name in cited if name not in letters]
    if len(absent) < max(FEWEST_CITATIONS, 0.5 * len(cited)):
        keys = {key for text in texts for key in wording.sort_keys(text)} or {""}
        before = [name for name in absent if name[:2] < min(keys)]
        after = [name for name in absent if name[:2] > max(keys)]
        absent = max(before, after, key=len)
    if len(absent) >= 5:
        description = (
            f"the text cites {len(absent)} authors that it lacks, such as {absent[0].title()}"
        )
        yield Contradiction(description, len(absent))
