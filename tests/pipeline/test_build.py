import gzip
import json
import logging
from collections import Counter
from pathlib import Path

import pytest

from tests.fake_services import crossref_link, retraction_watch_csv
from tests.site import bbl, cite, notice_of, receipts_of, statuses

PAPER = "2606.00001"
RETRACTED = "Quince extract reverses liver fibrosis in rats"
SOUND = "Internal waves over a drowned atoll"
PREPRINT = "Curriculum pruning for small translation models"


def publish(fake, *entries, **options):
    source = gzip.compress(b"\\begin{document}\n" + bbl(*entries) + b"\\end{document}")
    fake.add_arxiv_paper(PAPER, "A citing paper", ["Ada Citer"], **{"source": source} | options)


def add_work(fake, doi, title, **fields):
    fake.add_crossref_work(doi, title, ["Nora Halvering"], 2019, **fields)


def asked(fake):
    counts = Counter(service for service, _ in fake.requests)
    fake.requests.clear()
    return counts


def test_from_an_empty_database_to_a_retracted_reference(site, fake):
    add_work(fake, "10.5555/bad", RETRACTED, updated_by=[crossref_link("10.5555/notice")])
    add_work(fake, "10.5555/good", SOUND)
    fake.add_arxiv_paper("1906.00002", PREPRINT, ["Nora Halvering"])
    row = {"OriginalPaperDOI": "10.5555/BAD", "RetractionDOI": "10.5555/notice"}
    fake.retraction_watch = retraction_watch_csv([row])
    fake.add_openalex_work(f"10.48550/arxiv.{PAPER}", cited_by=12)
    publish(
        fake,
        cite(RETRACTED, tail="doi:10.5555/bad"),
        cite(SOUND),
        cite(PREPRINT, tail="arXiv:1906.00002"),
    )

    record = site.built(PAPER)
    assert (record["paper"]["title"], record["paper"]["latest_version"]) == ("A citing paper", 1)
    assert statuses(record) == ["verified_exact"] * 3
    assert record["outbound"][0]["citation"]["source"] == "latex_source"
    assert [
        (e["source"], e["type"], e["date"], e["notice_doi"]) for e in notice_of(record, 1)["events"]
    ] == [
        ("crossref", "retraction", "2024-03-14", "10.5555/notice"),
        ("retraction_watch", "retraction", "2024-03-14", "10.5555/notice"),
    ]
    assert notice_of(record, 1)["observation"].startswith("2 events found")
    assert receipts_of(record, 1) == ["crossref_status_cache", "retraction_watch"]
    assert notice_of(record, 2)["observation"].startswith("No event found")
    assert notice_of(record, 3)["reason"] == "sources_not_checked"
    [count] = record["external_citation_measurements"]
    assert (count["source"], count["count"]) == ("openalex", 12)

    asked(fake)
    assert site.built(PAPER) == record
    assert asked(fake) == {"arxiv": 1}


def test_fifty_references_take_few_requests(site, fake):
    titles = [f"Study number {n} of tidal flats in estuary {n * 7919}" for n in range(50)]
    for n in range(20):
        add_work(fake, f"10.5555/{n}", titles[n])
        fake.add_arxiv_paper(f"1901.{n + 1:05}", titles[20 + n], ["Nora Halvering"])
    for n in range(5):
        add_work(fake, f"10.5555/s{n}", titles[40 + n])
    for doi in (
        f"10.48550/arxiv.{PAPER}",
        *(f"10.5555/{s}{n}" for s in ("", "s") for n in range(20)),
    ):
        fake.add_openalex_work(doi)
    publish(
        fake,
        *(cite(titles[n], tail=f"doi:10.5555/{n}") for n in range(20)),
        *(cite(titles[20 + n], tail=f"arXiv:1901.{n + 1:05}") for n in range(20)),
        *(cite(title) for title in titles[40:45]),
        *(f"Toolkit {n}. https://example.org/toolkit/{n}" for n in range(5)),
    )
    assert statuses(site.built(PAPER)).count("verified_exact") == 45
    # arXiv: the paper, its source, one batch. Crossref: a batch, five searches, four to check.
    assert asked(fake) == {
        "arxiv": 3,
        "arxiv_oai": 1,
        "crossref": 10,
        "datacite": 5,
        "openalex": 2,
        "retraction_watch": 1,
    }


def test_a_doi_does_not_exist_only_if_the_handle_system_says_so(site, fake):
    fake.add_datacite_work("10.5555/data", SOUND, ["Nora Halvering"], 2019)
    fake.add_handle("10.5555/elsewhere")
    tails = [f"doi:10.5555/{name}" for name in ("elsewhere", "invented")]
    publish(
        fake, cite(SOUND, tail="doi:10.5555/data"), *(cite(PREPRINT, tail=tail) for tail in tails)
    )
    fake.down = {"doi"}
    assert statuses(site.built(PAPER)) == ["verified_exact", "unresolved", "unresolved"]
    fake.down = set()
    record = site.built(PAPER)
    assert statuses(record) == ["verified_exact", "unresolved", "malformed_identifier"]
    assert receipts_of(record, 1) == ["retraction_watch"]


def test_a_miss_is_remembered_and_expires(site, fake, clock):
    publish(fake, cite(SOUND, tail="doi:10.5555/late"))
    assert statuses(site.built(PAPER)) == ["malformed_identifier"]
    add_work(fake, "10.5555/late", SOUND)
    assert statuses(site.built(PAPER)) == ["malformed_identifier"]
    clock(days=31)
    assert statuses(site.built(PAPER)) == ["verified_exact"]


def test_a_failed_look_up_is_not_stored_and_refresh_tries_again(site, fake):
    add_work(fake, "10.5555/good", SOUND)
    publish(fake, cite(SOUND, tail="doi:10.5555/good"))
    fake.down = {"crossref"}
    assert list(site.build(PAPER).failed_sources) == ["crossref"]
    assert statuses(site.read(PAPER)) == ["unresolved"]
    assert [failure.subject for failure in site.status().failures] == ["crossref"]
    fake.down = set()
    assert site.refreshed() == {PAPER}
    assert statuses(site.read(PAPER)) == ["verified_exact"]
    assert site.status().healthy


def test_the_pdf_stands_in_for_a_missing_source(site, fake):
    pdf = min((Path(__file__).parents[1] / "pdf").rglob("*.pdf"))
    publish(fake, source=None, pdf=pdf.read_bytes())
    assert site.built(PAPER)["outbound"][0]["citation"]["source"] == "pdf_text"


def test_a_new_version_replaces_the_list_unless_it_is_unreadable(site, fake):
    publish(fake, cite(SOUND))
    site.built(PAPER)
    publish(fake, cite(SOUND), cite(PREPRINT), version=2)
    assert len(site.built(PAPER)["outbound"]) == 2
    publish(fake, source=gzip.compress(b"This paper has been withdrawn."), version=3)
    assert "no readable reference list" in site.build(PAPER).failed_papers[PAPER]
    assert len(site.read(PAPER)["outbound"]) == 2


def test_failures_name_their_cause_and_spare_the_other_papers(site, fake):
    publish(fake, cite(SOUND))
    built, failed, _ = site.build("2606.99999", "nonsense", PAPER)
    assert [paper.arxiv_id for paper in built] == [PAPER]
    assert "no paper with this id" in failed["2606.99999"]
    assert "not an arXiv id" in failed["nonsense"]


def test_without_arxiv_the_message_points_to_the_demo(site, fake):
    fake.down = {"arxiv", "arxiv_oai"}
    assert "producer demo" in site.build(PAPER).failed_papers[PAPER]
    assert not site.path(PAPER).exists()


@pytest.mark.parametrize(
    "name",
    ["hep-th/9901001v2", "arXiv:hep-th/9901001", "https://arxiv.org/pdf/hep-th/9901001v1.pdf"],
)
def test_every_spelling_of_an_id_names_one_record(site, name):
    site.build(name, source=site.file(bbl(cite(SOUND)), ".bbl"))
    assert site.read("hep-th/9901001")["links"]["paper"] == "/paper/hep-th/9901001"


def test_an_unreadable_file_keeps_the_stored_list(site):
    record = site.built(PAPER, source=site.file(bbl(cite(SOUND)), ".bbl"))
    page = site.file(b"<!doctype html><html>Too many requests</html>", ".pdf")
    assert "HTML" in site.build(PAPER, source=page).failed_papers[PAPER]
    assert site.built(PAPER) == record


def test_secrets_reach_no_record_log_or_database(site, fake, caplog):
    from pydantic import SecretStr

    secrets = {
        name: f"s3cret@{name}" for name in ("contact_email", "crossref_api_key", "openalex_api_key")
    }
    site.configure(**{name: SecretStr(value) for name, value in secrets.items()})
    add_work(fake, "10.5555/good", SOUND)
    publish(fake, cite(SOUND))
    fake.down = {"openalex"}
    with caplog.at_level(logging.INFO):
        outcome = site.build(PAPER)
    assert outcome.failed_sources
    seen = (outcome, site.status(), site.settings, caplog.text, json.dumps(site.read(PAPER)))
    assert "s3cret" not in repr(seen)
