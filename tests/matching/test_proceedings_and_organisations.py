import pytest

from resolvers.resolve import Reason
from tests.matching.library import TEAM, TITLE, article, cite, decide, preprint

PROCEEDINGS = (
    "Proceedings of the Thirtieth IEEE International Conference on Coastal Wave Mechanics, "
    "ICCWM 2015, Bergen, Norway, June 2-6, 2015"
)
LARGE_TEAM = (*TEAM, "Haddad, Rima", "Novak, Jan", "Tanaka, Emi")


def paper(title=TITLE, venue=PROCEEDINGS):
    return article(title, venue=venue, volume=None)


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        ("in ICCWM, pp. 199-211, 2015.", Reason.TITLE_AND_AUTHORS),
        ("in Int. Conf. Coast. Wave Mech., pp. 199-211, 2015.", Reason.TITLE_AND_AUTHORS),
        ("in J. Roy and B. Chen, editors, ICCWM, pp. 199-211, 2015.", Reason.TITLE_AND_AUTHORS),
        ("in International Conference on Coastal Wave Mechanics, 2014.", Reason.TITLE_AND_AUTHORS),
        ("in ICCWM Workshop on Gravel, 2014.", Reason.OTHER_EDITION),
        ("Journal of Coastal Wave Mechanics, pp. 199-211, 2015.", Reason.OTHER_EDITION),
        ("in IEEE Conference on Harbours, pp. 199-211, 2015.", Reason.OTHER_EDITION),
        ("in ICCWM, pp. 199-211, 2014.", Reason.OTHER_EDITION),
    ],
)
def test_proceedings_are_paginated_and_dated_in_several_ways(rest, reason):
    assert decide(cite(rest=rest), paper()).reason is reason


@pytest.mark.parametrize(("venue", "found"), [("in ICCWM", True), ("in HARBOURS", False)])
@pytest.mark.parametrize("year", [", 2015.", "."])
def test_a_reworded_title_needs_the_venue(venue, year, found):
    shortened = cite("Sediment transport under breaking waves", venue + year)
    assert (decide(shortened, paper()).work is not None) is found


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (f"{TITLE}, Part 2", f"{TITLE}, Part 1"),
        ("Raw shingle", "Pickled dunes"),
        ("Tide table: Spring surges", "Tide table: Why oysters mind the moon"),
    ],
)
def test_a_column_starts_on_the_same_page_of_every_issue(ours, theirs):
    rest = "Coastal Dyn. Lett. 41, 207-219 (2015)."
    assert decide(cite(ours, rest), article(theirs)).work is None
    assert decide(cite(theirs, rest), article(theirs)).work is not None


def test_an_issue_is_not_the_page_of_the_proceedings():
    talk = paper()._replace(page="12")
    assert decide(cite(rest="Journal of Marsh Ecology, 58(12):7086–7093, 2015."), talk).work is None


def test_an_unrelated_title_is_not_called_another_edition():
    other = article("Sediment budgets under storm surges on gravel spits", year=2009)
    assert decide(cite(), other).reason is Reason.OTHER_TITLE


def test_a_similar_preprint_posted_later_is_another_paper():
    reference = cite(f"{TITLE}: first results", "arXiv preprint, 2013.")
    assert decide(reference, preprint(year=2013)).reason is Reason.PARTIAL_TITLE
    assert decide(reference, preprint(year=2014)).reason is Reason.OTHER_YEAR


def test_an_arxiv_id_is_no_volume_and_page():
    assert decide(cite(rest="arXiv:1403.9001, 2014."), article()).work == article()


def test_an_organisation_at_the_head_of_the_authors_may_be_left_out():
    report = preprint("Luna2.5 Technical Report", authors=("Luna", "Li, An", "Wu, Bo"))
    assert decide("A. Li et al. Luna2.5 technical report, 2014.", report).work == report


@pytest.mark.parametrize(
    ("byline", "year", "found"),
    [
        ("Luna Team", 2014, True),
        ("Luna", 2014, True),
        ("Luna Team", 2015, False),
        ("Sol Team", 2014, False),
        ("Maria Luna", 2014, False),
    ],
)
def test_an_organisation_named_in_the_title_stands_for_its_team(byline, year, found):
    report = preprint("The Luna 3 Flock of Models", authors=LARGE_TEAM)
    verdict = decide(f"{byline}. {year}. The luna 3 flock of models. Preprint.", report)
    assert (verdict.work == report) is found
