"""Lists as word processors and publishers set them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pdf.drawing import Text, column, flow
from tests.pdf.samples import ENTRIES, HERBS, PROSE, TREES, citing, read, rows

LAYOUTS = {
    "hanging": {},
    "spaced": {"later": "", "between": [""]},
    "first line indented": {"first": "   ", "later": ""},
    "plain": {"later": ""},
}
each_layout = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)


@pytest.mark.parametrize(
    "heading",
    [
        "5.2 References",
        "References (5)",
        "VII. Literaturverzeichnis",
        "Literatur- und Quellenverzeichnis",
        "Verzeichnis der zitierten Literatur:",
        "Referências bibliográficas",
    ],
)
def test_headings_that_are_numbered_counted_or_not_in_english(heading):
    assert read(column(*PROSE, f"# {heading}", *rows(ENTRIES[:2]))) == ENTRIES[:2]


@each_layout
def test_a_heading_in_unknown_words(layout):
    assert read(column(*citing(TREES)), column("# /LWHUDWXU", *rows(TREES, **layout))) == TREES


def test_the_end_of_an_entry_is_no_heading():
    entries = [
        *TREES[:3],
        "Dock, A. (1990). Weeds and their roots. Journal of Economic Literature.",
    ]
    entries += TREES[3:]
    assert read(column("# References", *rows(entries, width=62))) == entries


@each_layout
def test_german_entries_without_stops_and_with_ditto_words(layout):
    entries = [
        "Ahorn, Berta: Die Wurzeln der Gesellschaft. Eine Studie über den Wald, Bonn 1995",
        "Buche, Karl; Rita von Linde: Blätter, Stuttgart 1994",
        "Ders.: Rinde und Moos, Köln 1996",
        "Eiche, Hans-Peter (Hrsg.): Das Wörterbuch der Bäume und Sträucher, Frankfurt/M. 1977",
        "Statistisches Bundesamt: Waldbericht, Wiesbaden 2001",
    ]
    assert read(column("# Literatur", *rows(entries, **layout))) == entries


def test_paragraphs_whose_first_has_no_indent():
    listed = rows(TREES[2:3], later="") + rows(TREES[3:], first="   ", later="")
    assert read(column("# References", *listed)) == TREES[2:]


def test_entries_whose_indent_or_space_the_author_forgot():
    listed = rows(TREES[:5]) + rows(TREES[5:6], later="") + rows(TREES[6:])
    assert read(column("# References", *listed)) == TREES
    spaced = rows(TREES[:6], later="", between=[""]) + rows(TREES[6:], later="")
    assert read(column("# References", *spaced)) == TREES


def test_works_listed_by_year_under_their_author():
    page = column(
        "# References",
        "Alder, Berta",
        "    1990 Roots and the soil that they grow in, with notes on",
        "    moss. London: Tree Press.",
        "    1992 Leaves. London: Tree Press.",
        "Beech, Carl",
        "    1985 Bark. Paris: Forest Books.",
    )
    assert read(page) == [
        "Alder, Berta 1990 Roots and the soil that they grow in, with notes on moss. "
        "London: Tree Press.",
        "——— 1992 Leaves. London: Tree Press.",
        "Beech, Carl 1985 Bark. Paris: Forest Books.",
    ]


@pytest.mark.parametrize("label", ["• ", "- "])
def test_bullets(label):
    assert read(column("# References", *rows(label=label, later="  "))) == ENTRIES


def test_keys_aligned_on_their_right():
    keys = ["[ABCD+18]", "[E20]", "[GIJ17]", "[O15]", "[PRST99]"]
    listed = [
        row
        for key, entry in zip(keys, ENTRIES, strict=True)
        for row in rows([entry], f"{key} ", first=" " * (9 - len(key)), later=" " * 10)
    ]
    assert read(column("# References", *listed)) == ENTRIES


@pytest.mark.parametrize("later", ["", "   "])
@pytest.mark.parametrize("typed", ["3 ", "3", "3) ", "3, "])
def test_a_label_without_its_dot(typed, later):
    listed = [row.replace("3. G", f"{typed}G") for row in rows(label="{}. ", later=later)]
    assert read(column("# References", *listed)) == ENTRIES


def test_labelled_entries_that_run_on_in_one_paragraph():
    paragraph = " ".join(f"[{n}] {entry}" for n, entry in enumerate(ENTRIES, 1))
    assert read(column("# References", *rows([paragraph], later=""))) == ENTRIES


def test_superscript_labels_in_two_columns():
    def with_raised_labels(texts):
        for row in texts:
            label, bracket, rest = row.text.partition("] ")
            if bracket:
                yield Text(label[1:], row.x, row.y + 4, 6)
            yield row._replace(text=rest, x=row.x + 12) if bracket else row

    listed = rows(TREES, "[{}] ", later="  ", width=36)
    page = column("# References", *listed[:25]) + column(*listed[25:], x=330)
    assert read(list(with_raised_labels(page))) == TREES


@pytest.mark.parametrize("every", [1, 5])
@pytest.mark.parametrize("label", ["", "{}. "])
def test_line_numbers_in_the_type_of_the_text_down_to_a_short_last_page(label, every):
    pages, number = flow(["# References", *rows(TREES, label)], per_page=30), 400
    for page in pages:
        for text in list(page):
            number += 1
            if number % every == 0:
                page.insert(page.index(text), Text(f"{number} ", 36, text.y))
    assert read(*pages) == TREES


def test_line_numbers_beside_empty_lines():
    listed = rows(TREES[:8], between=[" "])
    page = column("# References")
    for n, text in enumerate(column(*listed, y=680)):
        page += [Text(f"{600 + n} ", 36, text.y), text]
    assert read(page) == TREES[:8]


@each_layout
def test_a_stamp_a_watermark_and_a_running_head(layout):
    stamp = column("Tree Discuss., doi:10.5555/td-11, 2016", "Under review", "May 2016", y=780)
    extras = [*stamp, Text("Alder, A. (2016): Roots", 72, 732), Text("For Review", 200, 300, 40)]
    pages = [column(*PROSE)] * 3 + flow(["# References", *rows(TREES, **layout)], per_page=22)
    assert read(*([*page, *extras] for page in pages)) == TREES


def test_a_line_that_opens_two_double_spaced_pages_is_no_header():
    entries = [f"{entry} Tree Press" for entry in TREES[:6:3]] + TREES[6::3]
    first, second, *rest = TREES[::3]
    pages = [["# References", first], ["    Tree Press", second], ["    Tree Press", rest[0]]]
    pages += [[entry] for entry in rest[1:]]
    double_spaced = ([row for text in page for row in (text, "", "")] for page in pages)
    assert read(*(column(*page) for page in double_spaced)) == entries


@each_layout
@pytest.mark.parametrize(
    "parts", [("Primary sources", "Secondary literature"), ("# 1. Trees", "# 2. Herbs")]
)
def test_subheadings_within_the_list(parts, layout):
    listed = [
        parts[0],
        "",
        *rows(TREES[:8], **layout),
        "",
        "",
        parts[1],
        "",
        *rows(HERBS, **layout),
    ]
    assert read(column("# References", *listed)) == TREES[:8] + HERBS


def test_a_numbered_subheading_is_no_entry():
    assert read(column("# References", "1. Books", *rows(label="{}. "))) == ENTRIES


AFTER_LIST = {
    "date of receipt": ["Received 3 May 2019; accepted 12 June 2020."],
    "note on the author": ["", "Ann Alder is a lecturer. She wrote Roots (London, 2004)."],
    "how to cite": ["", "How to cite this article:", "Zinnia, A. (2021). Roots. Trees, 1:2."],
    "unknown heading": ["# Cite us", "Alder, A. (2021). A study of roots. Trees, 12:45."],
    "address": ["", "", "Ann Alder, University of Elmton", "ann@example.org"],
}


@each_layout
@pytest.mark.parametrize("label", ["", "{}. "])
@pytest.mark.parametrize("after", AFTER_LIST)
def test_notes_after_the_list(after, label, layout):
    listed = rows(TREES, label, **layout)
    assert read(column("# References", *listed, *AFTER_LIST[after])) == TREES


@pytest.mark.parametrize("label", ["", "{}. "])
@pytest.mark.parametrize("heading", ["This article has been cited by:", "# Newer work"])
def test_works_that_cite_the_paper(heading, label):
    cited_by = column(heading, *rows(HERBS * 3, "{}. "))
    assert read(column("# References", *rows(label=label)), cited_by) == ENTRIES


@each_layout
@pytest.mark.parametrize("heading", [["Bisher erschienen:"], ["# Working Papers"], []])
def test_the_other_titles_of_a_series_are_told_by_the_citations(heading, layout):
    paper = [column(*citing(TREES)), column("# References", *rows(TREES, **layout))]
    assert read(*paper, column(*heading, *rows(HERBS, **layout))) == TREES


def test_a_second_part_on_a_page_of_its_own_is_told_by_the_citations():
    paper = [column(*citing(TREES + HERBS)), column("# References", *rows(TREES))]
    assert read(*paper, column("# Herbs", *rows(HERBS))) == TREES + HERBS


def test_endnotes_beside_a_list_are_left_out():
    notes = column("# Notes", *rows(HERBS * 2, "{}. "))
    assert read(notes, column("# References", *rows())) == ENTRIES


def test_a_table_with_a_column_of_references_is_no_list():
    table = column("References", *(f"{entry.split(',')[0]} et al. (2001)" for entry in TREES))
    assert read(table, column("# References", *rows())) == ENTRIES


@pytest.mark.parametrize("label", ["", "[{}] ", "{}. "])
@pytest.mark.parametrize("anchors", [(), (1,) * 5], ids=["no links", "links to the first list"])
def test_an_appended_supplement_with_its_own_list_gives_both_lists(anchors, label):
    paper = [column(*PROSE), column("# References", *rows(label=label)), column(*PROSE)]
    supplement = [column(*PROSE)] * 3 + [column("# References", *rows(HERBS, label))]
    assert read(*paper, *supplement, anchors=anchors) == ENTRIES + HERBS


@settings(max_examples=40)
@given(
    st.sets(st.sampled_from(TREES), min_size=3),
    st.sampled_from(list(LAYOUTS.values())),
    st.integers(45, 75),
    st.integers(10, 40),
)
def test_neither_layout_nor_page_breaks_change_the_entries(chosen, layout, width, per_page):
    entries = sorted(chosen)
    listed = ["# References", *rows(entries, width=width, **layout)]
    assert read(*flow(listed, per_page)) == entries


def test_small_capitals_that_read_as_lower_case():
    entries = [entry[:12].lower() + entry[12:] for entry in TREES]
    assert read(column("# References", *rows(entries))) == entries


def test_titles_in_paragraphs_of_their_own():
    halves = [entry.replace("). ", "):|").split("|") for entry in TREES[:9]]
    listed = [row for names, title in halves for row in (names, *rows([title], later=""), "")]
    assert read(column("# Quellen", *listed)) == [" ".join(half) for half in halves]


def test_a_list_in_two_cells():
    halves = [entry.replace("). ", "):|").split("|") for entry in TREES]
    listed = [
        row for names, title in halves for row in rows([title], f"{names:<20}", later=" " * 20)
    ]
    assert read(column("# References", *listed)) == [" ".join(half) for half in halves]


def test_a_later_list_under_a_heading_in_plain_type():
    first = column("References", *rows())
    assert (
        read(first, *[column("12 13")] * 3, column("References", *rows(HERBS))) == ENTRIES + HERBS
    )


def test_a_long_first_entry_alone_on_its_page_says_nothing_of_the_rest():
    long = "Willow, A., " + "Birch, C., " * 40 + "and Cedar, D. (2012). Bosons. Letters, 7:1."
    later = TREES[::-3]
    pages = [column("# References", *rows([long])), column(*rows(later))]
    assert read(*pages) == [long, *later]
