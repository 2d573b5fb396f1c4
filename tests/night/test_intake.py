"""Which papers a refresh fetches, and what becomes of those that it cannot read."""

import gzip
import io
import tarfile
from pathlib import Path

import pytest

from producer.settings import Settings
from producer.store.queue import wanted_papers
from tests.faults import status
from tests.night.helpers import JAYS, WAVES, A, B, C, announce, days_asked, new_id, targets, title
from tests.site import bbl, cite

PDF = min((Path(__file__).parents[1] / "pdf").rglob("*.pdf")).read_bytes()


def follow(site, *categories):
    site.configure(categories=Settings(categories=categories).categories)


def test_every_announced_paper_is_built_in_one_night(site, fake):
    papers = {new_id(n) for n in range(1, 31)}
    for paper in papers:
        announce(fake, paper)
    follow(site, "all")
    assert site.refreshed() == papers
    health = site.status()
    assert health.healthy and not any(backlog.size for backlog in health.backlogs.values())
    fake.requests.clear()
    assert site.refreshed() == set()
    assert {service for service, _ in fake.requests} == {"arxiv_oai", "crossref"}


def test_a_category_that_is_set_late_brings_its_earlier_papers(site, fake, clock):
    announce(fake, A, category="cs.DC")
    announce(fake, B, category="math-ph")
    announce(fake, C, category="q-bio.PE math.PR")
    assert site.refreshed() == set()
    # The harvest has moved past these papers.
    clock(days=3)
    site.refresh()
    follow(site, "cs.*")
    assert site.refreshed() == {A}
    follow(site, "cs.*", "math")
    assert site.refreshed() == {C}


def test_a_category_that_is_dropped_leaves_the_queue(site, fake):
    announce(fake, A, category="cs.DC")
    announce(fake, B, category="hep-th")
    follow(site, "all")
    site.configure(papers_per_refresh=0)
    site.refresh()
    assert site.status().pending["to_fetch"] == 2
    follow(site, "hep-th")
    site.configure(papers_per_refresh=None)
    assert site.refreshed() == {B}


def test_a_held_paper_outside_the_categories_is_read_again(site, fake):
    announce(fake, A)
    site.built(A)
    announce(fake, A, cite(WAVES), cite(JAYS), version=2)
    assert site.refreshed() == {A}
    record = site.read(A)
    assert (record["paper"]["latest_version"], len(record["outbound"])) == (2, 2)
    assert "no new papers are taken in" in site.run("status").stdout


def test_papers_that_are_imported_leave_the_queue(site, fake):
    for paper in (A, B, C):
        announce(fake, paper)
    follow(site, "cs")
    site.sync("arxiv")
    assert site.status().pending["to_fetch"] == 3
    site.load_lists({B: [cite(JAYS)], C: [cite(JAYS)]})
    assert site.status().pending["to_fetch"] == 1
    site.configure(papers_per_refresh=1)
    assert site.refreshed() == {A, B, C}
    assert targets(fake, "arxiv", "/src/") == [f"/src/{A}v1"]


def test_a_suppressed_paper_is_neither_fetched_nor_looked_up(site, fake):
    announce(fake, A, version=2)
    site.load_lists({A: [cite(JAYS)]})
    site.suppress(A)
    follow(site, "all")
    site.refresh()
    assert {service for service, _ in fake.requests} == {"arxiv_oai", "crossref"}
    assert targets(fake, "crossref", "query") == []


def test_a_404_is_tried_again_less_and_less_often(site, fake, clock):
    announce(fake, A, source=None)
    follow(site, "all")
    assert days_asked(site, fake, clock, 5, "arxiv", "/src/") == [0, 1, 3]
    health = site.status()
    assert health.healthy and health.pending["to_fetch_again"] == 1
    assert [failure.subject for failure in health.failures] == [A]
    fake._papers[A]["src"] = bbl(cite(WAVES))
    clock(days=2)
    assert site.refreshed() == {A}
    assert site.status().failures == []


def test_withdrawn_and_unreadable_papers_are_listed_and_fail_no_run(site, fake, clock, monkeypatch):
    announce(fake, A, version=2, withdrawn=True)
    announce(fake, B, source=gzip.compress(b"Nothing to read."), pdf=b"%PDF-1.4 nothing %%EOF")
    follow(site, "all")
    assert site.refresh()[1:] == ({}, {})
    clock(days=40)
    fake.requests.clear()
    assert site.refresh()[1:] == ({}, {})
    assert targets(fake, "arxiv", B) == []
    health = site.status()
    causes = {failure.subject: failure.message for failure in health.failures}
    assert "withdrawn" in causes[A] and "no readable reference list" in causes[B]
    assert health.healthy and health.pending["unread_papers"] == 2

    monkeypatch.setattr(wanted_papers, "READER_VERSION", wanted_papers.READER_VERSION + 1)
    site.refresh()
    assert len(targets(fake, "arxiv", B)) == 2
    announce(fake, B, version=2)
    assert site.refreshed() == {B}


def test_a_paper_that_arxiv_cannot_serve_holds_nothing_up(site, fake):
    for paper in (A, B, C):
        announce(fake, paper)
    fake.inject("arxiv", status(500), times=999, when=C)
    follow(site, "all")
    assert site.refresh()[1:] == ({}, {})
    assert site.path(A).exists() and site.path(B).exists()
    assert [failure.subject for failure in site.status().failures] == [C]


def test_papers_wait_for_the_next_run_while_arxiv_is_down(site, fake):
    announce(fake, A)
    follow(site, "all")
    fake.down = {"arxiv"}
    assert list(site.refresh().failed_sources) == ["arxiv"]
    assert not site.status().healthy
    fake.recover()
    assert site.refreshed() == {A}
    assert site.status().healthy


def source_with_a_missing_key():
    entry = "@article{k%d, author={Nora Halvering}, title={%s}, year=2019}\n"
    files = {
        "main.tex": rb"\documentclass{article}\begin{document}\cite{k0,k1,k2,k3,k4,k5,k6,k7,k8,k9}"
        rb"\bibliographystyle{plain}\bibliography{refs}\end{document}",
        "refs.bib": "".join(entry % (n, title(n)) for n in range(9)).encode(),
    }
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.mark.parametrize(
    ("pdf", "source"),
    [(PDF, "pdf_text"), (b"%PDF-1.4 nothing %%EOF", "latex_source")],
    ids=["pdf", "no-pdf"],
)
def test_a_source_with_missing_keys_yields_to_a_readable_pdf(site, fake, pdf, source):
    announce(fake, A, source=source_with_a_missing_key(), pdf=pdf)
    outbound = site.built(A)["outbound"]
    assert outbound[0]["citation"]["source"] == source
    assert source == "pdf_text" or len(outbound) == 10


def test_a_build_needs_no_query_api(site, fake):
    announce(fake, A, cite(WAVES, year=2024, tail=f"arXiv:{B}"))
    fake.add_arxiv_paper(B, WAVES, ["Nora Halvering"])
    fake.down = {"arxiv_query"}
    assert site.build(A)[1:] == ({}, {})
    record = site.read(A)
    assert record["paper"]["title"] == f"Paper {A}"
    assert record["outbound"][0]["resolution"]["status"].startswith("verified")
