"""Gather the entries of a list without labels, and find where the list ends.

The paragraphs that may be entries come in *stretches*, which headings, floats and other text part.
The more that lies between a stretch and the list so far, the more it has to show that it belongs:
that it goes on in the alphabet, or that the paper cites it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import mean, median
from typing import NamedTuple

from producer.extraction.pdf.citations import Citations, author_years
from producer.extraction.pdf.lists import wording
from producer.extraction.pdf.lists.endings import SUBHEADING_WORD
from producer.extraction.pdf.lists.layout import measure_unlabelled
from producer.extraction.pdf.lists.paragraphs import ENTRY_KINDS, Kind, Paragraph, read_paragraphs
from producer.extraction.pdf.lists.starts import ListEvidence, gather_evidence
from producer.extraction.pdf.pages.lines import EntryLines, Line
from producer.extraction.text import cues

# A note or a subheading may stand between the heading and the first entry.
FIRST_ENTRY_WITHIN_LINES = 14
# More lines of other text than this are a section, and not a footnote or a table's legend.
MOST_LINES_OF_A_NOTE = 25
# So many doubtful paragraphs in a row, none of them dated, are not entries.
MOST_UNDATED_IN_A_ROW = 3
# Fewer entries do not show how a list is written.
FEWEST_TO_COMPARE = 4
# Below this height, in points, a page has no room for a subheading and an entry.
PAGE_FOOT = 130


class Stretch(NamedTuple):
    # What lies between this stretch and the one before.
    before: list[Paragraph]
    entries: list[Paragraph]


class Signs(NamedTuple):
    """What speaks for and against a stretch being part of the list before it."""

    references: int
    pages_on: int
    # It has several entries, and most are plainly references.
    is_solid: bool
    # Its entries are far shorter than the list's, as the rows of a table are.
    is_terse: bool
    # It puts names and years as the list does.
    is_written_alike: bool
    # It opens where the list has come to in the alphabet; and it then keeps to the alphabet.
    is_next: bool
    keeps_order: bool
    # The paper cites it; or the paper cites most of the list, but not this.
    is_cited: bool
    is_uncited: bool


def gather_unlabelled(
    lines: Sequence[Line], citations: Citations, uses_indent: bool = True
) -> list[EntryLines]:
    """The entries of the list with which `lines` begin; none if they begin with no list."""
    if not lines:
        return []
    from_first_entry = lines[_first_entry(lines) :]
    layout = measure_unlabelled(from_first_entry, uses_indent)
    evidence = gather_evidence(from_first_entry, layout, citations)
    accepted: list[Paragraph] = []
    passed_over: list[Paragraph] = []
    for before, entries in _stretches(read_paragraphs(lines, evidence), evidence):
        passed_over += before
        if not accepted and _count_lines(passed_over) > FIRST_ENTRY_WITHIN_LINES:
            break
        kept = _without_doubtful_ends(entries, accepted, passed_over, evidence)
        if kept and (not accepted or _goes_on(accepted, Stretch(passed_over, kept), evidence)):
            accepted += kept
            passed_over = entries[entries.index(kept[-1]) + 1 :]
        else:
            passed_over += entries
    return [paragraph.lines for paragraph in accepted]


def _first_entry(lines: Sequence[Line]) -> int:
    """The index of the first line that is a fair sample of the list's type and margin."""
    for index, line in enumerate(lines[:FIRST_ENTRY_WITHIN_LINES]):
        is_brief = len(line.text) < 45 and not cues.is_dated(line.text)
        if wording.has_authors(line.text) and not (is_brief and "," not in line.text):
            return index
    return 0


def _stretches(paragraphs: list[Paragraph], evidence: ListEvidence) -> Iterator[Stretch]:
    before: list[Paragraph] = []
    for may_be_entries, group in groupby(_demote_undated_runs(paragraphs), _may_be_entry):
        run = list(group)
        if not may_be_entries:
            before = run
            continue
        start = 0
        for index in range(1, len(run)):
            if _may_part(run, index, evidence):
                yield Stretch(before, run[start:index])
                before, start = [], index
        yield Stretch(before, run[start:])


def _may_be_entry(paragraph: Paragraph) -> bool:
    return paragraph.kind in ENTRY_KINDS


def _demote_undated_runs(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Long runs of doubtful paragraphs without a date are an address, a glossary or a table."""

    def is_undated_scrap(paragraph: Paragraph) -> bool:
        return paragraph.kind is Kind.DOUBTFUL and not cues.is_dated(paragraph.text)

    for are_scraps, group in groupby(paragraphs, is_undated_scrap):
        run = list(group)
        if are_scraps and len(run) > MOST_UNDATED_IN_A_ROW:
            yield from (paragraph._replace(kind=Kind.OTHER_TEXT) for paragraph in run)
        else:
            yield from run


def _may_part(run: list[Paragraph], index: int, evidence: ListEvidence) -> bool:
    """With no sign of it, a list may end where the alphabet restarts, or else with a page."""
    is_on_new_page = run[index].lines[0].page > run[index - 1].lines[0].page
    if not (evidence.is_sorted and (is_on_new_page or run[index].opens_block)):
        return is_on_new_page
    return not _follows_in_alphabet(run[max(index - 3, 0) : index], run[index : index + 3])


def _follows_in_alphabet(earlier: Sequence[Paragraph], later: Sequence[Paragraph]) -> bool:
    """Three entries on either side are compared, so that one that is misfiled does not decide."""
    pairs = [(one.text, other.text) for one in earlier[-3:] for other in later[:3]]
    keyed = [pair for pair in pairs if all(map(wording.sort_keys, pair))]
    return 2 * sum(wording.is_in_order(*pair) for pair in keyed) > len(keyed) or not keyed


def _without_doubtful_ends(
    entries: list[Paragraph],
    accepted: list[Paragraph],
    passed_over: list[Paragraph],
    evidence: ListEvidence,
) -> list[Paragraph]:
    """The stretch from its first entry to its last. What is doubtful between them is an entry."""
    is_unbroken = not any(p.kind is not Kind.HEADING or not accepted for p in passed_over)
    if accepted and any(paragraph.kind is Kind.HEADING for paragraph in passed_over):
        is_unbroken = is_unbroken and bool(SUBHEADING_WORD.search(passed_over[-1].text))
    sure: list[int] = []
    for index, paragraph in enumerate(entries):
        is_next = sure[-1] == index - 1 if sure else index == 0 and is_unbroken
        previous = entries[:index] or accepted
        if paragraph.kind is Kind.REFERENCE or (
            is_next and _is_likely_entry(paragraph, previous, evidence)
        ):
            sure.append(index)
    if not sure or len(sure) < 0.4 * (sure[-1] + 1 - sure[0]):
        return []
    first = sure[0]
    # Right before a sure entry, a doubtful one needs less to show.
    while first and not entries[first].opens_block and cues.is_closed(entries[first - 1].text):
        first -= 1
    return entries[first : sure[-1] + 1]


def _is_likely_entry(
    paragraph: Paragraph, previous: Sequence[Paragraph], evidence: ListEvidence
) -> bool:
    """Whether a doubtful paragraph that directly follows an entry, or the heading, is one too."""
    text = paragraph.text
    if evidence.citations.cites(text):
        return True
    is_dated = cues.is_dated(text)
    hangs = evidence.layout.hangs and len(paragraph.lines) > 1
    if wording.ADDRESS_OPENING.match(text):
        return bool(previous) and not paragraph.opens_block
    if text[0].islower() and not (is_dated and len(paragraph.lines) > 1):
        return False
    is_named = wording.has_authors(text) and text.endswith(".")
    signs = is_dated + hangs + is_named
    if not previous:
        return signs > 0
    is_in_order = evidence.is_sorted and _follows_in_alphabet(previous[-1:], [paragraph])
    return signs > 0 and signs + is_in_order + (not paragraph.opens_block) >= 2


def _goes_on(accepted: list[Paragraph], stretch: Stretch, evidence: ListEvidence) -> bool:
    """Whether the stretch belongs to the list that has been `accepted` so far."""
    before, entries = stretch
    kinds = {paragraph.kind for paragraph in before}
    signs = _signs(accepted, entries, evidence)
    if len(before) == 1 and cues.NUMBERED_SECTION.match(before[0].text):
        # "2. Other works", with entries right below it, numbers a part of the list.
        is_known = cues.NEXT_SECTION.match(before[0].text)
        kinds = kinds if is_known else {Kind.HEADING}
    if Kind.NEW_SECTION in kinds or kinds >= {Kind.REFERENCE, Kind.HEADING}:
        return signs.is_solid and (signs.is_cited or signs.keeps_order)
    is_in_place = evidence.layout.is_set_like_start(entries[0].lines[0])
    if _count_lines(before) > MOST_LINES_OF_A_NOTE or not is_in_place:
        is_named = all(wording.has_authors(paragraph.text) for paragraph in entries[:2])
        if signs.is_solid:
            return signs.keeps_order or signs.is_cited or not evidence.is_sorted
        return signs.keeps_order and is_in_place and is_named and signs.references > 0
    if Kind.HEADING in kinds:
        return _is_under_subheading(accepted, stretch, signs)
    if not before:
        return signs.is_next or not _is_foreign(accepted, entries, signs, evidence)
    is_new_part = signs.is_solid and not signs.is_uncited
    is_likely = signs.is_cited or not evidence.is_sorted or is_new_part
    return signs.references > 0 and (signs.is_next or (is_likely and not signs.is_terse))


def _is_foreign(
    accepted: list[Paragraph], entries: list[Paragraph], signs: Signs, evidence: ListEvidence
) -> bool:
    """Whether entries that directly follow the list, but not its order, are something else."""
    if len(accepted) < FEWEST_TO_COMPARE and not signs.is_uncited:
        return False
    is_after_gap = entries[0].lines[0].shares_column(accepted[-1].lines[-1])
    if is_after_gap and len(entries) <= 2:
        # An address or a dated signature.
        return not (signs.is_cited or signs.is_written_alike)
    if signs.is_terse or signs.is_cited or len(entries) <= 3:
        return signs.is_terse
    is_on_new_page = entries[0].lines[0].page > accepted[-1].lines[0].page
    restarts_alphabet = evidence.is_sorted and _is_rising(entries)
    is_unlike = not signs.is_written_alike and (signs.is_uncited or restarts_alphabet)
    return is_on_new_page and (is_unlike or (signs.is_uncited and evidence.is_sorted))


def _is_under_subheading(accepted: list[Paragraph], stretch: Stretch, signs: Signs) -> bool:
    """Whether the heading before the stretch is that of a part of the list."""
    before = stretch.before
    headings = [paragraph.text for paragraph in before if paragraph.kind is Kind.HEADING]
    if len(before) <= 3 and signs.pages_on <= 1 and any(map(SUBHEADING_WORD.search, headings)):
        return True
    if signs.is_terse or not signs.references:
        return False
    # A part goes on right below the last. A series' titles get a page of their own.
    last = accepted[-1].lines[-1]
    lowest = min(paragraph.lines[-1].baseline for paragraph in accepted)
    has_filled_page = accepted[0].lines[0].page < last.page and last.baseline < lowest + 70
    is_pushed_over = signs.pages_on == 1 and (has_filled_page or last.baseline < PAGE_FOOT)
    is_own = signs.is_written_alike and not signs.is_uncited
    is_close = len(before) <= 2 and (not signs.pages_on or (is_pushed_over and is_own))
    # One entry alone may be the paper itself, which its own running head seems to cite.
    return signs.keeps_order or (signs.references > 1 and (signs.is_cited or is_close))


def _signs(accepted: list[Paragraph], entries: list[Paragraph], evidence: ListEvidence) -> Signs:
    references = sum(paragraph.kind is Kind.REFERENCE for paragraph in entries)
    is_comparable = len(accepted) >= FEWEST_TO_COMPARE and len(entries) > 2
    is_terse = is_comparable and _usual_length(entries) < min(0.4 * _usual_length(accepted), 70)
    is_filed = not entries[0].text[0].isdigit() or wording.stands_for_authors(entries[0].text)
    is_next = evidence.is_sorted and is_filed and _follows_in_alphabet(accepted, entries)
    is_cited = _share_newly_cited(entries, accepted, evidence.citations) >= 0.3
    return Signs(
        references=references,
        pages_on=entries[0].lines[0].page - accepted[-1].lines[-1].page,
        is_solid=references >= max(3, 0.7 * len(entries)) and not is_terse,
        is_terse=is_terse,
        is_written_alike=_are_written_alike(accepted, entries),
        is_next=is_next,
        keeps_order=is_next and _is_rising(entries),
        is_cited=is_cited,
        is_uncited=not is_cited and _share_newly_cited(accepted, [], evidence.citations) >= 0.5,
    )


def _are_written_alike(accepted: Sequence[Paragraph], entries: Sequence[Paragraph]) -> bool:
    def share(paragraphs: Sequence[Paragraph], form: re.Pattern[str]) -> float:
        return mean(bool(form.match(paragraph.text)) for paragraph in paragraphs[:20])

    forms = (wording.INVERTED_NAME, wording.YEAR_AFTER_NAMES)
    return all(abs(share(accepted, form) - share(entries, form)) < 0.6 for form in forms)


def _usual_length(entries: Sequence[Paragraph]) -> float:
    return median(len(paragraph.text) for paragraph in entries[-40:])


def _is_rising(entries: Sequence[Paragraph]) -> bool:
    in_order = [wording.is_in_order(one.text, other.text) for one, other in pairwise(entries[:12])]
    return sum(in_order) >= 0.75 * len(in_order)


def _share_newly_cited(
    entries: Sequence[Paragraph], listed: Sequence[Paragraph], citations: Citations
) -> float:
    """The share of `entries` that the paper cites, and that none of those `listed` accounts for."""
    cited = [paragraph.text for paragraph in entries[:40] if citations.cites(paragraph.text)]
    if not cited:
        return 0.0
    known = {work for paragraph in listed for work in author_years(paragraph.text)}
    return sum(known.isdisjoint(author_years(text)) for text in cited) / len(entries[:40])


def _count_lines(paragraphs: Sequence[Paragraph]) -> int:
    return sum(len(paragraph.lines) for paragraph in paragraphs)
