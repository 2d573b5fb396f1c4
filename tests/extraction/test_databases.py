"""What a .bib or CSL file states goes into the reference as it is."""

import json

import pytest

from producer.errors import InputError
from producer.extraction.formats import extract_references
from resolvers.parsing import is_readable, parse_again
from tests.extraction.helpers import KNUTH, TURING, bbl, document, references, source

ARTICLES = "".join(
    f"@article{{{key}, author={{Ann Ash}}, title={{Paper {key}}}, journal={{Mind}}, year=2001}}\n"
    for key in "abcdefgh"
)
CITES_TEN = r"\cite{a,b,lost,c,d,e,f,g,h,gone}\bibliography{refs}"


def located(reference):
    return reference.venue, reference.volume, reference.page, reference.kind


def cited(body, bib, **files):
    tex = document(body + r"\bibliography{refs}")
    return references(source({"main.tex": tex, "refs.bib": bib, **files}))


@pytest.mark.parametrize(
    ("entry", "location"),
    [
        (r"article{k, journal=\apjl, volume=7, pages={L27--L31}", ("ApJL", "7", "L27", "article")),
        ("article{k, journal={NP}, volume={B625}, pages=70", ("NP B", "625", "70", "article")),
        ("article{k, journal={Phys. Rev. 47, 777}", ("Phys. Rev.", "47", "777", "article")),
        ("article{k, journal=Mind, pages={1-9}, eid={e12}", ("Mind", None, "e12", "article")),
        ("article{k, journal={Mind}, url={https://example.org/1}", ("Mind", None, None, "article")),
        ("article{k, journal={CoRR}, volume={abs/1607.06450}", (None, None, None, "preprint")),
        ("conference{k, booktitle=ICML, pages={pp. 7-9}", ("ICML", None, "7", "conference_paper")),
        ("book{k, publisher={Journal Press}, volume={II}", (None, "2", None, "book")),
        ("phdthesis{k, school={Tarnmouth}", (None, None, None, "thesis")),
        ("misc{k, note={Phys. Rev. 47, 777}", ("Phys. Rev.", "47", "777", None)),
    ],
)  # fmt: skip
def test_fields_are_not_guessed_back_from_text(entry, location):
    title = "Nature 12, 34 (1999); B. Roy, Science 5, 6"
    title = "On sums" if "note=" in entry else title
    [found] = references(f"@{entry}, author={{Ash, Ann}}, title={{{title}}}, year=2001}}")
    assert located(found) == location
    assert (found.title, found.year, found.key, found.further_works) == (title, 2001, "k", ())
    assert parse_again(found) == found


@pytest.mark.parametrize(
    ("fields", "arxiv_id", "pmid"),
    [
        ("eprint={4938686}, eprinttype={jstor}", None, None),
        ("eprint={4938686}, eprinttype={pubmed}", None, "4938686"),
        ("eprint={1609.0911}, archivePrefix={ascl}", None, None),
        ("eid={arXiv:1503.05173}, pages={1-20}", "1503.05173", None),
        ("number={arXiv:1603.05174}, pmid={77}", "1603.05174", "77"),
    ],
)
def test_identifiers_in_other_fields(fields, arxiv_id, pmid):
    [found] = references(f"@misc{{k, title={{On sums}}, {fields}}}")
    assert (found.arxiv_id, found.pmid) == (arxiv_id, pmid)


def test_names_given_as_keys_and_values():
    [found] = references("@book{k, author={family=Berg, given=Ann, prefix=van, useprefix=true}}")
    assert found.authors == ("Ann van Berg",)


def test_fields_are_inherited_through_crossref_and_xdata():
    whole, part = references(
        "@xdata{press, date={2018}, xdata={press}}\n"
        "@book{whole, author={Ash, Ann}, title={Essays}, doi={10.5555/w}, xdata={press}}\n"
        "@inbook{part, title={Avalanches}, pages={7--31}, crossref={whole}}"
    )
    assert (whole.year, part.year, part.authors, part.doi) == (2018, 2018, ("Ann Ash",), None)
    assert located(part) == ("Essays", None, "7", "chapter")


def test_sets_aliases_and_starred_keys_are_cited_works():
    bib = ARTICLES + "@set{both, entryset={a, b}} text@book{z, ids={old, older}, title={Salt}}"
    found = cited(r"\autocite{both}\cite{older,z}\cite{c, *[See ][{, p. 3}] d}", bib)
    assert [reference.key for reference in found] == ["a", "b", "z", "c", "d"]


def test_a_cited_key_that_no_database_holds_is_an_unreadable_entry():
    found = extract_references(source({"main.tex": document(CITES_TEN), "refs.bib": ARTICLES}))
    assert (len(found.references), found.missing_keys) == (10, ("lost", "gone"))
    unreadable = [entry.key for entry in found.references if not is_readable(parse_again(entry))]
    assert unreadable == ["lost", "gone"]


def test_a_stale_bbl_gives_way_to_the_database():
    found = cited(r"\cite{a,b,c,d,e}", ARTICLES, **{"main.bbl": bbl(template=KNUTH)})
    assert [reference.key for reference in found] == list("abcde")


@pytest.mark.parametrize(
    "files",
    [
        {"main.tex": document(CITES_TEN), "main.bbl": bbl(a=KNUTH, b=TURING)},
        {"main.tex": document(CITES_TEN + bbl(a=KNUTH, b=TURING))},
    ],
)
def test_a_list_that_contradicts_the_citations_is_refused(files):
    with pytest.raises(InputError, match="8 of its 10 cited keys, such as 'lost'"):
        references(source(files))


def test_a_mistyped_key_does_not_refuse_a_short_list():
    assert len(references(document(r"\cite{a,typo}" + bbl(a=KNUTH)))) == 1


@pytest.mark.parametrize("wrap", [lambda item: [item], lambda item: {"items": [item]}, dict])
def test_csl_json_as_zotero_exports_it(wrap):
    item = {
        "id": "http://zotero.org/users/1/items/AB",
        "type": "article-journal",
        "title": "On <i>sums</i>",
        "author": [
            {"family": "Berg", "given": "Ann", "non-dropping-particle": "van"},
            {"literal": "The Sums Team"},
        ],
        "issued": {"date-parts": [["2001", 3]]},
        "container-title": "Mind",
        "volume": 5,
        "page": "70-72",
        "DOI": "10.5555/Sums",
        "note": "PMID: 77\narXiv:1503.05173 [math]",
        "citation-key": "berg",
    }
    [found] = references(json.dumps(wrap(item), indent=1))
    assert (found.title, found.authors, found.year) == (
        "On sums",
        ("Ann van Berg", "The Sums Team"),
        2001,
    )
    assert (found.doi, found.arxiv_id, found.pmid, found.key) == (
        "10.5555/sums",
        "1503.05173",
        "77",
        "berg",
    )
    assert located(found) == ("Mind", "5", "70", "article")


def test_json_lines_may_supply_the_place_of_publication():
    line = {"authors": ["A. Ash"], "venue": "ApJ", "volume": 699, "page": "L14-L20", "key": "ash"}
    [found] = references(json.dumps(line))
    assert (*located(found), found.key) == ("ApJ", "699", "L14", None, "ash")
    assert parse_again(found) == found


def test_parsing_again_gives_what_reading_the_file_gave(shared):
    files = [*shared.glob("papers/*/refs.bbl"), *shared.glob("cases/files/*.bib")]
    entries = [entry for file in sorted(files)[::3] for entry in references(file.read_bytes())]
    assert len(entries) > 100
    assert [entry for entry in entries if parse_again(entry) != entry] == []
