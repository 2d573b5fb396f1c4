"""The change log in words: the alerts of `refresh`, and the lines of `changes`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from producer import times
from producer.cli.terminal import say
from producer.notices.changes import Change, ChangeKind, CitingEntry
from producer.notices.mentions import MentionKind, spell_subject
from producer.notices.summary import Standing
from producer.pipeline.stages.alerts import WorkAlert

_CITING_SHOWN = 50
# A first bulk load meets thousands of retracted works, and cron would mail them all.
_WORKS_SHOWN = 100
_HOW_NAMED = {
    None: "cited by",
    MentionKind.PRINTED: "its identifier is printed in",
    MentionKind.LINKED: "linked from",
    MentionKind.DESCRIBED: "described in",
}


def print_alerts(alerts: Sequence[WorkAlert]) -> None:
    say(_alert_lines(alerts))


def change_lines(changes: Iterable[Change]) -> Iterator[str]:
    for change in changes:
        when, details = times.spell_seconds(change.logged_at), change.details
        if change.kind is ChangeKind.VERDICT_CHANGED:
            old, new = _decision(details["old"]), _decision(details["new"])
            yield f"{when}  Verdict of {_place(change.cited_by[0])}: {old} -> {new}"
            continue
        work = _work(change.subject or "", details["title"])
        if change.kind is ChangeKind.CITES_RETRACTED:
            yield f"{when}  Newly cited, and {Standing(details['standing']).label}: {work}"
        else:
            yield f"{when}  {_event(change)}: {work}"
        yield from _citing(change.cited_by)


def _alert_lines(alerts: Sequence[WorkAlert]) -> Iterator[str]:
    """Works that no longer stand first, and among them the news."""
    ordered = sorted(alerts, key=lambda a: (not a.newly_affected, not a.has_just_fallen))
    for alert in ordered[:_WORKS_SHOWN]:
        work = _work(alert.subject, alert.title)
        if alert.newly_affected:
            news = "Newly" if alert.has_just_fallen else "Newly cited, and"
            yield f"{news} {alert.standing.label}: {work}"
            yield from _citing(alert.newly_affected)
        elif alert.event_changes:
            yield from (f"{_event(change)}: {work}" for change in alert.event_changes)
            yield from _citing(alert.event_changes[-1].cited_by)
    if rest := ordered[_WORKS_SHOWN:]:
        fallen = sum(bool(alert.newly_affected) for alert in rest)
        since = times.spell_seconds(min(alert.since for alert in rest))
        yield f"And {len(rest):,} more works, of which {fallen:,} no longer stand."
        yield f"  All are listed by: producer changes --since {since}"


def _event(change: Change) -> str:
    notice = change.details["notice"]
    verb = "Gained" if change.kind is ChangeKind.EVENT_GAINED else "Lost"
    facts = ", ".join(filter(None, (notice["source"], notice["date"])))
    return f"{verb} an event, {notice['type'].replace('_', ' ')} ({facts})"


def _work(subject: str, title: str | None) -> str:
    name = spell_subject(subject) if subject.startswith("pmid:") else subject
    return f"{name}  {title or ''}".rstrip()


def _citing(entries: Sequence[CitingEntry]) -> Iterator[str]:
    for entry in entries[:_CITING_SHOWN]:
        how = _HOW_NAMED[MentionKind(entry.mention) if entry.mention else None]
        yield f"  {how} {_place(entry)}"
    if len(entries) > _CITING_SHOWN:
        yield f"  and {len(entries) - _CITING_SHOWN:,} more"


def _place(entry: CitingEntry) -> str:
    return f"arXiv:{entry.arxiv_id} #{entry.reference_index}"


def _decision(decision: Mapping[str, Any]) -> str:
    preprint = decision["arxiv_id"] and f"arXiv:{decision['arxiv_id']}"
    work = preprint or decision["doi"] or decision["title"]
    return f"{decision['status']} ({work})" if work else str(decision["status"])
