"""What the pages say, and what they refuse to say."""

import subprocess
import sys
from urllib.parse import unquote, urlsplit

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from producer.errors import InputError
from producer.pages.links import doi_url
from producer.pages.static_site import paper_pages, site_pages
from resolvers.model.states import ResolverSource, Status
from resolvers.model.work import MetadataSource
from tests.pages.samples import (
    CITED_ID,
    PAPER_ID,
    event,
    observation,
    paper,
    record,
    unlinked,
    varied_record,
    write_site,
)


def page(of, name="citation-record/"):
    return html.fromstring(
        dict(paper_pages(of))[f"paper/{of['paper']['arxiv_id']}/{name}index.html"]
    )


def texts(tree, path):
    return [" ".join(element.text_content().split()) for element in tree.xpath(path)]


def row(reference):
    [text] = texts(page(record([reference])), "//*[@id='ref-1']")
    return text


def test_retractions_come_first_and_are_told_from_other_events():
    tree = page(varied_record())
    assert tree.xpath("//main/*")[1].get("id") == "notices"
    assert texts(tree, "//*[@id='notices']//strong") == [
        "Retracted",
        "Retracted and replaced",
        "Withdrawn",
        "Removed",
        "Expression of concern",
        "Reinstated",
        "Corrected",
        "Other notice",
    ]


def test_a_reference_shows_its_history_with_sources():
    assert texts(page(varied_record()), "//*[@id='ref-3']//li") == [
        "2020-01-01 Correction, reported by Crossref.",
        "2021-03-04 Retraction, reported by Crossref. Read the notice",
        "2021-03-04 Retraction, reported by Retraction Watch. Error in Data",
    ]


def test_the_chart_has_six_bars_in_proportion():
    tree = page(record([observation(), observation(), observation(), unlinked()]))
    assert tree.xpath("//rect/@width") == ["75.0%", "0%", "0%", "0%", "0%", "25.0%"]


def test_no_event_found_names_its_receipts():
    expected = "No event found in Crossref (2026-08-10), Retraction Watch (2026-08-10)"
    assert expected in row(observation())
    preprint = observation(doi=None, held=CITED_ID, receipts=["arxiv"])
    assert "No event found in arXiv (2026-08-10)" in row(preprint)


def test_no_event_found_leaves_out_receipts_that_cannot_cover_the_work():
    text = row(observation(doi="10.48550/arxiv.1", receipts=["crossref", "openalex_status_cache"]))
    assert "No event found in OpenAlex look-up (2026-08-10) Exact" in text


@pytest.mark.parametrize(
    ("reference", "why"),
    [
        (unlinked(), "not linked"),
        (observation(reason="sources_not_checked"), "no source that covers"),
        (observation(doi=None, metadata_source="dblp"), "no identifier"),
        (observation(doi=None, metadata_source="raw_reference"), "not linked"),
        (observation(metadata_source="raw_reference"), "not linked"),
        (observation(doi=None, held=CITED_ID, metadata_source="pith"), "do not cover"),
        (observation(doi="10.48550/arxiv.2001.90002"), "do not cover"),
        (observation(held=CITED_ID, receipts=["arxiv"]), "no source has answered for the DOI"),
        (observation("metadata_mismatch"), "belongs to another work"),
    ],
)
def test_not_checked_never_reads_as_clean(reference, why):
    text = row(reference)
    assert "Not checked" in text
    assert why in text
    assert "No event" not in text


@pytest.mark.parametrize("source", ["raw_reference", "arxiv_reference", None])
def test_a_verdict_resting_on_its_own_text_is_no_match(source):
    tree = page(record([observation(metadata_source=source)]))
    assert texts(tree, "//*[@id='ref-1']/p") == ["Own text only recorded as verified_exact"]
    assert texts(tree, "//*[@class='figure']") == ["0 of 1 listed"] * 2


def test_a_held_paper_supports_an_imported_arxiv_reference():
    assert "Exact match" in row(observation(metadata_source="arxiv_reference", held=CITED_ID))


def test_a_mismatch_is_not_flagged_for_another_works_retraction():
    tree = page(record([observation("metadata_mismatch", events=[event("retraction")])]))
    assert not tree.xpath("//*[@id='notices']")
    assert "may concern another work" in tree.text_content()


def test_a_notice_on_the_paper_itself_is_shown_once():
    withdrawal = event("withdrawal", "2026-03-01", "arxiv")
    inbound = [observation(held=PAPER_ID, events=[withdrawal]) for _ in range(2)]
    tree = page(record([observation()], inbound), "")
    assert texts(tree, "//*[@id='own-notice']//li") == ["2026-03-01 Withdrawal, reported by arXiv."]


@pytest.mark.parametrize("name", ["", "citation-record/", "integrity/"])
def test_every_page_says_when_the_cap_hides_references(name):
    listed = [observation() for _ in range(100)]
    assert "The first 100 of 131 references" in page(record(listed, total=131), name).text_content()
    assert "The first" not in page(record(listed), name).text_content()


def test_citations_give_the_true_total_and_outside_counts_stay_apart():
    [text] = texts(page(varied_record()), "//*[@id='citations']")
    assert "The first 1 of 5,000 citations" in text
    assert texts(page(varied_record()), "//*[@id='citations']//td[1]") == ["1,204", "980"]


def test_integrity_lists_only_what_needs_attention():
    numbers = texts(page(varied_record(), "integrity/"), "//*[@class='number']")
    assert numbers == ["3", "4", "5", "6", "7", "8", "2", "9", "10", "11"]


def test_an_empty_integrity_page_admits_what_was_not_checked():
    text = page(record([observation(), unlinked()]), "integrity/").text_content()
    assert "1 of 2 listed references could not be checked" in text


@pytest.mark.parametrize("name", ["", "citation-record/", "integrity/"])
def test_missing_facts_are_left_out(name):
    bare = dict.fromkeys(paper(PAPER_ID)) | {"arxiv_id": PAPER_ID}
    inbound = [unlinked(citing=bare, title=None)]
    tree = page(record([unlinked(title=None, year=None)], inbound, about=bare), name)
    assert texts(tree, "//h1") == [f"arXiv:{PAPER_ID}"]
    assert "None" not in tree.text_content()


@given(st.text(st.characters(codec="utf-8")) | st.text("./#?%\\"))
def test_any_doi_reaches_doi_org_whole(suffix):
    address = urlsplit(doi_url(f"10.5555/{suffix}"))
    assert (address.netloc, unquote(address.path)) == ("doi.org", f"/10.5555/{suffix}")
    assert not {".", ".."} & set(address.path.split("/"))


@pytest.mark.parametrize("arxiv_id", ["../../outside", "2601.90001/../..", ""])
def test_an_id_that_is_no_id_names_no_file(arxiv_id):
    with pytest.raises(InputError, match="not a plain arXiv id"):
        list(paper_pages(record([observation()], about=paper(arxiv_id))))


def test_every_link_of_a_static_site_leads_to_a_file_and_its_anchor(tmp_path):
    write_site(tmp_path)
    files = list(tmp_path.rglob("*.html"))
    assert len(files) == 8
    for file in files:
        for element, _, link, _ in html.parse(file).getroot().iterlinks():
            address = urlsplit(link)
            if address.scheme:
                allowed = {"doi.org", "arxiv.org"} if element.tag == "a" else {""}
                assert address.netloc in allowed
                continue
            target = (file.parent / address.path).resolve() if address.path else file
            assert target.is_file()
            assert target.is_relative_to(tmp_path)
            assert not address.fragment or html.parse(target).xpath("id($id)", id=address.fragment)


def test_the_evidence_page_explains_every_code():
    codes = texts(html.fromstring(dict(site_pages())["evidence/index.html"]), "//dt/code")
    assert {*Status, *ResolverSource, *MetadataSource} <= set(codes)


def test_the_evidence_pages_recipe_gives_the_digest(tmp_path):
    sample = varied_record()
    (tmp_path / "citation-record.json").write_bytes(orjson.dumps(sample))
    recipe = html.fromstring(dict(site_pages())["evidence/index.html"]).get_element_by_id("recipe")
    printed = subprocess.check_output([sys.executable, "-c", recipe.text], cwd=tmp_path, text=True)
    assert printed.strip() == sample["context_digest"]


def test_published_records_show_only_their_real_matches(shared):
    trees = [page(orjson.loads(file.read_bytes())) for file in shared.glob("records/*.json")]
    assert sum(int(texts(tree, "//*[@class='figure']/strong")[0]) for tree in trees) == 7
    clean = [each for tree in trees for each in tree.xpath("//li[.//*[@class='checked']]")]
    assert len(clean) == 3
    assert all("doi:" in each.text_content() for each in clean)
