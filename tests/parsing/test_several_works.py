"""Entries that cite several works."""

import json
import random

import pytest

from resolvers.parsing import parse_again, parse_reference, with_supplied

FIRST = "A. Ash, Phys. Rev. B 47, 558 (1993)"


def works(text, links=()):
    return [
        (work.authors[0], work.venue, work.volume, work.page)
        for work in parse_reference(text, links).cited_works
    ]


@pytest.mark.parametrize(
    ("rest", "second"),
    [
        ("; B. Roy, Nucl. Phys. B412 (1994) 73.", ("B. Roy", "Nucl. Phys. B", "412", "73")),
        (". B. Roy, Nucl. Phys. B412 (1994) 73.", ("B. Roy", "Nucl. Phys. B", "412", "73")),
        ("; see also B. Roy, Nature 412, 73 (1994).", ("B. Roy", "Nature", "412", "73")),
        ("; ibid. 49, 14251 (1994).", ("A. Ash", "Phys. Rev. B", "49", "14251")),
        ("; 49, 14251 (1994).", ("A. Ash", "Phys. Rev. B", "49", "14251")),
        ("; ibid. D49 (1994) 14.", ("A. Ash", "Phys. Rev. D", "49", "14")),
        (", J. Math. Phys. 9, 14 (1994).", ("A. Ash", "J. Math. Phys.", "9", "14")),
        ("; “Tides of moons,” JHEP 0106, 023 (2001).", ("A. Ash", "JHEP", "0106", "023")),
    ],
)
def test_a_further_work_carries_over_what_it_leaves_out(rest, second):
    assert works(FIRST + rest) == [("A. Ash", "Phys. Rev. B", "47", "558"), second]


@pytest.mark.parametrize(
    "lead_in", ["", "For recent reviews, see: ", "This is discussed in ", "See, e.g., "]
)
def test_lead_ins(lead_in):
    assert [work[0] for work in works(f"{lead_in}{FIRST}; B. Roy, Nature 4, 7 (1994)")] == [
        "A. Ash",
        "B. Roy",
    ]


def test_lettered_works():
    text = (
        "See: (a) Ash, S.; Lee, A. Chem. Rev. 2016, 116, 81. (b) Roy, M. Org. Lett. 2018, 51, 60."
    )
    assert works(text) == [
        ("Ash, S.", "Chem. Rev.", "116", "81"),
        ("Roy, M.", "Org. Lett.", "51", "60"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        FIRST + "; 48, 1396(E) (1994).",
        FIRST + "; Erratum: ibid. 48, 1396 (1994).",
        FIRST + " [Erratum-ibid. B 48 (1994) 1396].",
        FIRST + ", and references therein.",
        "A. Ash, Yad. Fiz. 44, 466 (1986) [Sov. J. Nucl. Phys. 44, 300 (1986)].",
        "A. Ash, Zh. Eksp. Teor. Fiz. 36, 1918 (1959); Sov. Phys. JETP 9, 1364 (1959).",
        "A. Ash, Angew. Chem. 2001, 113, 12; Angew. Chem. Int. Ed. 2001, 40, 11.",
        "A. Ash, Star algebra projectors, hep-th/0202151; JHEP 0204 (2002) 060.",
        "A. Ash; B. Roy; and C. Lee: Tides of icy moons, Icarus 90, 83 (2014).",
        "A. Ash, “Tides of icy moons,” J. Phys. A 36 (2003) 1159.",
        "A. Ash, “Tides,” in Moons, B. Roy and C. Lee, Eds. Berlin: Springer, 1999, pp. 1–9.",
        "Ash A. Tides; a review of icy moons. Gut. 2012;31(4):501-9; discussion 510.",
    ],
)
def test_one_work_is_not_split(text):
    reference = parse_reference(text)
    assert (reference.further_works, reference.excerpt) == ((), None)


def test_each_work_has_its_own_identifiers_and_text():
    text = f"{FIRST}; B. Roy, Phys. Rev. D 79 (2009) 09 [arXiv:0902.1811]; arXiv:0903.1812."
    entry = parse_reference(text)
    assert [work.arxiv_id for work in entry.cited_works] == [None, "0902.1811", "0903.1812"]
    assert (entry.raw, entry.own_text, entry.cited_works[2].authors) == (text, FIRST, ("B. Roy",))


def test_links_are_handed_out_only_if_there_is_one_for_each_work():
    text, links = f"{FIRST}; ibid. 49, 14 (1994).", ["doi:10.5555/a1", "doi:10.5555/b2"]
    entry = parse_reference(text, links)
    assert [work.linked_doi for work in entry.cited_works] == ["10.5555/a1", "10.5555/b2"]
    assert parse_again(entry) == entry
    assert [work.linked_doi for work in parse_reference(text, links[1:]).cited_works] == [None] * 2


def test_supplied_authors_are_carried_over_and_survive_parsing_again():
    entry = with_supplied(parse_reference(f"{FIRST}; 49, 14 (1994)."), authors=("Ann Ash",))
    assert entry.further_works[0].authors == ("Ann Ash",)
    assert parse_again(entry._replace(year=1066, further_works=())) == entry


def test_any_run_of_citations_comes_apart_again():
    rng = random.Random(0)
    styles = [
        "{0}, Phys. Rev. D {1}, {2} (1999)",
        "{0}, Nucl. Phys. B{1} (1999) {2}",
        "{0}, “Tides of icy moons,” JHEP {1} (1999) {2}",
        "{0}, Tides of icy moons, J. Math. Phys. {1} (1999) {2} [hep-th/9901{1}]",
    ]
    for _ in range(200):
        names = rng.sample(["A. Ash", "J.-P. Roy", "C. van Lee", "D.E. Oz"], rng.randint(1, 4))
        cited = [(name, str(rng.randint(100, 999)), str(rng.randint(1, 9999))) for name in names]
        text = rng.choice(["; ", ". ", ", ", ";"]).join(
            rng.choice(styles).format(*w) for w in cited
        )
        assert [(name, volume, page) for name, _, volume, page in works(text)] == cited, text


def test_real_entries_give_each_printed_id_its_own_work(shared):
    rows = [
        json.loads(line)
        for line in (shared / "gold/several/hepth-latex.jsonl").read_bytes().splitlines()
    ]
    printed = found = 0
    for row in rows:
        ids = {work.arxiv_id for work in parse_reference(row["raw_with_id"]).cited_works}
        printed, found = printed + len(set(row["printed"])), found + len(ids & set(row["printed"]))
    assert found >= 0.99 * printed


@pytest.mark.parametrize("piece", ["; ", "A. Ash, ", "“a,” ", "[Erratum 1, 2 ", "For a "])
def test_the_longest_reference_of_joints_alone_is_one_work(piece):
    assert parse_reference(piece * (200_000 // len(piece))).further_works == ()
