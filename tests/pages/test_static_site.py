"""The files that `--html` writes, and how they are kept current."""

import json
from urllib.parse import urlsplit

import pytest
from lxml import html

from producer.errors import InputError
from producer.pages.static_site import citation_files
from producer.store.reading import details
from tests.fake_services import retraction_watch_csv
from tests.pages import corpus
from tests.pages.corpus import CITED, CITING, JAYS, PAPER, POPULAR, WAVES, texts
from tests.site import bbl, cite, preprint, work


def written(site, arxiv_id, name="index.html"):
    return (site.settings.output_dir / "paper" / arxiv_id / name).read_bytes()


@pytest.mark.parametrize("name", ["references.json", "citations.json", "citations/2.json"])
def test_the_written_details_are_the_served_ones(published, client, name):
    assert written(published, POPULAR, name) == client.get(f"/paper/{POPULAR}/{name}").content


def test_every_link_leads_to_a_file_and_its_anchor(published):
    folder = published.settings.output_dir
    pages = {file: html.fromstring(file.read_bytes()) for file in folder.rglob("*.html")}
    assert len(pages) == 2 + 3 * len(corpus.WITH_PAGES) + 1
    for file, page in pages.items():
        for element, _, link, _ in page.iterlinks():
            address = urlsplit(link)
            if address.scheme:
                allowed = {"doi.org", "arxiv.org"} if element.tag == "a" else {""}
                assert address.netloc in allowed
                continue
            target = (file.parent / address.path).resolve() if address.path else file
            assert target.is_file()
            assert target.is_relative_to(folder)
            assert not address.fragment or pages[target].xpath("//*[@id=$id]", id=address.fragment)


def test_a_link_comes_onto_the_site_once_the_other_paper_has_pages(site):
    def link():
        return html.fromstring(written(site, CITED)).xpath("//*[@id='citations']//a/@href")

    site.load_lists({PAPER: [f"arXiv:{CITED}"], CITED: [cite(WAVES)]})
    site.refresh()
    site.configure(html=True)
    site.build(CITED)
    assert link() == [f"https://arxiv.org/abs/{PAPER}"]
    site.build(PAPER)
    site.configure(html=False)
    site.refresh()
    assert link() == [f"../../paper/{PAPER}/index.html"]


def test_no_file_still_names_a_suppressed_paper(site, monkeypatch):
    monkeypatch.setattr("producer.details.documents.CITING_PAPERS_PER_PAGE", 2)
    monkeypatch.setattr(details, "CITING_PAPERS_PER_PAGE", 2)
    site.configure(html=True)
    site.load_lists({POPULAR: [cite(WAVES)]} | {id: [f"arXiv:{POPULAR}"] for id in CITING[:3]})
    site.refresh()
    assert CITING[0].encode() in written(site, POPULAR, "citations/2/index.html")
    site.suppress(CITING[0])
    files = [path for path in site.settings.output_dir.rglob("*") if path.is_file()]
    assert [path for path in files if CITING[0].encode() in path.read_bytes()] == []


def test_a_notice_about_the_published_version_reaches_an_uncited_papers_pages(site):
    site.configure(html=True)
    site.load("csl", [work(JAYS, "10.5555/jays")])
    site.load("arxiv", [preprint(PAPER, JAYS, doi="10.5555/jays")])
    site.load_lists({PAPER: [cite(WAVES)]})
    site.refresh()
    rows = [{"OriginalPaperDOI": "10.5555/jays"}]
    site.load("retraction-watch", retraction_watch_csv(rows, whole=False))
    site.refresh()
    assert texts(written(site, PAPER), "//*[@id='own-notice']//strong") == ["Retracted"]


def test_a_published_version_that_arrives_after_its_retraction_reaches_them_too(site):
    site.configure(html=True)
    rows = [{"OriginalPaperDOI": "10.5555/jays"}]
    site.load("retraction-watch", retraction_watch_csv(rows, whole=False))
    site.load("arxiv", [preprint(PAPER, JAYS)])
    site.load_lists({PAPER: [cite(WAVES)]})
    site.refresh()
    site.load("csl", [work(JAYS, "10.5555/jays", year=2026)])
    site.refresh()
    assert site.references(PAPER)["paper"]["standing"] == "retracted"
    assert texts(written(site, PAPER), "//*[@id='own-notice']//strong") == ["Retracted"]


def test_a_change_that_only_the_details_show_rewrites_them(site):
    site.configure(html=True)
    site.load("csl", [work(WAVES, "10.5555/waves")])
    site.load_lists({PAPER: [cite(WAVES)]})
    site.refresh()
    site.load("csl", [work(WAVES, "10.5555/waves", volume="12")])
    site.refresh()
    [cited] = json.loads(written(site, PAPER, "references.json"))["references"]
    assert cited["work"]["volume"] == "12"


def test_a_new_papers_files_show_the_searches_of_the_same_night(site, fake):
    fake.add_arxiv_paper(PAPER, corpus.TITLE, ["Nora Halvering"], source=bbl(cite(JAYS)))
    site.configure(html=True, categories=("cs.DC",))
    site.refresh()
    [cited] = json.loads(written(site, PAPER, "references.json"))["references"]
    assert cited["lookup"]["outcome"] == "not_found"


@pytest.mark.parametrize("arxiv_id", ["../../outside", "2601.90001/../..", ""])
def test_an_id_that_is_no_id_names_no_file(arxiv_id):
    with pytest.raises(InputError, match="not a plain arXiv id"):
        list(citation_files({"paper": {"arxiv_id": arxiv_id}, "page": 1}, ()))
