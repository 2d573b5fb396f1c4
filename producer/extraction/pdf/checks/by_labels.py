"""Check a numbered list by the sequence of its labels."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from producer.extraction.pdf.checks.contradiction import Contradiction
from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.found_list import FoundList
from producer.extraction.pdf.pages.lines import Line, text_of
from resolvers.text.years import YEAR

BEFORE_NUMBER = re.compile(r" (?=[\[(]?\d{1,3}[\]).]? [^\W\d])")
# So many labels from the start of the sequence show another list.
FEWEST_OF_ANOTHER_LIST = 3


def check_label_sequence(lists: list[FoundList]) -> Iterator[Contradiction]:
    """A list counts from 1, or on from the list before, and leaves no number out."""
    missing: list[int] = []
    reached = 0
    for found in lists:
        numbers = found.numbers
        first = reached + 1 if min(numbers) > reached else 1 if min(numbers) <= 3 else min(numbers)
        reached = max(numbers)
        # A number that is printed twice stands for one that is left out.
        repeated = len(numbers) - len(set(numbers))
        missing += sorted(set(range(first, reached)) - set(numbers))[repeated:]
    shown = ", ".join(map(str, missing[:5])) + ", ..." * (len(missing) > 5)
    yield Contradiction(f"no entry was found for the labels {shown}", len(missing))


def check_labels_left_over(
    lists: list[FoundList], left_over: Sequence[Line]
) -> Iterator[Contradiction]:
    """References outside the lists whose labels count on from the last that was read."""
    label, last_entry = lists[-1].label, lists[-1].entries[-1]
    assert label
    last = max(lists[-1].numbers)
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
    if higher and sum(number <= last for number in numbers) < FEWEST_OF_ANOTHER_LIST:
        yield Contradiction(f"it ends at {last}, but labels go on to {max(higher)}", len(higher))


def count_hidden_labels(found: FoundList, texts: list[str]) -> int:
    """The labels that count on from the list's last, but stand within its entries."""
    if not (found.label and found.is_numbered):
        return 0
    last, within = max(found.numbers), set()
    for text in texts:
        for space in BEFORE_NUMBER.finditer(text):
            label = found.label.pattern.match(text, space.end())
            if label and int(label["number"]) > last and wording.has_authors(text[label.end() :]):
                within.add(int(label["number"]))
    return next(rise for rise in count() if last + rise + 1 not in within)
