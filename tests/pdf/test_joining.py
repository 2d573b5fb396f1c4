import pytest
from hypothesis import given
from hypothesis import strategies as st

from producer.extraction.pdf.pages.glyphs import clean
from producer.extraction.text.joining import join_lines
from resolvers.text.hyphens import Vocabulary


def join(text, links=(), paper=""):
    return join_lines(text.split("|"), links, Vocabulary([paper]))


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("Redesign-|ing systems", "Redesigning systems"),
        ("high-|er order", "higher order"),
        ("dis-|order", "disorder"),
        ("self-|supervised", "self-supervised"),
        ("graph-|based", "graph-based"),
        ("state-of-the-|art", "state-of-the-art"),
        ("peer-|to-peer", "peer-to-peer"),
        ("Navier-|Stokes", "Navier-Stokes"),
        ("ARNUL-|PHY", "ARNULPHY"),
        ("GPT-|4", "GPT-4"),
        ("pre-|and post-training", "pre- and post-training"),
        ("pp. 12–|19", "pp. 12–19"),
        ("arXiv:1706.|03762", "arXiv:1706.03762"),
        ("doi:10.|1145/3581784.|3607092.", "doi:10.1145/3581784.3607092."),
        ("doi:10.1007/s00236-|015-0239-9", "doi:10.1007/s00236-015-0239-9"),
        ("https://doi.org/10.1145/3197517.3201|332", "https://doi.org/10.1145/3197517.3201332"),
        ("https:|//example.org/a", "https://example.org/a"),
        ("https://example.org/a.|2019.", "https://example.org/a. 2019."),
        ("https://example.org/|Accessed: May 2020", "https://example.org/ Accessed: May 2020"),
        ("DOI: 10 . 1016 / j . neunet .|2003. Print", "DOI: 10.1016/j.neunet.2003. Print"),
        ("Science, 316 , 998", "Science, 316, 998"),
    ],
)
def test_line_breaks(broken, whole):
    assert join(broken) == whole


def test_the_paper_decides_how_a_compound_is_spelt():
    assert join("pre-|training", paper="On pre-training.") == "pre-training"
    assert join("fine-|tuning", paper="On finetuning.") == "finetuning"


def test_a_link_decides_where_an_address_ends():
    assert join("https://a.org/x/|Read me", ["https://a.org/x/Read"]) == "https://a.org/x/Read me"
    assert join("https://a.org/x/|see also", ["https://a.org/x/"]) == "https://a.org/x/ see also"
    assert join("https://a.org/pa-|per", ["https://a.org/paper"]) == "https://a.org/paper"


@given(st.lists(st.text("ab1 -./:_htps", max_size=20), max_size=6))
def test_joining_loses_nothing_but_spaces_and_hyphens(lines):
    def essence(text):
        return text.replace(" ", "").replace("-", "")

    assert essence(join("|".join(lines))) == essence("".join(lines))


@given(st.text(st.characters() | st.integers(0xD800, 0xDFFF).map(chr)))
def test_clean_text_can_be_stored(text):
    assert b"\0" not in clean(text).encode()
