import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from producer.errors import InputError
from producer.sources.catalogs import read_catalog
from resolvers.model.work import Work

START = '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE dblp SYSTEM "dblp.dtd">\n<dblp>\n'
ARTICLE = (
    '<article mdate="2020-01-01" key="journals/lakes/Quill20">\n'
    "<author>J&ouml;rg Quill 0002</author><author>Zoé Oyo</author>"
    "<title>H<sub>2</sub>O &amp; <i>tides</i>.</title><pages>1-9</pages><year>2020</year>"
    "<volume>7</volume><journal>Lake Lett.</journal><ee>https://example.org/10.5555/no</ee>"
    "<ee>https://doi.org/10.48550/arXiv.2001.91408</ee><ee>https://doi.org/10.5555/A%3Cb</ee>"
    "</article>"
)
WORK = Work(
    "dblp", "journals/lakes/Quill20", "H2O & tides", None, ("Quill, Jörg", "Oyo, Zoé"), 2020,
    "Lake Lett.", "7", "1-9", doi="10.5555/a<b", kind="article", updated="2020-01-01T00:00:00Z",
)  # fmt: skip


def read(records, end="\n</dblp>\n"):
    return list(read_catalog("dblp", io.BytesIO((START + records + end).encode("latin-1"))))


def test_records_are_read_without_the_dtd_and_home_pages_are_skipped():
    assert read(f'{ARTICLE}<www key="homepages/1"><title>Home Page</title></www>') == [WORK]


def test_records_survive_every_chunk_boundary(monkeypatch):
    for size in range(100, 140):
        monkeypatch.setattr("producer.sources.dblp.MEGABYTE", size)
        assert read(ARTICLE * 12) == [WORK] * 12


@pytest.mark.parametrize(
    ("key", "rest"),
    [
        ("abs-2106-91408", ""),
        ("Quill21", "<volume>abs/2106.91408</volume>"),
        ("Quill21", "<ee>http://arxiv.org/abs/2106.91408</ee>"),
    ],
)
def test_corr_is_arxiv(key, rest):
    record = f'<article key="journals/corr/{key}"><title>T.</title><journal>CoRR</journal>{rest}'
    [work] = read(record + "</article>")
    assert (work.arxiv_id, work.doi, work.venue, work.year) == ("2106.91408", None, None, 2021)


@pytest.mark.parametrize("damage", ["<i>", "&undefined;"])
def test_a_broken_record_costs_only_itself(damage):
    first, bad, last = read("\n".join([ARTICLE, ARTICLE.replace("tides", damage), ARTICLE]))
    assert (first, str(bad)[:7], last) == (WORK, "line 6:", WORK)


@pytest.mark.parametrize("tail", ["", ARTICLE[:70]])
def test_a_cut_off_dump_says_so(tail):
    work, error = read(ARTICLE + tail, end="")
    assert (work, "cut off" in str(error)) == (WORK, True)


@given(st.integers(0, len(ARTICLE)), st.text(st.characters(max_codepoint=255), max_size=5))
def test_damage_never_reaches_the_next_record(place, junk):
    *damaged, last = read(ARTICLE[:place] + junk + ARTICLE[place + 1 :] + ARTICLE)
    assert last == WORK
    assert all(isinstance(entry, Work | InputError) for entry in damaged)
