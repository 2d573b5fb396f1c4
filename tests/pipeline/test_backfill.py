"""`backfill` does what changed, all of it, and nothing else."""

import json

import pytest

from producer.pipeline import workers
from producer.pipeline.deciding import decisions, fields, storing
from producer.pipeline.importing import kinds, references
from producer.pipeline.stages import resolving
from producer.store.papers.verdicts import reopening
from resolvers.parsing import PARSER_VERSION
from tests.fake_services import SERVICES, retraction_watch_csv
from tests.site import cite, notice_of, preprint, statuses, work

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


def to_backfill(site):
    return site.status().pending["to_backfill"]


def test_a_dry_run_shows_the_changes_and_stores_nothing(corpus):
    corpus.load("csl", [work(JAYS, "10.5555/jays")])
    before = corpus.record(C), corpus.status().pending
    changes = corpus.backfill(dry_run=True).result.changes
    assert changes.counts == {("unresolved", "verified_exact"): 1}
    assert JAYS in changes.examples["unresolved", "verified_exact"][0]
    assert (corpus.record(C)[32:], corpus.status().pending) == (before[0][32:], before[1])


def test_a_dry_run_lists_each_change_with_the_old_and_the_new_work(corpus):
    corpus.load("csl", [work(JAYS, "10.5555/jays"), work(WAVES, "10.5555/b", id="10.5555/waves")])
    done = corpus.run("backfill", "--dry-run", "--json")
    moved, found = sorted(map(json.loads, done.stdout.splitlines()), key=lambda c: c["arxiv_id"])
    assert (moved["arxiv_id"], moved["reference_index"], moved["printed"]) == (A, 1, cite(WAVES))
    assert [moved[side]["work"]["doi"] for side in ("old", "new")] == ["10.5555/waves", "10.5555/b"]
    assert (found["old"]["work"], found["new"]["work"]["title"]) == (None, JAYS)
    assert statuses(corpus.read(C)) == ["unresolved"]


def test_an_unrelated_work_makes_no_paper_due(corpus):
    corpus.load("csl", [work("Fatigue among night bus operators", "10.5555/bus", "Bexwith")])
    assert to_backfill(corpus) == 0
    assert corpus.backfill().result.changes.papers == 0


def test_a_related_work_makes_only_its_paper_due(corpus):
    corpus.load("csl", [work(JAYS, "10.5555/jays")])
    assert to_backfill(corpus) == 1
    written, changes = corpus.backfill().result
    assert (written, changes.papers, to_backfill(corpus)) == (1, 1, 0)


def test_a_very_large_import_reopens_every_paper(corpus, monkeypatch):
    monkeypatch.setattr(reopening, "_MOST_LOGGED_KEYS", 1)
    corpus.load("csl", [work(JAYS, "10.5555/jays")])
    assert to_backfill(corpus) == 3
    assert corpus.refreshed() == {C}
    assert to_backfill(corpus) == 0


def test_refresh_links_a_paper_that_was_cited_by_title_before_it_appeared(site):
    site.load("csl", [work(WAVES)])
    site.load_lists({A: [cite(WAVES)], C: [cite(JAYS, year=2024)]})
    site.refresh()
    site.load("arxiv", [preprint(A, JAYS)])
    assert site.refreshed() == {A, C}
    assert len(site.read(A)["inbound"]) == 1


def test_refresh_links_a_work_that_was_cited_by_volume_and_page(corpus):
    corpus.load_lists({C: ["N. Halvering, Phys. Rev. D 61, 4021 (2019)."]})
    corpus.refresh()
    place = {"container-title": "Physical Review D", "volume": "61", "page": "4021"}
    corpus.load("csl", [work(JAYS, "10.5555/jays", **place)])
    assert corpus.refreshed() == {C}
    assert statuses(corpus.read(C)) == ["verified_fuzzy"]


def test_a_printed_doi_that_arrives_as_another_work_becomes_a_mismatch(corpus):
    corpus.load_lists({C: [cite(WAVES, tail="doi:10.5555/bus")]})
    assert statuses(corpus.built(C))[0].startswith("verified")
    corpus.load("csl", [work("Fatigue among night bus operators", "10.5555/bus", "Bexwith")])
    corpus.backfill()
    assert statuses(corpus.read(C)) == ["metadata_mismatch"]


@pytest.mark.parametrize("scanned_meanwhile", [False, True])
def test_papers_stay_pending_if_an_import_commits_while_they_are_decided(
    corpus, monkeypatch, scanned_meanwhile
):
    real, pending = resolving.prepare, []
    retracted = retraction_watch_csv([{"OriginalPaperDOI": "10.5555/jays"}], False)

    def overtaken(*arguments):
        monkeypatch.undo()
        corpus.load("csl", [work(JAYS, "10.5555/jays")])
        corpus.load("retraction-watch", retracted)
        if scanned_meanwhile:
            with corpus.database.write() as connection:
                reopening.mark_reopened(connection, [C], reopening.catalog_generation(connection))
        monkeypatch.setattr(kinds, "resolve_pending", last_stage)
        return real(*arguments)

    def last_stage(run):
        pending.append(corpus.status().pending["to_resolve"])
        resolving.resolve_pending(run)

    monkeypatch.setattr(resolving, "prepare", overtaken)
    corpus.load_lists({"2404.00004": [cite(JAYS)]})
    # The import's last stage has decided both papers again.
    assert pending == [2]
    assert corpus.status().pending["to_resolve"] == 0
    corpus.refresh()
    assert notice_of(corpus.read("2404.00004"), 1)["events"]


def test_a_list_that_is_replaced_between_storing_and_deciding_is_read_again(corpus, monkeypatch):
    def replaced_meanwhile(*arguments, **options):
        monkeypatch.undo()
        with monkeypatch.context() as patch:
            for module in (references, kinds):
                patch.setattr(module, "has_works", lambda connection: False)
            corpus.load_lists({C: [cite(JAYS), cite(WAVES)]})
        return resolving.resolve_papers(*arguments, **options)

    monkeypatch.setattr(references, "resolve_papers", replaced_meanwhile)
    corpus.load_lists({C: [cite(WAVES)]})
    corpus.refresh()
    assert statuses(corpus.read(C)) == ["unresolved", "verified_exact"]


def test_a_better_parser_reaches_stored_entries_and_keeps_supplied_fields(corpus, monkeypatch):
    garbled = "~~ 0x51ab // 77 ~~"
    lines = [{"raw": garbled}, {"raw": garbled, "title": JAYS, "year": 2011}]
    corpus.load("references", [{"citing_arxiv_id": C, **line} for line in lines])
    corpus.refresh()
    real = fields.parse_again

    def better(stored):
        if stored.raw != garbled:
            return real(stored)
        return real(stored._replace(raw=cite(WAVES)))._replace(raw=garbled)

    monkeypatch.setattr(fields, "parse_again", better)
    for module in (fields, storing, resolving):
        monkeypatch.setattr(module, "PARSER_VERSION", PARSER_VERSION + 1)
    assert to_backfill(corpus) == 3
    corpus.backfill()
    parsed, supplied = (o["citation"]["cited_work"] for o in corpus.read(C)["outbound"])
    assert (parsed["doi"], supplied["title"], supplied["year"]) == ("10.5555/waves", JAYS, 2011)
    assert to_backfill(corpus) == 0


def test_an_unchanged_verdict_keeps_its_time_and_digest(corpus):
    before = corpus.read(A)["outbound"]
    corpus.configure(min_title_similarity=97)
    written, changes = corpus.backfill().result
    assert (written, changes.papers, changes.counts) == (0, 3, {})
    assert corpus.built(A)["outbound"] == before
    assert corpus.explain(A, 1).resolver_version.endswith("97")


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
    real = decisions.resolve

    def interrupted(references, *rest):
        if len(references) < 200:
            raise KeyboardInterrupt
        return real(references, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(decisions, "resolve", interrupted)
        site.backfill(everything=True)
    assert site.backfill(everything=True).result.changes.papers == 50
    assert site.backfill(everything=True).result.changes.papers == 150


def test_one_bad_paper_is_recorded_and_skipped(corpus, monkeypatch):
    real = decisions.resolve

    def fussy(references, *rest):
        if any(JAYS in reference.raw for reference in references):
            raise RecursionError("too deep")
        return real(references, *rest)

    monkeypatch.setattr(decisions, "resolve", fussy)
    (_, changes), failed, _ = corpus.backfill(everything=True)
    assert (changes.papers, list(failed)) == (2, [C])
    assert [(f.subject, f.message) for f in corpus.status().failures] == [
        (C, "RecursionError('too deep')")
    ]
    monkeypatch.undo()
    corpus.backfill(everything=True)
    assert corpus.status().failures == []

    monkeypatch.setattr(decisions, "resolve", fussy)
    assert corpus.load_lists({B: [cite(WAVES)], C: [cite(JAYS, "Okonedo")]}).stored == 2
    status = corpus.status()
    assert ([f.subject for f in status.failures], status.pending["to_resolve"]) == ([C], 1)
    corpus.load_lists({C: [cite(WAVES)]})
    assert corpus.status().failures == []
