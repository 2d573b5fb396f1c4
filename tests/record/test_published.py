import json
from datetime import datetime

import pytest
from sqlalchemy import select

from producer.record.format import context_digest, observation_digest, serialise
from producer.store.catalog.tables import cited_works
from producer.store.papers.metadata import read_papers
from tests.fake_services import retraction_watch_csv
from tests.site import AS_OF, cite, notice_of, preprint, receipts_of, statuses, work

TITLE = "Internal waves over a drowned atoll of the southern shelf"
CITED = "Quenched disorder in dimer coverings of the honeycomb lattice"
RECEIPT = {"observed_at": "2026-08-10T06:31:04.3+00:00", "source": "crossref"}
CLEAN = {
    "events": [],
    "observation": f"No event found in the named queried sources as of {RECEIPT['observed_at']}.",
    "reason": None,
    "source_receipts": [RECEIPT],
    "state": "measured",
}


def seal(record):
    for observation in record["outbound"] + record["inbound"]:
        observation["observation_digest"] = observation_digest(observation)
    record["context_digest"] = context_digest(record)
    return serialise(record)


@pytest.fixture
def faulty(open_site):
    """A record of 2401.00001 with the old system's faults."""
    site = open_site()
    site.load("arxiv", [preprint("1909.00007", CITED)])
    site.load_lists(
        {"2401.00001": [cite(TITLE), "arXiv:1909.00007"], "2402.00002": ["arXiv:2401.00001"]}
    )
    record = site.built("2401.00001")
    own_text, held = record["outbound"]
    own_text["observation_id"] = "de9d6007-0b8c-482f-9ef0-f0121d7a64ed"
    own_text["resolution"]["status"] = "verified_fuzzy"
    own_text["standing_notice"] = held["standing_notice"] = CLEAN
    held["citation"]["cited_work"] |= {"doi": "10.5555/another", "year": 1909}
    record["reference_resolution"]["state_counts"] |= {"verified_fuzzy": 1, "unresolved": 0}
    record["standing_sources"] = [RECEIPT]
    record["coverage"][1] |= {"state": "measured", "source_observed_at": RECEIPT["observed_at"]}
    return seal(record)


def as_of(content):
    return datetime.fromisoformat(json.loads(content)["as_of"])


def test_each_published_record_comes_back_byte_for_byte(shared, open_site):
    paths = sorted(shared.glob("records/*.json"))
    together = open_site()
    assert together.import_files("records", shared / "records").stored == 5
    for path in paths:
        alone = open_site()
        alone.import_files("records", path)
        for site in (alone, together):
            site.built(path.stem, as_of=as_of(path.read_bytes()))
            assert site.path(path.stem).read_bytes() == path.read_bytes()


def test_a_record_stays_as_published_until_a_backfill(site, faulty):
    site.load("records", faulty)
    assert site.load("records", faulty).stored == 0
    site.load("csl", [work(TITLE, "10.5555/a")])
    site.load("arxiv", [preprint("1909.00007", CITED.upper())])
    site.load("retraction-watch", retraction_watch_csv([]))
    site.refresh()
    assert site.record("2401.00001", AS_OF) == faulty

    site.backfill()
    record = site.read("2401.00001")
    assert record["outbound"][0]["citation"]["cited_work"]["doi"] == "10.5555/a"
    assert receipts_of(record, 1) == ["retraction_watch"]
    assert notice_of(record, 2)["reason"] == "sources_not_checked"
    assert "10.5555/another" not in json.dumps(record)
    for side in ("outbound", "inbound"):
        ids = [[o["observation_id"] for o in r[side]] for r in (record, json.loads(faulty))]
        assert ids[0] == ids[1]


def test_a_verdict_on_its_own_text_does_not_survive_a_backfill(site, faulty):
    site.load("records", faulty)
    site.backfill()
    record = site.read("2401.00001")
    assert statuses(record) == ["unresolved", "verified_exact"]
    assert "No event found" not in json.dumps(record)


def test_imported_receipts_cover_nothing_outside_their_record(site, faulty):
    site.load("records", faulty)
    site.load_lists({"1909.00007": [cite(TITLE)]})
    record = site.built("1909.00007")
    assert record["inbound"][0]["standing_notice"]["state"] == "unavailable"
    assert record["standing_sources"] == []
    assert site.record("2402.00002") is None


def test_a_record_whose_digest_fails_is_refused(site, faulty):
    result = site.import_files("records", site.file(faulty.replace(b":1909}", b":2019}")))
    assert "outbound[1].observation_digest" in result.problems[0]
    assert site.cited_paper("2401.00001") is None


def test_a_record_never_replaces_our_own_list(site, faulty):
    site.load_lists({"2401.00001": [cite("One"), cite("Two"), cite("Three")]})
    assert site.load("records", faulty).stored == 0
    assert len(site.built("2401.00001")["outbound"]) == 3


def test_our_own_records_move_whole_with_events_and_totals(open_site):
    first, second = open_site(), open_site()
    first.load("csl", [work(TITLE, "10.5555/a")])
    first.load("retraction-watch", retraction_watch_csv([{"OriginalPaperDOI": "10.5555/a"}]))
    citing = {f"2402.{n:05}": ["arXiv:2401.00001"] for n in range(1, 103)}
    first.load_lists({"2401.00001": [cite(TITLE)] * 102} | citing)
    content = first.record("2401.00001", AS_OF)
    assert b"100 of 102" in content
    assert b"1 event found" in content
    second.load("records", content)
    assert second.record("2401.00001", AS_OF) == content


def test_an_inbound_observation_past_its_papers_cap_survives_either_order(open_site):
    first, papers = open_site(), ["2401.00001", "2402.00002"]
    first.load("arxiv", [preprint(papers[1], CITED)])
    first.load_lists(
        {papers[0]: [cite(TITLE)] * 110 + [f"arXiv:{papers[1]}"], papers[1]: [cite(TITLE)]}
    )
    contents = [first.record(paper, AS_OF) for paper in papers]
    for order in (1, -1):
        site = open_site()
        for content in contents[::order]:
            site.load("records", content)
        assert [site.record(paper, AS_OF) for paper in papers] == contents


def test_a_backfill_keeps_a_short_titled_work_and_its_retraction(open_site):
    first, second = open_site(), open_site()
    first.load("csl", [work("Deep soil carbon", "10.5555/a")])
    first.load("retraction-watch", retraction_watch_csv([{"OriginalPaperDOI": "10.5555/a"}], False))
    first.load_lists(
        {"2401.00001": [cite("Deep soil carbon"), cite(CITED, tail="arXiv:2315.04471")]}
    )
    second.load("records", first.record("2401.00001"))
    second.backfill()
    record = second.read("2401.00001")
    assert statuses(record) == ["verified_exact", "malformed_identifier"]
    assert notice_of(record, 1)["events"]


def test_a_backfill_leaves_nothing_of_the_imported_works_and_titles(site, faulty):
    site.load("records", faulty)
    corrected = f"{CITED}, corrected"
    site.load(
        "arxiv", [preprint("1909.00007", corrected, comments="This paper has been withdrawn")]
    )
    assert site.record("2401.00001", AS_OF) == faulty
    site.backfill()
    citation = site.read("2401.00001")["outbound"][1]["citation"]
    assert citation["cited_paper"]["title"] == citation["cited_work"]["title"] == corrected
    with site.database.read() as connection:
        assert connection.scalars(select(cited_works.c.title)).all() == [corrected]
        assert read_papers(connection, ["1909.00007"])["1909.00007"].withdrawal_hinted


@pytest.mark.parametrize(
    ("month", "total"),
    [("2609", 144), ("2312", 144), ("2505", 135)],
    ids=["after the record", "before the last listed", "perhaps among the unlisted"],
)
def test_citations_that_a_record_counts_but_does_not_list_stay_counted(open_site, month, total):
    first, site, paper = open_site(), open_site(), "2301.00001"
    first.load("arxiv", [preprint(paper, CITED)])
    citing = {f"2402.{n:05}": [f"arXiv:{paper}"] for n in range(1, 136)}
    first.load_lists({paper: [cite(TITLE)]} | citing)
    site.load("records", first.record(paper, AS_OF))
    site.load_lists({f"{month}.{n:05}": [f"arXiv:{paper}"] for n in range(1, 10)})
    assert site.built(paper)["coverage"][2]["denominator"] == total
    site.backfill()
    assert site.read(paper)["coverage"][2]["denominator"] == total
