"""Entries, prose and helpers that the tests of lists share."""

import textwrap

from producer.extraction.pdf.reader import read_entries
from tests.pdf.drawing import draw

ENTRIES = [
    "Alder, B. and Cedar, D. (2018). Sparse codes for dense graphs and other large structures. "
    "Journal of Graphs, 12:19.",
    "Elm, F. (2020). Short. Notes, 3:4.",
    "Gorse, H., Ivy, J., and Juniper, K. (2017). Learning to prune branches without labels. "
    "In Proceedings of the Conference on Trees and Shrubs, pages 5 to 9.",
    "Oak, P. (2015). A theory of roots, with applications to leaves. Tree Press.",
    "Pine, Q. and Rowan, S. (1999). Needles in haystacks, found quickly. Search Letters, 7:1.",
]
PROSE = textwrap.wrap(
    "Smith and Jones (2019) showed that the estimate is stable, and we follow their method. " * 4,
    60,
)


def rows(entries=ENTRIES, label="", first="", later="    ", between=(), width=60):
    return [
        row
        for number, entry in enumerate(entries, 1)
        for row in [
            *textwrap.wrap(
                label.format(number) + entry, width, initial_indent=first, subsequent_indent=later
            ),
            *between,
        ]
    ]


def read(*pages, **options):
    return [entry.text for entry in read_entries(draw(*pages, **options))]


def works(names, year=1990):
    """One entry for each family name, of one to three lines."""
    subjects = ["Roots", "Leaves and the light that falls on them", "{} bark, " * 6 + "and moss"]
    return [
        f"{name}, A. ({year + n % 9}). {subjects[n % 3].replace('{}', name)}. "
        f"Tree Letters, {n + 1}:{n + 20}."
        for n, name in enumerate(names)
    ]


def citing(entries):
    """Rows of prose that cite each of these `works` by author and year."""
    citations = [f"({entry.split(',')[0]} {entry.split('(')[1][:4]})" for entry in entries]
    return [f"This was shown before, and we follow it {citation}." for citation in citations]


TREES = works(
    ["Alder", "Beech", "Cedar", "Elm", "Fir", "Gorse", "Hazel", "Ivy", "Larch", "Maple", "Oak",
     "Pine", "Rowan", "Spruce", "Teak", "Willow"]
)  # fmt: skip
HERBS = works(["Basil", "Chive", "Dill", "Fennel", "Mint", "Sage"], year=2010)
