"""Which printed fields are reported as wrong, and which only as unconfirmed."""

import pytest

from resolvers.model.findings import Finding
from resolvers.model.states import Status
from resolvers.model.work import EarlierVersion
from resolvers.parsing import parse_reference
from resolvers.resolve import Reason
from tests.matching.library import BYLINE, TEAM, TITLE, article, cite, decide, preprint

DOI = "doi:10.5555/cdl.41.207"
ARXIV = "arXiv:1403.9001, 2014."
PLACE = "Coastal Dyn. Lett. 41, 207–219 (2015)."
REWORDED = TITLE.replace("breaking", "plunging")


def report(verdict):
    return [finding.field for finding in verdict.findings], list(verdict.unconfirmed)


@pytest.mark.parametrize(
    ("raw", "field"),
    [
        (cite(REWORDED, PLACE), "title"),
        (cite(TITLE.replace("waves", "wave"), PLACE), "title"),
        (cite(TITLE.replace(" gravel", ""), PLACE), "title"),
        (cite(rest=PLACE, byline="A. Okonkwo, T. Brandvold, and L. Marchetti"), "authors"),
        (cite(rest=PLACE, byline="A. Okonkwo and L. Marchetti"), "authors"),
        (cite(rest=PLACE, byline=f"{BYLINE.replace('and ', '')}, and K. Oyelaran"), "authors"),
        (cite(rest=f"{PLACE} {DOI}", byline="T. Brandvold and K. Oyelaran"), "authors"),
        (cite(rest=PLACE, byline="Amara Okonkwo, Pontus Lindqvist, and L. Marchetti"), "authors"),
        (cite(rest="Coastal Dyn. Lett. 41, 207–219 (2034)."), "year"),
        (cite(rest="Coastal Dyn. Lett., 2010."), "year"),
        (cite(rest="in Symposium on Neural Gardening, 2015."), "venue"),
        (cite(rest=f"Journal of Glaciology, 2015. {DOI}"), "venue"),
        (cite(rest="Coastal Dyn. Lett. 41, 307–319 (2015)."), "pages"),
        (cite(rest="Coastal Dyn. Lett. 14, 207–219 (2015)."), "pages"),
        (cite(rest=f"{PLACE} doi:10.7777/other.1"), "doi"),
    ],
)
def test_a_wrong_field_is_named_and_the_work_is_still_linked(raw, field):
    verdict = decide(raw, article())
    assert (verdict.status, verdict.work) == (Status.VERIFIED_FUZZY, article())
    assert report(verdict) == ([field], [])


def test_one_of_two_authors_is_not_a_list_cut_short():
    pair = article(authors=TEAM[:2])
    for byline in ("A. Okonkwo", "P. Lindqvist"):
        assert report(decide(cite(rest=PLACE, byline=byline), pair)) == (["authors"], [])
    assert report(decide(cite(rest=PLACE, byline="A. Okonkwo et al."), pair)) == ([], [])
    exported = parse_reference(cite(rest=PLACE, byline="A. Okonkwo"))
    assert report(decide(exported._replace(supplied=("authors",)), pair)) == ([], ["authors"])


def test_an_index_may_lack_the_last_author():
    raw = cite(rest=PLACE, byline="A. Okonkwo, P. Lindqvist, L. Marchetti, K. Oyelaran")
    assert report(decide(raw, article())) == (["authors"], [])
    assert report(decide(raw, article()._replace(source="dblp"))) == ([], ["authors"])


def test_an_author_shrunk_to_initials_is_not_missing():
    assert report(decide(f"Okonkwo ALP, Marchetti L. {TITLE}. {PLACE}", article()))[0] == []


def test_the_published_version_faults_the_year_beside_an_arxiv_id():
    raw = cite(rest="Coastal Dyn. Lett., 2019. arXiv:1403.9001")
    assert decide(raw, preprint(), article()).findings == (Finding("year", "2019", "2015"),)


@pytest.mark.parametrize(
    ("raw", "work"),
    [
        (
            cite(rest="in Proc. 29th Annual ACM Symposium on Theot3 of Computing, 2015."),
            article(venue="STOC", volume=None, page=None),
        ),
        (cite(rest=PLACE), article(TITLE.replace("gravel ", "<OPEN>gravel<SHUT>"))),
    ],
)
def test_damage_on_either_side_accuses_nobody(raw, work):
    verdict = decide(raw, work)
    assert (verdict.work, verdict.findings) == (work, ())


def test_a_finding_says_what_was_printed_and_what_was_found():
    verdict = decide(cite(rest="Coastal Dyn. Lett. 41, 207 (2034)."), article())
    assert verdict.findings == (Finding("year", "2034", "2015"),)


@pytest.mark.parametrize(
    "raw",
    [
        cite(rest=PLACE),
        cite(rest=PLACE, byline="A. Okonkwo et al."),
        cite(rest=PLACE, byline="A. Okonkwo, L. Marchetti, et al."),
        cite(rest=PLACE, byline="Per Lindqvist, Ada Okonkwo, and Lucia Marchetti"),
        f"Okonkwo A, Lindqvist P, Marchetti L. {TITLE}. Coastal Dyn Lett. 2015;41(3):207-19.",
        cite(TITLE.replace("transport", "trans- port"), PLACE),
        cite(rest="2015."),
    ],
)
def test_style_and_abbreviation_are_no_fault(raw):
    verdict = decide(raw, article())
    assert (verdict.status, report(verdict)) == (Status.VERIFIED_EXACT, ([], []))


@pytest.mark.parametrize(
    ("raw", "field"),
    [
        (cite(TITLE.replace("gravel", "grave1"), PLACE), "title"),
        (cite(TITLE.replace(" on ", " of "), PLACE), "title"),
        (cite(TITLE.removesuffix("ches"), PLACE), "title"),
        (cite(rest="Journal of Coastal Ecology, 2015."), "venue"),
        (cite(rest=PLACE, byline="A. Okonkwo and P. Lindqvist"), "authors"),
        (cite(rest=PLACE, byline="Ada Okonkwo, Pelle Lindqvist, and L. Marchetti"), "authors"),
        (cite(rest="Coastal Dyn. Lett. 41, 207–219 (2016)."), "year"),
        (cite(rest="in Proc. SHORE, 2015."), "venue"),
        (parse_reference(cite(rest="2015."))._replace(venue="Brandvold et al"), "venue"),
        (cite(rest=f"{PLACE} doi:10.2307/1234"), "doi"),
        (cite(rest=f"{PLACE} arXiv:1403.9001"), "arxiv_id"),
    ],
)
def test_a_doubt_accuses_nobody(raw, field):
    assert report(decide(raw, article())) == ([], [field])


def test_the_venue_of_a_work_known_only_as_a_preprint_is_unconfirmed():
    verdict = decide(cite(rest="in Proc. ICML, 2014."), preprint())
    assert (verdict.status, report(verdict)) == (Status.VERIFIED_EXACT, ([], ["venue"]))


def test_any_version_can_confirm_a_field():
    assert report(decide(cite(rest=f"{PLACE} {ARXIV}"), preprint(), article())) == ([], [])


def test_a_preprint_does_not_excuse_a_wrong_conference():
    published = article(venue="ICLR", volume=None, page=None)
    verdict = decide(cite(rest="in Proc. ICML, 2014."), preprint(), published)
    assert verdict.findings == (Finding("venue", "Proc. ICML", "ICLR"),)


@pytest.mark.parametrize(
    ("raw", "earlier", "field"),
    [
        (cite(REWORDED, ARXIV), EarlierVersion(REWORDED, TEAM), "title"),
        (
            cite(rest=ARXIV, byline="A. Okonkwo and L. Marchetti"),
            EarlierVersion(TITLE, TEAM[::2]),
            "authors",
        ),
    ],
)
def test_a_preprint_is_faulted_only_once_its_earlier_versions_are_known(raw, earlier, field):
    unknown = decide(raw, preprint())
    assert (report(unknown), unknown.wanted_versions) == (([], [field]), ("1403.9001",))
    never_revised = decide(raw, preprint(earlier_versions=()))
    assert (report(never_revised), never_revised.wanted_versions) == (([field], []), ())
    revised = decide(raw, preprint(earlier_versions=(earlier,)))
    assert (revised.status, report(revised)) == (Status.VERIFIED_EXACT, ([], []))


def test_an_unrelated_title_is_faulted_at_once_and_an_earlier_version_clears_it():
    raw = cite("Pebbles in the surf zone", ARXIV)
    verdict = decide(raw, preprint())
    assert (verdict.status, verdict.reason) == (Status.UNRESOLVED, Reason.IDENTIFIER_UNCONFIRMED)
    assert (report(verdict), verdict.wanted_versions) == ((["title"], []), ("1403.9001",))
    revised = preprint(earlier_versions=(EarlierVersion("Pebbles in the surf zone", TEAM),))
    verdict = decide(raw, revised)
    assert (verdict.status, verdict.work, verdict.findings) == (Status.VERIFIED_EXACT, revised, ())


def test_a_second_identifier_that_is_another_works_is_a_finding():
    other = article("Nesting habits of arctic terns", authors=("Vik, Tor",), doi="10.5555/terns")
    verdict = decide(cite(rest=f"{ARXIV} doi:10.5555/terns"), preprint(), article(), other)
    assert verdict.status is Status.VERIFIED_FUZZY
    assert verdict.findings == (Finding("doi", "10.5555/terns", article().doi),)


@pytest.mark.parametrize(
    ("rest", "status", "fields"),
    [
        ("J. Storage Syst. 12, 401 (2019)", Status.VERIFIED_EXACT, ([], [])),
        ("J. Storage Syst. 12, 401 (2020)", Status.VERIFIED_EXACT, ([], ["year"])),
        ("J. Storage Syst. 12, 401 (2024)", Status.VERIFIED_FUZZY, (["year"], [])),
        ("in Symposium on Robot Learning (2019)", Status.VERIFIED_FUZZY, (["venue"], [])),
        ("in Symposium on Robot Learning, pp. 12–20 (2018)", Status.UNRESOLVED, ([], [])),
    ],
)
def test_the_examples_in_the_manual(rest, status, fields):
    title = "Cache partitioning for bursty stores"
    authors = ("Marlowe, Ada", "Petrakis, Ion")
    work = article(title, authors=authors, year=2019, venue="Journal of Storage Systems")
    verdict = decide(f"A. Marlowe et al., {title}, {rest}", work._replace(volume="12", page="401"))
    assert (verdict.status, report(verdict)) == (status, fields)
