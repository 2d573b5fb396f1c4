import pytest

from tests.fake_services import retraction_watch_csv
from tests.site import cite, preprint, work

A, B, C = "2401.00001", "2402.00002", "2403.00003"
WAVES = "Internal waves over a drowned atoll"
JAYS = "Seed caching by jays along a burn edge"
DIMERS = "Quenched disorder in dimer coverings"


@pytest.fixture
def corpus(site):
    """B cites A; C cites a work that the catalog lacks."""
    site.load("csl", [work(WAVES, "10.5555/waves")])
    site.load("arxiv", [preprint(A, DIMERS)])
    site.load_lists({A: [cite(WAVES)], B: [f"arXiv:{A}"], C: [cite(JAYS)]})
    assert site.refreshed() == {A, B, C}
    return site


def test_refresh_writes_exactly_what_changed(corpus):
    site = corpus
    assert site.refreshed() == set()
    site.load(
        "retraction-watch", retraction_watch_csv([{"OriginalPaperDOI": "10.5555/waves"}], False)
    )
    assert site.refreshed() == {A}
    site.load_lists({"2404.00004": [f"arXiv:{A}"]})
    assert site.refreshed() == {A, "2404.00004"}
    site.load("csl", [work(WAVES, "10.5555/waves", year=2020)])
    assert site.refreshed() == {A}
    site.load("arxiv", [preprint(A, DIMERS.title())])
    assert site.refreshed() == {A, B, "2404.00004"}
    site.load_lists({B: [cite(JAYS)]})
    assert site.refreshed() == {A, B}
    assert len(site.read(A)["inbound"]) == 1
    assert site.refresh(everything=True).result.written == 4


def test_refresh_notices_a_file_that_is_missing_or_not_ours(corpus):
    corpus.path(A).unlink()
    corpus.path(B).write_bytes(b"")
    assert corpus.refreshed() == {A, B}


def test_a_record_built_into_another_folder_is_still_due_here(corpus):
    corpus.load_lists({C: [cite(WAVES)]})
    here = corpus.settings.output_dir
    corpus.configure(output_dir=corpus.folder / "elsewhere")
    corpus.built(C)
    corpus.configure(output_dir=here)
    assert corpus.refreshed() == {C}


def test_pages_once_written_stay_current(corpus):
    corpus.configure(html=True)
    corpus.built(A)
    corpus.configure(html=False)
    corpus.load(
        "retraction-watch", retraction_watch_csv([{"OriginalPaperDOI": "10.5555/waves"}], False)
    )
    corpus.refresh()
    assert "2024-03-14" in (corpus.path(A).parent / "integrity" / "index.html").read_text()


def test_a_new_retraction_is_reported_once_with_who_cites_it(corpus):
    row = {"OriginalPaperDOI": "10.5555/waves"}
    corpus.load(
        "retraction-watch", retraction_watch_csv([row, {"OriginalPaperDOI": "10.5555/x"}], False)
    )
    assert corpus.refresh().result.newly_retracted == [
        ("10.5555/waves", WAVES, "retracted", [(A, 1)])
    ]
    corpus.load(
        "retraction-watch", retraction_watch_csv([row | {"Reason": "Error in Data;"}], False)
    )
    assert corpus.refresh().result.newly_retracted == []


def test_a_second_refresh_stands_aside(corpus):
    with corpus.database.lock("refresh", wait=False):
        second = corpus.run("refresh")
    assert (second.returncode, second.stdout) == (0, "")
    assert "already running" in second.stderr
    assert corpus.refresh() is not None
