"""A reading that the paper contradicts gives way to another reading, or is refused."""

import pytest

from producer.errors import InputError
from tests.pdf.drawing import column
from tests.pdf.samples import ENTRIES, HERBS, PROSE, TREES, citing, read, rows, works


def numbered(entries, numbers):
    return [
        row for n, entry in zip(numbers, entries, strict=False) for row in rows([entry], f"[{n}] ")
    ]


def citing_numbers(last):
    return column(*(f"We follow the method of [{n}], which is stable." for n in range(1, last + 1)))


def listing(listed):
    return column("# References", *listed)


CONTRADICTED = {
    "labels are missing": (
        [listing(numbered(TREES, [1, 2, 4, 6, 8, 9, 12]))],
        "no entry was found for the labels 3, 5, 7, 10, 11",
    ),
    "the first page is missing": (
        [listing(numbered(TREES, range(21, 30)))],
        "no entry was found for the labels 1, 2, 3",
    ),
    "labels go on after a leap": (
        [listing(numbered(TREES, [1, 2, 3, 4])), column(*numbered(TREES, range(30, 40)))],
        "it ends at 4, but labels go on to 39",
    ),
    "higher numbers are cited": (
        [citing_numbers(12), listing(numbered(TREES, range(1, 7)))],
        r"it ends at 6, but the text cites up to \[12\]",
    ),
    "the end of the alphabet is missing": (
        [column(*citing(TREES)), listing(rows(TREES[:9]))],
        "the text cites 7 authors that it lacks, such as Maple",
    ),
    "another list was read": (
        [column(*citing(TREES)), listing(rows(HERBS))],
        "the text cites 16 authors that it lacks",
    ),
    "entries run on in pairs": (
        [listing(rows([" ".join(TREES[n : n + 2]) for n in range(0, 16, 2)], width=200))],
        "entries could not be told apart",
    ),
}


@pytest.mark.parametrize("case", CONTRADICTED)
def test_the_refusal_names_the_contradiction(case):
    pages, contradiction = CONTRADICTED[case]
    with pytest.raises(InputError, match=f"contradicts the paper: .*{contradiction}"):
        read(*pages)


def test_citation_links_count_the_entries():
    with pytest.raises(InputError, match="link to 12 entries, and 5 were read"):
        read(listing(rows()), anchors=[0] * 12)


def test_an_author_may_forget_a_few_entries():
    forgotten = works(["Quince", "Yew"])
    assert read(column(*citing(TREES + forgotten)), listing(rows(TREES))) == TREES
    assert read(citing_numbers(17), listing(rows(TREES, "[{}] "))) == TREES


def test_indices_and_dates_are_no_citations():
    code = column(*(f"In[{n}] := x" for n in range(1, 40)))
    assert read(code, listing(rows(label="[{}] "))) == ENTRIES
    months = ["January", "February", "March", "April", "May", "June", "July", "August", "October"]
    dates = [f"The survey was repeated ({month} 2004)." for month in [*months, "Spring", "Fall"]]
    assert read(column(*dates), listing(rows())) == ENTRIES


@pytest.mark.parametrize("label", ["[{}] ", ""])
def test_columns_that_are_drawn_row_by_row(label):
    listed = rows(TREES, label, width=36)
    half = len(listed) // 2
    cells = column(*listed[:half], y=690) + column(*listed[half:], x=320, y=690)
    page = column("# References") + sorted(cells, key=lambda text: (-text.y, text.x))
    assert read(column(*citing(TREES)), page) == TREES


@pytest.mark.parametrize("label", ["[{}] ", ""])
def test_a_right_column_that_is_drawn_first(label):
    listed = rows(TREES, label, width=36)
    page = column(*listed[25:], x=320) + column("# References", *listed[:25])
    assert read(column(*citing(TREES)), column(*PROSE), page) == TREES


def test_a_cited_part_before_the_known_heading_is_found():
    first, second = TREES[::3], [entry for entry in TREES if entry not in TREES[::3]]
    pages = [column(*citing(TREES)), column("# What we dug up", *rows(first))]
    assert read(*pages, listing(rows(second))) == first + second
