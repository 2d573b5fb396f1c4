"""A reading of a paper's lists, with all that speaks against it.

Each check names what it found and says how many entries that concerns. Authors make slips of their
own, so a reading is only refused when a contradiction concerns more than a few.
"""

from collections import Counter
from typing import NamedTuple

from producer.extraction.pdf.checks.by_citations import (
    check_citation_targets,
    check_citations_without_entry,
    check_cited_entries_left_over,
    check_cited_numbers,
)
from producer.extraction.pdf.checks.by_labels import check_label_sequence, check_labels_left_over
from producer.extraction.pdf.checks.by_wording import (
    check_entries_passed_over,
    check_fragments,
    check_merged_entries,
)
from producer.extraction.pdf.checks.contradiction import Contradiction
from producer.extraction.pdf.citations import Citations
from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.finding import ListFinder
from producer.extraction.pdf.lists.found_list import FoundList
from producer.extraction.text import cues

# An author's own slips explain this many entries of any list, and this share of a long one.
MOST_SLIPS = 2
MOST_SLIPS_SHARE = 0.07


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
    def reason_to_refuse(self) -> Contradiction | None:
        """The worst firm contradiction, if it concerns more entries than slips can explain."""
        allowed = max(MOST_SLIPS, MOST_SLIPS_SHARE * self.total)
        firm = [found for found in self.contradictions if found.is_firm and found.entries > allowed]
        return max(firm, key=lambda found: found.entries, default=None)


def check_reading(lists: list[FoundList], finder: ListFinder, targets: Counter[int]) -> Reading:
    """`targets` counts, by page, the places to which the paper's citations link."""
    citations = finder.citations_before(lists[0].entries[0][0])
    taken = {line.place for found in lists for entry in found.entries for line in entry}
    left_over = [line for line in finder.lines if line.place not in taken]
    found_against = [*check_citation_targets(lists, targets)]
    if numbered := [found for found in lists if found.is_numbered]:
        found_against += check_label_sequence(numbered)
        found_against += check_labels_left_over(numbered, left_over)
        found_against += check_cited_numbers(numbered, citations)
    for found in lists:
        found_against += check_merged_entries(found)
        if not found.label:
            found_against += check_fragments(found)
            found_against += check_entries_passed_over(found, finder.lines, taken)
    if not any(found.is_numbered and found.has_heading for found in lists):
        texts = [text for found in lists for text in found.texts()]
        found_against += check_cited_entries_left_over(texts, left_over, citations)
        found_against += check_citations_without_entry(texts, citations)
    return Reading(lists, [found for found in found_against if found.entries], citations)
