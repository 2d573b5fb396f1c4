import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from producer.errors import InputError
from producer.extraction import archive, entries
from tests.extraction.helpers import KNUTH, TURING, bbl, document, raws, references, source
from tests.extraction.test_bibitems import ACM, APACITE, REVTEX
from tests.extraction.test_field_formats import AMSREFS, BIB, BIBLATEX_2, BIBLATEX_3, TEI

SAMPLES = [ACM, APACITE, REVTEX, AMSREFS, BIB, BIBLATEX_2, BIBLATEX_3, TEI, f"1. {KNUTH}\n2. Ü"]
DAMAGE = [
    *'{}[]%#\\"@$,=\n\0',
    r"\def\x#1{#2}",
    r"\bibitem",
    r"\iffalse",
    r"\urldef",
    r"\href",
    "&#0;",
]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.txt", "empty"),
        (b"<!DOCTYPE html><html><body>503</body></html>", "a.pdf", "an HTML page"),
        (b"Rate exceeded.", "a.pdf", "begins 'Rate exceeded.'"),
        (b"PK\x03\x04....", "a.zip", "zip file is damaged"),
        (bytes(range(256)) * 9, "a.png", "not a PDF"),
        (b"<?xml version='1.0'?><feed/>", "a.xml", "XML other than"),
        (b"TY  - JOUR\nTI  - On sums\nER  - \n", "a.ris", "RIS"),
        (b"Title,Authors,Year\nOn sums,Ada,1999\n", "a.csv", "a table"),
        (gzip.compress(b"%auto-ignore\n"), "a.gz", "withdrawn"),
        (source({"a.tex": document(bbl(a=KNUTH))})[:-30], "a.tar.gz", "cut short"),
        (source({"a.png": b"x"}), "a.tar.gz", "holds no TeX"),
        (document("No citations."), "a.tex", "no reference list"),
        ("% Nothing yet\n", "a.bib", "no BibTeX entries"),
        (bbl(), "a.bbl", "no reference list"),
        ("We show that this is so, as it has to be.\n" * 30, "a.txt", "the text is prose"),
        (gzip.compress(b"\\input phyzzx\nOn sums, 1992.\n\\end"), "a.gz", "no reference list"),
    ],
    ids=range(16),
)
def test_refusals_name_the_cause(content, name, cause):
    with pytest.raises(InputError, match=cause):
        references(content, name)


def test_content_counts_for_more_than_the_name():
    assert raws(bbl(a=KNUTH), "paper.pdf") == raws(bbl(a=KNUTH), "refs.bib") == [KNUTH]


def test_a_comment_or_a_stray_entry_does_not_change_the_format():
    assert raws("%PDF-A settings\n" + bbl(a=KNUTH)) == [KNUTH]
    assert raws(f"{KNUTH}\n{TURING}\n@misc{{a, title={{On sums}}}}")[:2] == [KNUTH, TURING]


@pytest.mark.parametrize("text", SAMPLES, ids=range(len(SAMPLES)))
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(text, encoding):
    assert references(text.replace("\n", "\r\n").encode(encoding)) == references(text)


@pytest.mark.parametrize(
    "content",
    [source({"a.png": bytes(3 << 20), "a.tex": bbl(a=KNUTH)}), gzip.compress(b"a" * (3 << 20))],
    ids=["tar", "gzip"],
)
def test_archives_past_the_limit(content, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2 << 20)
    monkeypatch.setattr(archive, "MAX_FILE_BYTES", 2 << 20)
    with pytest.raises(InputError, match="limit of 2 MB"):
        references(content)


def test_the_limit_on_references_spares_lists_of_strings(monkeypatch):
    monkeypatch.setattr(entries, "MAX_REFERENCES_PER_PAPER", 1)
    assert len(references(f"{KNUTH}\n{TURING}")) == 2
    with pytest.raises(InputError, match="more than 1 references"):
        references(bbl(a=KNUTH, b=TURING))


@pytest.mark.parametrize("text", SAMPLES, ids=range(len(SAMPLES)))
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 20), st.sampled_from(DAMAGE))))
def test_damaged_files_give_storable_references_or_a_message(text, edits):
    for place, cut, inserted in edits:
        start = int(place * len(text))
        text = text[:start] + inserted + text[start + cut :]
    with suppress(InputError):
        found = references(text)
        assert found
        assert b"\\u0000" not in json.dumps(found, ensure_ascii=False).encode()
