"""Which cited works need attention, and the counts that sum a reference list up.

Every function takes a cited work as references.json holds it.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from enum import StrEnum, auto

from producer.details.cited_works import NOT_CHECKED
from producer.notices.summary import Standing
from producer.record.format import Json
from resolvers.model.states import VERIFIED, Status

# Not a state of the record format: an imported record's "verified" that no outside source supports.
OWN_TEXT = "own_text"

_FAULTY_IDENTIFIER = (Status.METADATA_MISMATCH, Status.MALFORMED_IDENTIFIER)


def no_longer_stands(cited: Json) -> bool:
    """Whether the work, or another that the entry names, is retracted, withdrawn or removed."""
    return bool(cited["no_longer_stands"] or cited["warnings"])


def has_notice(cited: Json) -> bool:
    return bool(cited["events"] or cited["warnings"])


def has_findings(cited: Json) -> bool:
    """Whether something printed is contradicted: a field, or an identifier."""
    return bool(cited["findings"]) or cited["status"] in _FAULTY_IDENTIFIER


def is_unmatched(cited: Json) -> bool:
    return not cited["matched"]


def lacks_fresh_check(cited: Json) -> bool:
    """Whether no source has answered for the work, or only too long ago."""
    return bool(cited["check"]["checked_at"] is None or cited["check"]["stale"])


def is_not_checked(cited: Json) -> bool:
    return bool(cited["standing"] == NOT_CHECKED)


def shown_state(cited: Json) -> str:
    status: str = cited["status"]
    return OWN_TEXT if status in VERIFIED and not cited["matched"] else status


def worst_standing(cited: Json) -> Standing:
    """The most serious standing among the work's own and those that its warnings report."""
    standings = [Standing(warning["standing"]) for warning in cited["warnings"]]
    own = Standing(cited["standing"]) if cited["events"] else Standing.NONE
    return min([own, *standings], key=lambda standing: standing.rank)


# The kinds that `resolve --fail-on` takes.
FAULTS: dict[str, Callable[[Json], bool]] = {
    "retracted": no_longer_stands,
    "findings": has_findings,
    "unresolved": is_unmatched,
    "unchecked": lacks_fresh_check,
}


class Group(StrEnum):
    """The headings under which cited works are listed, the most serious first."""

    NO_LONGER_STANDING = auto()
    OTHER_NOTICES = auto()
    FINDINGS = auto()
    UNMATCHED = auto()
    MATCHED = auto()

    @property
    def heading(self) -> str:
        return _HEADINGS[self]


_HEADINGS = {
    Group.NO_LONGER_STANDING: "Retracted, withdrawn or removed",
    Group.OTHER_NOTICES: "Other notices",
    Group.FINDINGS: "Text and work differ",
    Group.UNMATCHED: "Not matched",
    Group.MATCHED: "Matched",
}


def group_of(cited: Json) -> Group:
    """The first heading that applies."""
    if no_longer_stands(cited):
        return Group.NO_LONGER_STANDING
    if has_notice(cited):
        return Group.OTHER_NOTICES
    if has_findings(cited):
        return Group.FINDINGS
    return Group.UNMATCHED if is_unmatched(cited) else Group.MATCHED


class Summary:
    """A reference list, counted and sorted by what needs attention."""

    def __init__(self, cited_works: Iterable[Json]) -> None:
        self.cited_works = works = list(cited_works)
        self.entries = sum(cited["part"] == 1 for cited in works)
        self.matched = sum(cited["matched"] for cited in works)
        counts = Counter(map(shown_state, works))
        self.states: dict[str, int] = {status.value: counts[status] for status in Status}
        if counts[OWN_TEXT]:
            self.states[OWN_TEXT] = counts[OWN_TEXT]

        self.with_notices = sorted(filter(has_notice, works), key=_seriousness)
        self.with_findings = list(filter(has_findings, works))

        # These three add up to the number of cited works.
        self.with_events = sum(bool(cited["events"]) for cited in works)
        self.not_checked = sum(map(is_not_checked, works))
        self.no_event = len(works) - self.with_events - self.not_checked

        checks = [cited["check"] for cited in works if cited["check"]["checked_at"]]
        # The list as a whole is only as fresh as its oldest check.
        self.checked_at: str | None = min((check["checked_at"] for check in checks), default=None)
        self.stale = sum(check["stale"] for check in checks)

    @property
    def groups(self) -> dict[Group, list[Json]]:
        """Each cited work once, under its heading. Empty groups are left out."""
        members: dict[Group, list[Json]] = {group: [] for group in Group}
        without_notice = (cited for cited in self.cited_works if not has_notice(cited))
        for cited in (*self.with_notices, *without_notice):
            members[group_of(cited)].append(cited)
        return {group: works for group, works in members.items() if works}

    @property
    def most_serious_first(self) -> list[Json]:
        return [cited for works in self.groups.values() for cited in works]


def _seriousness(cited: Json) -> int:
    return worst_standing(cited).rank
