"""The run as a whole: side by side, through faults, in time, and as `status` sees it."""

import json
import threading

import pytest

from producer.errors import StoreError
from producer.pipeline.stages import lookups
from producer.store.database import Database
from producer.store.queue.pacing import shared_pacing
from tests.faults import status
from tests.night.helpers import JAYS, WAVES, A, add_work, announce, new_id, searches, title
from tests.site import cite, receipts_of, statuses, work


def on_request(fake, service, holding, action):
    """Call `action` before the first such request is answered."""

    def fault(reply, earlier):
        action()
        return reply

    fake.inject(service, fault, when=holding)


def test_records_are_written_and_papers_read_while_a_search_hangs(site, fake):
    papers = [new_id(n) for n in range(1, 6)]
    for paper in papers:
        announce(fake, paper, cite(WAVES))
    add_work(fake, "10.5555/waves", WAVES)
    seen = []

    def wait_for_every_record():
        for _ in range(600):
            if all(site.path(paper).exists() for paper in papers):
                seen.extend(statuses(site.read(paper)) for paper in papers)
                return
            threading.Event().wait(0.03)

    on_request(fake, "crossref", "bibliographic", wait_for_every_record)
    site.configure(categories=("all",))
    assert site.refresh().result.written == 5
    assert seen == [["unresolved"]] * 5
    assert [statuses(site.read(paper)) for paper in papers] == [["verified_exact"]] * 5


def test_a_run_stops_when_its_time_is_up_and_the_next_goes_on(site, fake, clock):
    site.load_lists({A: [cite(title(n)) for n in range(40)]})
    on_request(fake, "crossref", "bibliographic", lambda: clock(days=0.24))
    assert site.refresh()[1:] == ({}, {})
    first_night = searches(fake)
    assert 0 < len(first_night) <= 10
    assert site.path(A).exists()
    assert site.status().backlogs["crossref_lookups"].size >= 30
    site.refresh()
    assert sorted(searches(fake)) == sorted(cite(title(n)) for n in range(40))


def test_services_that_fail_for_a_while_are_asked_again_in_the_same_run(site, fake):
    add_work(fake, "10.5555/waves", WAVES)
    add_work(fake, "10.5555/jays", JAYS)
    for doi in ("10.5555/waves", "10.5555/jays"):
        fake.add_openalex_work(doi)
    announce(fake, A, cite(WAVES), cite(JAYS))
    fake.inject("arxiv_oai", status(503, retry_after=0), times=3)
    fake.inject("crossref", status(504), times=10, when="bibliographic")
    fake.inject("arxiv", status(503), times=8)
    fake.openalex_credits = 0
    site.configure(categories=("all",))
    assert site.refresh()[1:] == ({}, {})
    record = site.read(A)
    assert statuses(record) == ["verified_exact"] * 2
    assert "openalex_status_cache" in receipts_of(record, 1)
    assert site.status().healthy


def test_one_service_that_is_down_holds_up_no_other(site, fake):
    site.load("csl", [work(WAVES, "10.5555/waves")])
    site.load_lists({A: [cite(WAVES), cite(JAYS)]})
    add_work(fake, "10.5555/jays", JAYS)
    fake.down = {"openalex"}
    assert list(site.refresh().failed_sources) == ["openalex"]
    assert statuses(site.read(A)) == ["verified_exact"] * 2
    assert site.status().problems == ["openalex failed when it was last asked"]


def test_a_failing_database_ends_the_run_with_its_error(site, fake, monkeypatch):
    def full(*arguments):
        raise StoreError("disk full")

    site.load_lists({A: [cite(WAVES)]})
    monkeypatch.setattr(lookups, "note_answers", full)
    with pytest.raises(StoreError, match="disk full"):
        site.refresh()


def test_a_growing_backlog_fails_the_check_until_it_shrinks(site, fake, clock):
    def night(*numbers):
        clock(days=1)
        for number in numbers:
            announce(fake, f"2401.{number:05}")
        assert site.refresh()[1:] == ({}, {})
        return site.status()

    site.configure(categories=("all",), papers_per_refresh=1)
    assert night(1, 2, 3).backlogs["papers_to_fetch"] == (2, 0, 2, False)
    health = night(4, 5, 6)
    assert health.backlogs["papers_to_fetch"] == (4, 24, None, True)
    assert health.problems == ["the backlog papers_to_fetch is growing (4 waiting)"]
    health = night()
    assert health.healthy
    assert health.backlogs["papers_to_fetch"].days_to_drain == pytest.approx(3, abs=0.11)


def test_an_old_backlog_fails_the_check(site, fake, clock):
    announce(fake, A)
    site.configure(categories=("all",), papers_per_refresh=0)
    clock(days=-8)
    site.refresh()
    assert site.status().healthy
    clock(days=8)
    site.refresh()
    site._given["categories"] = "all"
    checked = site.run("status", "--check", "--json")
    health = json.loads(checked.stdout)
    assert checked.returncode == 1
    assert health["problems"] == ["the backlog papers_to_fetch is 8.0 days old (the limit is 7)"]
    assert health["backlogs"]["papers_to_fetch"]["size"] == health["pending"]["to_fetch"] == 1


def test_commands_on_one_database_share_each_rate_and_each_connection(site):
    site.migrate()
    other = Database(site.settings.database_url)
    with shared_pacing(site.database) as first, shared_pacing(other) as second:
        assert first.take_turn("arxiv", 1000.0, 3) == 0
        assert second.take_turn("arxiv", 1001.0, 3) == 2
        assert second.take_turn("crossref", 1001.0, 3) == 0
        assert second.take_turn("arxiv", 1003.0, 3) == 0
        assert first.take_turn("arxiv", 1003.5, 3) == 2.5
        # A long import holds the write lock, which a request must not wait for.
        with site.database.write(), first.try_lock("arxiv-0") as held:
            assert held and second.take_turn("arxiv", 1009.0, 3) == 0
            for pacing in (first, second):
                with pacing.try_lock("arxiv-0") as also_held:
                    assert not also_held
        with second.try_lock("arxiv-0") as held:
            assert held
    other.close()
