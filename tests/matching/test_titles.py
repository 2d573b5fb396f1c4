import pytest

from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource, Status
from resolvers.resolve import Reason, Thresholds, resolve
from tests.matching.library import BYLINE, TEAM, TITLE, Library, article, cite, decide, preprint


def test_whole_title_and_authors_are_exact():
    verdict = decide(cite(), article())
    assert (verdict.status, verdict.reason) == (Status.VERIFIED_EXACT, Reason.TITLE_AND_AUTHORS)
    assert verdict.resolver_source == ResolverSource.RAW_FALLBACK
    assert verdict.notice_doi == "10.5555/cdl.41.207"
    assert not verdict.searchable


def test_a_title_found_among_arxiv_papers_is_credited_to_local_arxiv():
    verdict = decide(cite(rest="preprint, 2014."), preprint())
    assert verdict.resolver_source == ResolverSource.LOCAL_ARXIV
    assert verdict.pith_arxiv_id == "1403.9001"


@pytest.mark.parametrize(
    "title",
    [
        "Sediment trans- port under breaking waves on gravel beaches",
        "Sedimenttransportunderbreakingwaves on gravel beaches",
        "SEDIMENT TRANSPORT UNDER BREAKING WAVES ON GRAVEL BEACHES",
        "Sedimant transport under breaking waves on gravel beaches",
        "Sedimant transport under breaking waves on gravel beeches",
        "Sediment transport under the breaking wave on gravel beaches",
    ],
)
def test_damage_to_a_title_does_not_hide_the_work(title):
    assert decide(cite(title), article()).work == article()


def test_the_match_does_not_depend_on_the_parser():
    assert decide(Reference(raw=cite()), article()).status == Status.VERIFIED_EXACT
    wrong = Reference(raw=cite(), title="Coastal Dyn. Lett.", authors=("A. Okonkwo",))
    assert decide(wrong, article()).work == article()


def test_the_threshold_bounds_what_counts_as_damage():
    damaged = Reference(title=TITLE.replace("Sediment", "Sedimant"), year=2015)
    assert resolve([damaged], Library(article()))[0].reason == Reason.DISTINCTIVE_TITLE
    assert resolve([damaged], Library(article()), Thresholds(99))[0].work is None


@pytest.mark.parametrize(
    ("cited", "held"),
    [
        ("Shingle", "Shingle: A Model of Gravel Beaches"),
        ("Shingle: A Model of Gravel Beaches", "Shingle"),
        (TITLE, f"{TITLE} (Extended Abstract)"),
    ],
)
def test_a_dropped_subtitle_is_missing_evidence(cited, held):
    verdict = decide(cite(cited), article(held))
    assert (verdict.status, verdict.reason) == (Status.VERIFIED_FUZZY, Reason.PARTIAL_TITLE)


def test_a_separate_subtitle_and_a_retraction_label_are_understood():
    work = article("RETRACTED: Shingle", subtitle="A Model of Gravel Beaches")
    assert decide(cite("Shingle: a model of gravel beaches"), work).status == Status.VERIFIED_EXACT


@pytest.mark.parametrize(
    ("cited", "held"),
    [
        (f"{TITLE} II", f"{TITLE} I"),
        (f"{TITLE}. II", TITLE),
        (TITLE, f"{TITLE}. Part 2"),
        (f"{TITLE}. 2", f"{TITLE}. 1"),
        ("Heron 3 technical report", "Heron 2 technical report"),
        ("Search for heavy neutrinos at 13 TeV", "Search for heavy neutrinos at 8 TeV"),
        ("Measurement of the Z boson mass in decays", "Measurement of the W boson mass in decays"),
        (f"Corrigendum to {TITLE}", TITLE),
        (TITLE, f"Erratum: {TITLE}"),
        (TITLE, f"Reply to comment on “{TITLE}”"),
        (TITLE, f"{TITLE}: Reply"),
        ("Gravel beaches: the role of storms", "Gravel beaches: a laboratory flume study"),
        ("Storms, tides and the shape of gravel beaches", "The shape of gravel beaches"),
        ("Sediment transport under ice on polar beaches", TITLE),
    ],
)
def test_another_paper_by_the_same_authors_is_not_the_cited_one(cited, held):
    verdict = decide(cite(cited), article(held))
    assert (verdict.status, verdict.work) == (Status.UNRESOLVED, None)


@pytest.mark.parametrize(
    ("cited", "held"), [("Asynchronous", "Synchronous"), ("Hypertonic", "Hypotonic")]
)
def test_an_opposite_is_not_a_typing_error(cited, held):
    rest = " solutions in the design of wave flumes"
    assert decide(Reference(title=held + rest, year=2015), article(held + rest)).work
    assert not decide(Reference(title=cited + rest, year=2015), article(held + rest)).work


def test_the_cited_part_is_chosen_among_a_series():
    parts = [
        article(f"{TITLE}. {part}", doi=f"10.5555/{part}", page=page)
        for part, page in (("I", "10-19"), ("II", "20-29"), ("III", "30-39"))
    ]
    assert decide(cite(f"{TITLE}. II"), *parts).work == parts[1]


def test_a_reworded_title_needs_the_pages_or_a_whole_team():
    reworded = "Sediment motion under plunging waves on gravel beaches"
    placed = decide(cite(reworded, "Coastal Dyn. Lett. 41, 207 (2015)."), article())
    assert (placed.status, placed.reason) == (Status.VERIFIED_FUZZY, Reason.REWORDED_TITLE)
    assert decide(cite(reworded), article()).work is None

    team = (*TEAM, "Nakagawa, Ren")
    byline = "A. Okonkwo, P. Lindqvist, L. Marchetti, and R. Nakagawa"
    retitled = cite(TITLE.replace("transport", "motion"), "arXiv preprint, 2014.", byline)
    assert decide(retitled, preprint(authors=team)).reason == Reason.REWORDED_TITLE
    assert decide(retitled, preprint(authors=team, year=2013)).work is None


def test_a_generic_title_needs_its_pages():
    preface = article("Preface", page="12-13")
    assert decide(cite("Preface"), preface).reason == Reason.GENERIC_TITLE
    assert decide(cite("Preface", "Coastal Dyn. Lett. 41, 12 (2015)."), preface).work == preface


@pytest.mark.parametrize(
    ("author", "title", "other"),
    [
        ("Соколова", "Перенос наносов на галечных пляжах", "Устойчивость склонов при паводке"),
        ("阚", "砾石海滩破碎波作用下的泥沙输运", "高原河流冰期水温的年际变化"),
    ],
)
def test_titles_in_other_scripts(author, title, other):
    work = article(title, authors=(author,))
    assert decide(Reference(title=title, authors=(author,), year=2015), work).work == work
    assert decide(Reference(title=other, authors=(author,), year=2015), work).work is None


def test_without_authors_only_a_distinctive_title_of_the_right_year_will_do():
    verdict = decide(Reference(title=TITLE, year=2015), article())
    assert (verdict.status, verdict.reason) == (Status.VERIFIED_FUZZY, Reason.DISTINCTIVE_TITLE)
    assert decide(Reference(title=TITLE, year=2014), article()).work is None
    short = Reference(title="Gravel beaches", year=2015)
    assert decide(short, article("Gravel beaches")).reason == Reason.TOO_LITTLE_EVIDENCE


@pytest.mark.parametrize(
    "title",
    [
        f"{TITLE}.Coastal Dynamics Letters, 41:207–219, 2015",
        "Sedimenttransportunderbreak- ing waves on gravel beaches,",
    ],
)
def test_a_supplied_title_may_be_untidy(title):
    assert decide(Reference(title=title, year=2015), article()).work == article()


def test_a_title_quoted_inside_another_is_not_cited():
    study = Reference(title=f"A reproduction study of “{TITLE}”", year=2015)
    assert decide(study, article()).work is None


def test_a_title_crowded_with_namesakes_is_found_by_its_first_author():
    crowd = [article(authors=(f"Name{n}x, A.",), doi=f"10.5555/{n}") for n in range(250)]
    assert decide(f"{BYLINE}. {TITLE}. 2015.", article(), *crowd).work == article()


def test_a_long_title_cut_off_at_its_end_is_found():
    verdict = decide(cite(), article(f"{TITLE} during the winter storms of a decade"))
    assert (verdict.status, verdict.reason) == (Status.VERIFIED_FUZZY, Reason.REWORDED_TITLE)
