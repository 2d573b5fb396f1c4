"""Plain text and JSON Lines."""

import json
import textwrap

import pytest

from producer.errors import InputError
from producer.extraction.bibliography.json_lines import references_from_objects
from tests.extraction.helpers import KNUTH, SHANNON, TURING, raws, references

ENTRIES = [KNUTH, SHANNON, TURING]


def wrapped(text, indent=""):
    return textwrap.fill(text, 40, subsequent_indent=indent)


@pytest.mark.parametrize(
    "label", ["", "[{}] ", "{}. ", "{}) ", "({}) ", "{}\t", "{} ", "- ", "[Ab0{}] "]
)
@pytest.mark.parametrize("layout", [str, wrapped, lambda text: wrapped(text, "    ")])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("heading", ["", "Reading list\n\n", "A paper, 2020\n\n## 7. References\n"])
def test_pasted_lists(label, layout, gap, heading):
    lines = (layout(label.format(number) + text) for number, text in enumerate(ENTRIES, 1))
    assert raws(heading + gap.join(lines)) == ENTRIES


def test_a_line_that_starts_with_a_number_need_not_be_a_label():
    text = "1. J. Ada. On sums. Acta,\n2024. Vol.\n4. Oslo.\n2. " + TURING
    assert raws(text) == ["J. Ada. On sums. Acta, 2024. Vol. 4. Oslo.", TURING]


@pytest.mark.parametrize("numbers", [(1, 1, 1), (1, 3, 4), (41, 42, 43), (1, 2, 1)])
def test_numbers_may_skip_or_start_again(numbers):
    assert raws("\n".join(map("{}. {}".format, numbers, ENTRIES, strict=False))) == ENTRIES


@pytest.mark.parametrize(
    "text",
    [
        "```text\n" + "\n".join(ENTRIES) + "\n```",
        "Reference\n" + "\n".join(f'"{entry}"' for entry in ENTRIES) + "\n,,\n",
        "\n".join(ENTRIES).replace(" ", "\xa0"),
        f"[1] {KNUTH}\n\x1b[1;32m[2] {SHANNON}\x1b[0m\n[3] {TURING}",
    ],
    ids=["markdown", "spreadsheet", "web", "terminal"],
)
def test_lists_saved_by_other_programs(text):
    assert raws(text) == ENTRIES


def test_a_list_pasted_as_one_paragraph():
    assert raws(f"[1] {KNUTH} [2] {SHANNON} [3] {TURING}") == ENTRIES


def test_page_furniture_and_the_appendix_are_left_out():
    text = f"References\n{KNUTH}\n12\n\f{SHANNON}\n{TURING}\n\nAppendix A\nWe proved it in 2020."
    assert raws(text) == ENTRIES


def test_a_repeated_heading_loses_nothing():
    assert raws(f"References\n{KNUTH}\nReferences\n{SHANNON}\n{TURING}") == ENTRIES


def test_broken_words_and_addresses_are_mended():
    text = "[1] J. Ada. Redesign-\ning sums. 2020. https://doi.org/10.1000/\n182"
    assert raws(text) == ["J. Ada. Redesigning sums. 2020. https://doi.org/10.1000/182"]


@pytest.mark.parametrize(
    "lines",
    [
        ["10.1000/182", "arXiv:1706.03762", "https://doi.org/10.1000/183", "1706.03762"],
        ["Literate programming", "Computing machinery and intelligence", "On sums"],
        ["Ada, J. 1999, ApJ, 3, 4", "de Bell, K. 2001, AJ, 5, 6", "van Cole, L. 2002, AJ, 7, 8"],
    ],
)
def test_short_lines_stay_apart(lines):
    assert raws("\n".join(lines)) == lines


def test_dashes_repeat_the_authors_in_text_but_not_in_json_lines():
    lines = [KNUTH, "———. Sorting and searching. Addison-Wesley, 1973."]
    first, second = references("\n".join(lines))
    assert second.authors == first.authors != ()
    assert references("\n".join(json.dumps({"raw": raw}) for raw in lines))[1].authors == ()


def test_every_json_line_gives_one_reference():
    text = f'{{"raw": ""}}\n\n{{"raw": null}}\n{{"raw": "{KNUTH}", "other": 1}}\n'
    assert raws(text) == ["", "", KNUTH]


def test_a_json_array_is_read_too():
    assert raws(json.dumps([{"raw": KNUTH}, TURING], indent=2)) == [KNUTH, TURING]


def test_fields_alone_are_enough():
    fields = {"Title": "On sums", "authors": ["J. Ada"], "year": "1999", "doi": "doi:10.1000/AB"}
    [entry] = references_from_objects([("line 1", fields)])
    assert entry[:5] == ("", "On sums", ("J. Ada",), 1999, "10.1000/ab")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"raw": 5}', '"raw" must be a string'),
        ('{"title": "T", "authors": "A, B"}', '"authors" must be a list'),
        ('{"title": "T", "year": true}', '"year" must be a year'),
        ('{"text": "T"}', 'no "raw"'),
        ('{"raw": "T"', "not valid JSON"),
        (json.dumps({"raw": "x" * 200_001}), "a reference is longer"),
    ],
    ids=range(6),
)
def test_a_bad_line_is_named(line, cause):
    with pytest.raises(InputError, match=f"line 2: {cause}"):
        references('{"raw": "Fine"}\n' + line)


def test_a_bracketed_number_in_a_chemical_name_is_no_label():
    text = "[1] P. Aune, Threading a\n[2]rotaxane, Chem. Commun. 46 (2010) 9101.\n[2] " + KNUTH
    assert [entry.year for entry in references(text)] == [2010, 1984]


def test_full_width_labels():
    text = "参考文献：\n［1］闵若谷．细沟的发育［J］．水土研究，2015，\n29（3）：911．"
    text += "\n［2］欧阳澈．水文学［M］．北京，2009．"
    assert [entry.title for entry in references(text)] == ["细沟的发育", "水文学"]


@pytest.mark.parametrize("word", ["Ders.:", "Idem,"])
def test_a_word_may_stand_for_the_author_before(word):
    text = (
        f"Achenbach, Rolf: Dorfgerichte im Wandel. Bonn 1981.\n{word} Schiedsleute. Opladen 1986."
    )
    assert [entry.authors for entry in references(text)] == [("Achenbach, Rolf",)] * 2


@pytest.mark.parametrize(
    ("broken", "whole"),
    [("Privacy-\npreserving", "Privacy-preserving"), ("Redesign-\ning", "Redesigning")],
)
def test_a_line_end_hyphen_is_judged_alike_in_text_and_json(broken, whole):
    entry = f"A. Ash and B. Roy. {broken} queues. In Proc. of ICML, 2019."
    for content in (f"[1] {entry}", json.dumps({"raw": entry})):
        assert references(content)[0].title == f"{whole} queues"
