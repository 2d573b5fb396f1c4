import gzip
from datetime import UTC, datetime

import pytest
from httpx import Response

from producer.errors import SourceError
from producer.notices.remarks import spell_reason
from producer.sources.arxiv.client import PaperNotFound
from tests import faults
from tests.fake_services import atom_feed, oai_reply

A, B, OLD = "2106.91408", "2106.91409", "hep-th/9901991"
ERROR_FEED = atom_feed(
    ["<entry><id>https://arxiv.org/api/errors#x</id><title>Error</title></entry>"]
)


def feed(*names):
    entries = [
        f"<entry><id>http://arxiv.org/abs/{n}</id><title>T {n}</title></entry>" for n in names
    ]
    return Response(200, text=atom_feed(entries))


def raw_record(*versions, id=A, title="Tides", more=""):
    listed = "".join(
        f'<version version="v{n}"><date>{n} Jun 2021 12:00:00 GMT</date><size>{size}</size>'
        f"<source_type>{letters}</source_type></version>"
        for n, (size, letters) in enumerate(versions, 1)
    )
    return (
        '<record><metadata><arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/">'
        f"<id>{id}</id>{listed}<title>{title}</title>{more}</arXivRaw></metadata></record>"
    )


def oai(verb, content, served=None):
    return Response(200, text=oai_reply(f"<{verb}>{content}</{verb}>", served))


def test_a_batch_takes_one_request(fake, served):
    ids = [OLD, *(f"2106.9{n:04}" for n in range(30))]
    for id in ids:
        fake.add_arxiv_paper(id, "Tides & waves", ["Ada van Quill"], version=2, doi="10.5555/A")
    papers = served.arxiv.papers(ids)
    assert (list(papers), len(fake.requests)) == (ids, 1)
    paper = papers[OLD]
    assert (paper.version, paper.primary_category, paper.categories) == (2, "cs.DC", ("cs.DC",))
    assert paper.submitted_at == datetime(1999, 1, 1, 12, tzinfo=UTC) < paper.last_updated
    assert (paper.work.title, paper.work.authors) == ("Tides & waves", ("van Quill, Ada",))
    assert (paper.work.doi, paper.work.stated_dois) == (None, ("10.5555/a",))
    from_oai = served.arxiv.record(OLD).paper
    assert from_oai.work.updated
    assert from_oai._replace(work=from_oai.work._replace(updated=None)) == paper


def test_an_unknown_id_is_absent_once_oai_agrees(fake, served):
    fake.add_arxiv_paper(A, "Tides", ["Ada Quill"])
    papers = served.arxiv.papers([A, B, "nonsense"])
    assert (papers[A].arxiv_id, papers[B], papers["nonsense"]) == (A, None, None)
    assert "nonsense" not in str(fake.requests)


def test_a_batch_that_is_reordered_short_and_repeats_is_paired_by_id(mock, mocked):
    mock.route().mock(side_effect=[feed(f"{B}v2", f"{B}v1", "2106.90000v1"), feed(OLD, f"{A}v1")])
    papers = mocked.arxiv.papers([A, B, OLD])
    titles = {id: paper.work.title for id, paper in papers.items()}
    assert titles == {A: f"T {A}v1", B: f"T {B}v2", OLD: f"T {OLD}"}


def test_an_empty_feed_is_not_a_missing_paper(mock, mocked):
    mock.get("/arxiv/api/query").mock(return_value=feed())
    replies = [oai("GetRecord", raw_record(("9kb", ""))), *[Response(503)] * 4]
    mock.get("/arxiv_oai").mock(side_effect=replies)
    assert mocked.arxiv.papers([A])[A].work.title == "Tides"
    assert mocked.arxiv.papers([B]) == {}


@pytest.mark.parametrize("status", [200, 400, 500])
def test_an_error_entry_is_not_a_work(mock, mocked, status):
    mock.route().respond(status, text=ERROR_FEED)
    assert mocked.arxiv.papers([A, B]) == {}
    assert mocked.failures


@pytest.mark.parametrize("status", [429, 406, 403, 503])
def test_a_throttled_query_api_is_not_waited_for(fake, served, time, status):
    for id in (A, B):
        fake.add_arxiv_paper(id, "Tides", ["Ada Quill"], pdf=b"%PDF-1 %%EOF")
    fake.inject("arxiv", faults.status(status), times=99, when="/api/query")
    assert [paper.version for paper in served.arxiv.papers([A, B]).values()] == [1, 1]
    assert served.arxiv.download("pdf", A, 1).content == b"%PDF-1 %%EOF"
    assert (served.failures, time.passed < 15) == ({}, True)


def test_a_throttled_query_api_is_left_alone_and_singles_can_be_capped(fake, served, time):
    for id in (A, B, OLD):
        fake.add_arxiv_paper(id, "Tides", ["Ada Quill"])
    fake.down.add("arxiv_query")
    assert list(served.arxiv.papers([A, B], max_singles=1)) == [A]
    assert list(served.arxiv.papers([B])) == [B]
    assert [service for service, _ in fake.requests] == ["arxiv", "arxiv_oai", "arxiv_oai"]
    time.sleep(served.arxiv.query_paused_for())
    fake.recover()
    assert list(served.arxiv.papers([OLD], max_singles=0)) == [OLD]


@pytest.mark.parametrize("status", [429, 406])
def test_throttled_files_are_waited_for_a_minute(mock, mocked, time, status):
    mock.route().mock(side_effect=[Response(status), Response(200, content=b"%PDF-1 %%EOF")])
    assert mocked.arxiv.download("pdf", A, None) == (b"%PDF-1 %%EOF", None)
    assert time.passed >= 60


def test_files(fake, served):
    download = served.arxiv.download
    fake.add_arxiv_paper(OLD, "T", [], version=2, source=b"x", pdf=b"%PDF-1 %%EOF", withdrawn=True)
    fake.add_arxiv_paper(A, "T", [], version=12, source=b"x")
    assert (download("src", OLD, 1), download("pdf", OLD, 1)) == ((b"x", 1), (b"%PDF-1 %%EOF", 1))
    assert download("src", A, None) == (b"x", 12)
    for kind, id, version in [("src", OLD, None), ("pdf", OLD, 2), ("pdf", B, None)]:
        with pytest.raises(PaperNotFound):
            download(kind, id, version)
    assert served.failures == {}
    with pytest.raises(SourceError, match="canonical"):
        download("pdf", "../list", None)


@pytest.mark.parametrize(
    "file", [gzip.compress(b"text" * 99), b"%PDF-1 %%EOF" + b"x" * 99 + b"%%EOF"]
)
def test_a_file_that_was_cut_on_the_way_is_asked_for_again(fake, served, file):
    fake.add_arxiv_paper(A, "Tides", [], source=file)
    fake.inject("arxiv", faults.cut_by_gateway)
    assert (served.arxiv.download("src", A, 1).content, len(fake.requests)) == (file, 2)


def test_earlier_versions_are_those_with_another_title(fake, served):
    fake.add_arxiv_paper(A, "New", ["Ada Quill"], version=4, earlier_titles=["Old", "Old", "New"])
    fake.add_arxiv_paper(B, "Same", ["Ada Quill"], version=2)
    found = served.arxiv.earlier_versions({A: 4, B: 2, OLD: 1})
    assert found == {A: (("Old", ("Quill, Ada",)),), B: (), OLD: ()}
    assert len(fake.requests) == 1
    fake.inject("arxiv", faults.short_at_front)
    assert served.arxiv.earlier_versions({A: 4, B: 2}) == {B: ()}


FILES, EMPTY, FLAGGED, BOTH = ("9kb", "D"), ("0kb", ""), ("9kb", "I"), ("0kb", "SI")
GONE = "This paper has been withdrawn by the author"


@pytest.mark.parametrize(
    ("versions", "comments", "expected"),
    [
        ([FILES, BOTH], "", [("withdrawal", 2)]),
        ([FILES, FLAGGED], "", [("withdrawal", 2)]),
        ([FILES, EMPTY], GONE, [("withdrawal", 2)]),
        ([FILES, BOTH, EMPTY], "", [("withdrawal", 2)]),
        ([FILES, BOTH, FILES], GONE, [("withdrawal", 2), ("reinstatement", 3)]),
        ([FILES, EMPTY], "", [("other", 2)]),
        ([FILES, FILES], GONE, [("other", 2)]),
        ([EMPTY], GONE, [("other", 1)]),
        ([EMPTY], "2 pages", []),
        ([FILES, EMPTY, FILES], "", []),
        ([FILES], "Replaces arXiv:2106.90000, which has been withdrawn", []),
    ],
)
def test_signs_of_a_withdrawal(mock, mocked, versions, comments, expected):
    record = raw_record(*versions, more=f"<comments>{comments}</comments>")
    mock.route().mock(return_value=oai("GetRecord", record))
    events = mocked.arxiv.record(A).events
    assert [(e.type, e.date) for e in events] == [(kind, f"2021-06-0{n}") for kind, n in expected]
    for event, (_, number) in zip(events, expected, strict=True):
        assert event[:3] == (A, "arxiv", A)
        assert f"v{number}" in spell_reason(event.remarks, event.reason)


def test_a_record_without_a_title_still_shows_its_withdrawal(mock, mocked):
    mock.route().mock(return_value=oai("GetRecord", raw_record(FILES, BOTH, title="")))
    assert [event.type for event in mocked.arxiv.record(A).events] == ["withdrawal"]


@pytest.mark.parametrize(
    "junk", [b"\x0b", b"\x00", b"&#27;", b"&#x1B;", b"&#xD835;", b"\xe9", "\uffff".encode()]
)
def test_a_control_character_in_an_abstract_costs_nothing(mock, mocked, junk):
    record = raw_record(FILES, BOTH, title="T&#233;&#38;", more="<abstract>a JUNK b</abstract>")
    mock.route().respond(200, content=oai("ListRecords", record).content.replace(b"JUNK", junk))
    [page] = mocked.arxiv.harvest(None, None)
    [(paper, events)] = page.records
    assert (paper.work.title, len(events), page.token) == ("Té&", 1, None)


def test_a_private_source_is_absent_but_a_block_ends_the_asking(mock, mocked):
    route = mock.route().respond(403)
    assert mocked.arxiv.download("src", A, 1) is None
    with pytest.raises(SourceError, match="refused"):
        mocked.arxiv.download("pdf", A, 1)
    assert (mocked.arxiv.papers([B], max_singles=0), route.call_count) == ({}, 2)


def test_the_record_of_another_paper_is_no_answer(mock, mocked):
    mock.route().mock(return_value=oai("GetRecord", raw_record(id=B)))
    with pytest.raises(SourceError):
        mocked.arxiv.record(A)


def test_a_harvest_is_dated_by_its_first_page_and_skips_deleted_records(mock, mocked):
    first = raw_record() + "<resumptionToken>t</resumptionToken>"
    last = '<record><header status="deleted"/></record><resumptionToken/>'
    mock.route().mock(
        side_effect=[
            Response(200, text=oai_reply('<error code="badVerb"/>')),
            oai("ListRecords", first, "2026-05-01T23:59:59Z"),
            oai("ListRecords", last, "2026-05-02T00:00:03Z"),
        ]
    )
    pages = [
        (len(p.records), bool(p.token), p.response_date.day)
        for p in mocked.arxiv.harvest(None, None)
    ]
    assert pages == [(1, True, 1), (0, False, 1)]


@pytest.mark.parametrize(
    "content",
    [
        '<error code="badArgument"/>',
        '<error code="badResumptionToken"/>',
        "<ListRecords/>",
        f"<ListRecords>{raw_record()}<resumptionToken>t</resumptionToken></ListRecords>",
    ],
)
def test_a_harvest_that_cannot_end_well_fails(mock, mocked, content):
    mock.route().respond(200, text=oai_reply(content))
    with pytest.raises(SourceError):
        list(mocked.arxiv.harvest(None, None))


@pytest.mark.parametrize(
    ("name", "id", "year", "hinted"),
    [
        ("atom-one-new-id", "1707.08567", 2017, False),
        ("atom-two-asked-one-found", "1707.08567", 2017, False),
        ("atom-old-id-with-version", "quant-ph/0201082", 2002, False),
        ("atom-title-is-zero", "2104.12255", 2021, False),
        ("atom-withdrawn", "2608.21129", 2026, True),
    ],
)
def test_recorded_feeds(mock, mocked, sample, name, id, year, hinted):
    mock.route().respond(200, content=sample(f"arxiv/{name}.xml"))
    paper = mocked.arxiv.papers([id])[id]
    assert (paper.work.year, paper.withdrawal_hinted) == (year, hinted)
    assert paper.work.title and paper.work.authors and paper.primary_category


@pytest.mark.parametrize(("name", "status"), [("atom-empty", 200), ("atom-error-400", 400)])
def test_recorded_feeds_that_prove_nothing(mock, mocked, sample, name, status):
    mock.get("/arxiv/api/query").respond(status, content=sample(f"arxiv/{name}.xml"))
    mock.get("/arxiv_oai").respond(503)
    assert mocked.arxiv.papers([A, B]) == {}


def test_recorded_records(mock, mocked, sample):
    names = ("oai-getrecord-raw-withdrawn", "oai-getrecord-raw-2019")
    mock.route().mock(side_effect=[Response(200, content=sample(f"arxiv/{n}.xml")) for n in names])
    [event] = mocked.arxiv.record("2608.21129").events
    assert (event.type, event.date) == ("withdrawal", "2026-08-24")
    reason = spell_reason(event.remarks, event.reason)
    assert "v2" in reason and "administrative" in reason
    paper, events = mocked.arxiv.record("1810.09584")
    assert (paper.version, paper.work.authors[-1], events) == (2, "Roldán, Édgar", ())
