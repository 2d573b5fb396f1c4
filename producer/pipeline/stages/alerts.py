"""Telling the operator about cited works that no longer stand."""

from typing import NamedTuple

from producer.notices.events import EventType
from producer.notices.standing import CitedWork, standing_notice
from producer.notices.summary import Standing, standing
from producer.pipeline.run import Run
from producer.store.notices.events import citing_references, take_unreported
from producer.store.notices.evidence import read_evidence

_TAKEN_BACK = (EventType.RETRACTION.value, EventType.WITHDRAWAL.value, EventType.REMOVAL.value)


class NewlyRetracted(NamedTuple):
    # A DOI or an arXiv id; the work_id of a work with neither.
    subject: str
    title: str | None
    standing: Standing
    # Each citing paper with the reference_index.
    cited_by: list[tuple[str, int]]


def newly_retracted(run: Run) -> list[NewlyRetracted]:
    with run.database.write() as connection:
        cited = citing_references(connection, take_unreported(connection, _TAKEN_BACK))
        works = {subject: CitedWork("", None, 0, subject, None) for subject in cited}
        evidence = read_evidence(connection, works.values())
    found = []
    for subject, citations in sorted(cited.items()):
        now = standing(standing_notice(works[subject], evidence)["events"])
        if now.rank <= Standing.REMOVED.rank:
            citing = sorted((paper, index) for paper, index, _ in citations)
            found.append(NewlyRetracted(subject, citations[0][2], now, citing))
    return found
