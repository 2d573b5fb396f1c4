import json
from datetime import date

import pytest
from httpx import Response

from tests import faults
from tests.fake_services import crossref_body, crossref_link

SICI = "10.5555/(sici)1097-4571(199806)49:8<693::aid-asi4>3.0.co;2-#"
UNTIL = date(2026, 5, 2)


def listing(*dois, total=None, cursor=None):
    items = [{"DOI": doi, "update-to": [crossref_link("10.5555/paper")]} for doi in dois]
    message = {"items": items, "total-results": total or len(dois), "next-cursor": cursor}
    return Response(200, json=crossref_body("work-list", message))


def add(fake, *dois, **extra):
    for doi in dois:
        fake.add_crossref_work(doi, f"Title of {doi}", ["Ada Quill"], 2020, **extra)


def read_feed(services, cursor=None, since=None):
    pages = services.crossref.updates(since, UNTIL, cursor)
    return [([record.work.doi for record in records], cursor) for records, cursor in pages]


def test_fifty_dois_take_one_request(fake, served):
    dois = [f"10.5555/w{n}" for n in range(50)]
    add(fake, *reversed([doi.upper() for doi in dois]))
    assert {doi: r.work.doi for doi, r in served.crossref.works(dois).items()} == {
        d: d for d in dois
    }
    assert served.crossref.notices_about(dois) == {doi: [] for doi in dois}
    # Two more confirm that there are no notices.
    assert len(fake.requests) == 4


def test_long_dois_are_split_over_short_urls(fake, served):
    dois = [f"10.5555/{'<x>' * 30}{n}" for n in range(50)]
    add(fake, *dois)
    assert all(served.crossref.works(dois).values())
    assert max(len(target) for _, target in fake.requests) < 4000


@pytest.mark.parametrize(
    "doi", [SICI, "10.5555/a+b", "10.5555/a,b", "10.5555/[x]?y", "10.5555/../z"]
)
def test_awkward_dois_arrive_intact(fake, served, doi):
    add(fake, doi, "10.5555/b", "10.5555/c")
    assert served.crossref.works([doi])[doi].work.doi == doi
    assert served.crossref.works([doi, "10.5555/b", "10.5555/c"])[doi].work.doi == doi
    assert served.handles.exist([doi]) == {doi: True}


def test_an_alias_is_followed_and_a_missing_doi_is_absent(fake, served):
    add(fake, "10.5555/new", aliases=["10.5555/old"])
    found = served.crossref.works(["10.5555/old", "10.5555/none"])
    assert found["10.5555/old"].work.doi == "10.5555/new"
    assert found["10.5555/old"].work.aliases == ("10.5555/old",)
    assert found["10.5555/none"] is None
    assert served.failures == {}


def test_arxiv_dois_are_not_asked(fake, served):
    doi = "10.48550/arxiv.2106.91408"
    assert (served.crossref.works([doi]), fake.requests) == ({doi: None}, [])


def test_a_rejected_batch_is_asked_singly(mock, mocked):
    mock.get("/crossref/works").respond(400)
    mock.route().mock(
        side_effect=lambda request: Response(
            200, json=crossref_body("work", {"DOI": request.url.path.partition("/works/")[2]})
        )
    )
    assert len(mocked.crossref.works(["10.5555/a", "10.5555/b"])) == 2
    assert mocked.failures == {}


def test_another_work_is_no_answer(mock, mocked):
    mock.route().respond(200, json=crossref_body("work", {"DOI": "10.5555/other"}))
    assert mocked.crossref.works(["10.5555/a"]) == {}


def test_the_reverse_question_finds_a_notice_that_the_paper_lacks(fake, served):
    add(fake, "10.5555/paper")
    add(fake, "10.5555/notice", update_to=[crossref_link("10.5555/PAPER")])
    found = served.crossref.notices_about(["10.5555/paper", "10.5555/clean"])
    assert served.crossref.works(["10.5555/paper"])["10.5555/paper"].events == ()
    assert found["10.5555/clean"] == []
    [notice] = found["10.5555/paper"]
    assert ("10.5555/paper", "retraction") in [(e.subject, e.type) for e in notice.events]


def test_notices_about_a_doi_with_a_comma_are_found_among_its_publishers(fake, served):
    fake.page_size = 1
    add(fake, "10.5555/other", update_to=[crossref_link("10.5555/x")])
    add(fake, "10.5555/notice", update_to=[crossref_link("10.5555/A,B")])
    found = served.crossref.notices_about(["10.5555/a,b", "10.5555/c,d", "10.5555/c"])
    notices = {doi: [record.work.doi for record in records] for doi, records in found.items()}
    assert notices == {"10.5555/a,b": ["10.5555/notice"], "10.5555/c,d": [], "10.5555/c": []}
    assert (served.failures, len(fake.requests)) == ({}, 4)


def test_a_short_list_of_a_publishers_notices_is_no_answer(fake, served):
    add(fake, "10.5555/notice", update_to=[crossref_link("10.5555/a,b")])
    fake.inject("crossref", faults.short_page)
    assert served.crossref.notices_about(["10.5555/a,b"]) == {}


def test_one_rejected_doi_spoils_no_other(mock, mocked):
    mock.route().mock(
        side_effect=lambda request: Response(400) if "bad" in str(request.url) else listing()
    )
    found = mocked.crossref.notices_about(["10.5555/a", "10.5555/bad", "10.5555/b", "10.5555/c"])
    assert sorted(found) == ["10.5555/a", "10.5555/b", "10.5555/c"]


def test_an_incomplete_list_of_notices_is_no_answer(mock, mocked):
    mock.route().mock(return_value=listing(total=3))
    assert mocked.crossref.notices_about(["10.5555/paper"]) == {}


@pytest.mark.parametrize("doi", ["10.5555/paper", "10.5555/a,b"])
@pytest.mark.parametrize("times", [1, 99])
def test_a_false_claim_of_no_notices_is_no_answer(fake, served, doi, times):
    add(fake, "10.5555/paper")
    add(fake, "10.5555/notice", update_to=[crossref_link(doi)])
    assert served.crossref.works(["10.5555/paper"])
    fake.inject("crossref", faults.no_results, times=times)
    assert served.crossref.notices_about([doi]) == {}


def test_search_keeps_the_end_of_a_long_reference_and_skips_an_empty_one(fake, served):
    add(fake, "10.5555/a")
    assert served.crossref.search(" \n") == []
    assert len(served.crossref.search("Ü. Quill, " * 3000 + "Slow tides &rows=9")) == 1
    [(_, target)] = fake.requests
    assert len(target) < 4000
    assert "Slow+tides+%26rows%3D9" in target


def test_the_feed_does_without_select_if_that_is_rejected(mock, mocked):
    mock.route().mock(
        side_effect=lambda request: (
            Response(400) if "select" in request.url.params else listing("10.5555/1")
        )
    )
    assert read_feed(mocked) == [(["10.5555/1"], None)]


@pytest.mark.parametrize(
    ("name", "year", "first_author"),
    [
        ("work-retracted-updated-by", 1998, "Wakefield, AJ"),
        ("work-sici-doi", 2001, "Sloviter, Robert S."),
        ("work-proceedings", 2021, "Pandey, Prashant"),
        ("work-component", None, None),
    ],
)
def test_recorded_works(mock, mocked, sample, name, year, first_author):
    body = sample(f"crossref/{name}.json")
    doi = json.loads(body)["message"]["DOI"]
    mock.route().respond(200, content=body)
    work = mocked.crossref.works([doi])[doi].work
    assert (work.doi, work.year) == (doi, year)
    assert next(iter(work.authors), None) == first_author


def test_recorded_alias(mock, mocked, sample):
    old, new = "10.26434/chemrxiv.5406907", "10.26434/chemrxiv.5406907.v5"
    target = Response(200, content=sample("crossref/work-alias-target.json"))
    mock.route().mock(side_effect=[Response(301, headers={"Location": f"/works/{new}"}), target])
    work = mocked.crossref.works([old])[old].work
    assert (work.doi, old in work.aliases) == (new, True)


def test_recorded_absence_and_errors(mock, mocked, sample):
    mock.route().mock(
        side_effect=[
            Response(200, content=sample("crossref/list-filter-doi-none.json")),
            Response(404, content=sample("crossref/404-datacite-doi.txt")),
            *[Response(500, content=sample("crossref/500-exception.json"))] * 4,
            Response(400, content=sample("crossref/400-parameter-not-allowed.json")),
        ]
    )
    assert mocked.crossref.works(["10.5555/a", "10.5555/b"]) == {"10.5555/a": None}
    assert mocked.crossref.notices_about(["10.5555/a"]) == {}


def test_recorded_batch_and_search(mock, mocked, sample):
    names = ("list-filter-doi-batch", "bibliographic-match", "title-query-empty")
    mock.route().mock(
        side_effect=[Response(200, content=sample(f"crossref/{n}.json")) for n in names]
    )
    dois = ["10.1109/synasc.2010.88", "10.1016/j.gsd.2018.08.007"]
    assert [mocked.crossref.works(dois)[dois[0]].work.doi] == dois[:1]
    assert mocked.crossref.search("Hölzel 2011")[0].work.title.startswith("Mindfulness practice")
    assert mocked.crossref.search("nothing") == []


def test_recorded_cursors(mock, mocked, sample):
    mock.route().mock(
        side_effect=[
            Response(200, content=sample("crossref/cursor-page-1.json")),
            Response(404, content=sample("crossref/404-cursor-invalid.json")),
            Response(200, content=sample("crossref/cursor-page-1.json")),
            Response(200, content=sample("crossref/cursor-page-2.json")),
        ]
    )
    pages = mocked.crossref.updates(None, UNTIL, None)
    (first, _), (again, _), (second, _) = next(pages), next(pages), next(pages)
    assert first == again and second and first != second
    token = json.loads(sample("crossref/cursor-page-1.json"))["message"]["next-cursor"]
    assert [call.request.url.params["cursor"] for call in mock.calls] == ["*", token] * 2
