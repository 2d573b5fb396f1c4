import pytest

from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource, Status
from resolvers.parsing import parse_reference
from resolvers.resolve import Reason
from tests.matching.library import BYLINE, TITLE, article, cite, decide, preprint

DOI = "10.5555/cdl.41.207"
ARXIV_ID = "1403.9001"
STRANGERS = ("Brandvold, Tor", "Oyelaran, Kemi")
OTHER_TITLE = "Nesting habits of arctic terns in a warming fjord"
UNRELATED = article(OTHER_TITLE, authors=STRANGERS, doi="10.5555/terns", page="9-18")


def test_an_agreeing_identifier_is_exact():
    verdict = decide(cite(rest=f"2015, doi:{DOI}."), article())
    assert (verdict.status, verdict.resolver_source) == (Status.VERIFIED_EXACT, ResolverSource.DOI)
    assert (verdict.reason, verdict.notice_doi) == (Reason.IDENTIFIER_AGREES, DOI)


def test_an_alias_leads_to_the_work_and_its_own_doi():
    work = article(aliases=("10.5555/old",))
    assert decide(Reference(doi="10.5555/old"), work).notice_doi == DOI


def test_arxivs_own_doi_is_an_arxiv_id():
    verdict = decide(Reference(doi=f"10.48550/arxiv.{ARXIV_ID}"), preprint())
    assert (verdict.resolver_source, verdict.wanted_dois) == (ResolverSource.ARXIV_ID, ())


@pytest.mark.parametrize(
    "title",
    [
        None,
        "[Online]",
        "In: Proceedings of the Shoreline Symposium",
        "M., L INDQVIST , P., AND M ARCHETTI , L",
        "https://example.org/papers/gravel-beaches",
    ],
)
def test_junk_beside_a_good_identifier_is_missing_evidence(title):
    verdict = decide(Reference(title=title, year=1403, arxiv_id=ARXIV_ID), preprint())
    assert (verdict.status, verdict.work) == (Status.VERIFIED_EXACT, preprint())


def test_a_retitled_preprint_is_the_same_paper():
    raw = cite("Sediment transport on shingle beaches", f"arXiv:{ARXIV_ID}v1, 2014.")
    verdict = decide(raw, preprint())
    assert (verdict.status, verdict.reason) == (Status.VERIFIED_FUZZY, Reason.IDENTIFIER_RETITLED)


def test_another_works_identifier_is_a_mismatch_and_links_nothing():
    held = preprint(OTHER_TITLE, authors=STRANGERS, stated_dois=(UNRELATED.doi,))
    for rest, work in ((f"arXiv:{ARXIV_ID}.", held), (f"doi:{UNRELATED.doi}", UNRELATED)):
        verdict = decide(cite(rest=rest), held, UNRELATED, article())
        assert (verdict.status, verdict.work) == (Status.METADATA_MISMATCH, work)
        assert (verdict.pith_arxiv_id, verdict.notice_doi) == (None, None)


def test_the_identifier_of_the_authors_other_paper_is_a_mismatch_only_on_proof():
    wrong = preprint(OTHER_TITLE)
    raw = cite(rest=f"arXiv:{ARXIV_ID}, 2014.")
    assert decide(raw, wrong).reason == Reason.IDENTIFIER_UNCONFIRMED
    assert decide(raw, wrong, preprint(arxiv_id="1403.9010")).status == Status.METADATA_MISMATCH
    # The article could be that preprint under another title.
    verdict = decide(raw, wrong, article())
    assert (verdict.work, verdict.unconfirmed) == (article(), ("year", "arxiv_id"))


@pytest.mark.parametrize(
    "reference",
    [
        Reference(title=OTHER_TITLE, year=2015, doi=DOI),
        Reference(title=TITLE, authors=("T. Brandvold", "K. Oyelaran"), doi=DOI),
        Reference(title=f"{TITLE} II", authors=("A. Okonkwo",), doi=DOI),
    ],
)
def test_one_disagreement_neither_verifies_nor_accuses(reference):
    verdict = decide(reference, article())
    assert (verdict.status, verdict.reason) == (Status.UNRESOLVED, Reason.IDENTIFIER_UNCONFIRMED)
    assert (verdict.work, verdict.notice_doi) == (None, None)


def test_the_doi_of_an_erratum_does_not_replace_the_article():
    erratum = article(f"Erratum: {TITLE}", doi="10.5555/erratum", page="902")
    assert decide(cite(rest="2015. doi:10.5555/erratum"), article(), erratum).work == article()


def test_a_wrong_doi_beside_a_right_arxiv_id_is_not_attached():
    raw = cite(rest=f"arXiv:{ARXIV_ID}, doi:{UNRELATED.doi}")
    verdict = decide(raw, preprint(), UNRELATED)
    assert (verdict.work, verdict.reason) == (preprint(), Reason.SECOND_IDENTIFIER_WRONG)
    assert verdict.notice_doi is None


def test_a_hyperlink_can_confirm_but_never_accuse():
    reference = parse_reference(f"{BYLINE}, in preparation.")
    assert decide(reference._replace(linked_doi=DOI), article()).work == article()
    stray = parse_reference(cite())._replace(linked_doi=UNRELATED.doi)
    assert decide(stray, article(), UNRELATED).work == article()
    assert decide(stray, unregistered=[UNRELATED.doi]).status == Status.UNRESOLVED
    assert decide(Reference(raw="Ibid.", linked_doi=DOI), article()).work is None
    assert decide(Reference(year=2015, linked_doi=DOI), article()).work is None


def test_a_right_hyperlink_does_not_hide_a_wrong_printed_doi():
    reference = parse_reference(cite())._replace(doi=UNRELATED.doi, linked_doi=DOI)
    assert decide(reference, article(), UNRELATED).status == Status.METADATA_MISMATCH


def test_identifiers_that_the_catalog_lacks_are_wanted_before_any_search():
    reference = parse_reference(cite(rest=f"2015, arXiv:{ARXIV_ID}, doi:{DOI}."))
    verdict = decide(reference)
    assert (verdict.status, verdict.searchable) == (Status.UNRESOLVED, False)
    assert (verdict.wanted_dois, verdict.wanted_arxiv_ids) == ((DOI,), (ARXIV_ID,))
    assert verdict.pith_arxiv_id == ARXIV_ID

    verdict = decide(reference, unregistered=[DOI, ARXIV_ID])
    assert (verdict.status, verdict.searchable) == (Status.MALFORMED_IDENTIFIER, True)
    assert (verdict.wanted_dois, verdict.wanted_arxiv_ids, verdict.pith_arxiv_id) == ((), (), None)


def test_nothing_is_wanted_that_could_not_change_the_verdict():
    reference = Reference(title=TITLE, doi=DOI, linked_doi="10.5555/next", arxiv_id="1403.9999")
    verdict = decide(reference, article(), preprint())
    assert (verdict.wanted_dois, verdict.wanted_arxiv_ids) == ((), ())


def test_a_malformed_identifier_still_links_the_work():
    reference = parse_reference(cite())._replace(malformed_identifier="doi:5555/cdl")
    verdict = decide(reference, article())
    assert (verdict.status, verdict.work) == (Status.MALFORMED_IDENTIFIER, article())
    assert verdict.notice_doi == DOI


def test_an_invented_doi_still_links_the_work():
    verdict = decide(cite(rest="2015. doi:10.7777/none"), article(), unregistered=["10.7777/none"])
    assert (verdict.reason, verdict.work) == (Reason.IDENTIFIER_UNREGISTERED, article())


def test_the_doi_of_another_part_is_a_mismatch_once_the_cited_part_is_found():
    second = article(f"{TITLE} II", doi="10.5555/second.part", page="220-231")
    verdict = decide(cite(f"{TITLE} II", f"2015. doi:{DOI}"), article(), second)
    assert (verdict.status, verdict.work) == (Status.METADATA_MISMATCH, article())
