from itertools import permutations

import pytest

from producer.notices.summary import Standing, standing


def event(kind, date=None, source="crossref", notice_doi=None, reason=None):
    return {
        "type": kind,
        "date": date,
        "source": source,
        "notice_doi": notice_doi,
        "reason": reason,
    }


WATCH = "retraction_watch"
RETRACTED = event("retraction", "2020-05-01")
REINSTATED = event("reinstatement", "2021-01-01", WATCH)
REPLACED = event(
    "retraction", "2020-05-01", WATCH, "10.5555/n1", "Error in Data;Retract and Replace"
)

CASES = {
    "no event": ([], Standing.NONE),
    "only a correction": ([event("correction", "2020-01-01")], Standing.CORRECTED),
    "only a concern": ([event("expression_of_concern")], Standing.EXPRESSION_OF_CONCERN),
    "only a removal": ([event("removal")], Standing.REMOVED),
    "only an addendum": ([event("other")], Standing.OTHER),
    "only an undated flag": ([event("retraction", source="openalex")], Standing.RETRACTED),
    "corrected, then retracted": (
        [event("correction", "2019-01-01"), RETRACTED],
        Standing.RETRACTED,
    ),
    "retracted, then corrected": (
        [RETRACTED, event("correction", "2022-01-01")],
        Standing.RETRACTED,
    ),
    "retracted, then reinstated": ([RETRACTED, REINSTATED], Standing.REINSTATED),
    "reinstated the same day": (
        [RETRACTED, event("reinstatement", "2020-05-01", WATCH)],
        Standing.REINSTATED,
    ),
    "only the reinstatement is left": ([REINSTATED], Standing.REINSTATED),
    "retracted again": (
        [RETRACTED, REINSTATED, event("retraction", "2021-01-02")],
        Standing.RETRACTED,
    ),
    "a stale flag after a reinstatement": (
        [event("retraction", source="openalex"), REINSTATED],
        Standing.REINSTATED,
    ),
    "a reinstatement that cannot be shown to be later": (
        [RETRACTED, event("reinstatement", None, WATCH)],
        Standing.RETRACTED,
    ),
    "a concern after a reinstatement": (
        [RETRACTED, REINSTATED, event("expression_of_concern", "2022-01-01")],
        Standing.EXPRESSION_OF_CONCERN,
    ),
    "a journal does not reinstate a preprint": (
        [event("withdrawal", "2019-01-01", "arxiv"), RETRACTED, REINSTATED],
        Standing.WITHDRAWN,
    ),
    "replaced": ([REPLACED], Standing.RETRACTED_AND_REPLACED),
    "replaced, dated later by another source": (
        [REPLACED, event("retraction", "2020-05-09", notice_doi="10.5555/n1")],
        Standing.RETRACTED_AND_REPLACED,
    ),
    "the replacement retracted by another notice": (
        [REPLACED, event("retraction", "2023-01-01", notice_doi="10.5555/n2")],
        Standing.RETRACTED,
    ),
    "the replacement retracted in the same source": (
        [REPLACED, event("retraction", "2023-01-01", WATCH)],
        Standing.RETRACTED,
    ),
    "a correction that speaks of replacing": (
        [REPLACED | {"type": "correction"}],
        Standing.CORRECTED,
    ),
}


@pytest.mark.parametrize(("events", "expected"), CASES.values(), ids=CASES)
def test_standing_in_any_order(events, expected):
    assert {standing(order) for order in permutations(events)} == {expected}


def test_labels_run_from_the_most_serious():
    assert [member.label for member in sorted(Standing, key=lambda member: member.rank)] == [
        "retracted",
        "retracted and replaced",
        "withdrawn",
        "removed",
        "expression of concern",
        "reinstated",
        "corrected",
        "other",
        "none",
    ]
