"""Venue, volume, page and kind, in each field's style."""

import pytest

from resolvers.parsing import is_readable, parse_reference

# The text, then the venue, volume, page and year that it prints. None has a title.
WITHOUT_TITLE = r"""
Ash, A., et al. 2014a, ApJL, 793, L27 | ApJL | 793 | L27 | 2014
Ash A., Roy B., 2015, A\&A, 577, A63 | A&A | 577 | A63 | 2015
{Ash}, A., \& {Roy}, B. 2009, \mnras, 393, 987 | MNRAS | 393 | 987 | 2009
Ash, A. 2019, PhRvD, 100, 093917 | PhRvD | 100 | 093917 | 2019
Ash, A. 2009, ApJ, 699, 2010 | ApJ | 699 | 2010 | 2009
Ash, A. 2010, Classical and Quantum Gravity, 27, 9 | Classical and Quantum Gravity | 27 | 9 | 2010
Ash, A. 2012, in Proc. SPIE, Vol. 8443, Telescopes, 84431F | Proc. SPIE | 8443 | 84431F | 2012
Ash, A. 2020, Physical Review Letters, in press | Physical Review Letters | | | 2020
A. Ash, Phys. Rev. D62 (2000) 044019. | Phys. Rev. D | 62 | 044019 | 2000
A. Ash and B. Roy, Phys. Lett. 160B, 69 (1985). | Phys. Lett. B | 160 | 69 | 1985
A. Ash, Nucl.Phys.B490:91-106,1997. | Nucl.Phys.B | 490 | 91 | 1997
A. Ash, Opt. Lett. 21, 2023 (1996) | Opt. Lett. | 21 | 2023 | 1996
A. Ash, JHEP9909(1999)032. | JHEP | 9909 | 032 | 1999
A. Ash, J. Stat. Mech. (2005) P04010. | J. Stat. Mech. | | P04010 | 2005
A. Ash, Z. Phys. C 12, 34 (2001). | Z. Phys. C | 12 | 34 | 2001
A. Ash, Class. Quant. Grav. 19 (2002) L87. | Class. Quant. Grav. | 19 | L87 | 2002
A. Ash, Nature (London) 412, 34 (2001). | Nature (London) | 412 | 34 | 2001
A. Ash, Journal of chemical physics 1, 7 (1995). | Journal of chemical physics | 1 | 7 | 1995
Ash, A. E.; Roy, F. J. Chem. Phys. 1983, 78, 4066–4073. | J. Chem. Phys. | 78 | 4066 | 1983
Ash, A.; Roy, B. Org. Lett. 2003, 5, 77. | Org. Lett. | 5 | 77 | 2003
A. Ash, Angew. Chem., Int. Ed., 2008, 47, 112–119. | Angew. Chem., Int. Ed. | 47 | 112 | 2008
A. Ash and B. Roy, Chem. Commun., 2001, 12. | Chem. Commun. | | 12 | 2001
"""
# The same, each with the title "Tides of icy moons".
WITH_TITLE = """
A. Ash, T, Ann. of Math. (2) 141 (1995), no. 3, 443–551. | Ann. of Math. | 141 | 443 | 1995
A. Ash, T, Comment. Math. Helv. 78 (2003), 65–99. | Comment. Math. Helv. | 78 | 65 | 2003
Ash A, Roy B. T. N Engl J Med. 2012 Mar 4;366(9):883-92. | N Engl J Med | 366 | 883 | 2012
Ash A. T. Rural Care [Internet]. 2015 [cited 2022 Mar 4];7:31-9. | Rural Care | 7 | 31 | 2015
Ash A, Roy B (2012) T. PLoS ONE 7(3): e1003. | PLoS ONE | 7 | e1003 | 2012
Ash A, Roy B. T. Neuroimage 49, 2094-2103. | Neuroimage | 49 | 2094 |
Ash A and Roy B 2009 T New J. Phys. 11 395502 | New J. Phys. | 11 | 395502 | 2009
Ann Ash. 1992. T. Parallel Comput. 18, 9 (1992), 973–982. | Parallel Comput | 18 | 973 | 1992
A. Ash, “T,” TOPC, vol. 2, no. 4, p. 13, 2015. | TOPC | 2 | 13 | 2015
A. Ash. T. In B. Roy, editor, Proc. 36th ICML, pages 7–9, 2019. | Proc. 36th ICML | | 7 | 2019
Ann Ash, Bo Roy. T. NeurIPS, 2021. | NeurIPS | | | 2021
Ann Ash and Bo Roy. 2021. T. arXiv preprint. | | | | 2021
A. Ash, T, vol. II, Brightwell, Berlin, 1985. | | 2 | | 1985
"""


def cases(table):
    return [
        [cell.strip() or None for cell in line.split("|")] for line in table.strip().split("\n")
    ]


def location(reference):
    return [
        reference.venue,
        reference.volume,
        reference.page,
        reference.year and str(reference.year),
    ]


@pytest.mark.parametrize("case", cases(WITHOUT_TITLE), ids=lambda case: case[0])
def test_a_journals_name_is_no_title(case):
    reference = parse_reference(case[0])
    assert (location(reference), reference.title) == (case[1:], None)
    assert "Ash" in reference.authors[0]
    assert not reference.further_works


@pytest.mark.parametrize("case", cases(WITH_TITLE), ids=lambda case: case[0])
def test_the_venue_follows_the_title(case):
    before, _, after = case[0].replace("“T", "“ T").partition(" T")
    reference = parse_reference(f"{before} Tides of icy moons{after}".replace("“ ", "“"))
    assert (location(reference), reference.title) == (case[1:], "Tides of icy moons")


@pytest.mark.parametrize(
    "title",
    ["Cytoscape 2.8: new features for data", "Squad: 100,000+ questions", "Galactic winds"],
)
def test_numbers_and_stops_in_a_title_make_no_journal(title):
    reference = parse_reference(f"Ann Ash and Bo Roy. 2011. {title}. Bioinformatics, 27(3):431.")
    assert (reference.title, reference.venue) == (title, "Bioinformatics")


@pytest.mark.parametrize("name", ["J. Elman", "J. Zyxwort", "Z. Harris"])
def test_an_author_with_the_initial_of_a_journal(name):
    reference = parse_reference(f"{name}. Finding Structure in Time. Cognition, 14, 179-211, 1990.")
    assert (reference.authors, reference.title) == ((name,), "Finding Structure in Time")


@pytest.mark.parametrize(
    ("ending", "kind"),
    [
        ("Ph.D. thesis, University of Tarnmouth, 2014.", "thesis"),
        ("Technical Report 1555, Tarnmouth, 2014.", "report"),
        ("Halden Press, Cambridge, MA, 1998.", "book"),
        ("R package version 3.2, 2021.", "software"),
        ("[Data set]. Zenodo, 2021.", "dataset"),
        ("Springer, Cham, 599–621, 2015.", None),
        ("In Moons, pages 1–9. Halden Press, 1998.", None),
    ],
)
def test_kind(ending, kind):
    assert parse_reference(f"A. Ash and B. Roy. Tides of icy moons. {ending}").kind == kind


@pytest.mark.parametrize(
    "text", ["PMID: 9500320", "[PubMed: 9500320]", "https://pubmed.ncbi.nlm.nih.gov/9500320/"]
)
def test_a_pmid_alone_is_a_reference(text):
    reference = parse_reference(text)
    assert (reference.pmid, is_readable(reference)) == ("9500320", True)


@pytest.mark.parametrize("number", ["Zbl 1507.14012", "ascl:1609.0111", "viXra:1503.0123"])
def test_other_archives_numbers_are_no_arxiv_ids(number):
    reference = parse_reference(f"A. Ash, Flat bundles, Ann. Inst. Fourier 72 (2022), 81. {number}")
    assert (reference.arxiv_id, reference.malformed_identifier) == (None, None)


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("{0}. {1}. Retraction in: Gut. 2016;35(3):9. doi: 10.5555/notice. PMID: 77.", None),
        ("{0} [published correction appears in Gut. 2016;35:9. doi: 10.5555/notice]. {1}. "
         "doi:10.5555/own PMID: 77", "10.5555/own"),
    ],
)  # fmt: skip
def test_a_notices_doi_is_not_the_articles(text, doi):
    reference = parse_reference(text.format("Ash A. Tides of icy moons", "Gut. 2012;31(4):501-9"))
    assert (reference.doi, reference.notice_dois, reference.pmid) == (
        doi,
        ("10.5555/notice",),
        "77",
    )
    assert (reference.title, reference.further_works) == ("Tides of icy moons", ())
    assert location(reference) == ["Gut", "31", "501", "2012"]


def test_an_entry_that_cites_the_notice_itself_keeps_its_doi():
    text = "Ash A. Erratum: Tides of icy moons. Gut. 2016;35(3):9. doi:10.5555/notice"
    assert parse_reference(text).doi == "10.5555/notice"
