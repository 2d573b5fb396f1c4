"""A receipt shows that a whole feed was read, and only a readable statement removes an event."""

from datetime import UTC, datetime, timedelta

import pytest

from producer import times
from tests import faults
from tests.fake_services import retraction_watch_csv
from tests.notices.scenes import (
    DOI,
    NAMED,
    NOTICE,
    OTHER_DOI,
    PAPER,
    ROW,
    TITLE,
    add_notice,
    add_work,
    citing,
    refreshed,
    state,
)
from tests.site import notice_of, receipts_of, work

MANY_ROWS = [{"OriginalPaperDOI": f"10.5555/row.{n}"} for n in range(2100)]


def day(offset):
    return (datetime.now(UTC) + timedelta(days=offset)).date().isoformat()


@pytest.fixture
def cited(site):
    """The article is in the catalog and cited, and no service has been asked about it."""
    site.load("csl", [work(TITLE, DOI)])
    site.load_lists({PAPER: [f"doi:{DOI}"]})
    return site


def numbered(rows):
    return [{"Record ID": 800_000 - n} | row for n, row in enumerate(rows)]


@pytest.mark.parametrize(
    ("fault", "at"),
    [
        (faults.empty_page, 3),
        (faults.empty_page, 1),
        (faults.no_results, 1),
        (faults.stale_page, 3),
    ],
)
def test_a_faulty_read_of_crossref_gets_no_receipt_and_is_made_up(cited, fake, fault, at):
    for n in range(8):
        add_notice(fake, DOI if n == 5 else f"10.5555/{n}", f"10.5555/notice.{n}")
    fake.page_size = 2
    fake.inject("crossref", fault, at, times=100)
    assert list(cited.sync("crossref").failed_sources) == ["crossref"]
    assert refreshed(cited)["standing_sources"] == []
    fake.recover()
    assert not cited.sync("crossref").failed_sources
    record = refreshed(cited)
    assert (state(record), receipts_of(record, 1)) == ("retracted", ["crossref"])


def test_a_resumed_read_that_ends_short_gets_no_receipt(cited, fake):
    for n in range(8):
        add_notice(fake, DOI if n == 7 else f"10.5555/{n}", f"10.5555/notice.{n}")
    fake.page_size = 2
    for fault, at in (faults.status(500), 3), (faults.empty_page, 1):
        fake.inject("crossref", fault, at, times=100)
        assert cited.sync("crossref").failed_sources
        assert refreshed(cited)["standing_sources"] == []
        fake.recover()
    cited.sync("crossref")
    assert state(refreshed(cited)) == "retracted"


@pytest.mark.parametrize("forced", [False, True])
def test_the_whole_feed_is_read_again_each_week_or_on_demand(cited, fake, clock, forced):
    add_notice(fake, OTHER_DOI, "10.5555/first")
    cited.sync("crossref")
    add_notice(fake, indexed_on="2020-01-01")
    clock(days=3)
    cited.sync("crossref")
    assert state(refreshed(cited)) == "none"
    clock(days=0 if forced else 4)
    assert not cited.sync("crossref", full=forced).failed_sources
    assert state(refreshed(cited)) == "retracted"


def test_a_read_that_is_finished_days_later_also_brings_those_days(cited, fake, clock):
    for n in range(4):
        add_notice(fake, f"10.5555/{n}", f"10.5555/notice.{n}", indexed_on="2020-01-01")
    fake.page_size = 2
    fake.inject("crossref", faults.status(500), at=2, times=100)
    assert cited.sync("crossref").failed_sources
    fake.recover()
    add_notice(fake, indexed_on=day(2))
    clock(days=3)
    cited.sync("crossref")
    assert state(refreshed(cited)) == "retracted"


def test_a_notice_that_leaves_the_feed_is_asked_about_before_its_event_goes(cited, fake):
    add_notice(fake, OTHER_DOI, "10.5555/first")
    add_notice(fake)
    cited.sync("crossref")
    add_work(fake, NOTICE, "Editorial")
    fake.inject("crossref", faults.status(500), times=100, when="/works/10.5555")
    cited.sync("crossref", full=True)
    assert state(refreshed(cited)) == "retracted"
    fake.recover()
    cited.sync("crossref", full=True)
    assert state(refreshed(cited)) == "none"


def test_a_run_with_its_clock_ahead_hides_no_later_notice(cited, fake, clock):
    add_notice(fake, OTHER_DOI, "10.5555/first", indexed_on="2020-01-01")
    clock(days=365)
    cited.sync("crossref", "retraction_watch")
    clock(days=-365)
    assert not cited.status().healthy
    add_notice(fake, indexed_on=day(0))
    fake.retraction_watch = retraction_watch_csv([ROW])
    record = cited.built(PAPER)
    assert "retraction_watch" in {event["source"] for event in notice_of(record, 1)["events"]}
    assert cited.sync("crossref").failed_sources == {}
    record = refreshed(cited)
    assert {event["source"] for event in notice_of(record, 1)["events"]} >= {"crossref"}
    assert max(times.parse(r["observed_at"]) for r in record["standing_sources"]) <= times.now()


def test_a_look_up_dated_in_the_future_is_made_again(site, fake, clock):
    add_work(fake)
    clock(days=365)
    assert state(citing(site)) == "none"
    clock(days=-365)
    add_work(fake, title=f"RETRACTED: {TITLE}")
    assert state(site.built(PAPER)) == "retracted"


def test_no_records_in_answer_to_a_token_is_a_failure(site, fake):
    for number, withdrawn in ("1901.00006", False), ("1901.00007", True):
        fake.add_arxiv_paper(number, TITLE + number, ["A B"], version=2, withdrawn=withdrawn)
    fake.page_size = 1
    fake.inject("arxiv_oai", faults.no_results, times=100, when="resumptionToken")
    assert list(site.sync("arxiv").failed_sources) == ["arxiv_oai"]
    fake.recover()
    assert not site.sync("arxiv").failed_sources
    site.load_lists({PAPER: ["arXiv:1901.00007"]})
    assert state(refreshed(site)) == "withdrawn"


def test_a_retitled_work_is_found_although_the_feed_is_fresh(cited, fake):
    add_work(fake, title=f"WITHDRAWN: {TITLE}")
    assert not cited.sync("crossref").failed_sources
    assert state(cited.built(PAPER)) == "withdrawn"


def test_a_doi_that_crossref_lacks_loses_the_feeds_receipt_once_that_is_known(cited, fake):
    cited.sync("crossref")
    assert receipts_of(refreshed(cited), 1) == ["crossref"]
    cited.refresh()
    assert receipts_of(cited.read(PAPER), 1) == ["retraction_watch"]


def test_a_row_with_a_stray_comma_deletes_nothing_and_is_reported(cited, fake, caplog):
    fake.retraction_watch = good = retraction_watch_csv([NAMED | ROW])
    cited.sync("retraction_watch")
    fake.retraction_watch = good.replace(b"Quince extract", b"Quince, extract")
    assert not cited.sync("retraction_watch").failed_sources
    assert state(refreshed(cited)) == "retracted"
    assert "line 2" in caplog.text


def test_a_new_row_that_cannot_be_read_keeps_its_paper_from_being_clean(cited, fake):
    good = retraction_watch_csv([NAMED | ROW])
    fake.retraction_watch = good.replace(b"Quince extract", b"Quince, extract")
    cited.sync("retraction_watch")
    assert notice_of(refreshed(cited), 1)["reason"] == "sources_not_checked"
    fake.retraction_watch = good
    cited.sync("retraction_watch")
    record = refreshed(cited)
    assert (state(record), receipts_of(record, 1)) == ("retracted", ["retraction_watch"])


def test_removed_rows_are_accepted_once_a_later_download_confirms_it(cited, fake):
    rows = numbered([ROW, *MANY_ROWS])
    fake.retraction_watch = retraction_watch_csv(rows)
    cited.sync("retraction_watch")
    fake.retraction_watch = retraction_watch_csv(rows[100:])
    assert "lacks 100 rows" in cited.sync("retraction_watch").failed_sources["retraction_watch"]
    assert state(refreshed(cited)) == "retracted"
    assert not cited.sync("retraction_watch").failed_sources
    assert state(refreshed(cited)) == "none"


@pytest.mark.parametrize(("lost", "cut_downloads"), [(1, 1), (100, 1), (1000, 3)])
def test_a_download_cut_between_two_rows_removes_nothing(cited, fake, lost, cut_downloads):
    rows = numbered([*MANY_ROWS, ROW])
    for download in [rows, *[rows[:-lost]] * cut_downloads, rows, rows[:-lost]]:
        fake.retraction_watch = retraction_watch_csv(download)
        cited.sync("retraction_watch")
        assert state(refreshed(cited)) == "retracted"


def test_one_row_from_the_middle_of_the_file_goes_at_once(cited, fake):
    rows = numbered([ROW, *MANY_ROWS])
    for download in rows, rows[1:]:
        fake.retraction_watch = retraction_watch_csv(download)
        assert not cited.sync("retraction_watch").failed_sources
    assert state(refreshed(cited)) == "none"


def test_an_imported_file_cannot_confirm_its_own_gaps(cited):
    rows = numbered([ROW, *MANY_ROWS])
    for file in rows, rows[100:], rows[100:]:
        cited.load("retraction-watch", retraction_watch_csv(file))
    assert state(refreshed(cited)) == "retracted"
    cited.load("retraction-watch", retraction_watch_csv(rows[101:]))
    assert state(refreshed(cited)) == "none"


def test_the_next_sync_overrules_an_excerpt_although_the_file_is_unchanged(cited, fake):
    cited.sync("retraction_watch")
    cited.load("retraction-watch", retraction_watch_csv([ROW], whole=False))
    assert state(refreshed(cited)) == "retracted"
    for _ in range(2):
        cited.sync("retraction_watch")
    assert state(refreshed(cited)) == "none"
