"""What `build` and `refresh` write, and what they leave alone."""

import json

import pytest

from producer import times
from producer.errors import UsageError
from producer.notices.evidence import Feed
from producer.store.notices.receipts import FeedState, write_feed
from tests.site import AS_OF, bbl, cite, preprint, statuses, work

A, B = "2401.00001", "2402.00002"
WAVES = "Internal waves over a drowned atoll"
JAYS = "Seed caching by jays along a burn edge"


def test_a_preview_changes_nothing_that_is_published(site):
    site.load("csl", [work(WAVES)])
    site.load_lists({A: [cite(WAVES), f"arXiv:{B}"], B: [cite(WAVES)]})
    site.refresh()
    before = [site.record(paper, AS_OF) for paper in (A, B)]
    for paper in (A, "2403.00003"):
        [built] = site.build(paper, source=site.file(bbl(cite(JAYS)), ".bbl"), write=False).result
        assert statuses(json.loads(built.content)) == ["unresolved"]
    assert [site.record(paper, AS_OF) for paper in (A, B)] == before
    assert site.refreshed() == set()
    assert site.cited_paper("2403.00003") is None


def test_build_decides_only_what_its_record_shows(site):
    others = {f"2403.{n:05}": [cite(JAYS)] for n in range(1, 21)}
    site.load_lists({A: [cite(WAVES)], B: [f"arXiv:{A}"]} | others)
    site.load("arxiv", [preprint(A, WAVES)])
    assert len(site.built(A)["inbound"]) == 1
    assert site.status().pending["to_resolve"] == len(others)


def test_renewal_is_spread_over_the_receipts_lifetime(site, clock):
    def night():
        with site.database.write() as connection:
            write_feed(connection, Feed.CROSSREF, FeedState(times.now(), {}))
        written = site.refreshed()
        clock(days=1)
        return written

    site.load_lists({f"2401.{n:05}": [cite(WAVES)] for n in range(1, 71)})
    assert len(night()) == 70
    for _ in range(2):
        week = [night() for _ in range(7)]
        assert [len(written) for written in week] == [10] * 7
        assert len(set().union(*week)) == 70


def test_the_api_takes_one_string_and_names_a_list_of_ids(site):
    [answer] = site.resolve(cite(WAVES)).result
    assert answer.reference.title == WAVES
    with pytest.raises(UsageError, match="string"):
        site.build([A, B])
    with pytest.raises(UsageError, match="not int"):
        site.resolve([7])


def test_a_reason_says_not_found_only_once_the_services_have_answered(site, fake, clock):
    def reason():
        return site.resolve(cite(JAYS)).result[0].details["reason"]

    site.configure(offline=True)
    assert reason() == "not_searched_yet"
    site.configure(offline=False)
    fake.down = {"crossref"}
    assert reason() == "source_unavailable"
    fake.down = set()
    clock(days=1)
    assert reason() == "no_candidate"
