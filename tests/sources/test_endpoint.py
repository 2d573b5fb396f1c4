"""What holds for every service: retries, pace, giving up, limits and secrets."""

import gzip
import logging
import math
import socket
from datetime import UTC, date, datetime
from email.utils import format_datetime

import httpx
import pytest
from httpx import Response

from producer.errors import SourceError, UsageError
from tests import faults
from tests.fake_services import SERVICES, crossref_body

DOI = "10.5555/a"
WORK = Response(200, json=crossref_body("work", {"DOI": DOI, "title": ["A title"]}))
HTML = "<!DOCTYPE html><html><body>Checking your browser</body></html>"
BATCH_CALLS = {
    "crossref.works": lambda s: s.crossref.works([DOI, "10.5555/b"]),
    "crossref.work": lambda s: s.crossref.works([DOI]),
    "crossref.notices_about": lambda s: s.crossref.notices_about([DOI]),
    "datacite.works": lambda s: s.datacite.works([DOI]),
    "doi.exist": lambda s: s.handles.exist([DOI]),
    "arxiv_oai.papers": lambda s: s.arxiv.papers(["2106.91408"]),
    "openalex.statuses": lambda s: s.openalex.statuses([DOI, "10.5555/b"]),
}
SINGLE_CALLS = {
    "crossref.search": lambda s: s.crossref.search("A title"),
    "crossref.updates": lambda s: list(s.crossref.updates(None, date(2026, 1, 1), None)),
    "datacite.search_arxiv": lambda s: s.datacite.search_arxiv("A title"),
    "arxiv.source": lambda s: s.arxiv.download("src", "2106.91408", 1),
    "arxiv.pdf": lambda s: s.arxiv.download("pdf", "2106.91408", None),
    "arxiv_oai.record": lambda s: s.arxiv.record("2106.91408"),
    "arxiv_oai.harvest": lambda s: list(s.arxiv.harvest(None, None)),
    "retraction_watch.download": lambda s: s.retraction_watch.download(None),
}
FAULTS = {
    "429": Response(429),
    "500": Response(500, json={"status": "error"}),
    "504 page": Response(504, text=HTML),
    "401": Response(401),
    "400": Response(400),
    "page": Response(200, text=HTML),
    "empty": Response(200),
    "timeout": httpx.ReadTimeout("slow"),
    "cut off": httpx.RemoteProtocolError("peer closed"),
    "no network": httpx.ConnectError("unreachable"),
}


def always(fault):
    return {"side_effect" if isinstance(fault, Exception) else "return_value": fault}


@pytest.mark.parametrize("fault", FAULTS)
def test_no_fault_reads_as_an_answer(mock, connect, fault):
    mock.route().mock(**always(FAULTS[fault]))
    for name, call in BATCH_CALLS.items():
        services = connect()
        assert call(services) == {}, name
        assert name.partition(".")[0] in " ".join(services.failures)
    for name, call in SINGLE_CALLS.items():
        services = connect()
        with pytest.raises(SourceError):
            call(services)
        assert list(services.failures) == [name.partition(".")[0]]


@pytest.mark.parametrize("body", ["{}", "[]", '{"message": [], "data": 1, "results": 1}', "<a/>"])
@pytest.mark.parametrize("call", BATCH_CALLS)
def test_a_body_of_another_shape_is_no_answer(mock, mocked, call, body):
    mock.route().respond(200, text=body)
    assert BATCH_CALLS[call](mocked) == {}


@pytest.mark.parametrize("body", [HTML, ""])
@pytest.mark.parametrize("call", BATCH_CALLS)
def test_the_404_of_a_wrong_address_is_not_absence(mock, mocked, call, body):
    mock.route().respond(404, text=body)
    assert BATCH_CALLS[call](mocked) == {}


@pytest.mark.parametrize("fault", ["429", "500", "page", "empty", "timeout", "no network"])
def test_a_passing_fault_is_retried(mock, mocked, fault):
    mock.route().mock(side_effect=[FAULTS[fault], WORK])
    assert mocked.crossref.works([DOI])[DOI].work.title == "A title"
    assert mocked.failures == {}


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(mock, mocked, time, as_date):
    wait = format_datetime(datetime.fromtimestamp(time.now + 90, UTC), True) if as_date else "90"
    mock.route().mock(side_effect=[Response(503, headers={"Retry-After": wait}), WORK])
    assert mocked.crossref.works([DOI])[DOI]
    assert 60 < time.passed <= 91


def test_a_wait_of_hours_is_left_to_a_later_run(mock, mocked, time):
    route = mock.route().respond(429, headers={"Retry-After": "64147"})
    assert mocked.openalex.statuses([DOI]) == mocked.openalex.statuses(["10.5555/b"]) == {}
    assert (route.call_count, time.passed) == (1, 0)
    assert "64147" in mocked.failures["openalex"]


def test_a_service_that_is_down_is_left_alone_and_logged_once(fake, served, caplog):
    caplog.set_level(logging.INFO, "producer")
    fake.down.add("datacite")
    fake.add_handle(DOI)
    assert served.datacite.works([f"10.5555/{n}" for n in range(30)]) == {}
    assert len(fake.requests) == 8
    assert served.failures == {"datacite": "HTTP 503"}
    assert len([record for record in caplog.records if record.name == "producer"]) == 1
    assert served.handles.exist([DOI]) == {DOI: True}


def test_one_bad_request_does_not_close_the_service_and_is_not_remembered(mock, mocked):
    mock.route().mock(side_effect=[Response(500)] * 4 + [WORK])
    assert mocked.crossref.works([DOI]) == {}
    assert mocked.crossref.works([DOI])[DOI]


def test_a_closed_port_fails_quickly(connect, time):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        services = connect(arxiv_url=f"http://127.0.0.1:{unlistening.getsockname()[1]}")
        with pytest.raises(SourceError, match="cannot connect"):
            services.arxiv.download("src", "2106.91408", None)
    assert time.passed < 4


def test_a_wrong_address_is_a_failure(connect):
    services = connect(crossref_url="http://127.0.0.1:port")
    assert services.crossref.works([DOI]) == {}
    assert "address" in services.failures["crossref"]


def test_offline_asks_nothing(fake, connect):
    services = connect(**fake.settings, offline=True)
    assert [call(services) for call in BATCH_CALLS.values()] == [{}] * len(BATCH_CALLS)
    assert fake.requests == []


@pytest.mark.parametrize(
    ("settings", "seconds"),
    [({}, 6), ({"contact_email": "a@example.org"}, 2), ({"paced": False}, 0)],
)
def test_crossref_lists_keep_to_the_rate_of_their_pool(fake, connect, time, settings, seconds):
    services = connect(**fake.settings, **settings)
    for _ in range(7):
        services.crossref.search("A title")
    assert time.passed == pytest.approx(seconds, rel=0.06)


def test_a_lower_announced_rate_is_obeyed(mock, mocked, time):
    headers = {"x-rate-limit-limit": "1", "x-rate-limit-interval": "2s"}
    mock.route().respond(200, content=WORK.content, headers=headers)
    for _ in range(3):
        mocked.crossref.works([DOI])
    assert time.passed == pytest.approx(4.06, abs=0.01)


def test_both_arxiv_addresses_share_one_limit(fake, served, time):
    fake.add_arxiv_paper("2106.91408", "Tides", [], source=b"x", pdf=b"%PDF-1 %%EOF")
    served.arxiv.download("src", "2106.91408", 1)
    served.arxiv.record("2106.91408")
    served.arxiv.download("pdf", "2106.91408", 1)
    assert time.passed == pytest.approx(6.06, abs=0.01)


def test_a_reply_past_the_limit_is_refused_once(mock, mocked, monkeypatch):
    monkeypatch.setattr("producer.sources.http.transport.MAX_REPLY_BYTES", 1000)
    packed = gzip.compress(b"a" * 5000)
    route = mock.route().respond(200, content=packed, headers={"Content-Encoding": "gzip"})
    with pytest.raises(SourceError, match="larger"):
        mocked.retraction_watch.download(None)
    assert route.call_count == 1


SECRETS = {
    "contact_email": "hush@example.org",
    "crossref_api_key": "hush-crossref",
    "openalex_api_key": "hush-openalex",
}


def test_secrets_travel_in_headers_to_their_own_service_alone(mock, connect, caplog):
    caplog.set_level(logging.DEBUG)
    mock.route().mock(side_effect=lambda request: Response(500, text=str(request.headers.raw)))
    services, said = connect(**SECRETS), []
    for call in BATCH_CALLS.values():
        said.append(call(services))
    for call in SINGLE_CALLS.values():
        with pytest.raises(SourceError) as error:
            call(services)
        said.append(error.value)
    assert set(services.failures) == set(SERVICES)
    assert "hush" not in f"{said}{services.failures}{caplog.text}"
    sent = {
        (call.request.url.path.split("/")[1], name)
        for call in mock.calls
        for name, value in [*call.request.headers.items(), ("url", str(call.request.url))]
        if "hush" in value
    }
    assert sent == {
        ("crossref", "user-agent"),
        ("crossref", "crossref-plus-api-token"),
        ("datacite", "user-agent"),
        ("openalex", "authorization"),
    }


def test_secrets_do_not_follow_a_redirect_elsewhere(mock, connect):
    elsewhere = mock.get("https://127.0.0.1:10/moved").mock(return_value=WORK)
    mock.route().respond(302, headers={"Location": "https://127.0.0.1:10/moved"})
    assert connect(**SECRETS).crossref.works([DOI])[DOI]
    assert "hush" not in str(elsewhere.calls.last.request.headers.raw)


@pytest.mark.parametrize("location", ["http://127.0.0.1:10/moved", "/crossref/again"])
def test_unencrypted_and_endless_redirects_are_not_followed(mock, mocked, location):
    mock.route().respond(302, headers={"Location": location})
    assert mocked.crossref.works([DOI]) == {}
    assert "redirect" in mocked.failures["crossref"]


def test_a_key_that_cannot_be_sent_is_named_but_not_shown(connect):
    with pytest.raises(UsageError, match="openalex_api_key") as error:
        connect(openalex_api_key="hush\nhush")
    assert "hush" not in str(error.value)


@pytest.mark.parametrize("fault", [faults.status(504), faults.status(503, retry_after=0)])
def test_a_few_gateway_errors_are_waited_out(fake, served, time, fault):
    fake.add_crossref_work(DOI, "A title", [], 2020)
    fake.inject("crossref", fault, times=3)
    assert served.crossref.works([DOI])[DOI]
    assert (served.failures, time.passed >= 7) == ({}, True)


def test_a_failing_service_is_paused_for_longer_each_time_and_asked_again(fake, served, time):
    fake.add_handle(DOI)
    fake.down.add("doi")
    pauses = []
    for _ in range(11):
        assert served.handles.exist([DOI]) == {}
        pauses.append(round(served.paused_for("doi")))
        time.sleep(pauses[-1] + 1)
    assert pauses == [0, 5, 10, 20, 40, 80, 160, 320, 640, 900, 900]
    assert list(served.failing) == ["doi"]
    fake.recover()
    assert served.handles.exist([DOI]) == {DOI: True}
    assert (served.failing, served.failures) == ({}, {"doi": "HTTP 503"})


def test_a_refused_key_ends_the_asking(mock, mocked):
    mock.route().respond(401)
    assert mocked.openalex.statuses([DOI, "10.5555/b"]) == {}
    assert mocked.paused_for("openalex") == math.inf


def test_one_rejected_question_is_not_a_failing_service(mock, mocked):
    mock.route().respond(400)
    assert mocked.crossref.works([DOI]) == {}
    assert (mocked.failing, mocked.paused_for("crossref")) == ({}, 0)


def test_a_stopped_run_asks_nothing_more_and_blames_nobody(mock, mocked, time):
    def stop_meanwhile(request):
        mocked.stop()
        return Response(503, headers={"Retry-After": "100"})

    route = mock.route().mock(side_effect=stop_meanwhile)
    assert mocked.handles.exist([DOI, "10.5555/b"]) == {}
    assert (route.call_count, time.passed, mocked.failures) == (1, 0, {})
