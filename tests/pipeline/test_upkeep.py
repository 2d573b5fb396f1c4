import pytest

from producer.pipeline import workers
from producer.pipeline.stages import resolving
from tests.fake_services import SERVICES, retraction_watch_csv
from tests.site import bbl, cite, preprint, statuses, work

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


def test_receipts_outdate_a_record_only_past_their_age(corpus, fake, clock):
    corpus.configure(papers_per_refresh=0)
    assert corpus.refreshed() == {A, B, C}
    clock(days=1)
    assert corpus.refreshed() == set()
    clock(days=7)
    assert corpus.refreshed() == {A, B, C}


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


def test_refresh_takes_in_the_configured_categories_only(site, fake):
    fake.add_arxiv_paper(A, DIMERS, ["Ada Citer"], source=bbl(cite(WAVES)), category="cs.DC")
    fake.add_arxiv_paper(B, JAYS, ["Ada Citer"], source=bbl(cite(WAVES)), category="q-bio.PE")
    assert site.refreshed() == set()
    site.configure(categories=("cs",))
    assert site.refreshed() == {A}
    fake.add_arxiv_paper(A, DIMERS, ["Ada Citer"], source=bbl(cite(WAVES), cite(JAYS)), version=2)
    assert site.refreshed() == {A}
    assert len(site.read(A)["outbound"]) == 2
    fake.requests.clear()
    assert site.refreshed() == set()
    assert "arxiv" not in dict(fake.requests)


def test_a_paper_that_arxiv_cannot_serve_does_not_hold_the_others_up(site, fake, monkeypatch):
    for paper in (A, B):
        fake.add_arxiv_paper(paper, DIMERS, ["Ada Citer"], source=bbl(cite(WAVES)))
    answer = fake.answer
    monkeypatch.setattr(fake, "answer", lambda t, h: (500, "") if f"/{B}" in t else answer(t, h))
    site.configure(categories=("cs.DC",))
    assert list(site.refresh().failed_sources) == ["arxiv"]
    assert site.refreshed() == {A}
    assert site.status().pending["to_fetch"] == 1


def test_a_dry_run_shows_the_changes_and_stores_nothing(corpus):
    corpus.load("csl", [work(JAYS, "10.5555/jays")])
    before = corpus.record(C), corpus.status()
    changes = corpus.backfill(dry_run=True).result.changes
    assert changes.counts == {("unresolved", "verified_exact"): 1}
    assert JAYS in changes.examples["unresolved", "verified_exact"][0]
    assert (corpus.record(C)[32:], corpus.status()) == (before[0][32:], before[1])


def test_backfill_rewrites_the_cited_papers_record_too(site):
    site.load("csl", [work(WAVES)])
    site.load_lists({A: [cite(WAVES)], C: [cite(JAYS, year=2024)]})
    site.refresh()
    site.load("arxiv", [preprint(A, JAYS)])
    site.refresh()
    assert site.read(A)["inbound"] == []
    assert site.backfill().result.written == 2
    assert len(site.read(A)["inbound"]) == 1
    assert site.backfill().result.changes.papers == 0


def test_an_unchanged_verdict_keeps_its_time_and_digest(corpus):
    before = corpus.read(A)["outbound"]
    corpus.configure(min_title_similarity=97)
    written, changes = corpus.backfill().result
    assert (written, changes.papers, changes.counts) == (0, 3, {})
    assert corpus.built(A)["outbound"] == before
    assert corpus.explain(A, 1).stored.resolver_version.endswith("97")


def test_an_outage_downgrades_nothing(site, fake):
    fake.add_crossref_work("10.5555/jays", JAYS, ["Nora Halvering"], 2019)
    site.load_lists({C: [cite(JAYS), cite(WAVES, tail="doi:10.5555/invented")]})
    assert statuses(site.built(C)) == ["verified_exact", "malformed_identifier"]
    fake.down = set(SERVICES)
    assert site.backfill(everything=True).result.changes.counts == {}


def test_a_full_backfill_resumes_where_it_stopped(site, monkeypatch):
    site.load("csl", [work(WAVES)])
    site.load_lists({f"2401.{n:05}": [cite(WAVES)] for n in range(1, 151)})
    monkeypatch.setattr(workers, "PAPERS_PER_BATCH", 100)
    real = resolving.resolve

    def interrupted(references, *rest):
        if len(references) < 100:
            raise KeyboardInterrupt
        return real(references, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(resolving, "resolve", interrupted)
        site.backfill(everything=True)
    assert site.backfill(everything=True).result.changes.papers == 50
    assert site.backfill(everything=True).result.changes.papers == 150


def test_one_bad_paper_is_recorded_and_skipped(corpus, monkeypatch):
    real = resolving.resolve

    def fussy(references, *rest):
        if any(JAYS in reference.raw for reference in references):
            raise RecursionError("too deep")
        return real(references, *rest)

    monkeypatch.setattr(resolving, "resolve", fussy)
    (_, changes), failed, _ = corpus.backfill(everything=True)
    assert (changes.papers, list(failed)) == (2, [C])
    assert [(f.subject, f.message) for f in corpus.status().failures] == [
        (C, "RecursionError('too deep')")
    ]
    monkeypatch.undo()
    corpus.backfill(everything=True)
    assert corpus.status().failures == []
