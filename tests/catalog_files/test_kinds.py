"""A work's kind, version, PMID, short venues and date, from each kind of file."""

import io
import json

import pytest

from producer.sources.catalogs import read_catalog
from producer.sources.files.fields import timestamp
from resolvers.model.work import stable_id


def work_of(kind, item):
    usual = {"id": "W1", "DOI": "10.5555/a", "title": "Tides"}
    [entry] = read_catalog(kind, io.BytesIO(json.dumps(usual | item).encode()))
    return getattr(entry, "work", entry)


def from_dblp(tag, attributes):
    xml = f'<dblp><{tag} key="k" {attributes}><title>Tides.</title></{tag}></dblp>'
    [entry] = read_catalog("dblp", io.BytesIO(xml.encode()))
    return entry


@pytest.mark.parametrize(
    ("source", "type_name", "title", "kind"),
    [
        ("crossref", "dissertation", "Tides", "thesis"),
        ("crossref", "component", "Figure 1", "component"),
        ("crossref", "other", "Tides", None),
        ("crossref", ["book"], "Tides", None),
        ("crossref", "journal-article", "Book Review: Tides", "book_review"),
        ("crossref", "journal-article", "Tides [Book Reviews]", "book_review"),
        ("crossref", "journal-article", "Tides. By A. Quill. 322 pp., $40", "book_review"),
        ("crossref", "journal-article", "Tides, ISBN 0-262-19398-1", "book_review"),
        ("crossref", "journal-article", "Book reviews in the humanities", "article"),
        ("crossref", "journal-article", "Tides: a review", "article"),
        ("crossref", "journal-article", "Jets in 13 TeV pp collisions at 400 ppm", "article"),
        ("crossref", "journal-article", "Decision letter: Tides", "peer_review"),
        ("crossref", "dataset", "Faculty Opinions recommendation of Tides.", "peer_review"),
        ("crossref", "book", "Book Review: A History", "book"),
        ("csl", "paper-conference", "Tides", "conference_paper"),
        ("csl", "review-book", "Tides", "book_review"),
        ("csl", "journal-article", "Tides", "article"),
        ("csl", "article", "Tides", None),
        ("openalex", "review", "Tides", "article"),
        ("openalex", "peer-review", "Tides", "peer_review"),
    ],
)
def test_kinds(source, type_name, title, kind):
    assert work_of(source, {"type": type_name, "title": title}).kind == kind


def test_crossref():
    item = {
        "container-title": ["Lake Letters"],
        "short-container-title": ["Lake Lett.", "Lake Letters", "Lake Lett."],
        "indexed": {"date-time": "2023-03-02T11:10:26Z"},
        "version": {"version": "2.1"},
    }
    work = work_of("crossref", item)
    assert (work.short_venues, work.version) == (("Lake Lett.",), "2.1")
    assert work.updated == "2023-03-02T11:10:26Z"


@pytest.mark.parametrize(
    "item",
    [
        {"PMID": 17183658, "container-title-short": "Lake Lett."},
        {"note": "Read twice\nPMID: 17183658", "journalAbbreviation": "Lake Lett."},
    ],
)
def test_csl(item):
    work = work_of("csl", item | {"version": "1.2"})
    assert (work.pmid, work.short_venues, work.version) == ("17183658", ("Lake Lett.",), "1.2")


def test_a_csl_item_without_an_id_keeps_the_id_that_stores_already_hold():
    work = work_of("csl", {"id": None, "DOI": None, "type": "book"})
    assert work.source_id == stable_id(repr(("Tides", None, (), *[None] * 7, (), ())))


def test_openalex():
    item = {
        "type": "article",
        "primary_location": {"raw_type": "proceedings-article"},
        "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/17183658"},
        "updated_date": "2026-07-22T07:51:19.307946",
    }
    work = work_of("openalex", item)
    assert (work.kind, work.pmid) == ("conference_paper", "17183658")
    assert work.updated == "2026-07-22T07:51:19Z"


@pytest.mark.parametrize(
    ("tag", "attributes", "kind"),
    [
        ("phdthesis", "", "thesis"),
        ("proceedings", "", "collection"),
        ("data", 'publtype="software"', "software"),
        ("article", 'publtype="informal"', "preprint"),
    ],
)
def test_dblp(tag, attributes, kind):
    assert from_dblp(tag, attributes).kind == kind


@pytest.mark.parametrize("publtype", ["withdrawn", "informal withdrawn"])
def test_a_record_that_dblp_marks_withdrawn_gives_an_event(publtype):
    work, [event] = from_dblp("article", f'publtype="{publtype}"')
    assert event[:4] == (work.work_id, "dblp", "k", "withdrawal")


@pytest.mark.parametrize(
    ("written", "spelt"),
    [
        ("2024-03-04", "2024-03-04T00:00:00Z"),
        ("2024-03-04T01:06:07.5+02:00", "2024-03-03T23:06:07Z"),
        ("2024-13-04T05:06:07Z", None),
        ("0001-01-01T00:00:00+09:00", None),
        (20240304, None),
    ],
)
def test_timestamps(written, spelt):
    assert timestamp(written) == spelt


@pytest.mark.parametrize(
    ("item", "page"),
    [
        ({"article-number": "061102"}, "061102"),
        ({"type": "article-journal", "number": "e30"}, "e30"),
        ({"type": "report", "number": "TR-7"}, None),
        ({"page": "1-9", "article-number": "4"}, "1-9"),
    ],
)
def test_an_article_number_stands_in_for_pages(item, page):
    assert work_of("csl", item).page == page


@pytest.mark.parametrize(("versions", "earlier"), [(["v1"], ()), (["v1", "v2"], None), ([], None)])
def test_a_first_version_is_known_to_have_no_earlier_ones(versions, earlier):
    item = {"id": "2106.91408", "versions": [{"version": name} for name in versions]}
    assert work_of("arxiv", item).earlier_versions == earlier
