import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from producer.extraction.pdf.pages import paper_text
from tests.pdf.drawing import Text, column, flow
from tests.pdf.samples import ENTRIES, PROSE, read, rows

LABELS = [
    "[{}] ",
    "{}. ",
    "({}) ",
    "{}) ",
    "{}.) ",
    "/{}/ ",
    "{} ",
    "[S{}] ",
    "[AB{}] ",
    "[Alder et al., 200{}] ",
]


@pytest.mark.parametrize("label", LABELS)
def test_labels_are_followed_and_removed(label):
    assert read(column(*PROSE, "# References", *rows(label=label), "# A Proofs", *PROSE)) == ENTRIES


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"between": [""]},
        {"later": "", "between": [""]},
        {"first": "   ", "later": ""},
        {"later": ""},
    ],
    ids=["hanging", "hanging and spaced", "spaced", "first line indented", "wording alone"],
)
def test_lists_without_labels(layout):
    assert read(column("# References", *rows(**layout), "# A Proofs", *PROSE)) == ENTRIES


@pytest.mark.parametrize(
    "heading",
    ["7. REFERENCES", "R E F E R E N C E S", "Literature Cited", "Références", "Bibliography:"],
)
def test_headings(heading):
    assert read(column(*PROSE), column(f"# {heading}", *rows(ENTRIES[:2]))) == ENTRIES[:2]


@pytest.mark.parametrize("label", ["[{}] ", "{}. ", ""])
def test_no_heading(label):
    assert read(column(*PROSE), column(*PROSE, "", "", *rows(label=label))) == ENTRIES


def test_heading_on_the_line_of_the_first_entry():
    first, *rest = rows(label="[{}] ")
    assert read(column(*PROSE, "", f"References. {first}", *rest)) == ENTRIES


def test_a_citation_that_opens_a_line_does_not_open_the_list():
    body = column("[1] A. Smith showed this in 2019.", "[2] B. Jones agreed in 2020.", *PROSE)
    assert read(body, column(*rows(label="[{}] "))) == ENTRIES


@pytest.mark.parametrize("indent", ["", "   "])
def test_a_line_that_opens_with_a_number_is_no_entry(indent):
    page = column(
        "# References",
        "1. A. Alder. Sparse codes. In Proceedings of Graphs,",
        f"{indent}2024. Tree Press.",
        "2. B. Birch. Dense codes, 2019. Lecture Notes in Trees, volume",
        "   3. Springer.",
        "3. C. Cedar. Other codes. Notes, 2020.",
    )
    assert read(page) == [
        "A. Alder. Sparse codes. In Proceedings of Graphs, 2024. Tree Press.",
        "B. Birch. Dense codes, 2019. Lecture Notes in Trees, volume 3. Springer.",
        "C. Cedar. Other codes. Notes, 2020.",
    ]


def test_numbers_that_the_author_skipped_or_repeated():
    listed = [
        row for n, e in zip((1, 2, 2, 4, 5), ENTRIES, strict=True) for row in rows([e], f"{n}. ")
    ]
    assert read(column("# References", *listed)) == ENTRIES


@pytest.mark.parametrize("label", ["[{}] ", "[AB{}] ", ""])
def test_several_lists(label):
    main = column("# References", *rows(ENTRIES[:3], label), "# A Proofs", *PROSE)
    supplement = column(*PROSE, "# Supplementary References", *rows(ENTRIES[3:], label))
    assert read(main, supplement) == ENTRIES


@pytest.mark.parametrize("rest", ["(2019): “Roots.” Notes, 4.", "2019. Roots. Notes, 4."])
def test_a_drawn_rule_becomes_a_dash(rest):
    page = column("# References", *rows(ENTRIES[:1]), " " * 7 + rest, *rows(ENTRIES[1:]))
    assert read(page) == [ENTRIES[0], f"——— {rest}", *ENTRIES[1:]]


def test_a_comma_that_opens_a_line_is_not_always_after_a_rule():
    page = column("# References", ENTRIES[1], "    , doi:10.1000/1", *rows(ENTRIES[2:]))
    assert read(page) == [f"{ENTRIES[1]} , doi:10.1000/1", *ENTRIES[2:]]


def test_subheadings():
    page = column("# References", "# Articles", *rows(ENTRIES[:3]), "# Books", *rows(ENTRIES[3:]))
    assert read(page) == ENTRIES


@pytest.mark.parametrize("label", ["[{}] ", ""])
def test_an_entry_runs_on_past_a_footer_a_page_of_floats_and_a_header(label):
    listed = rows(label=label)

    def framed(number, texts):
        return [Text("Published at Trees 2020", 72, 760), *texts, Text(str(number), 300, 40)]

    table = column("Table 1: Results.", "", "", "  Oak, P. (2015) 71.5", "  [9] Elm (2020) 64.2")
    pages = [column("# References", *listed[:5], y=160), table, column(*listed[5:])]
    assert read(*(framed(number, page) for number, page in enumerate(pages, 8))) == ENTRIES


def test_a_header_that_ends_in_a_year_may_stand_apart_from_its_page_number():
    listed = rows(later="", between=[""])
    first = [Text("Preprint, May 2021 7", 72, 760), *column("# References", *listed[:7], y=160)]
    second = [Text("Preprint, May 2021", 72, 760), *column(*listed[7:]), Text("8", 540, 760)]
    assert read(first, second) == ENTRIES


def test_two_columns():
    listed = rows(width=36)
    assert read(column("# References", *listed[:7], y=200) + column(*listed[7:], x=320)) == ENTRIES


@pytest.mark.parametrize("x", [40, 560])
@pytest.mark.parametrize("is_ruler", [True, False])
def test_line_numbers(x, is_ruler):
    texts = column("# References", *rows(label="{}. "))
    numbers = [Text(str(412 + n), x, text.y, 6) for n, text in enumerate(texts)]
    mixed = [text for pair in zip(texts, numbers, strict=True) for text in pair]
    assert read(numbers + texts if is_ruler else mixed) == ENTRIES


def test_line_numbers_drawn_between_a_raised_label_and_its_text():
    texts = column("# References")
    for n, row in enumerate(column(*rows(label="[{}] "), y=680)):
        label, _, rest = row.text.partition("] ")
        number = Text(str(412 + n), 40, row.y, 6)
        if rest:
            texts += [Text(label[1:], row.x, row.y + 3, 7), number, Text(rest, row.x + 12, row.y)]
        else:
            texts += [number, row]
    assert read(texts) == ENTRIES


@pytest.mark.parametrize("ending", [" 3, 7", " (Cited on pages 3 and 7.)", " pages 2.1, 4"])
def test_back_references_are_dropped(ending):
    assert read(column("# References", *rows([e + ending for e in ENTRIES], "[{}] "))) == ENTRIES


def test_a_page_number_at_the_end_is_no_back_reference():
    entries = [f"A. Alder, JHEP 04 (201{n}) 01{n}" for n in range(5)]
    assert read(column("# References", *rows(entries, "[{}] "))) == entries


@pytest.mark.parametrize("label", ["[{}] ", ""])
@pytest.mark.parametrize("anchors", [(), (0, 0, 0)])
def test_three_thousand_authors(label, anchors):
    long = "Alder, B., Birch, C., " * 1500 + "and Cedar, D. (2012). A new boson. Letters, 716:1."
    entries = [*ENTRIES[:2], long]
    assert read(*flow(["# References", *rows(entries, label)]), anchors=anchors) == entries


@pytest.mark.parametrize("label", ["[{}] ", ""])
def test_two_thousand_references(label):
    entries = ENTRIES * 400
    assert read(*flow(["# References", *rows(entries, label, later="       ")])) == entries


def test_citation_targets_spare_the_pages_before_the_list(monkeypatch):
    loaded, load = [], paper_text.Page
    monkeypatch.setattr(paper_text, "Page", lambda pdf, n: loaded.append(n) or load(pdf, n))
    body = [column(*PROSE)] * 5
    assert read(*body, column("# References", *rows()), *body, anchors=[5] * 5) == ENTRIES
    assert min(loaded) == 5


def test_misleading_citation_targets_are_not_trusted():
    body = [column(*PROSE)] * 3
    assert read(*body, column("# References", *rows()), anchors=[0] * 5) == ENTRIES


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(ENTRIES), min_size=2, max_size=9),
    st.sampled_from([*LABELS, ""]),
    st.integers(45, 75),
    st.integers(8, 40),
)
def test_neither_line_nor_page_breaks_change_the_entries(entries, label, width, per_page):
    listed = ["# References", *rows(entries, label, width=width), "# A Proofs", *PROSE]
    assert read(*flow(listed, per_page)) == entries
