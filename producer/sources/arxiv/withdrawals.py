"""Tells from a paper's versions and comments whether it was withdrawn from arXiv.

There are three signs: the source type "I", a size of 0kb, and the comments. The type settles it.
The other two settle it together, as a tiny file also prints as 0kb and comments may speak of
another paper. One of them alone is reported as a doubt, so that the paper is not called clean.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from producer.notices.events import Event, EventType, arxiv_event

# "This paper has been withdrawn", "arXiv admin note: This version has been removed".
_MENTIONS_WITHDRAWAL = re.compile(r"withdr[ae]w|retract|been removed", re.IGNORECASE)
# "Withdrawn by the authors", "This paper has been withdrawn"; not "replaces our withdrawn note".
_SAYS_WITHDRAWN = re.compile(
    r"^\W*(?:(?:the )?(?:paper|article|manuscript) (?:is |has been )?)?(?:withdrawn|retracted)\b"
    r"|\bthis (?:\w+ )?(?:is|was|has been) (?:withdrawn|retracted)\b"
    r"|\b(?:withdraw|withdrawn|withdrew|retract) this\b",
    re.IGNORECASE,
)


class Version(NamedTuple):
    number: int
    # As 2024-03-04.
    day: str | None
    is_empty: bool
    is_flagged: bool


def mentions_withdrawal(comments: object) -> bool:
    return type(comments) is str and _MENTIONS_WITHDRAWAL.search(comments) is not None


def withdrawal_events(
    paper_id: str, versions: Sequence[Version], comments: str | None
) -> tuple[Event, ...]:
    """An event for each version that withdraws the paper or brings it back, or for a doubt."""
    changes: list[tuple[EventType, Version]] = []
    withdrawn = False
    for version in versions:
        # The comments are those of the latest version.
        is_explained = version is versions[-1] and mentions_withdrawal(comments)
        withdraws = version.is_flagged or (version.is_empty and version.number > 1 and is_explained)
        if withdraws and not withdrawn:
            changes.append((EventType.WITHDRAWAL, version))
            withdrawn = True
        elif withdrawn and not withdraws and not version.is_empty:
            changes.append((EventType.REINSTATEMENT, version))
            withdrawn = False
    if versions and not withdrawn and _is_doubtful(versions[-1], comments, bool(changes)):
        changes.append((EventType.OTHER, versions[-1]))

    events = []
    for position, (kind, version) in enumerate(changes, 1):
        still_holds = position == len(changes) and kind is not EventType.REINSTATEMENT
        quoted = comments if still_holds else None
        events.append(arxiv_event(paper_id, kind, version.number, version.day, quoted))
    return tuple(events)


def _is_doubtful(latest: Version, comments: str | None, was_brought_back: bool) -> bool:
    if latest.is_empty and (latest.number > 1 or mentions_withdrawal(comments)):
        return True
    # Authors who bring a paper back often leave the old comments as they were.
    return not was_brought_back and _SAYS_WITHDRAWN.search(comments or "") is not None
