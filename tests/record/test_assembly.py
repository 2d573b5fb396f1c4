import json

import pytest
from sqlalchemy import event

from producer import times
from producer.errors import InputError
from producer.record.format import serialise
from producer.store.papers.output.snapshot import read_facts
from tests.conftest import need
from tests.fake_services import retraction_watch_csv
from tests.postgresql import find_binaries
from tests.site import AS_OF, Site, cite, notice_of, preprint, statuses, work

TITLE = "Internal waves over a drowned atoll"
MANUAL = "N. Vendor. Programming guide for the tidal accelerator toolkit, 2021."
PAPER = "1901.00007"


def load_every_state(site):
    site.load("csl", [work(TITLE, "10.5555/a"), work("Seed caching by jays along a burn edge")])
    site.load(
        "arxiv", [preprint(PAPER, "Quenched disorder in dimer coverings", categories="cs.DC")]
    )
    raws = [
        cite(TITLE),
        cite("Seed cashing by jays along a burn edge"),
        cite("Fatigue among night bus operators", "Bexwith", tail=f"arXiv:{PAPER}"),
        cite("Token merging for long video captions", tail="arXiv:2315.04471"),
        "and pp. 14–",
        MANUAL,
        f"N. Halvering, arXiv:{PAPER}.",
        'N. Quote. Say "observation_id": and \\ and “\u00e9\u4e2d” twice. arXiv:2301.99999, 2023.',
    ]
    site.load_lists({"2401.00001": raws, "2402.00002": [MANUAL], PAPER: [cite(TITLE)]})


def test_all_six_states_reach_a_record(site):
    load_every_state(site)
    record = site.built("2401.00001")
    assert statuses(record)[:6] == [
        "verified_exact", "verified_fuzzy", "metadata_mismatch",
        "malformed_identifier", "parse_uncertain", "unresolved",
    ]  # fmt: skip
    assert site.path("2401.00001").read_bytes() == serialise(record)
    assert record["as_of"] == "2026-08-10T12:58:00Z"
    assert [notice_of(record, index)["reason"] for index in (1, 2, 3, 6)] == [
        "sources_not_checked",
        "work_has_no_identifier",
        "canonical_work_link_unavailable",
        "canonical_work_link_unavailable",
    ]
    assert record["coverage"][1]["state"] == "unavailable"


def test_a_mismatch_shows_the_work_but_is_no_citation_of_it(site):
    load_every_state(site)
    mismatch = site.built("2401.00001")["outbound"][2]["citation"]
    assert mismatch["cited_work"]["arxiv_id"] == PAPER
    assert (mismatch["cited_work"]["pith_arxiv_id"], mismatch["cited_paper"]) == (None, None)
    [inbound] = site.built(PAPER)["inbound"]
    assert inbound == site.read("2401.00001")["outbound"][6]
    assert inbound["citation"]["cited_work"]["venue"] == "cs.DC"


def test_papers_citing_one_manual_share_its_work_and_verify_nothing(site):
    load_every_state(site)
    first, second = site.built("2401.00001")["outbound"][5], site.built("2402.00002")["outbound"][0]
    assert first["citation"]["cited_work"] == second["citation"]["cited_work"]
    assert first["citation"]["cited_work"]["metadata_source"] == "raw_reference"
    assert site.resolve([MANUAL]).result[0].verdict.status == "unresolved"


def test_an_id_that_we_do_not_hold_is_still_a_citation(site):
    load_every_state(site)
    citation = site.built("2401.00001")["outbound"][7]["citation"]
    assert (citation["cited_work"]["pith_arxiv_id"], citation["cited_paper"]) == (
        "2301.99999",
        None,
    )


def test_caps_hold_with_true_totals_in_five_statements(site):
    citing = [
        f"{year}{month:02}.{n:05}" for year in (21, 20) for month in (2, 1) for n in range(1, 1250)
    ]
    citing += ["math/0101001", "hep-th/9901001", "astro-ph/0101009", "0704.0001"]
    site.load("arxiv", [preprint(PAPER, TITLE)])
    lines = [{"citing_arxiv_id": id, "arxiv_id": PAPER} for id in citing]
    lines += [
        {"citing_arxiv_id": PAPER, "arxiv_id": PAPER, "reference_index": 2 * n} for n in range(131)
    ]
    site.load("references", lines)
    record = site.built(PAPER)
    assert "lists 100 of 131 outbound references and 5000 inbound" in record["thesis"]
    assert [lane["denominator"] for lane in record["coverage"]] == [131, 200, 5000, 1]
    assert record["outbound"][-1]["citation"]["reference_index"] == 198
    shown = [o["citation"]["citing_paper"]["arxiv_id"] for o in record["inbound"]]
    assert shown[:5] == [
        "hep-th/9901001",
        "astro-ph/0101009",
        "math/0101001",
        "0704.0001",
        "2001.00001",
    ]

    statements = []
    event.listen(site.database.engine, "before_cursor_execute", lambda *a: statements.append(a[2]))
    for batch in ([PAPER], [PAPER, *citing[:500]]):
        statements.clear()
        with site.database.read() as connection:
            assert len(read_facts(connection, batch).heads) == len(batch)
        assert len([s for s in statements if s != "BEGIN"]) == 5


def test_the_cap_hides_no_warning(site):
    titles = {n: f"{TITLE} at station {n * 7919}" for n in range(1, 151)}
    site.load("csl", [work(title, f"10.5555/{n}") for n, title in titles.items()])
    rows = [{"OriginalPaperDOI": "10.5555/120"}]
    rows += [{"OriginalPaperDOI": "10.5555/130", "RetractionNature": "Correction"}]
    site.load("retraction-watch", retraction_watch_csv(rows, False))
    raws = {n: cite(title, tail=f"doi:10.5555/{n}") for n, title in titles.items()}
    raws[140] = cite("Fatigue among night bus operators", "Bexwith", tail="doi:10.5555/1")
    raws[145] = cite("Token merging for long video captions", tail="arXiv:2315.04471")
    site.load_lists({PAPER: raws.values()})

    def shown():
        assert site.refreshed() == {PAPER}
        return [o["citation"]["reference_index"] for o in site.read(PAPER)["outbound"]]

    assert shown() == [*range(1, 97), 120, 130, 140, 145]
    rows += [{"OriginalPaperDOI": f"10.5555/{n}"} for n in range(2, 100)]
    site.load("retraction-watch", retraction_watch_csv(rows, False))
    assert shown() == [*range(2, 100), 120, 130]


def test_each_work_of_an_entry_gets_an_observation(site, open_site):
    first = "N. Halvering, Phys. Rev. D 61, 4021 (2000)"
    site.load("arxiv", [preprint(PAPER, TITLE, "Bexwith")])
    site.load_lists({"2401.00001": [first], PAPER: [MANUAL]})
    [alone] = site.built("2401.00001")["outbound"]
    both = f"{first}; N. Bexwith, {TITLE}, arXiv:{PAPER} (2019)."
    site.load_lists({"2401.00001": [both, MANUAL]})
    record = site.built("2401.00001")
    assert [o["citation"]["reference_index"] for o in record["outbound"]] == [1, 1, 2]
    assert record["outbound"][0]["observation_id"] == alone["observation_id"]
    assert "3 of 3" in record["thesis"]
    assert site.built(PAPER)["inbound"] == [record["outbound"][1]]

    other = open_site()
    for paper in (PAPER, "2401.00001"):
        other.load("records", site.record(paper, AS_OF))
    assert other.record("2401.00001", AS_OF) == site.record("2401.00001", AS_OF)


def test_papers_that_cite_one_unmatched_title_each_show_their_own_year(site):
    site.load_lists({"2401.00001": [MANUAL], "2402.00002": [MANUAL.replace("2021", "2023")]})
    works = [
        site.built(p)["outbound"][0]["citation"]["cited_work"] for p in ("2401.00001", "2402.00002")
    ]
    assert [cited["year"] for cited in works] == [2021, 2023]
    assert works[0]["work_id"] == works[1]["work_id"] is not None


def test_a_read_is_one_snapshot(site):
    load_every_state(site)
    site.built(PAPER)
    with site.database.read() as connection:
        before = read_facts(connection, [PAPER]).heads[PAPER].inbound_total
        site.load_lists({"2403.00003": [f"arXiv:{PAPER}"]})
        assert read_facts(connection, [PAPER]).heads[PAPER].inbound_total == before
    assert len(json.loads(site.record(PAPER))["inbound"]) == before + 1


def test_both_databases_give_the_same_bytes(request, tmp_path, monkeypatch):
    need(find_binaries(), "PostgreSQL")
    monkeypatch.setattr(times, "now", lambda: times.from_datetime(AS_OF))
    urls = f"sqlite:///{tmp_path}/a.db", request.getfixturevalue("postgresql_server").new_database()
    records = []
    for number, url in enumerate(urls):
        with Site(url, tmp_path / str(number)) as site:
            load_every_state(site)
            records.append([site.record(id, AS_OF) for id in ("2401.00001", PAPER)])
    assert all(records[0])
    assert records[0] == records[1]


def test_only_a_paper_with_a_whole_list_has_a_record(site):
    site.load("arxiv", [preprint(PAPER, TITLE)])
    site.load_lists({"2401.00001": [f"arXiv:{PAPER}"]})
    assert site.record(PAPER) is None
    assert "producer demo" in site.build(PAPER).failed_papers[PAPER]
    assert site.cited_paper(PAPER)["inbound_total"] == 1
    assert site.cited_paper("1901.00008") is None
    with pytest.raises(InputError, match="not an arXiv id"):
        site.record("../../etc")
