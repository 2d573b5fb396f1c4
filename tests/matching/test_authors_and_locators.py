import pytest

from resolvers.matching.locators import locator_of
from resolvers.model.reference import Reference
from resolvers.model.states import Status
from resolvers.model.work import MAX_AUTHORS
from resolvers.resolve import Reason
from tests.matching.library import BYLINE, TITLE, article, cite, decide, preprint

SHORT = "Gravel beaches"


@pytest.mark.parametrize(
    ("printed", "held"),
    [
        ("Okonkwo A", "Okonkwo, Ada"),
        ("Ada Okonkwo", "Okonkwo, A."),
        ("J. Mueller", "Müller, Jan"),
        ("M. van der Waal", "Waal, Mia van der"),
        ("R. D’Orsi", "D'Orsi, Rita"),
        ("O KONKWO, A.", "Okonkwo, Ada"),
        ("S. Florov", "Frolov, Sergey"),
        ("Wei Xiaoming", "Wei, Xiaoming"),
        ("D. Yanlei", "Diao, Yanlei"),
    ],
)
def test_one_person_spelt_two_ways(printed, held):
    reference = Reference(title=SHORT, authors=(printed,), year=2015)
    assert decide(reference, article(SHORT, authors=(held,))).status == Status.VERIFIED_EXACT


def test_the_same_title_by_others_is_another_work():
    verdict = decide(cite(byline="T. Brandvold and K. Oyelaran"), article())
    assert (verdict.status, verdict.reason) == (Status.UNRESOLVED, Reason.OTHER_AUTHORS)


def test_a_common_surname_shared_by_chance_is_no_agreement():
    work = article(authors=("Okonkwo, Ada", "Lindqvist, Per", "Wang, Yu"))
    assert decide(cite(byline="T. Brandvold, Y. Wang, and K. Oyelaran"), work).work is None
    namesake = Reference(title=SHORT, authors=("J. Wang",), year=2015)
    assert decide(namesake, article(SHORT, authors=("Wang, Yu",))).work is None


def test_a_collaboration_or_another_script_does_not_contradict():
    for author in ("SHORE Collaboration", "Оконкво А. Б."):
        reference = Reference(title=TITLE, authors=(author,), year=2015)
        assert decide(reference, article()).reason == Reason.DISTINCTIVE_TITLE


def test_the_end_of_a_long_list_of_authors_does_not_contradict():
    work = article(SHORT, authors=tuple(f"Aa{'b' * n}, C." for n in range(MAX_AUTHORS)))
    tail = tuple(f"Z. Zo{'r' * n}in" for n in range(1, 9))
    assert decide(Reference(title=SHORT, authors=tail, year=2015), work).work == work
    assert decide(Reference(title=SHORT, authors=tail[:2], doi=work.doi), work).work == work


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        ("Coastal Dyn. Lett., 2016.", Reason.TITLE_AND_AUTHORS),
        ("Coastal Dyn. Lett. 41, 207–219 (2005).", Reason.TITLE_AND_AUTHORS),
        ("arXiv preprint, 2014.", Reason.TITLE_AND_AUTHORS),
        ("2011.", Reason.OTHER_YEAR),
        ("in Proc. Shoreline Symposium, 2014.", Reason.OTHER_EDITION),
        ("in Proc. Shoreline Symposium, 2015, pp. 55–70.", Reason.OTHER_EDITION),
        ("Coastal Dyn. Lett. 42, 88 (2016).", Reason.OTHER_EDITION),
        ("2016. doi:10.7777/shore.2015.9", Reason.IDENTIFIER_NOT_IN_CATALOG),
    ],
)
def test_a_slip_in_the_year_is_not_another_edition(rest, reason):
    assert decide(cite(rest=rest), article()).reason == reason


def test_editions_of_a_book():
    book = article(venue=None, volume=None, page=None, edition="2")
    assert decide(f"{BYLINE}. {TITLE}. Quay Press, 2nd edition, 2015.", book).work == book
    third = decide(f"{BYLINE}. {TITLE}. Quay Press, third edition, 2016.", book)
    assert third.reason == Reason.OTHER_EDITION


def test_the_venue_decides_between_editions_or_nothing_does():
    talk = article(venue="SHORE", volume=None, page="55-70", doi="10.5555/shore.55")
    assert decide(cite(), talk, article()).work == article()
    assert decide(cite(rest="in Proc. SHORE, 2015."), talk, article()).work == talk
    assert decide(cite(rest="2015."), talk, article()).reason == Reason.TIE


@pytest.mark.parametrize(
    ("journal_ref", "place"),
    [
        ("Phys.Rev. D62 (2000) 085015", ("62", "85015", 2000)),
        ("Mod.Phys.Lett. A8 (1993) 2011-2022", ("8", "2011", 1993)),
        ("Phys.Rev.D76:013009,2007", ("76", "13009", 2007)),
        ("Nature 521, 436-444 (2015)", ("521", "436", 2015)),
        ("J. Shore Res., Vol. 12, No. 3, pp. 45-67, 2010", ("12", "45", 2010)),
        ("J. Shore Res. 12(3): 45-67 (May 2010)", ("12", "45", 2010)),
        ("JHEP 0010 (2000) 028", (None, "28", 2000)),
        ("To appear", (None, None, None)),
    ],
)
def test_journal_refs(journal_ref, place):
    found = locator_of(preprint(venue=journal_ref))
    assert (found.volume, found.page, found.year) == place


@pytest.mark.parametrize(
    ("raw", "found"),
    [
        (f"{BYLINE}, Coastal Dyn. Lett. 41, 207 (2015).", True),
        (f"{BYLINE}, Coastal Dyn. Lett. 41 (2015) 207-219.", True),
        ("A. Okonkwo et al., Coastal Dyn. Lett. 41(3), 207 (2015).", True),
        ("P. Lindqvist, A. Okonkwo and L. Marchetti, Coastal Dyn. Lett. 41 (2015) 207.", True),
        (f"{BYLINE}, Coastal Dyn. Lett. 41, 208 (2015).", False),
        (f"{BYLINE}, Coastal Dyn. Lett. 41, 198-207 (2015).", False),
        (f"{BYLINE}, Coastal Dyn. Lett. 41, 207 (2009).", False),
        (f"{BYLINE}, Ann. Glaciol. 41, 207 (2015).", False),
        ("T. Brandvold, Coastal Dyn. Lett. 41, 207 (2015).", False),
        (cite("Nesting habits of arctic terns", "Coastal Dyn. Lett. 41, 207 (2015)."), False),
    ],
)
def test_references_without_a_title(raw, found):
    verdict = decide(raw, article())
    assert verdict.status == (Status.VERIFIED_FUZZY if found else Status.UNRESOLVED)
    assert (verdict.reason == Reason.VOLUME_AND_PAGE) is found


@pytest.mark.parametrize("place", ["JHEP 03 (2015) 043", "JHEP 1503, 043 (2015)"])
def test_the_month_counts_in_journals_numbered_by_year(place):
    january = preprint(venue="JHEP 1501 (2015) 043")
    march = preprint("Waves", "1411.9002", venue="JHEP 1503 (2015) 043")
    assert decide(f"{BYLINE}, {place}.", january, march).work == march
    assert decide(f"{BYLINE}, {place}.", january).work is None
