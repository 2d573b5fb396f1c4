import pytest

from resolvers.keys import index_keys, version_keys
from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource
from tests.matching.library import TITLE, article, cite, decide, preprint

DOI = "10.5555/cdl.41.207"
ARXIV_ID = "1403.9001"
REWORDED = "Sediment transport under breaking waves on shingle beaches"
OTHER_TITLE = "Nesting habits of arctic terns in a warming fjord"
AS_PREPRINT = Reference(arxiv_id=ARXIV_ID)
AS_PUBLISHED = Reference(doi=DOI)


@pytest.mark.parametrize("paper", [preprint(), preprint(REWORDED, stated_dois=(DOI,))])
def test_citing_either_version_counts_for_both(paper):
    for reference, work in ((AS_PREPRINT, paper), (AS_PUBLISHED, article())):
        verdict = decide(reference, paper, article())
        assert (verdict.work, verdict.pith_arxiv_id, verdict.notice_doi) == (work, ARXIV_ID, DOI)
    assert version_keys(paper) & index_keys(article())
    assert version_keys(article()) & index_keys(paper)


@pytest.mark.parametrize(
    "paper",
    [
        preprint(REWORDED),
        preprint(authors=("Brandvold, Tor",)),
        preprint(authors=()),
        preprint(year=1999),
        preprint(OTHER_TITLE, stated_dois=(DOI,)),
        preprint(f"{TITLE} II", stated_dois=(DOI,)),
        preprint(f"Comment on “{TITLE}”", stated_dois=(DOI,)),
    ],
)
def test_versions_are_not_linked_without_evidence(paper):
    assert decide(AS_PREPRINT, paper, article()).notice_doi is None
    assert decide(AS_PUBLISHED, paper, article()).pith_arxiv_id is None


def test_two_preprints_of_one_title_are_not_guessed_between():
    papers = (preprint(), preprint(arxiv_id="1409.9002"))
    assert decide(AS_PUBLISHED, article(), *papers).pith_arxiv_id is None


def test_the_reference_says_which_version_it_means():
    assert decide(cite(), preprint(), article()).work == article()
    assert decide(cite(rest="arXiv preprint, 2014."), preprint(), article()).work == preprint()


def test_a_stated_doi_is_wanted_until_its_title_can_be_checked():
    paper = preprint(stated_dois=(DOI,))
    verdict = decide(AS_PREPRINT, paper)
    assert (verdict.notice_doi, verdict.wanted_dois) == (None, (DOI,))
    assert decide(AS_PREPRINT, paper, unregistered=[DOI]).wanted_dois == ()


def test_a_printed_doi_that_an_agreeing_paper_states_is_evidence():
    paper, raw = preprint(stated_dois=(DOI,)), cite(rest=f"2015, doi:{DOI}.")
    verdict = decide(raw, paper)
    assert (verdict.work, verdict.resolver_source) == (paper, ResolverSource.DOI)
    assert (verdict.notice_doi, verdict.wanted_dois) == (DOI, (DOI,))

    untitled = article()._replace(title=None)
    verdict = decide(raw, paper, untitled)
    assert (verdict.work, verdict.pith_arxiv_id) == (untitled, ARXIV_ID)


def test_a_doi_that_only_a_disagreeing_paper_states_accuses_nobody():
    paper = preprint(OTHER_TITLE, authors=("Brandvold, Tor",), stated_dois=(DOI,))
    verdict = decide(cite(rest=f"2015, doi:{DOI}."), paper)
    assert (verdict.status, verdict.work) == ("unresolved", None)


def test_a_preprint_never_hides_the_published_work_that_a_reference_had():
    unsigned = article(authors=())
    assert decide(cite(), unsigned, preprint()).notice_doi == DOI
    printed_late = article(year=2021)
    verdict = decide(cite(rest="arXiv preprint."), printed_late, preprint())
    assert (verdict.work, verdict.described_works) == (preprint(), (printed_late,))
