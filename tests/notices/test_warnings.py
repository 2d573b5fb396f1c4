"""No retraction goes unshown, and nothing is called clean on less than full evidence."""

import pytest

from producer.cli.reports import papers as terminal
from tests.fake_services import crossref_link, retraction_watch_csv
from tests.notices.scenes import (
    DOI,
    NAMED,
    NOTICE,
    OTHER_DOI,
    OTHER_TITLE,
    PAPER,
    ROW,
    TITLE,
    add_notice,
    add_work,
    citing,
    crossref_item,
    refreshed,
    state,
)
from tests.site import cite, notice_of, statuses, work

PREPRINT = "1901.00007"


def details(site, index=1):
    return site.references(PAPER)["references"][index - 1]


def printed_by_build(site):
    return "\n".join(terminal.built(site.build(PAPER).result[0]))


def page(site):
    site.configure(html=True)
    site.build(PAPER)
    return (site.path(PAPER).with_suffix("") / "index.html").read_text()


def retract(site, **cells):
    site.load("retraction-watch", retraction_watch_csv([NAMED | ROW | cells], whole=False))


def test_arxivs_answer_alone_does_not_check_the_published_version(site, fake):
    fake.add_arxiv_paper(PREPRINT, TITLE, ["Nora Halvering"], doi=DOI)
    site.sync("arxiv")
    site.configure(offline=True)
    site.load("csl", [work(TITLE, DOI)])
    notice = notice_of(citing(site, f"arXiv:{PREPRINT}"), 1)
    assert (notice["state"], notice["reason"]) == ("unavailable", "sources_not_checked")
    assert details(site)["standing"] == "not_checked"
    assert "0 checked with no event, 1 not checked" in printed_by_build(site)
    assert "Not checked</span></th><td>1</td>" in page(site)
    assert site.resolve([f"arXiv:{PREPRINT}"]).result[0].standing_notice == notice


@pytest.mark.parametrize("watched", [True, False])
def test_ieees_label_heads_the_retracted_paper_itself(site, watched):
    if watched:
        retract(site)
    citing(site, cite(TITLE), cite(TITLE, tail=f"doi:{DOI}"))
    site.load("crossref", [crossref_item(title=f"Notice of Retraction: {TITLE}")])
    record = refreshed(site)
    assert statuses(record) == ["verified_exact"] * 2
    assert (state(record, 1), state(record, 2)) == ("retracted", "retracted")


@pytest.mark.parametrize(
    "tail",
    [
        f"Retraction in: J Test Data. 2024;3:1. doi: {NOTICE}.",
        f"[published correction appears in J Test Data. 2024;3:1. doi:{NOTICE}]",
        f"doi: {DOI}. Retraction in: J Test Data. 2024;3:1. doi: {NOTICE}.",
    ],
)
def test_a_reference_that_prints_its_notices_doi_cites_the_article(site, tail):
    notice = crossref_item(NOTICE, f"Retraction Note: {TITLE}", to=[DOI])
    site.load("crossref", [crossref_item(), notice])
    record = citing(site, f"Halvering N. {TITLE}. J Test Data. 2019;1:1-9. {tail}")
    assert record["outbound"][0]["citation"]["cited_work"]["doi"] == DOI
    assert state(record) == "retracted"


@pytest.mark.parametrize("retracted_first", [True, False])
@pytest.mark.parametrize(
    ("entry", "named_by"),
    [
        (cite(TITLE, tail=f"doi:{OTHER_DOI}"), "described"),
        (
            cite("A fruit preparation that heals scarred organs", "Okoro", tail=f"doi:{DOI}"),
            "printed",
        ),
        (cite(OTHER_TITLE, "Amberlode", tail=f"doi:{OTHER_DOI}. PMID: 31234567"), "printed"),
    ],
)
def test_a_retracted_work_is_named_whatever_the_verdict(site, entry, named_by, retracted_first):
    site.load("csl", [work(TITLE, DOI), work(OTHER_TITLE, OTHER_DOI, "Amberlode")])
    if not retracted_first:
        citing(site, entry)
        assert details(site)["warnings"] == []
    retract(site, OriginalPaperPubMedID="31234567")
    if retracted_first:
        citing(site, entry)
    [alert] = site.refresh().result.newly_retracted
    assert (alert.standing, alert.cited_by) == ("retracted", [(PAPER, 1)])
    [warning] = details(site)["warnings"]
    assert (warning["named_by"], warning["standing"]) == (named_by, "retracted")
    assert notice_of(site.read(PAPER), 1)["events"] == []
    assert warning["message"] in printed_by_build(site)
    assert "a work that is retracted" in page(site)


def test_a_printed_doi_that_the_feed_names_is_looked_up_at_once(site, fake):
    site.configure(offline=True)
    citing(site, f"doi:{DOI}")
    site.configure(offline=False)
    site.refresh()
    assert statuses(site.read(PAPER)) != ["verified_exact"]
    add_work(fake)
    add_notice(fake)
    site.refresh()
    assert state(site.read(PAPER)) == "retracted"


def test_a_printed_doi_is_warned_of_before_its_work_is_known(site):
    site.load("retraction-watch", retraction_watch_csv([ROW], whole=False))
    citing(site, f"doi:{DOI}")
    assert [warning["subject"] for warning in details(site)["warnings"]] == [DOI]


@pytest.mark.parametrize("doi", [DOI, "unavailable"])
def test_a_pmid_alone_leads_to_the_retracted_paper(site, doi):
    retract(site, OriginalPaperPubMedID="31234567", OriginalPaperDOI=doi)
    record = citing(site, "PMID: 31234567")
    assert (statuses(record), state(record)) == (["verified_exact"], "retracted")
    assert details(site)["warnings"] == []


def test_an_article_with_a_url_is_searched_for(site, fake):
    add_work(fake, updated_by=[crossref_link(NOTICE)])
    fields = f"title={{{TITLE}}}, author={{Halvering, Nora}}, journal={{J. Test Data}}, year=2019"
    entry = f"@article{{quince, {fields}, url={{https://example.org/quince}}}}"
    assert state(site.built(PAPER, source=site.file(entry.encode(), ".bib"))) == "retracted"


def test_a_retraction_past_the_cap_is_in_the_record_and_on_the_page(site):
    retract(site)
    entries = [cite(f"Field notes on the lichens of island number {n}") for n in range(150)]
    entries[119] = cite(TITLE)
    record = citing(site, *entries)
    shown = [observation["citation"]["reference_index"] for observation in record["outbound"]]
    assert shown == [*range(1, 100), 120]
    assert state(record, 100) == "retracted"
    assert TITLE in page(site)


@pytest.mark.parametrize(
    ("files", "comments", "expected"),
    [
        ("<size>0kb</size>", "This paper has been withdrawn by the author", "withdrawn"),
        ("<size>12kb</size><source_type>I</source_type>", "", "withdrawn"),
        ("<size>0kb</size>", "", "other"),
        ("<size>12kb</size>", "", "none"),
    ],
)
def test_either_of_arxivs_signs_of_a_withdrawal_counts(
    site, fake, monkeypatch, files, comments, expected
):
    fake.add_arxiv_paper(
        PREPRINT, TITLE, ["Nora Halvering"], version=2, withdrawn=True, comments=comments
    )
    answer = fake.answer

    def with_other_signs(target, headers):
        status, body, *rest = answer(target, headers)
        usual = "<size>0kb</size><source_type>I</source_type>"
        return status, body.replace(usual, files) if isinstance(body, str) else body, *rest

    monkeypatch.setattr(fake, "answer", with_other_signs)
    assert not site.sync("arxiv").failed_sources
    site.load_lists({PAPER: [f"arXiv:{PREPRINT}"]})
    assert state(refreshed(site)) == expected


def test_dblps_mark_is_a_withdrawal(site):
    record = (
        '<dblp><article key="journals/test/H19" publtype="withdrawn" mdate="2024-01-01">'
        f"<author>Nora Halvering</author><title>{TITLE}.</title><year>2019</year></article></dblp>"
    )
    site.load("dblp", record.encode())
    assert state(citing(site, cite(TITLE))) == "withdrawn"


def test_an_addendum_titled_withdrawn_is_a_withdrawal(site, fake):
    add_work(fake, updated_by=[crossref_link(NOTICE, "addendum")])
    add_work(fake, NOTICE, f"Withdrawn: {TITLE}", update_to=[crossref_link(DOI, "addendum")])
    assert state(citing(site)) == "withdrawn"


def test_not_asked_could_not_ask_and_not_found_are_three_reasons(site, fake):
    def outcome():
        site.build(PAPER)
        [resolved] = site.resolve([cite(TITLE)]).result
        reasons = [details(site), site.explain(PAPER, 1).details, resolved.details]
        assert len({(each["lookup"]["outcome"], each["explanation"]) for each in reasons}) == 1
        return reasons[0]["lookup"]["outcome"], reasons[0]["explanation"]

    site.load_lists({PAPER: [cite(TITLE)]})
    site.configure(offline=True)
    not_asked = outcome()
    site.configure(offline=False)
    fake.down = {"crossref"}
    could_not_ask = outcome()
    fake.recover()
    found = [not_asked, could_not_ask, outcome()]
    assert [code for code, _ in found] == ["not_asked", "could_not_ask", "not_found"]
    assert len({words for _, words in found}) == 3
    assert "Crossref" in could_not_ask[1]


@pytest.mark.parametrize(("days_later", "stale"), [(1, False), (60, True), (-365, True)])
def test_a_check_is_shown_with_its_date_and_whether_it_is_stale(
    site, fake, clock, days_later, stale
):
    add_work(fake)
    citing(site)
    site.configure(offline=True)
    clock(days=days_later)
    assert details(site)["check"]["stale"] is stale
    lines = printed_by_build(site)
    assert "1 checked with no event" in lines
    assert "Checked as of" in lines
    assert ("STALE" in lines) is stale
