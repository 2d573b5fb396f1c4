"""A read of Crossref's feed or of arXiv's OAI-PMH ends well only if it saw every record."""

from datetime import date
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from producer.errors import SourceError
from producer.sources.http.tally import FeedGap, FeedTally
from tests import faults
from tests.fake_services import crossref_link

SINCE, UNTIL = date(2020, 1, 1), date(2026, 5, 2)
RECORDS = 7
LOSSES = [
    faults.empty_page, faults.no_results, faults.short_page, faults.doubled_item,
    faults.repeat_page, faults.stale_page, faults.lost_cursor,
]  # fmt: skip


class Feed:
    """Reads a feed as a sync does: it keeps each page's cursor, and resumes from the last."""

    def __init__(self, service, fake, connect):
        self.service, self._connect = service, lambda: connect(**fake.settings)
        self.page_marker = "cursor=" if service == "crossref" else "ListRecords"
        self.cursor, self.seen, self.expected = None, set(), set()
        fake.page_size = 2
        for n in range(RECORDS):
            doi, arxiv_id = f"10.5555/n{n}", f"2106.9000{n}"
            fake.add_crossref_work(
                doi, "Retraction", [], 2020, update_to=[crossref_link(f"{doi}p")]
            )
            fake.add_arxiv_paper(arxiv_id, "Tides", [])
            self.expected.add(doi if service == "crossref" else arxiv_id)

    def read(self, since=SINCE):
        """Whether the read was reported as complete."""
        try:
            for names, self.cursor in self._pages(since):  # noqa: B020
                self.seen.update(names)
        except SourceError as error:
            self.error = str(error)
            assert self.cursor is not None or not self.seen
            return False
        assert self.cursor is None
        return True

    def _pages(self, since):
        services = self._connect()
        if self.service == "crossref":
            for records, cursor in services.crossref.updates(since, UNTIL, self.cursor):
                yield [record.work.doi for record in records], cursor
        else:
            for page in services.arxiv.harvest(since, self.cursor):
                yield [record.paper.arxiv_id for record in page.records], page.token


@pytest.fixture(params=["crossref", "arxiv_oai"])
def feed(request, fake, connect):
    return Feed(request.param, fake, connect)


def test_a_sound_feed_takes_one_request_a_page(fake, feed):
    assert feed.read() and feed.seen == feed.expected
    pages = [unquote(target) for _, target in fake.requests if feed.page_marker in target]
    assert len(pages) == 4 >= len(fake.requests) - 1
    assert all("2020-01-01" in target for target in pages)


@pytest.mark.parametrize("fault", LOSSES)
def test_a_faulty_page_never_passes_and_the_gap_is_read_again(fake, feed, fault):
    failed = 0
    for page in (1, 2, 3, 4):
        feed.seen.clear()
        fake.inject(feed.service, fault, at=page, when=feed.page_marker)
        if not feed.read():
            failed += 1
            fake.recover()
            assert feed.read()
        assert feed.seen == feed.expected
        fake.recover()
    # OAI-PMH never sends an empty page, so that one is simply asked for again.
    assert failed or (feed.service, fault) == ("arxiv_oai", faults.empty_page)


@pytest.mark.parametrize("fault", [faults.reorder_page, faults.cut_body, faults.cut_by_gateway])
def test_a_reordered_page_or_one_cut_body_does_no_harm(fake, feed, fault):
    fake.inject(feed.service, fault, at=2, when=feed.page_marker)
    assert feed.read() and feed.seen == feed.expected


def test_six_errors_with_retry_after_0_are_waited_out(fake, feed, time):
    fake.inject(feed.service, faults.status(503, retry_after=0), at=2, times=6)
    assert feed.read() and feed.seen == feed.expected
    assert time.passed > 60


def test_a_read_resumes_after_an_error(fake, feed):
    fake.inject(feed.service, faults.status(504), at=3, times=99, when=feed.page_marker)
    assert not feed.read()
    fake.recover()
    fake.requests.clear()
    assert feed.read() and feed.seen == feed.expected
    assert len(fake.requests) == 2


@pytest.mark.parametrize("fault", [faults.short_page, faults.no_results, faults.lost_cursor])
def test_a_resumed_read_that_is_short_fails(fake, feed, fault):
    fake.inject(feed.service, faults.status(504), at=3, times=99, when=feed.page_marker)
    assert not feed.read()
    fake.recover()
    fake.inject(feed.service, fault)
    assert not feed.read()
    assert feed.read() and feed.seen == feed.expected


def test_pages_that_alternate_for_ever_fail(fake, feed):
    fake.inject(feed.service, faults.stale_page, at=3, times=999, when=feed.page_marker)
    assert not feed.read()
    assert "repeats a page" in feed.error


def test_a_whole_feed_is_never_empty(fake, feed):
    fake.inject(feed.service, faults.no_results, times=999)
    assert not feed.read(since=None)
    assert "at all" in feed.error


def test_no_results_to_every_request_is_not_a_quiet_night(fake, feed):
    fake.inject(feed.service, faults.no_results, times=999)
    assert not feed.read()


def test_a_quiet_night_is_complete(fake, served):
    link = [crossref_link("10.5555/p")]
    fake.add_crossref_work("10.5555/n", "T", [], 2020, indexed_on="2019-01-01", update_to=link)
    fake.add_arxiv_paper("1901.90000", "Tides", [], changed="2019-01-01")
    assert list(served.crossref.updates(SINCE, UNTIL, None)) == [([], None)]
    assert [page[:2] for page in served.arxiv.harvest(SINCE, None)] == [([], None)]


@pytest.mark.parametrize("cursor", ["4", "*", "4%262020-01-01", "{}", "[1]", "another window"])
def test_a_cursor_that_proves_nothing_starts_the_read_again(feed, cursor):
    feed.cursor = FeedTally("x", "4", 4).cursor if cursor == "another window" else cursor
    assert feed.read() and feed.seen == feed.expected


def test_an_expired_token_starts_the_read_again(fake, feed):
    fake.inject(feed.service, faults.status(504), at=3, times=99, when=feed.page_marker)
    assert not feed.read()
    fake.recover()
    feed.cursor, feed.seen = feed.cursor.replace('"token":"', '"token":"expired'), set()
    assert feed.read() and feed.seen == feed.expected


@pytest.mark.parametrize(
    ("totals", "delivered", "is_complete"),
    [
        ([1000, 1000], 999, False),
        ([1000, 1005], 1000, True),
        ([1000, 995], 995, True),
        ([1000, 995], 994, False),
        ([1000, 500], 500, False),
    ],
)
def test_a_read_may_fall_short_only_by_what_the_total_moved(totals, delivered, is_complete):
    tally = FeedTally("window")
    for total in totals:
        tally.note_total(total)
    tally.note_page([str(n) for n in range(delivered)])
    try:
        tally.check_complete()
    except FeedGap:
        assert not is_complete
    else:
        assert is_complete


@given(st.lists(st.lists(st.sampled_from("abcdef"), min_size=1), max_size=6))
def test_no_sequence_of_pages_is_complete_without_every_record(pages):
    tally = FeedTally("window")
    tally.note_total(6)
    try:
        for page in pages:
            tally.note_page(page)
        tally.check_complete()
    except FeedGap:
        return
    assert {name for page in pages for name in page} == set("abcdef")
    assert FeedTally.resumed(tally.cursor, "window") == tally
