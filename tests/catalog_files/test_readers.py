import gzip
import io
import json
import subprocess
import sys
from datetime import UTC, datetime
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from producer.errors import InputError
from producer.sources.catalogs import read_catalog
from producer.sources.files.fields import natural_name
from producer.sources.files.json_items import is_json_lines
from resolvers.model.work import MAX_AUTHORS, Work

ID = "2106.91408"
CSL = {
    "id": "q_20",
    "title": "Tides of <i>small</i>\n lakes &amp; ponds",
    "author": [
        {"family": "Quill", "given": "Adèle", "non-dropping-particle": "van", "suffix": "Jr."},
        {"literal": "Lake Office, Bern"},
    ],
    "issued": {"date-parts": [["2020", 3]]},
    "container-title": "Lake Letters",
    "volume": 7,
    "page": "1-9",
    "edition": 2,
    "DOI": "https://doi.org/10.5555/ABC",
}
CSL_WORK = Work(
    "csl", "q_20", "Tides of small lakes & ponds", None, ("van Quill, Adèle", "Lake Office Bern"),
    2020, "Lake Letters", "7", "1-9", "2", "10.5555/abc",
)  # fmt: skip
ARXIV = {
    "id": ID,
    "title": "Tides of\n  small lakes",
    "authors_parsed": [["Bal\\'azs", "C.", "", "MIT"], ["LAKE Collaboration", "", ""]],
    "journal-ref": "Lake Lett. 7 (2022) 1",
    "doi": "10.5555/A 10.5555/b;2-c, 10.5555/a",
    "categories": "cs.DC cs.AI",
    "comments": "Withdrawn by the authors",
    "update_date": "2024-01-01",
    "versions": [
        {"version": "v1", "created": "Mon, 31 May 2021 19:18:42 GMT"},
        {"version": "v2", "created": "Tue, 1 Feb 2022 01:00:00 +0100"},
    ],
}
CROSSREF = {
    "DOI": "10.5555/ABC",
    "title": ["Tides"],
    "subtitle": ["A survey"],
    "editor": [{"name": "Lake Office"}, {"family": "Quill"}],
    "issued": {"date-parts": [[2019, 12]]},
    "published-print": {"date-parts": [[2020]]},
    "container-title": [],
    "article-number": "e12",
    "is-referenced-by-count": 4,
    "update-to": [
        {"DOI": "10.5555/b", "type": "erratum", "updated": {"date-parts": [[2020, 1, 2]]}}
    ],
}
OPENALEX = {
    "id": "https://openalex.org/W12",
    "doi": "https://doi.org/10.5555/abc",
    "title": "Tides",
    "publication_year": 2020,
    "authorships": [{"author": {"display_name": "Ada Quill"}}, {"raw_author_name": "Oyo, B."}],
    "primary_location": {"source": {"display_name": "Lake Letters"}},
    "biblio": {"volume": "7", "first_page": "1", "last_page": "9"},
}
ITEMS = {"csl": CSL, "arxiv": ARXIV, "crossref": CROSSREF, "openalex": OPENALEX}


def read(kind, data):
    return list(read_catalog(kind, io.BytesIO(data.encode() if isinstance(data, str) else data)))


def one(kind, item):
    [entry] = read(kind, json.dumps(item))
    return entry


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"\r\n{json.dumps(CSL, ensure_ascii=False)}\r\n\r\n" * 30,
        json.dumps([CSL] * 30, ensure_ascii=False),
        json.dumps([CSL] * 30, indent=2),
        json.dumps({"items": [CSL] * 30}, indent=2),
        json.dumps(CSL, indent=2) * 30,
    ],
    ids=["lines", "array", "indented array", "items", "indented objects"],
)
def test_every_layout_reads_the_same(text, encoding):
    assert read("csl", text.encode(encoding)) == [CSL_WORK] * 30


def test_a_bad_line_is_named_and_the_rest_is_kept():
    entries = read("csl", "\n".join(['{"title": ', json.dumps(CSL), "7", "{}", json.dumps(CSL)]))
    assert entries[1] == entries[4] == CSL_WORK
    assert [str(e)[:6] for e in entries if isinstance(e, InputError)] == [
        "line 1",
        "line 3",
        "line 4",
    ]


@pytest.mark.parametrize("bad", ["7", '{"title": x}', '{"title": "open\n}', "{}"])
def test_a_bad_item_of_an_array_is_named_and_the_rest_is_kept(bad):
    first, error, last = read("csl", f"[\n{json.dumps(CSL)},\n{bad},\n{json.dumps(CSL)}]")
    assert (first, str(error)[:7], last) == (CSL_WORK, "line 3:", CSL_WORK)


def test_an_untidy_item_of_an_array_is_read():
    [work] = read("csl", b'[{"title": "Caf\xe9\tlife", "volume": 7.0, "page": NaN}]')
    assert (work.title, work.volume) == ("Café life", "7")


@pytest.mark.parametrize("document", [[CSL, CSL], {"items": [CSL, CSL]}])
def test_an_array_that_is_cut_anywhere_says_so(document):
    text = json.dumps(document)
    for end in range(text.index("ABC") + 5, text.rindex("]") + 1):
        first, *_, error = read("csl", text[:end])
        assert (first, "cut off" in str(error)) == (CSL_WORK, True)


@given(st.lists(st.text('{}[]",\\\n a'), max_size=5), st.sampled_from([None, 1]))
def test_braces_and_quotes_in_strings_split_no_item(notes, indent):
    items = [CSL | {"note": note} for note in notes]
    with patch("producer.sources.files.json_items.MEGABYTE", 40):
        assert read("csl", json.dumps(items, indent=indent)) == [CSL_WORK] * len(notes)


@pytest.mark.parametrize("start", [b"", b"["])
def test_the_first_entry_comes_before_the_file_is_read(start):
    stream = io.BytesIO(start + (json.dumps(CSL) + ("," if start else "\n")).encode() * 20_000)
    assert next(read_catalog("csl", stream)) == CSL_WORK
    assert stream.tell() < len(stream.getvalue()) / 3


@pytest.mark.parametrize(
    ("kind", "item"),
    [
        ("csl", ARXIV),
        ("csl", OPENALEX),
        ("arxiv", CSL),
        ("openalex", CSL),
        ("crossref", ARXIV),
        ("dblp", CSL),
    ],
)
def test_a_file_of_another_kind_is_not_misread(kind, item):
    assert isinstance(one(kind, item), InputError)


def test_csl_without_an_id_gets_one_from_its_content():
    item = {key: value for key, value in CSL.items() if key != "id"}
    assert one("csl", item).source_id == one("csl", dict(reversed(item.items()))).source_id
    assert one("csl", item).source_id != one("csl", item | {"title": "Other"}).source_id


@pytest.mark.parametrize("issued", [{"raw": "May 2020"}, {"literal": "2020"}, "2020-05-01", 2020.0])
def test_csl_dates(issued):
    assert one("csl", CSL | {"issued": issued}).year == 2020


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("csl", {"DOI": f"10.48550/arXiv.{ID}"}),
        ("csl", {"DOI": None, "URL": f"http://arxiv.org/abs/{ID}v2"}),
        ("csl", {"DOI": None, "container-title": "CoRR", "volume": f"abs/{ID}"}),
        ("openalex", {"doi": f"https://doi.org/10.48550/arxiv.{ID}"}),
        (
            "openalex",
            {"doi": None, "primary_location": {"landing_page_url": f"arxiv.org/abs/{ID}"}},
        ),
    ],
)
def test_an_arxiv_paper_from_any_source_has_its_id_and_no_doi(kind, change):
    work = one(kind, ITEMS[kind] | change)
    assert (work.arxiv_id, work.doi, work.year) == (ID, None, 2021)


def test_a_published_work_that_links_to_its_preprint_is_not_the_preprint():
    assert one("csl", CSL | {"URL": f"https://arxiv.org/abs/{ID}"}) == CSL_WORK


def test_authors_are_capped():
    assert len(one("csl", CSL | {"author": [{"family": "Q"}] * 3000}).authors) == MAX_AUTHORS


def test_arxiv():
    paper = one("arxiv", ARXIV)
    assert paper.work == Work(
        "pith", ID, "Tides of small lakes", None, ("Balázs, C.", "LAKE Collaboration"), 2021,
        "Lake Lett. 7 (2022) 1", arxiv_id=ID, stated_dois=("10.5555/a", "10.5555/b;2-c"),
        kind="preprint", version="2", updated=f"{ARXIV['update_date']}T00:00:00Z",
    )  # fmt: skip
    first, last = datetime(2021, 5, 31, 19, 18, 42, tzinfo=UTC), datetime(2022, 2, 1, tzinfo=UTC)
    assert paper[2:] == (2, "cs.DC", ("cs.DC", "cs.AI"), first, last, True)


def test_arxiv_with_nothing_but_an_authors_line():
    authors = 'A. Quill (1 and 2), B. Oyo, Jr. and J. M\\"uller ((1) MIT, (2) CERN)'
    paper = one("arxiv", {"id": "hep-th/9901991", "title": "0", "authors": authors})
    assert (paper.work.year, paper.work.authors) == (1999, ("Quill, A.", "Oyo, B.", "Müller, J."))
    assert paper[2:] == (None, None, (), None, None, False)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Jos van der Lake", "van der Lake, Jos"),
        ("Ada B. Quill III", "Quill, Ada B."),
        ("Quill, Ada", "Quill, Ada"),
        ("The LAKE Collaboration", "The LAKE Collaboration"),
        ("王小明", "王小明"),
    ],
)
def test_names(written, name):
    assert natural_name(written) == name


def test_crossref():
    work, events, cited_by = one("crossref", CROSSREF)
    assert work == Work(
        "crossref", "10.5555/abc", "Tides", "A survey", ("Lake Office", "Quill"), 2020,
        page="e12", doi="10.5555/abc",
    )  # fmt: skip
    assert (events[0].subject, events[0].type, cited_by) == ("10.5555/b", "correction", 4)


def test_openalex():
    assert one("openalex", OPENALEX) == Work(
        "openalex", "W12", "Tides", None, ("Quill, Ada", "Oyo, B."), 2020, "Lake Letters", "7",
        "1-9", doi="10.5555/abc",
    )  # fmt: skip


KEYS = st.sampled_from(
    [
        "family",
        "given",
        "literal",
        "date-parts",
        "DOI",
        "type",
        "updated",
        "version",
        "created",
        "source",
    ]
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text(st.characters() | st.sampled_from("\0\ud800\\,")),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@pytest.mark.parametrize("kind", ITEMS)
@given(data=st.data())
def test_any_value_in_any_field_gives_storable_text_or_an_error(kind, data):
    item = ITEMS[kind] | data.draw(
        st.dictionaries(st.sampled_from(list(ITEMS[kind])), VALUES, max_size=3)
    )
    for text in (json.dumps(item), json.dumps([item])):
        [entry] = read(kind, text)
        if not isinstance(entry, InputError):
            work = getattr(entry, "work", entry)
            texts = [*work.authors, *(value for value in work if isinstance(value, str))]
            assert all(text and b"\0" not in text.encode() for text in texts)


def test_reading_files_does_not_load_the_http_library():
    code = (
        "import sys, producer.sources.catalogs, producer.sources.retraction_watch.events;"
        "sys.exit('httpx' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("kind", "name", "least"),
    [
        ("arxiv", "arxiv/kaggle-first-200.jsonl", 200),
        ("arxiv", "arxiv/kaggle-derived-2212.jsonl", 49),
        ("crossref", "crossref/datafile-pre2025.json.gz", 1),
        ("crossref", "crossref/datafile-2025.jsonl.gz", 2),
        ("csl", "doi-org/csl-from-crossref.json", 1),
        ("openalex", "openalex/work-journal-article.json", 1),
        ("dblp", "dblp/dump-excerpt-edited.xml", 4),
    ],
)
def test_recorded_files(shared, kind, name, least):
    data = (shared / "upstream/samples" / name).read_bytes()
    entries = read(kind, gzip.decompress(data) if name.endswith(".gz") else data)
    works = [getattr(entry, "work", entry) for entry in entries]
    assert len(works) >= least
    assert all(work.title and work.year for work in works)


def test_a_part_of_a_json_lines_file_keeps_its_line_numbers():
    line = json.dumps(CSL)
    [fault, work] = read_catalog("csl", io.BytesIO(f"[1]\n{line}\n".encode()), first_line=70)
    assert (str(fault), work) == ("line 70: not a JSON object", CSL_WORK)
    assert is_json_lines(line.encode()) and is_json_lines(line.encode("utf-8-sig"))
    others = [line.encode("utf-16"), b" [{", b'{"items": [', json.dumps(CSL, indent=1).encode()]
    assert not any(map(is_json_lines, others))


def test_a_comment_above_an_array_costs_no_item():
    content = f"// exported today\n{json.dumps([CSL, CSL], indent=2)}".encode()
    fault, *works = read_catalog("csl", io.BytesIO(content))
    assert (str(fault), works) == ("line 1: not a JSON object", [CSL_WORK] * 2)


@pytest.mark.parametrize(("written", "count"), [(7.0, 7), ("7", 7), (-1, None), (True, None)])
def test_counts_as_table_libraries_write_them(written, count):
    item = {"DOI": "10.5555/a", "is-referenced-by-count": written}
    assert next(read_catalog("crossref", io.BytesIO(json.dumps(item).encode()))).cited_by == count
