"""Never falsely clean: what each kind of evidence does to a standing notice."""

import pytest

from tests.fake_services import crossref_link, retraction_watch_csv
from tests.notices.scenes import DOI, NAMED, PAPER, ROW, TITLE, add_work, citing, sources, state
from tests.site import cite, notice_of, preprint, receipts_of, work


def test_a_notice_that_names_a_silent_article_retracts_it_and_not_itself(site, fake):
    add_work(fake)
    add_work(fake, "10.5555/notice", "Retraction notice", update_to=[crossref_link(DOI)])
    record = citing(site, f"doi:{DOI}", "doi:10.5555/notice")
    assert (state(record, 1), state(record, 2)) == ("retracted", "other")
    assert "notice" in notice_of(record, 2)["events"][0]["reason"]


def test_both_sides_of_one_crossref_link_are_one_event(site, fake):
    add_work(fake, updated_by=[crossref_link("10.5555/notice")])
    add_work(fake, "10.5555/notice", "Retraction notice", update_to=[crossref_link(DOI)])
    assert notice_of(citing(site), 1)["observation"].startswith("1 event found")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("Correction", 2020)], "corrected"),
        ([("Expression of concern", 2020)], "expression_of_concern"),
        ([("Retraction", 2021), ("Correction", 2020)], "retracted"),
        ([("Reinstatement", 2022), ("Retraction", 2021)], "reinstated"),
    ],
)
def test_history_is_shown_oldest_first(site, rows, expected):
    site.load("csl", [work(TITLE, DOI)])
    dated = [ROW | {"RetractionNature": n, "RetractionDate": f"1/15/{y} 0:00"} for n, y in rows]
    site.load("retraction-watch", retraction_watch_csv(dated, whole=False))
    record = citing(site)
    dates = [event["date"] for event in notice_of(record, 1)["events"]]
    assert dates == sorted(f"{year}-01-15" for _, year in rows)
    assert state(record) == expected


def test_one_source_is_enough_and_each_speaks_under_its_own_name(site, fake):
    add_work(fake)
    fake.add_openalex_work(DOI, is_retracted=True)
    record = citing(site)
    assert (state(record), sources(record)) == ("retracted", ["openalex"])
    assert receipts_of(record, 1) == [
        "crossref_status_cache",
        "openalex_status_cache",
        "retraction_watch",
    ]


def test_a_label_on_the_title_is_flagged_and_a_title_about_retraction_is_not(site):
    about = "Retraction rates in the liver fibrosis literature"
    site.load("csl", [work(f"RETRACTED: {TITLE}", DOI), work(about, "10.5555/about")])
    record = citing(site, cite(TITLE), cite(about))
    assert (state(record, 1), state(record, 2)) == ("retracted", "none")
    assert "title" in notice_of(record, 1)["events"][0]["reason"]


def test_another_works_notices_do_not_attach(site):
    site.load("csl", [work(TITLE, DOI)])
    site.load("retraction-watch", retraction_watch_csv([ROW]))
    wrong = cite("Roundabout design and cyclist injuries", "Amberlode", tail=f"doi:{DOI}")
    assert notice_of(citing(site, wrong), 1)["reason"] == "canonical_work_link_unavailable"


@pytest.mark.parametrize("doi", [DOI, "unavailable"])
def test_a_retracted_paper_cited_without_a_doi_is_found_through_its_row(site, doi):
    site.load(
        "retraction-watch", retraction_watch_csv([NAMED | {"OriginalPaperDOI": doi}], whole=False)
    )
    record = citing(site, cite(TITLE))
    assert (state(record), receipts_of(record, 1)) == ("retracted", [])


def test_a_retraction_reaches_a_catalog_copy_that_lacks_the_doi(site):
    site.load("csl", [work(TITLE)])
    citing(site, cite(TITLE))
    site.load("retraction-watch", retraction_watch_csv([NAMED | ROW], whole=False))
    site.refresh()
    assert state(site.read(PAPER)) == "retracted"


def test_a_preprint_gets_the_notices_of_a_published_version_that_arrives_later(site):
    site.load("arxiv", [preprint("1901.00007", TITLE)])
    citing(site, cite(TITLE, tail="arXiv:1901.00007"))
    site.load("csl", [work(TITLE, DOI)])
    site.load("retraction-watch", retraction_watch_csv([ROW], whole=False))
    assert site.refreshed() == {PAPER}
    assert state(site.read(PAPER)) == "retracted"


def test_an_alias_shares_its_events(site, fake):
    add_work(fake, "10.5555/prime", aliases=[DOI])
    fake.retraction_watch = retraction_watch_csv([ROW])
    record = citing(site, "doi:10.5555/prime")
    assert sources(record) == ["retraction_watch"]


def test_a_whole_file_replaces_the_copy_and_bears_its_own_date(site):
    site.load("csl", [work(TITLE, DOI)])
    site.load("retraction-watch", retraction_watch_csv([ROW]))
    assert citing(site)["standing_sources"] == [
        {"observed_at": "2024-03-14T00:00:00+00:00", "source": "retraction_watch"}
    ]
    site.load(
        "retraction-watch", retraction_watch_csv([ROW | {"RetractionNature": "Reinstatement"}])
    )
    assert [e["type"] for e in notice_of(site.built(PAPER), 1)["events"]] == ["reinstatement"]


def test_a_file_with_clearly_fewer_rows_than_our_copy_is_an_excerpt(site):
    site.load("csl", [work(TITLE, DOI)])
    longer = [{"OriginalPaperDOI": f"10.5555/{n}"} for n in range(300)]
    site.load("retraction-watch", retraction_watch_csv([*longer, ROW]))
    assert (
        "no receipt" in site.load("retraction-watch", retraction_watch_csv(longer[:299])).remarks[0]
    )
    assert state(citing(site)) == "retracted"


def test_an_older_whole_file_takes_no_newer_retraction_away(site):
    site.load("csl", [work(TITLE, DOI)])
    site.load("retraction-watch", retraction_watch_csv([ROW]))
    assert "older" in site.load("retraction-watch", retraction_watch_csv([])).remarks[0]
    assert state(citing(site)) == "retracted"


@pytest.mark.parametrize("doi", [DOI, None])
@pytest.mark.parametrize("order", [1, -1])
def test_a_row_without_a_doi_reaches_the_catalogs_own_record(site, doi, order):
    files = [("csl", [work(TITLE, doi)]), ("retraction-watch", retraction_watch_csv([NAMED]))]
    site.load(*files[::order][0])
    citing(site, cite(TITLE, tail=f"doi:{DOI}" if doi else ""))
    site.load(*files[::order][1])
    site.refresh()
    assert state(site.read(PAPER)) == "retracted"


@pytest.mark.parametrize(
    ("in_row", "in_catalog"),
    [
        ({"Title": "Lichens of tin roofs"}, {"title": "Lichens of tin roofs"}),
        ({"Title": f"{TITLE} " * 20}, {"title": f"{TITLE} " * 20}),
        ({"Title": "A translation", "OriginalPaperPubMedID": "31234567"}, {"PMID": "31234567"}),
    ],
    ids=["short title", "long title", "PMID"],
)
def test_a_work_imported_after_its_row_is_paired_by_any_title_or_its_pmid(site, in_row, in_catalog):
    site.load("retraction-watch", retraction_watch_csv([NAMED | in_row]))
    site.load("csl", [work(TITLE, DOI) | in_catalog])
    assert state(citing(site, f"doi:{DOI}")) == "retracted"


def test_a_row_without_a_doi_spares_an_earlier_printing(site):
    site.load("csl", [work(TITLE, DOI, year=2015)])
    site.load("retraction-watch", retraction_watch_csv([NAMED]))
    assert state(citing(site, f"doi:{DOI}")) == "none"


def test_a_corrected_doi_leaves_no_clean_double_behind(site):
    for doi in ("10.5555/a-typo", DOI, "10.5555/a-typo"):
        site.load("retraction-watch", retraction_watch_csv([NAMED | {"OriginalPaperDOI": doi}]))
        record = citing(site, cite(TITLE))
        assert record["outbound"][0]["citation"]["cited_work"]["doi"] == doi
        assert state(record) == "retracted"


@pytest.mark.parametrize("tail", ["", f"doi:{DOI}"])
def test_an_unresolved_reference_is_reported_when_its_work_is_retracted(site, tail):
    site.load("csl", [work("Some other work altogether")])
    citing(site, cite(TITLE, tail=tail))
    site.load("retraction-watch", retraction_watch_csv([NAMED | ROW], whole=False))
    assert site.refresh().result.newly_retracted[0].cited_by == [(PAPER, 1)]


def test_a_retraction_after_a_reinstatement_is_reported_again(site):
    site.load("csl", [work(TITLE, DOI)])
    citing(site)
    rows, reports = [], []
    for year, nature in enumerate(("Retraction", "Reinstatement", "Retraction"), 2020):
        rows.append(ROW | {"RetractionNature": nature, "RetractionDate": f"1/15/{year} 0:00"})
        site.load("retraction-watch", retraction_watch_csv(rows, whole=False))
        reports.append(len(site.refresh().result.newly_retracted))
    assert reports == [1, 0, 1]


def test_a_fetched_record_counts_although_the_feed_is_fresh(site, fake):
    site.sync("crossref")
    add_work(fake, updated_by=[crossref_link("10.5555/notice")])
    assert state(citing(site)) == "retracted"


def test_catalog_files_keep_their_signs_of_retraction(site):
    site.load("csl", [work(f"RETRACTED: {TITLE}", DOI)])
    site.load("crossref", [{"DOI": DOI, "title": [TITLE], "author": [{"family": "Halvering"}]}])
    site.load(
        "openalex", [{"id": "W1", "doi": "10.5555/b", "title": "Other", "is_retracted": True}]
    )
    record = citing(site, f"doi:{DOI}", "doi:10.5555/b")
    assert (state(record, 1), state(record, 2)) == ("retracted", "retracted")


def test_a_withdrawn_corrigendum_does_not_retract_its_paper(site, fake):
    add_work(fake, updated_by=[crossref_link("10.5555/fix")])
    add_work(
        fake, "10.5555/fix", f"WITHDRAWN: Corrigendum to {TITLE}", update_to=[crossref_link(DOI)]
    )
    assert state(citing(site)) == "other"


def test_an_excerpt_takes_no_event_away(site):
    site.load("csl", [work(TITLE, DOI)])
    for nature in ("Retraction", "Correction"):
        site.load(
            "retraction-watch", retraction_watch_csv([ROW | {"RetractionNature": nature}], False)
        )
    assert state(citing(site)) == "retracted"


def test_a_bad_download_keeps_the_last_good_copy_and_its_date(site, fake, clock):
    add_work(fake)
    fake.retraction_watch = good = retraction_watch_csv([ROW])
    before = citing(site)
    clock(days=2)
    for body in (
        b"<!doctype html><html>Sign in</html>",
        good[: good.index(b"\n", len(good) // 2) + 1],
        b"",
    ):
        fake.retraction_watch = body
        assert list(site.build(PAPER).failed_sources) == ["retraction_watch"]
        assert site.read(PAPER)["outbound"] == before["outbound"]
    fake.retraction_watch = good
    assert site.sync("retraction_watch").result[0].records == 0
    assert site.built(PAPER)["standing_sources"] != before["standing_sources"]


def test_a_failed_check_leaves_no_receipt(site, fake):
    site.load("csl", [work(TITLE, DOI)])
    fake.down = {"crossref", "openalex", "retraction_watch"}
    assert notice_of(citing(site), 1)["reason"] == "sources_not_checked"


def test_a_receipt_is_renewed_past_its_age_and_kept_through_an_outage(site, fake, clock):
    add_work(fake)
    [first, _] = notice_of(citing(site), 1)["source_receipts"]
    add_work(fake, updated_by=[crossref_link("10.5555/notice")])
    clock(days=8)
    fake.down = {"crossref"}
    assert notice_of(site.built(PAPER), 1)["source_receipts"][0] == first
    fake.down = set()
    assert state(site.built(PAPER)) == "retracted"


def test_the_crossref_receipt_waits_for_a_complete_read(site, fake, monkeypatch):
    site.load("csl", [work(TITLE, DOI), work("A data set of tide gauges", "10.5281/zenodo.1")])
    for n in range(3):
        add_work(fake, f"10.5555/n{n}", "Correction", update_to=[crossref_link(f"10.5555/{n}")])
    site.load_lists({PAPER: [f"doi:{DOI}", "doi:10.5281/zenodo.1"]})
    fake.page_size, answer = 1, fake.answer
    with monkeypatch.context() as patch:
        patch.setattr(fake, "answer", lambda t, h: (503, "") if "cursor=2" in t else answer(t, h))
        assert site.sync("crossref").failed_sources
    assert b'"crossref"' not in site.record(PAPER)
    fake.requests.clear()
    assert not site.sync("crossref").failed_sources
    assert "cursor=2" in fake.requests[0][1]
    fake.requests.clear()
    site.sync("crossref")
    assert "from-index-date" in fake.requests[0][1]
    add_work(fake)
    record = site.built(PAPER)
    assert receipts_of(record, 1) == ["crossref", "crossref_status_cache", "retraction_watch"]
    assert receipts_of(record, 2) == ["retraction_watch"]


def test_a_doi_that_crossref_lacks_gets_no_crossref_receipt(site, fake):
    site.load("csl", [work(TITLE, DOI)])
    citing(site)
    site.sync("crossref")
    assert receipts_of(site.built(PAPER), 1) == ["retraction_watch"]


def test_withdrawals_and_receipts_come_from_oai_pmh(site, fake):
    fake.add_arxiv_paper("1901.00007", TITLE, ["Nora Halvering"], version=2, withdrawn=True)
    fake.add_arxiv_paper("1901.00008", "Internal waves over a drowned atoll", ["Nora Halvering"])
    record = citing(site, "arXiv:1901.00007v1", "arXiv:1901.00008")
    [event] = notice_of(record, 1)["events"]
    assert (event["source"], event["type"]) == ("arxiv", "withdrawal")
    assert "v2" in event["reason"] or "ersion 2" in event["reason"]
    assert receipts_of(record, 2) == []
    site.sync("arxiv")
    assert receipts_of(site.built(PAPER), 2) == ["arxiv"]


def test_a_preprints_standing_is_not_its_published_versions(site, fake):
    fake.add_arxiv_paper("1901.00007", TITLE, ["Nora Halvering"], version=2, withdrawn=True)
    site.sync("arxiv")
    site.configure(offline=True)
    site.load("csl", [work(TITLE, DOI)])
    record = citing(site, f"doi:{DOI}", "arXiv:1901.00007")
    assert record["outbound"][0]["citation"]["cited_work"]["pith_arxiv_id"] == "1901.00007"
    assert (notice_of(record, 1)["reason"], state(record, 2)) == (
        "sources_not_checked",
        "withdrawn",
    )
    assert site.refresh().result.newly_retracted[0].cited_by == [(PAPER, 2)]


def test_external_counts_are_named_and_never_summed(site, fake):
    fake.add_arxiv_paper(PAPER, TITLE, ["Nora Halvering"], doi=DOI)
    fake.add_crossref_work(DOI, TITLE, ["Nora Halvering"], 2024, is_referenced_by_count=7)
    fake.add_openalex_work(DOI, cited_by=9)
    record = citing(site, cite("Some other work"))
    counts = [(m["source"], m["count"]) for m in record["external_citation_measurements"]]
    assert counts == [("crossref", 7), ("openalex", 9)]
    assert (record["coverage"][3]["denominator"], record["coverage"][3]["source"]) == (2, "pith")
