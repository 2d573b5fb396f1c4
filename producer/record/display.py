"""Which observations a record displays, and in what order."""

from collections.abc import Sequence
from enum import IntEnum, auto

from producer.notices.standing import find_standing
from producer.record.facts import Facts, ObservationRow, Row
from producer.record.format import CAP
from producer.record.importing.kept_works import kept_work
from producer.record.parts import cited_work
from resolvers.model.states import Status


class Priority(IntEnum):
    """Who gets a place when a paper cites more works than a record can display."""

    NO_LONGER_STANDS = auto()
    OTHER_EVENT = auto()
    WRONG_IDENTIFIER = auto()
    ORDINARY = auto()


def in_order(rows: Sequence[Row]) -> list[Row]:
    """Oldest citing paper first, and within a paper as printed: the order of a row's fields."""
    return sorted(rows)


def displayed_outbound(facts: Facts, rows: Sequence[Row]) -> list[Row]:
    """At most `CAP` of a paper's references, chosen so that the cap hides no warning."""
    printed = in_order(rows)
    if len(printed) <= CAP:
        return printed
    # The sort is stable, so the earliest come first within each priority.
    ranked = sorted(printed, key=lambda row: _priority(facts, ObservationRow._make(row)))
    return in_order(ranked[:CAP])


def _priority(facts: Facts, row: ObservationRow) -> Priority:
    if row.status == Status.METADATA_MISMATCH:
        return Priority.WRONG_IDENTIFIER
    work = None if row.work is None else facts.works[row.work]
    if row.kept_work:
        work = kept_work(row.kept_work, row.own_work_id, row.title, row.year)
    found = find_standing(work and cited_work(work, row.notice_subject), facts.evidence)
    if found.events:
        return (
            Priority.NO_LONGER_STANDS if found.standing.no_longer_stands else Priority.OTHER_EVENT
        )
    if row.status == Status.MALFORMED_IDENTIFIER:
        return Priority.WRONG_IDENTIFIER
    return Priority.ORDINARY
