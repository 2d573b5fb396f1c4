"""Things that repeat a work's title and authors, and are not that work."""

import pytest

from resolvers.model.kinds import WorkKind
from resolvers.model.states import Status
from resolvers.resolve import Reason
from tests.matching.library import BYLINE, TEAM, TITLE, article, cite, decide, preprint

AS_BOOK = f"{BYLINE}. {TITLE}. Quay Press, Bergen, 2015."
AS_THESIS = f"A. Okonkwo. {TITLE}. PhD thesis, University of Bergen, 2015."
AS_SOFTWARE = f"{BYLINE} (2015). {TITLE} (Version 3.2) [Computer software]. Zenodo."
BARE = f"{BYLINE}. {TITLE}, 2015."


def unpaged(kind, **fields):
    fields = {"venue": None, "volume": None, "page": None, "doi": f"10.5555/{kind}"} | fields
    return article(kind=kind, **fields)


THESIS = unpaged(WorkKind.THESIS, authors=TEAM[:1])
REVIEW = article(page="1054-1054", kind=WorkKind.ARTICLE)


@pytest.mark.parametrize(
    ("raw", "work"),
    [
        (AS_BOOK, REVIEW),
        (AS_BOOK, article()),
        (BARE, REVIEW),
        (AS_THESIS, article()),
        (AS_THESIS, preprint()),
        (AS_SOFTWARE, article()),
        (cite(), THESIS),
        (f"A. Okonkwo. {TITLE}, 2015.", THESIS),
        (BARE, unpaged(WorkKind.DATASET)),
        (BARE, unpaged(WorkKind.PEER_REVIEW)),
        (cite(rest="Coastal Dyn. Lett. 41, 207 (2015)."), unpaged(WorkKind.BOOK)),
    ],
)
def test_another_kind_of_thing_is_not_the_cited_work(raw, work):
    verdict = decide(raw, work)
    assert (verdict.status, verdict.reason) == (Status.UNRESOLVED, Reason.OTHER_KIND)


@pytest.mark.parametrize(
    ("raw", "work"),
    [
        (AS_BOOK, unpaged(WorkKind.BOOK)),
        (AS_THESIS, THESIS),
        (AS_THESIS, preprint(authors=TEAM[:1])),
        (AS_SOFTWARE, unpaged(WorkKind.SOFTWARE, version="v3.2.0")),
        (cite(rest="Coastal Dyn. Lett. 41, 1054 (2015)."), REVIEW),
    ],
)
def test_each_kind_is_found_when_it_is_cited(raw, work):
    assert decide(raw, work).work == work


def test_a_bare_reference_means_the_article_and_not_its_data():
    assert decide(BARE, unpaged(WorkKind.DATASET), article()).work == article()


def test_the_doi_of_a_review_does_not_verify_the_book():
    raw = f"{AS_BOOK} doi:{REVIEW.doi}"
    assert decide(raw, REVIEW).reason is Reason.IDENTIFIER_UNCONFIRMED
    assert decide(raw, REVIEW, unpaged(WorkKind.BOOK)).status is Status.METADATA_MISMATCH


def test_another_release_of_a_program():
    older = unpaged(WorkKind.SOFTWARE, version="2.0")
    assert decide(AS_SOFTWARE, older).reason is Reason.OTHER_EDITION


@pytest.mark.parametrize(
    ("volume", "found"), [("Vol. 2", False), ("vol. II", False), ("Vol. 1", True)]
)
def test_another_volume_of_a_set(volume, found):
    raw = f"{BYLINE}. {TITLE}, {volume}. Quay Press, Bergen, 2015."
    assert (decide(raw, unpaged(WorkKind.BOOK, volume="1")).work is not None) is found
