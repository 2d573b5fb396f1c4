"""DataCite, the handle API, OpenAlex and the Retraction Watch download."""

import socket
import threading
from urllib.parse import unquote_plus

import pytest
from httpx import Response

from producer.errors import SourceError

DOI = "10.5555/a"


def test_a_doi_outside_crossref_may_exist(fake, served):
    titles = [{"title": "A manual", "titleType": "Subtitle"}, {"title": "Tides"}]
    software = {"types": {"resourceTypeGeneral": "Software"}, "version": "v1.2"}
    fake.add_datacite_work(
        DOI, "", ["Ada Quill"], 2020, titles=titles, publisher="Zenodo", **software
    )
    fake.add_handle("10.5555/medra")
    dois = [DOI, "10.5555/medra", "10.5555/none"]
    assert served.crossref.works(dois) == dict.fromkeys(dois)
    work, *absent = served.datacite.works(dois).values()
    assert work[:7] == ("datacite", DOI, "Tides", "A manual", ("Quill, Ada",), 2020, "Zenodo")
    assert (work.kind, work.version, absent) == ("software", "v1.2", [None, None])
    assert list(served.handles.exist(dois).values()) == [True, True, False]


@pytest.mark.parametrize(
    ("status", "body", "expected"),
    [
        (200, {"responseCode": 200, "handle": DOI.upper()}, {DOI: True}),
        (400, {"responseCode": 301, "handle": DOI}, {DOI: False}),
        (400, {"responseCode": 102, "handle": DOI}, {}),
        (500, {"responseCode": 2, "handle": DOI}, {}),
        (404, {"responseCode": 100, "handle": "10.5555/mangled"}, {}),
    ],
)
def test_handle_codes(mock, mocked, status, body, expected):
    mock.route().respond(status, json=body)
    assert mocked.handles.exist([DOI]) == expected


def test_openalex_takes_one_list_and_reports_under_its_own_name(fake, served):
    preprint = "10.48550/arxiv.2106.91408"
    dois = [f"10.5555/w{n}" for n in range(90)]
    for doi in dois:
        fake.add_openalex_work(doi, 7, False)
    fake.add_openalex_work(preprint, 3, True)
    found = served.openalex.statuses([*dois, preprint])
    assert (found[dois[0]], len(found), len(fake.requests)) == (((), 7), 91, 1)
    [event] = found[preprint].events
    assert event[:4] == ("2106.91408", "openalex", preprint, "retraction")


def test_openalex_asks_singly_for_filter_syntax_and_misses(fake, served):
    fake.add_openalex_work("10.5555/a|b", 1, False)
    fake.add_openalex_work(DOI, 2, False)
    found = served.openalex.statuses(["10.5555/a|b", DOI, "10.5555/none"])
    assert found == {"10.5555/a|b": ((), 1), DOI: ((), 2), "10.5555/none": None}


def test_openalex_uses_the_free_route_once_its_credits_are_spent(mock, mocked):
    spent = {"X-RateLimit-Remaining": "0"}
    lists = mock.get("/openalex/works").respond(200, json={"results": []}, headers=spent)
    mock.route().respond(200, json={"is_retracted": False, "cited_by_count": 1})
    for _ in range(2):
        assert len(mocked.openalex.statuses([DOI, "10.5555/b"])) == 2
    assert lists.call_count == 1


def test_openalex_asks_singly_while_its_credits_are_spent_and_lists_again_later(fake, served, time):
    def lists():
        return sum(target.startswith("/works?") for _, target in fake.requests)

    dois = [DOI, "10.5555/b"]
    for doi in dois:
        fake.add_openalex_work(doi, is_retracted=True)
    fake.openalex_credits = 0
    for _ in range(3):
        assert all(served.openalex.statuses(dois)[doi].events for doi in dois[:1])
    assert (lists(), served.failures, time.passed < 5) == (1, {}, True)
    time.sleep(served.openalex.lists_paused_for())
    fake.openalex_credits, before = None, len(fake.requests)
    assert len(served.openalex.statuses(dois)) == 2
    assert (lists(), len(fake.requests)) == (2, before + 1)


def test_datacite_searches_arxiv_by_the_words_of_a_title(fake, served):
    fake.add_arxiv_paper("2106.91408", "Tides and waves: a survey", ["Ada Quill"])
    fake.add_arxiv_paper("2106.91409", "Something else", ["Ada Quill"])
    [work] = served.datacite.search_arxiv('Tides AND waves): "a" survey?')
    assert (work.arxiv_id, work.doi, work.authors) == ("2106.91408", None, ("Quill, Ada",))
    assert "titles.title:(tides and waves a survey)" in unquote_plus(fake.requests[0][1])
    assert (served.datacite.search_arxiv("?!"), len(fake.requests)) == ([], 1)


def test_openalex_without_the_flag_is_not_clean(mock, mocked):
    mock.route().respond(200, json={"doi": DOI, "cited_by_count": 1})
    assert mocked.openalex.statuses([DOI]) == {}


def test_openalex_does_not_call_a_notice_retracted(mock, mocked):
    mock.route().respond(200, json={"doi": DOI, "is_retracted": True, "type": "retraction"})
    assert [event.type for event in mocked.openalex.statuses([DOI])[DOI].events] == ["other"]


def test_the_download_is_conditional(fake, served):
    fake.retraction_watch = b"one"
    data, validator = served.retraction_watch.download(None)
    assert (data, served.retraction_watch.download(validator)) == (b"one", None)
    fake.retraction_watch = b"two"
    assert served.retraction_watch.download(validator)[0] == b"two"


def test_last_modified_serves_as_a_validator(mock, mocked):
    when = "Fri, 01 May 2026 10:00:00 GMT"
    mock.route().mock(
        side_effect=[Response(200, text="a", headers={"Last-Modified": when}), Response(304)]
    )
    assert mocked.retraction_watch.download(mocked.retraction_watch.download(None)[1]) is None
    assert mock.calls.last.request.headers["If-Modified-Since"] == when


@pytest.mark.parametrize("status", [304, 404, 410])
def test_a_retired_address_or_an_unasked_304_is_a_failure(mock, mocked, status):
    mock.route().respond(status)
    with pytest.raises(SourceError, match=str(status)):
        mocked.retraction_watch.download(None)


def test_a_download_that_is_cut_off_fails(connect):
    def hang_up_early(listener):
        for _ in range(4):
            with listener.accept()[0] as connection:
                connection.recv(4096)
                connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nRecord ID,")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=hang_up_early, args=(listener,), daemon=True).start()
        services = connect(retraction_watch_url=f"http://127.0.0.1:{listener.getsockname()[1]}/")
        with pytest.raises(SourceError, match="cut off"):
            services.retraction_watch.download(None)


def test_recorded_datacite(mock, mocked, sample):
    mock.route().mock(
        side_effect=[
            Response(200, content=sample("datacite/arxiv-two-versions.json")),
            Response(200, content=sample("datacite/zenodo.json")),
            Response(404, content=sample("datacite/404.json")),
        ]
    )
    dois = ["10.48550/arxiv.1902.02534", "10.5281/zenodo.1196821", DOI]
    preprint, dataset, absent = mocked.datacite.works(dois).values()
    assert (preprint.arxiv_id, preprint.doi, preprint.year) == ("1902.02534", None, 2019)
    assert (dataset.doi, dataset.venue, absent) == (dois[1], "Zenodo", None)
    assert (preprint.kind, dataset.kind) == ("preprint", "dataset")
    assert dataset.updated == "2020-09-20T00:02:56Z"


def test_recorded_handles(mock, mocked, sample):
    mock.route().mock(
        side_effect=[
            Response(200, content=sample("doi-org/handle-found-arxiv.json")),
            Response(404, content=sample("doi-org/handle-not-found.json")),
        ]
    )
    found = mocked.handles.exist(["10.48550/arxiv.1706.03762", "10.14454/61y1-e521"])
    assert list(found.values()) == [True, False]


def test_recorded_openalex(mock, mocked, sample):
    mock.route().mock(
        side_effect=[
            Response(200, content=sample("openalex/list-filter-doi-notice.json")),
            Response(200, content=sample("openalex/work-retracted-select.json")),
            Response(404, content=sample("openalex/404.html")),
        ]
    )
    dois = ["10.1016/s0140-6736(10)60175-4", "10.1016/s0140-6736(97)11096-0", DOI]
    notice, paper, absent = mocked.openalex.statuses(dois).values()
    assert (notice.events, paper.events[0].type, absent) == ((), "retraction", None)
