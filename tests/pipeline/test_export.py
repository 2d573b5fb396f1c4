import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from producer.errors import StoreError, UsageError
from producer.export.formats import format_of
from producer.export.rows import COLUMNS, NUMBERS
from producer.pipeline import workers
from tests.fake_services import retraction_watch_csv
from tests.site import cite, preprint, work

A, B = "2401.00001", "2402.00002"
WAVES = "Internal waves over a drowned atoll"
JAYS = "Seed caching by jays along a burn edge"
FORMULA = '=HYPERLINK("http://localhost/", "a title, in quotes")'


@pytest.fixture
def corpus(site):
    site.load("csl", [work(WAVES, "10.5555/waves"), work(JAYS, "10.5555/jays")])
    site.load("arxiv", [preprint(B, "Quenched disorder in dimer coverings")])
    site.load("retraction-watch", retraction_watch_csv([{"OriginalPaperDOI": "10.5555/waves"}]))
    mismatch = cite("Fatigue among night bus operators", "Bexwith", tail="doi:10.5555/waves")
    wrong_year = cite(JAYS, year=2009, tail="doi:10.5555/jays")
    first = [cite(WAVES), wrong_year, f"arXiv:{B}", mismatch, FORMULA]
    site.load_lists({A: first, B: [cite(JAYS)] * 130})
    return site


def exported(site, **options):
    path = site.folder / "graph.jsonl"
    count = site.export(path, **options)
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    assert len(rows) == count
    return rows


def test_every_citation_has_its_row_with_its_standing(corpus):
    rows = exported(corpus)
    assert len(rows) == 135
    assert [row["standing"] for row in rows[:5]] == [
        "retracted", "no_event_found", "not_checked", "not_checked", "not_checked",
    ]  # fmt: skip
    assert (rows[0]["doi"], rows[0]["events"][0]["type"]) == ("10.5555/waves", "retraction")
    assert rows[1]["findings"] == [{"field": "year", "printed": "2009", "found": "2019"}]
    assert (rows[2]["pith_arxiv_id"], rows[4]["printed"]) == (B, FORMULA)


def test_with_events_answers_who_cites_retracted_work(corpus):
    linked, mentioned = exported(corpus, with_events=True)
    assert (linked["reference_index"], mentioned["reference_index"]) == (1, 4)
    assert "10.5555/waves" in mentioned["warnings"][0]


def test_the_formats_agree_and_a_formula_stays_text(corpus):
    expected = exported(corpus)
    assert corpus.run("export", "graph.csv").stdout == "graph.csv: 135 rows\n"
    with (corpus.folder / "graph.csv").open(newline="") as file:
        table = list(csv.DictReader(file))
    assert table[4]["printed"] == f"'{FORMULA}"
    corpus.export(corpus.folder / "graph.parquet")
    for rows in (table, parquet.read_table(corpus.folder / "graph.parquet").to_pylist()):
        assert [row["standing"] for row in rows] == [row["standing"] for row in expected]
        assert json.loads(rows[1]["findings"]) == expected[1]["findings"]


@given(st.lists(st.text('a",\r\n é', min_size=1), min_size=1))
def test_any_text_comes_back_from_csv(texts):
    rows = [tuple(7 if name in NUMBERS else f"a{text}" for name in COLUMNS) for text in texts]
    rows.append((None,) * len(COLUMNS))
    written = format_of(Path("graph.csv")).encode(rows).decode()
    cells = [["" if value is None else str(value) for value in row] for row in rows]
    assert list(csv.reader(io.StringIO(written, newline=""))) == cells


def test_workers_keep_the_order_and_a_suppressed_paper_is_left_out(corpus, monkeypatch):
    papers = [f"2403.{n:05}" for n in range(1, 31)]
    corpus.load_lists({paper: [cite(JAYS)] for paper in papers})
    corpus.suppress(B)
    corpus.configure(workers=2)
    monkeypatch.setattr(workers, "PAPERS_PER_BATCH", 3)
    assert [row["citing_arxiv_id"] for row in exported(corpus)] == [A] * 5 + papers


def test_a_bad_path_is_named(corpus):
    with pytest.raises(UsageError, match="csv"):
        corpus.export(corpus.folder / "graph.xlsx")
    with pytest.raises(StoreError, match="cannot write"):
        corpus.export(corpus.folder / "missing" / "graph.csv")
