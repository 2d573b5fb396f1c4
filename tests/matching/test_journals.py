"""Journals and conferences under their many names, and references that print no title."""

import pytest

from resolvers.matching.compare.venue import VenueLevel, compare_venues
from resolvers.model.reference import Reference
from resolvers.resolve import Reason
from resolvers.text.journals import _spelling, full_journal_name
from resolvers.text.word_lists import read_word_list
from tests.matching.library import TEAM, article, decide

APJ = "The Astrophysical Journal"
ICML = "Proceedings of the 38th International Conference on Machine Learning, ICML 2021, Virtual"


@pytest.mark.parametrize(
    ("printed", "held"),
    [
        ("ApJ", APJ),
        ("apj", "Astrophys. J."),
        ("A&A", "Astronomy and Astrophysics"),
        ("ARA&A", "Annual Review of Astronomy and Astrophysics"),
        ("PhRvD", "Physical Review D"),
        ("Phys.Rev. D", "Physical Review D: Particles and Fields"),
        ("JCTC", "Journal of Chemical Theory and Computation"),
        ("JFlMe", "Journal of Fluid Mechanics"),
        ("jfm", "Journal of Fluid Mechanics"),
        ("Nucl. Phys.", "Nuclear Physics B"),
        ("J. Phys. A", "Journal of Physics A: Mathematical and General"),
        ("Phys. Rept.", "Physics Reports"),
        ("NIPS", "Advances in Neural Information Processing Systems 30"),
        ("Proc. Int. Conf. Mach. Learn.", ICML),
        ("Proceedings of the European Conference on Object-Oriented Programming", "ECOOP"),
        (
            "ACL",
            "Annual Meeting of the Association for Computational Linguistics and the 7th "
            "International Joint Conference on Natural Language Processing",
        ),
        ("Workshop on Gravel Transport (GRAVEL)", "GRAVEL"),
    ],
)
def test_two_names_of_one_venue(printed, held):
    assert compare_venues(printed, held) is VenueLevel.SAME


@pytest.mark.parametrize(
    ("printed", "held"),
    [
        ("AJ", APJ),
        ("ApJS", APJ),
        ("ApJL", APJ),
        ("A&AS", "Astronomy & Astrophysics"),
        ("Phys. Rev. Lett.", "Physical Review E"),
        ("Phys. Rev. Lett.", "Physical Review"),
        ("Phys. Rev. C", "Physical Review D"),
        ("Chem. Phys. Lett.", "Chemical Physics"),
        ("J. Shore Res. A", "Journal of Shore Research B"),
        ("Nature", "Nature Physics"),
        ("ICLR", ICML),
        ("Symposium on Tidal Flats", ICML),
        ("International Conference on Computer Vision", "CVPR"),
    ],
)
def test_two_venues(printed, held):
    assert compare_venues(printed, held) is VenueLevel.DIFFERENT


@pytest.mark.parametrize(
    ("printed", "held"),
    [
        ("ACM SIGPLAN Notices", "PLDI"),
        ("PMLR", ICML),
        ("ICML Workshop on Gravel", ICML),
        ("Workshop on Beach Imaging", "CVPR Workshops"),
        ("Symposium on Tidal Flats", "SHORE"),
        ("Quay Publishing", "Coastal Dynamics Letters"),
        ("arXiv preprint", ICML),
    ],
)
def test_names_that_neither_agree_nor_disagree(printed, held):
    assert compare_venues(printed, held) is VenueLevel.UNKNOWN


def test_no_listed_name_belongs_to_two_journals():
    for line in read_word_list("journals"):
        names = line.split(" | ")
        assert {full_journal_name(name) for name in names} == {names[0]}
        assert all(map(_spelling, names))


@pytest.mark.parametrize(
    ("printed", "venue", "page", "found"),
    [
        ("ApJ, 41, 207", APJ, "207-219", True),
        ("ApJ, 41, L207", APJ, "207-219", False),
        ("ApJ, 41, 207", APJ, "L207-L210", False),
        ("ApJ, 41, L207", f"{APJ} Letters", "L207", True),
        ("ApJL, 41, L207", APJ, "L207-L210", True),
        ("ApJL, 41, 207", f"{APJ} Letters", "L207", True),
        ("ApJL, 41, 207", APJ, "207-219", False),
        ("ApJS, 41, 207", APJ, "207-219", False),
        ("A&A, 41, 207", "Astronomy & Astrophysics", "A207", True),
        ("A&A, 41, L207", "Astronomy & Astrophysics", "A207", False),
    ],
)
def test_letters_and_supplements_are_their_own_series(printed, venue, page, found):
    verdict = decide(f"Okonkwo, A., et al. 2015, {printed}", article(venue=venue, page=page))
    assert (verdict.reason is Reason.VOLUME_AND_PAGE) is found


def test_the_short_name_that_the_catalog_gives_is_known():
    raw = "A. Okonkwo et al., Kustd. Brev 41, 207 (2015)."
    assert decide(raw, article()).work is None
    assert decide(raw, article(short_venues=("Kustd. Brev",))).reason is Reason.VOLUME_AND_PAGE


def test_a_journals_name_is_no_title():
    work = article(venue="Estuarine and Coastal Sediment Research")
    reference = Reference(title=work.venue, authors=TEAM, year=2015, volume="41", page="207")
    assert decide(reference, work).reason is Reason.VOLUME_AND_PAGE


def test_two_works_on_one_page_are_a_tie_and_two_entries_for_one_are_not():
    raw = "A. Okonkwo et al., Coastal Dyn. Lett. 41, 207 (2015)."
    neighbour = article("Care of retired tide gauges", doi="10.5555/gauges")
    assert decide(raw, article(), neighbour).reason is Reason.TIE
    assert decide(raw, article(), article(doi="10.5555/copy")).work == article()


def test_a_collaboration_and_its_members_stand_for_each_other():
    members = tuple(f"Member{'x' * number}, A." for number in range(25))
    by_name = "SHORE Collaboration, Coastal Dyn. Lett. 41, 207 (2015)."
    assert decide(by_name, article(authors=members)).reason is Reason.VOLUME_AND_PAGE
    assert decide(by_name, article()).work is None
    by_member = "A. Okonkwo et al., Coastal Dyn. Lett. 41, 207 (2015)."
    assert decide(by_member, article(authors=("SHORE Collaboration", *TEAM))).work
