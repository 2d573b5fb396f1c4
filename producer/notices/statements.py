"""What a source last said in one of its records, and which of the events in it count now.

A source's record reaches us live (a feed or a look-up), in a file, or quoted by an imported
record. The last statement of each route is kept, so the order of arrival does not matter as long
as the source dates its records.
"""

from collections.abc import Collection, Mapping
from enum import StrEnum, auto
from typing import NamedTuple

from producer.notices.events import Event
from producer.notices.remarks import Code


class Route(StrEnum):
    LIVE = auto()
    FILE = auto()
    QUOTED = auto()


class Statement(NamedTuple):
    """One reading of one record of a source."""

    route: Route
    # When the source last changed the record, by its own clock: `Work.updated`.
    dated: str | None
    read_at: int
    events: frozenset[Event] = frozenset()
    # For a Crossref notice: the works that it is about, and all that any reading of it has named.
    targets: frozenset[str] = frozenset()
    ever_targets: frozenset[str] = frozenset()


def is_later(one: str | None, other: str | None) -> bool:
    """Whether the source's own dates show that one record is the later."""
    return bool(one and other and one > other)


def keep_latest(held: Statement | None, offered: Statement) -> Statement:
    """Which of two statements of one route is kept."""
    if held is None:
        return offered
    if offered.route is Route.QUOTED:
        read_at = max(held.read_at, offered.read_at)
        return held._replace(read_at=read_at, events=held.events | offered.events)
    if offered.route is Route.FILE and not offered.events:
        # A file may simply leave notices out, so its silence counts only if it is surely later.
        latest = offered if is_later(offered.dated, held.dated) else held
    else:
        latest = held if is_later(held.dated, offered.dated) else offered
    return latest._replace(ever_targets=held.ever_targets | offered.ever_targets)


def current_statement(by_route: Mapping[Route, Statement]) -> Statement:
    """What the record says now, from all its routes. In doubt, every event is kept."""
    live, file, quoted = map(by_route.get, (Route.LIVE, Route.FILE, Route.QUOTED))
    if live and file:
        current = _live_or_file(live, file)
        current = current._replace(ever_targets=live.ever_targets | file.ever_targets)
    else:
        current = live or file or by_route[Route.QUOTED]
    if quoted and not (live and live.read_at > quoted.read_at):
        return current._replace(events=current.events | quoted.events)
    return current


def mirrored_notice(event: Event) -> str | None:
    """The notice, if the event only repeats on a paper's record what that notice says."""
    is_own = event.subject == event.origin and event.notice_doi != event.origin
    return event.notice_doi if is_own and not _has(event, Code.READ_IN_REVERSE) else None


def is_disowned(event: Event, paper: Statement, notice: Statement, names: Collection[str]) -> bool:
    """Whether the notice has since been pointed away from the paper, which has these DOIs."""
    if not notice.targets.isdisjoint(names) or is_later(paper.dated, notice.dated):
        return False
    from_watch = _has(event, Code.LISTED_BY_RETRACTION_WATCH)
    if not notice.ever_targets.isdisjoint(names):
        # Crossref's files may lack the links that come from Retraction Watch.
        return notice.route is Route.LIVE or not from_watch
    # We never saw the notice name this paper, so only the dates can show a correction.
    return bool(notice.targets) and not from_watch and is_later(notice.dated, paper.dated)


def _live_or_file(live: Statement, file: Statement) -> Statement:
    if not file.events or is_later(live.dated, file.dated):
        return live
    if is_later(file.dated, live.dated):
        if any(_has(event, Code.LISTED_BY_RETRACTION_WATCH) for event in file.events):
            return file
        from_watch = {e for e in live.events if _has(e, Code.LISTED_BY_RETRACTION_WATCH)}
        return file._replace(events=file.events | from_watch)
    if live.read_at > file.read_at:
        return live
    return live._replace(events=live.events | file.events, targets=live.targets | file.targets)


def _has(event: Event, code: Code) -> bool:
    return any(remark.code is code for remark in event.remarks)
