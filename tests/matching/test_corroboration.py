"""An identifier needs the support of the text, and a warning does not wait on a verdict."""

import pytest

from resolvers.model.kinds import WorkKind
from resolvers.model.reference import Reference
from resolvers.model.states import Status
from resolvers.model.work import EarlierVersion
from resolvers.resolve import Reason
from tests.matching.library import BYLINE, TEAM, TITLE, article, cite, decide, preprint

UNTITLED = f"{BYLINE}, Coastal Dyn. Lett. 41, 207 (2015)"
OTHER_TITLE = "Nesting habits of arctic terns in a warming fjord"
SIBLING = article(OTHER_TITLE, doi="10.5555/terns", page="388-402")
LATER = article(
    OTHER_TITLE, doi="10.5555/terns", venue="Polar Birds", volume="7", page="55-61", year=2019
)


def test_the_same_authors_do_not_make_a_doi_right():
    raw = f"{UNTITLED}, doi:10.5555/terns"
    assert decide(raw, LATER).status is Status.METADATA_MISMATCH
    assert decide(raw, SIBLING).reason is Reason.IDENTIFIER_UNCONFIRMED
    assert decide(raw, SIBLING, article()).status is Status.METADATA_MISMATCH


def test_nor_an_arxiv_id():
    raw = f"{UNTITLED}, arXiv:1403.9001"
    elsewhere = preprint(OTHER_TITLE, venue="Polar Birds 7 (2014) 55")
    assert decide(raw, elsewhere).reason is Reason.IDENTIFIER_UNCONFIRMED
    assert decide(raw, elsewhere, article()).status is Status.METADATA_MISMATCH
    assert decide(raw, preprint(year=2001)).reason is Reason.IDENTIFIER_UNCONFIRMED
    assert decide(raw, preprint()).unconfirmed == ("year", "venue", "pages")


@pytest.mark.parametrize(
    "paper",
    [
        preprint(year=2016),
        preprint(authors=TEAM[:1]),
        preprint(authors=(*TEAM, "Brandvold, Tor")),
        preprint(venue="Coastal Dyn. Lett. 41 (2016) 1"),
    ],
)
def test_with_no_title_the_team_and_the_year_must_be_those_of_the_printed_paper(paper):
    assert decide(f"{UNTITLED}, arXiv:1403.9001", paper).reason is Reason.IDENTIFIER_UNCONFIRMED


def test_a_small_teams_paper_on_the_same_subject_is_no_other_version():
    title = "Sediment transport on shingle beaches"
    verdict = decide(cite(title, "arXiv:1403.9001."), preprint())
    assert verdict.reason is Reason.IDENTIFIER_UNCONFIRMED
    assert verdict.wanted_versions == ("1403.9001",)
    renamed = preprint(earlier_versions=(EarlierVersion(title, TEAM),))
    assert decide(cite(title, "arXiv:1403.9001."), renamed).status is Status.VERIFIED_EXACT
    never_renamed = preprint(earlier_versions=())
    assert decide(cite(title, "arXiv:1403.9001v1."), never_renamed).status is Status.UNRESOLVED


@pytest.mark.parametrize(
    ("printed", "held"),
    [
        ("Overview of the 2013 gravel beach survey", "Overview of the 2014 gravel beach survey"),
        ("Shingle", TITLE),
        ("Some limits on the steepness of stormy gravel beach", "Stormy gravel beaches"),
    ],
)
def test_an_arxiv_id_does_not_excuse_another_number_or_another_quoted_title(printed, held):
    assert decide(cite(printed, "arXiv:1403.9001."), preprint(held)).status is Status.UNRESOLVED


def test_a_prefix_makes_another_word():
    raw = cite("Tachyon condensation in superstring field theory", "2014.")
    held = preprint("Tachyon condensation in string field theory", authors=TEAM[1:])
    assert decide(raw, held).status is Status.UNRESOLVED


def test_the_abstract_of_a_talk_is_not_the_journals_article():
    talk = article(f"{TITLE} (abstract)", venue="Symposium on Shores", volume=None, page=None)
    assert decide(cite(rest="ACM Trans. Coasts 37, 2 (2015)."), talk).status is Status.UNRESOLVED


def test_an_entry_with_no_doi_does_not_hide_one_that_has():
    bare = article(authors=(), year=None, venue=None, volume=None, page=None)
    verdict = decide(cite(), article(doi=None), bare)
    assert (verdict.work, verdict.notice_doi) == (article(doi=None), bare.doi)
    next_year = article(year=2016)
    verdict = decide(cite(), article(doi=None), next_year)
    assert (verdict.notice_doi, verdict.described_works) == (None, (next_year,))


def test_a_pmid_is_an_identifier():
    work = article(pmid="4711")
    assert decide("PMID: 4711", work).status is Status.VERIFIED_EXACT
    assert decide("PMID: 4712", work).reason is Reason.IDENTIFIER_NOT_IN_CATALOG
    assert decide(cite(rest="2015. PMID: 4712"), work).work == work
    assert decide(cite(rest="2015. PMID: 4712")).searchable
    wrong = LATER._replace(pmid="4712")
    assert decide(cite(rest="2015. PMID: 4712"), work, wrong).status is Status.METADATA_MISMATCH


@pytest.mark.parametrize("label", ["Notice of Retraction: {}", "[Withdrawn] {}", "{} [Retracted]"])
def test_a_labelled_title_is_the_paper_itself(label):
    assert decide(cite(), article(label.format(TITLE))).status is Status.VERIFIED_EXACT


def test_the_doi_of_a_notice_does_not_replace_the_article():
    notice = article(f"Retraction notice to “{TITLE}”", doi="10.5555/notice", volume="44", page="9")
    raw = cite(
        rest="Coastal Dyn Lett. 2015;41:207-19. Retraction in: 2018;44:9. doi:10.5555/notice"
    )
    assert decide(raw, article(), notice).work == article()


def test_the_text_names_its_work_beside_a_wrong_doi():
    verdict = decide(cite(rest="2015. doi:10.5555/terns"), article(), LATER)
    assert (verdict.work, verdict.described_works) == (LATER, (article(),))


def test_tied_works_and_other_editions_are_described():
    talk = article(venue="SHORE", volume=None, page="55-70", doi="10.5555/shore.55")
    assert set(decide(cite(rest="2015."), talk, article()).described_works) == {talk, article()}
    assert decide(cite(rest="2009."), article()).described_works == (article(),)
    assert decide(cite(OTHER_TITLE), article()).described_works == ()


def test_a_second_entry_for_the_work_is_described_and_its_preprint_is_not():
    second = article(doi="10.5555/second")
    assert decide(cite(), article(), second, preprint()).described_works == (second,)


def test_of_two_titles_in_one_entry_the_first_is_linked_and_the_second_described():
    entry = Reference(raw=f"{BYLINE}. {TITLE}. {OTHER_TITLE}.", authors=TEAM)
    verdict = decide(entry, article(), SIBLING)
    assert (verdict.work, verdict.described_works) == (article(), (SIBLING,))


@pytest.mark.parametrize("title", [TITLE, "Gravel beaches"])
def test_a_crowded_title_still_links_a_preprint_to_its_published_version(title):
    namesakes = [article(title, authors=(f"Name{n}x, A.",), doi=f"10.5555/{n}") for n in range(250)]
    verdict = decide("arXiv:1403.9001", preprint(title), article(title), *namesakes)
    assert verdict.notice_doi == article().doi


def test_a_doi_that_hundreds_of_preprints_state_is_still_found():
    stating = [
        preprint(f"Paper {n}", f"1403.{n:04}", stated_dois=(article().doi,)) for n in range(1, 251)
    ]
    assert decide(Reference(doi=article().doi), article(), *stating).work == article()


def test_an_article_with_an_address_is_worth_a_search():
    entry = Reference(raw=f"{BYLINE}. {TITLE}. https://example.org/a", title=TITLE, authors=TEAM)
    assert not decide(entry).searchable
    assert decide(entry._replace(kind=WorkKind.ARTICLE)).searchable
    assert decide(entry._replace(venue="Coastal Dynamics Letters")).searchable
