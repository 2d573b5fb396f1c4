"""references.json, citations.json and finding a paper, on both databases."""

import json
from functools import cache
from importlib.resources import files

import fastjsonschema
import pytest

from producer.details.explanations import REASONS
from producer.details.wording import UNCHECKED
from producer.notices.standing import Unchecked
from resolvers.model.reasons import Reason
from tests.fake_services import retraction_watch_csv
from tests.pages import corpus
from tests.pages.corpus import CITED, CITING, JAYS, PAPER, POPULAR, UNKNOWN, WAVES
from tests.site import cite, preprint, work


@cache
def validator(name):
    schema = files("producer.details").joinpath(f"{name}.schema.json").read_text()
    return fastjsonschema.compile(json.loads(schema))


def valid(name, document):
    return validator(name)(json.loads(json.dumps(document)))


def found(site, text):
    return [(paper["arxiv_id"], paper["certain"]) for paper in site.find(text)]


def test_every_document_fits_its_schema(published):
    for arxiv_id in corpus.WITH_PAGES:
        valid("references", published.references(arxiv_id))
    for arxiv_id in (*corpus.WITH_PAGES, CITED, UNKNOWN):
        valid("citations", published.citations(arxiv_id))


def test_a_cited_work_has_its_text_verdict_work_and_standing(published):
    cited = published.references(PAPER)["references"]
    assert [each["printed"]["text"] for each in cited[:10]] == corpus.REFERENCES[:10]
    standings = ["no_event_found", "retracted", "corrected", "no_event_found", "not_checked"]
    assert [each["standing"] for each in cited[:5]] == standings
    assert [each["no_longer_stands"] for each in cited[:3]] == [False, True, False]
    assert cited[0]["work"]["authors"] == ["Halvering, Nora"]
    assert cited[3]["findings"] == [{"field": "year", "printed": "2009", "found": "2019"}]
    mismatch = cited[4]
    assert (mismatch["matched"], mismatch["work"]["title"], mismatch["events"]) == (False, JAYS, [])
    assert [warning["subject"] for warning in mismatch["warnings"]] == ["10.5555/jays"]
    several = [each for each in cited if each["reference_index"] == 11]
    assert [(each["part"], each["work"]["title"]) for each in several] == [
        (1, "Loops"),
        (2, "Knots"),
    ]


def test_references_have_no_cap(published):
    cited = published.references(corpus.LONG_PAPER)["references"]
    assert [each["reference_index"] for each in cited] == list(range(1, 151))
    assert [each["reference_index"] for each in cited if each["no_longer_stands"]] == [120]


def test_a_reinstated_work_stands_again(site):
    site.load("csl", [work(JAYS, "10.5555/jays")])
    lifted = {"RetractionNature": "Reinstatement", "RetractionDate": "5/1/2024 0:00"}
    rows = [{"OriginalPaperDOI": "10.5555/jays"} | each for each in ({}, lifted)]
    site.load("retraction-watch", retraction_watch_csv(rows, whole=False))
    site.load_lists({PAPER: [cite(JAYS)]})
    site.refresh()
    [cited] = valid("references", site.references(PAPER))["references"]
    assert (cited["standing"], cited["no_longer_stands"]) == ("reinstated", False)
    assert len(cited["events"]) == 2


def test_citing_papers_come_once_each_newest_first_in_pages(site):
    # The old-style id sorts last as text, and is the oldest.
    ids = ["hep-th/9901001", *CITING]
    site.load_lists({id: [f"arXiv:{POPULAR}"] * 2 for id in [*ids, POPULAR]})
    site.refresh()
    first, second = (valid("citations", site.citations(POPULAR, page)) for page in (1, 2))
    listed = first["citing_papers"] + second["citing_papers"]
    assert [paper["arxiv_id"] for paper in listed] == ids[::-1]
    assert [place["reference_index"] for place in listed[0]["references"]] == [1, 2]
    assert (first["total"], first["pages"], second["links"]["next"]) == (131, 2, None)
    assert first["links"]["next"] == f"/paper/{POPULAR}/citations/2.json"
    assert site.citations(POPULAR, 3) is site.citations(POPULAR, 0) is None
    with site.details(POPULAR) as details:
        assert [details.citations(page) for page in (1, 2)] == [first, second]


def test_a_paper_is_found_by_id_doi_or_title(site):
    site.load("csl", [work(WAVES, "10.5555/waves(2)"), work(JAYS, "10.3389/fnins.2011.00073")])
    papers = [preprint(CITED, WAVES, doi="10.5555/waves(2)"), preprint("2011.00073", corpus.MOSS)]
    twins = [preprint("2201.90007", corpus.TWICE), preprint("2202.90008", corpus.TWICE, "Other")]
    site.load("arxiv", papers + twins)
    for text in (
        f"arXiv:{CITED}.",
        f"(https://arxiv.org/abs/{CITED}v2)",
        "https://doi.org/10.5555/WAVES(2)",
        "doi:10.5555/waves(2).",
        f" {WAVES.upper()}. ",
        cite(WAVES),
    ):
        assert found(site, text)[0] == (CITED, True), text
    assert found(site, corpus.TWICE) == [("2201.90007", False), ("2202.90008", False)]
    assert found(site, WAVES[:-5]) == [(CITED, False)]
    for text in (
        "10.3389/fnins.2011.00073",
        JAYS,
        "2401.99999",
        "",
        "%",
        "\x00\ud800",
        "x" * 10**6,
    ):
        assert found(site, text) == []


def test_a_suppressed_paper_appears_nowhere(site):
    site.load("arxiv", [preprint(PAPER, corpus.TITLE), preprint(CITED, WAVES)])
    site.load_lists({PAPER: [f"arXiv:{CITED}"], CITED: [f"arXiv:{PAPER}"]})
    site.refresh()
    assert site.citations(CITED)["total"] == 1
    site.suppress(PAPER)
    assert site.references(PAPER) is site.citations(PAPER) is None
    assert site.citations(CITED)["citing_papers"] == []
    assert site.references(CITED)["references"][0]["cited_paper"] is None
    assert found(site, PAPER) == found(site, corpus.TITLE) == []


def test_an_unmatched_reference_says_how_far_the_search_went(site, fake):
    def lookup():
        [cited] = valid("references", site.references(PAPER))["references"]
        return cited["lookup"]["outcome"], cited["explanation"]

    site.load_lists({PAPER: [cite(WAVES)]})
    site.configure(offline=True)
    site.build(PAPER)
    outcome, words = lookup()
    assert (outcome, "Not looked up at Crossref" in words) == ("not_asked", True)
    site.configure(offline=False)
    fake.down = {"crossref"}
    site.build(PAPER)
    outcome, words = lookup()
    assert (outcome, "Crossref could not be asked" in words) == ("could_not_ask", True)
    fake.down = set()
    site.build(PAPER)
    outcome, words = lookup()
    assert (outcome, "Not found at Crossref" in words) == ("not_found", True)


@pytest.mark.parametrize("days", [60, -365])
def test_an_old_check_and_one_from_the_future_are_stale(published, clock, days):
    assert not published.references(PAPER)["references"][0]["check"]["stale"]
    clock(days=days)
    assert published.references(PAPER)["references"][0]["check"]["stale"]


def test_details_are_read_while_the_match_index_is_of_another_version(site, monkeypatch):
    site.load("csl", [work(JAYS, "10.5555/jays")])
    site.load("arxiv", [preprint(PAPER, JAYS, doi="10.5555/jays")])
    rows = [{"OriginalPaperDOI": "10.5555/jays"}]
    site.load("retraction-watch", retraction_watch_csv(rows, whole=False))
    site.load_lists({PAPER: [cite(WAVES)]})
    site.refresh()
    before = site.references(PAPER)
    monkeypatch.setattr("producer.store.catalog.lookup.KEYS_VERSION", -1)
    assert (site.references(PAPER), before["paper"]["standing"]) == (before, "retracted")
    assert found(site, PAPER) == [(PAPER, True)]


def test_every_code_has_words():
    assert set(Reason) <= set(REASONS)
    assert set(Unchecked) == set(UNCHECKED)
