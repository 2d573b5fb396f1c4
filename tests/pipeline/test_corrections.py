"""`override`, `suppress` and `build --refetch`."""

import json

import pytest

from producer.errors import InputError, UsageError
from tests.fake_services import retraction_watch_csv
from tests.operations.corpus import VOLATILE
from tests.site import bbl, cite, notice_of, preprint, statuses, work

A, B, C = "2401.00001", "2402.00002", "2403.00003"
WAVES = "Internal waves over a drowned atoll"
JAYS = "Seed caching by jays along a burn edge"
DIMERS = "Quenched disorder in dimer coverings"
VAGUE = "N. Halvering, the dimer paper, private copy."


@pytest.fixture
def corpus(site):
    """A cites a journal article and something vague; C cites A and B."""
    site.load("csl", [work(WAVES, "10.5555/waves"), work(JAYS)])
    site.load("arxiv", [preprint(B, DIMERS)])
    site.load_lists({A: [cite(WAVES), VAGUE], B: [cite(WAVES)], C: [f"arXiv:{A}", f"arXiv:{B}"]})
    site.refresh()
    return site


def cited(record, index):
    return record["outbound"][index - 1]["citation"]["cited_work"]


def files(site):
    paths = site.settings.output_dir.rglob("citation-record.json")
    return {path.parent.name: VOLATILE.sub(b"", path.read_bytes()) for path in paths}


def test_an_override_rewrites_both_ends_at_once_and_can_be_undone(corpus):
    before = files(corpus)
    assert sorted(corpus.override(A, 2, f"arXiv:{B}v1", note="Asked the author.").result) == [A, B]
    assert statuses(corpus.read(A))[1] == "verified_fuzzy"
    assert len(corpus.read(B)["inbound"]) == 2
    assert corpus.explain(A, 2).note == "Asked the author."
    assert corpus.refreshed() == set()
    corpus.clear_override(A, 2)
    assert files(corpus) == before


def test_no_match_takes_the_work_and_its_notices_away(corpus):
    row = {"OriginalPaperDOI": "10.5555/waves"}
    corpus.load("retraction-watch", retraction_watch_csv([row], False))
    corpus.override(A, 1, None, note="Another paper of this title.")
    record = corpus.read(A)
    assert (statuses(record)[0], cited(record, 1)["doi"]) == ("unresolved", None)
    assert notice_of(record, 1)["events"] == []


def test_a_work_without_an_identifier_is_named_by_its_work_id(corpus):
    work_id = corpus.resolve(cite(JAYS)).result[0].verdict.work.work_id
    corpus.override(A, 2, work_id, note="See the bibliography.")
    assert cited(corpus.read(A), 2)["title"] == JAYS


def test_an_override_follows_its_entry(corpus):
    corpus.override(A, 2, "https://doi.org/10.5555/WAVES", note="Asked the author.")
    corpus.backfill(everything=True)
    assert cited(corpus.read(A), 2)["doi"] == "10.5555/waves"
    moved = bbl(cite(JAYS), cite(DIMERS), VAGUE.replace(" ", "~", 1))
    assert cited(corpus.built(A, source=corpus.file(moved, ".bbl")), 3)["doi"] == "10.5555/waves"
    assert [(o.reference_index, o.work) for o in corpus.overrides()] == [(3, "10.5555/waves")]
    corpus.built(A, source=corpus.file(bbl(cite(JAYS)), ".bbl"))
    assert [o.reference_index for o in corpus.overrides(A)] == [None]


def test_a_bad_override_is_refused_by_name(corpus):
    with pytest.raises(InputError, match="catalog has no work"):
        corpus.override(A, 1, "10.5555/unknown", note="Why.")
    with pytest.raises(InputError, match="run from 1 to 2"):
        corpus.override(A, 3, None, note="Why.")
    with pytest.raises(InputError, match="cites 1 work"):
        corpus.override(A, 1, None, note="Why.", part=2)
    with pytest.raises(UsageError, match="note"):
        corpus.override(A, 1, None, note=" ")
    with pytest.raises(InputError, match="no override"):
        corpus.clear_override(A, 1)
    assert corpus.overrides() == []


def test_the_override_command(corpus):
    assert corpus.run("override", A, 1, "--no-match", "--note", "Wrong one.").returncode == 0
    [listed] = map(json.loads, corpus.run("override", "--list", "--json").stdout.splitlines())
    assert (listed["reference_index"], listed["work"], listed["note"]) == (1, None, "Wrong one.")
    assert corpus.run("override", A, 1, "--no-match", "--clear").returncode == 2


def test_a_suppressed_paper_is_in_nothing_published_and_stays_out(corpus):
    corpus.configure(html=True)
    corpus.refresh()
    corpus.suppress(C)

    def traces():
        paths = corpus.settings.output_dir.rglob("*")
        return [p for p in paths if C in p.name or (p.is_file() and C.encode() in p.read_bytes())]

    assert traces() == []
    assert (corpus.record(C), corpus.cited_paper(C), corpus.suppressed()) == (None, None, [C])
    corpus.load_lists({C: [f"arXiv:{A}", cite(WAVES)]})
    corpus.backfill(everything=True)
    corpus.refresh(everything=True)
    assert "suppressed" in corpus.build(C).failed_papers[C]
    assert traces() == []
    assert (corpus.refreshed(), corpus.status().records) == (set(), 2)

    corpus.suppress(C, clear=True)
    assert statuses(corpus.read(C))[1] == "verified_exact"
    assert [len(corpus.read(paper)["inbound"]) for paper in (A, B)] == [1, 0]


def test_no_record_links_to_a_suppressed_paper(corpus):
    before = files(corpus)
    corpus.suppress(B)
    observation = corpus.read(C)["outbound"][1]
    assert observation["citation"]["cited_paper"] is None
    assert "cited_paper" not in observation["links"]
    corpus.suppress(B, clear=True)
    assert files(corpus) == before


def test_a_paper_can_be_suppressed_before_it_arrives(corpus, open_site):
    other = open_site()
    other.suppress(C)
    for paper in (A, C):
        other.load("records", corpus.record(paper))
    other.refresh()
    assert (list(files(other)), other.read(A)["inbound"]) == ([A], [])
    other.suppress(C, clear=True)
    assert files(other) == {paper: files(corpus)[paper] for paper in (A, C)}


def test_refetch_reads_the_paper_again_and_asks_afresh(site, fake):
    fake.add_arxiv_paper(A, DIMERS, ["Ada Citer"], source=bbl(cite(JAYS)))
    assert statuses(site.built(A)) == ["unresolved"]
    fake.add_crossref_work("10.5555/jays", JAYS, ["Nora Halvering"], 2019)
    fake.add_arxiv_paper(A, DIMERS, ["Ada Citer"], source=bbl(cite(JAYS), cite(WAVES)))
    assert statuses(site.built(A)) == ["unresolved"]
    assert statuses(site.built(A, refetch=True)) == ["verified_exact", "unresolved"]
