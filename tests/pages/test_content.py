"""What the pages say, and what they refuse to say."""

import json
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from markupsafe import escape

from producer.pages.links import doi_url
from producer.pages.marks import marked_difference
from producer.pages.server import create_app
from resolvers.model.states import ResolverSource, Status
from resolvers.model.work import MetadataSource
from tests.fake_services import retraction_watch_csv
from tests.pages import corpus
from tests.pages.corpus import CITED, JAYS, PAPER, POPULAR, UNKNOWN, WAVES, texts
from tests.pages.loopback import serving
from tests.site import Site, cite, work

RECORD = f"/paper/{PAPER}/citation-record"


@pytest.fixture(scope="module")
def record_page(client):
    return client.get(RECORD).content


@pytest.fixture
def site(tmp_path):
    with Site(f"sqlite:///{tmp_path}/a.db", tmp_path) as site:
        yield site


def row(page, number):
    [text] = texts(page, f"//*[@id='ref-{number}']")
    return text


def served(site, path):
    with serving(create_app(site)) as client:
        return client.get(path).content


def test_retractions_and_warnings_come_first(record_page):
    assert html.fromstring(record_page).xpath("//main/*")[1].get("id") == "notices"
    assert texts(record_page, "//*[@id='notices']//strong") == ["Retracted", "Warning", "Corrected"]


def test_a_reference_without_a_title_shows_what_was_printed(record_page):
    assert texts(record_page, "//*[@id='ref-8']//*[@class='text']") == [corpus.REFERENCES[7]]
    assert "Dust in dwarf galaxies Nora Halvering, Paul Ostrander" in row(record_page, 8)


def test_each_work_of_an_entry_has_a_row(record_page):
    assert "Loops" in row(record_page, 11)
    assert "Knots" in row(record_page, "11b")


def test_an_unmatched_reference_says_why(record_page):
    assert "The catalog has no work like it. Not looked up at Crossref" in row(record_page, 7)
    assert "could not be read as a reference" in row(record_page, 12)


@pytest.mark.parametrize(
    ("number", "marked", "leads_to"),
    [
        (4, "2009", corpus.KELP),
        (5, "10.5555/jays", f"The identifier leads to: {JAYS}"),
        (6, "10.55/salt", corpus.SALT),
    ],
)
def test_what_is_contradicted_is_marked_beside_the_work(record_page, number, marked, leads_to):
    assert marked in " ".join(texts(record_page, f"//*[@id='ref-{number}']//*[@class='text']/mark"))
    assert texts(record_page, f"//*[@id='ref-{number}']//*[@class='title']") == [leads_to]


def test_a_mismatch_warns_of_the_other_works_retraction_and_claims_no_more(record_page):
    text = row(record_page, 5)
    assert "prints the identifier of a work that is retracted" in text
    assert "Not checked" in text
    assert "No event found" not in text


def test_no_event_found_names_its_receipts_and_says_when_they_are_stale(client, clock):
    assert "No event found in Retraction Watch (20" in row(client.get(RECORD).content, 1)
    assert "Stale" not in client.get(RECORD).text
    clock(days=60)
    assert "Stale" in row(client.get(RECORD).content, 1)
    assert "check for notices is stale" in client.get(f"/paper/{PAPER}/integrity").text


def test_an_event_without_a_receipt_has_its_date_of_observation(site):
    site.load("csl", [work(f"RETRACTED: {JAYS}", "10.5555/jays")])
    site.load_lists({PAPER: [cite(JAYS)]})
    [event] = site.built(PAPER)["outbound"][0]["standing_notice"]["events"]
    assert f"(seen {event['observed_at'][:10]})" in row(served(site, RECORD), 1)


@pytest.mark.parametrize("name", ["", "/citation-record", "/integrity"])
def test_a_retracted_paper_that_nobody_cites_has_a_banner(client, name):
    page = client.get(f"/paper/{corpus.RETRACTED_PAPER}{name}").content
    assert texts(page, "//*[@id='own-notice']//strong") == ["Retracted"]
    assert not texts(client.get(f"/paper/{PAPER}{name}").content, "//*[@id='own-notice']")


def test_a_withdrawn_paper_that_nobody_cites_has_a_banner(site, fake):
    fake.add_arxiv_paper(PAPER, corpus.TITLE, ["Nora Halvering"], version=2, withdrawn=True)
    site.build(PAPER, source=site.file(cite(WAVES).encode(), ".txt"))
    assert texts(served(site, RECORD), "//*[@id='own-notice']//strong") == ["Withdrawn"]


def test_a_retraction_past_the_records_cap_is_shown(client):
    page = client.get(f"/paper/{corpus.LONG_PAPER}/citation-record").content
    assert len(texts(page, "//*[@id='references']//li[@id]")) == 150
    assert texts(page, "//*[@id='notices']//a") == [f"[120] {JAYS}"]


def test_a_cited_paper_that_the_catalog_lacks_shows_who_cites_it(client):
    for arxiv_id, heading in [(UNKNOWN, f"arXiv:{UNKNOWN}"), (CITED, corpus.CITED_TITLE)]:
        response = client.get(f"/paper/{arxiv_id}")
        assert (response.status_code, texts(response.content, "//h1")) == (200, [heading])
        assert corpus.TITLE in texts(response.content, "//*[@id='citations']")[0]
        assert "None" not in response.text


def test_a_paper_that_cites_twice_is_listed_once(client):
    last = texts(client.get(f"/paper/{POPULAR}/citations/2").content, "//ol/li")[-1]
    assert last.startswith("130 ")
    assert "its reference 1 its reference 2" in last.replace("1its", "1 its")


def test_an_operators_note_is_shown(site):
    site.load("csl", [work(WAVES, "10.5555/waves")])
    site.load_lists({PAPER: [cite(WAVES)]})
    site.refresh()
    site.override(PAPER, 1, None, note="Another <b>work</b> is meant")
    assert "operator: Another <b>work</b> is meant" in row(served(site, RECORD), 1)


def test_integrity_lists_only_what_needs_attention_and_admits_what_was_not_checked(client):
    page = client.get(f"/paper/{PAPER}/integrity").content
    assert texts(page, "//*[@class='number']") == ["2", "5", "3", "4", "6"]
    assert "5 of 13 cited works could not be checked" in texts(page, "//main")[0]


def test_a_preprint_is_not_clean_while_its_published_version_is_unchecked(site, fake):
    fake.add_arxiv_paper(CITED, WAVES, ["Nora Halvering"], doi="10.5555/waves")
    site.load("csl", [work(WAVES, "10.5555/waves")])
    site.sync("arxiv")
    site.configure(offline=True)
    site.load_lists({PAPER: [f"arXiv:{CITED}"]})
    site.refresh()
    assert "Not checked for notices: arXiv reports no withdrawal" in row(served(site, RECORD), 1)
    site.load("retraction-watch", retraction_watch_csv([]))
    assert "No event found" in row(served(site, RECORD), 1)


def test_imported_records_show_only_what_their_evidence_supports(site, shared):
    records = sorted(shared.glob("records/*.json"))
    site.import_files("records", *records)
    with serving(create_app(site)) as client:
        ids = [json.loads(path.read_bytes())["paper"]["arxiv_id"] for path in records]
        pages = [client.get(f"/paper/{id}/citation-record").content for id in ids]
    assert sum(int(texts(page, "//*[@class='figure']/strong")[0]) for page in pages) == 7
    clean = [each for page in pages for each in texts(page, "//li[.//*[@class='checked']]")]
    assert len(clean) == 3
    assert all("doi:" in each for each in clean)


def test_an_imported_record_past_the_cap_says_what_it_lacks(site, published):
    site.import_files("records", published.path(corpus.LONG_PAPER), published.path(POPULAR))
    page = served(site, f"/paper/{corpus.LONG_PAPER}/integrity")
    assert "50 of this paper’s references are not listed" in texts(page, "//main")[0]
    assert "counts 31 more citations without naming" in served(site, f"/paper/{POPULAR}").decode()


def test_only_the_differing_words_of_a_title_are_marked():
    finding = {"field": "title", "printed": "Deep <nets> for birds", "found": "Deep nets for bats"}
    assert marked_difference(finding) == (
        "Deep &lt;nets&gt; for <mark>birds</mark>",
        "Deep nets for <mark>bats</mark>",
    )


def test_only_the_names_that_differ_are_marked():
    printed, found = "Müller, N.; Ox, P.", "Muller, Nora; Ostrander, Paul; Last, Lee"
    assert marked_difference({"field": "authors", "printed": printed, "found": found}) == (
        "Müller, N.; <mark>Ox, P.</mark>",
        "Muller, Nora; <mark>Ostrander, Paul</mark>; Last, Lee",
    )


@given(st.sampled_from(["title", "authors", "year"]), st.text("ab <&>İß;,"), st.text("ab <&>İß;,"))
def test_marking_never_changes_or_unescapes_text(field, printed, found):
    marked = marked_difference({"field": field, "printed": printed, "found": found})
    plain = [str(each).replace("<mark>", "").replace("</mark>", "") for each in marked]
    assert plain == [escape(printed), escape(found)]


@given(st.text(st.characters(codec="utf-8")) | st.text("./#?%\\"))
def test_any_doi_reaches_doi_org_whole(suffix):
    address = urlsplit(doi_url(f"10.5555/{suffix}"))
    assert (address.netloc, unquote(address.path)) == ("doi.org", f"/10.5555/{suffix}")
    assert not {".", ".."} & set(address.path.split("/"))


def test_the_evidence_page_explains_every_code(client):
    codes = texts(client.get("/evidence").content, "//dt/code")
    assert {*Status, *ResolverSource, *MetadataSource} <= set(codes)


def test_the_evidence_pages_recipe_gives_the_digest(client, published):
    recipe = html.fromstring(client.get("/evidence").content).get_element_by_id("recipe").text
    folder = published.path(PAPER).parent
    printed = subprocess.check_output([sys.executable, "-c", recipe], cwd=folder, text=True)
    assert printed.strip() == published.read(PAPER)["context_digest"]
