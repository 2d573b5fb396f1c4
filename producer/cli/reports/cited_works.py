"""Cited works in the terminal, from the same details that the pages show."""

from collections.abc import Iterator, Sequence

from producer.details import labels
from producer.details.cited_works import NO_EVENT
from producer.details.summary import OWN_TEXT, Group, Summary, lacks_fresh_check, shown_state
from producer.details.wording import source_name, why_unchecked
from producer.notices.summary import Standing
from producer.record.format import Json

_WIDTH = 100
_INDENT = " " * 6


def grouped(summary: Summary, groups: Sequence[Group] = tuple(Group)) -> Iterator[str]:
    """The cited works of these groups under their headings, the most serious first."""
    for group, members in summary.groups.items():
        if group in groups:
            yield f"{group.heading} ({len(members):,})"
            for cited in members:
                yield from _entry(cited, explained=group is not Group.MATCHED)
            yield ""


def totals(summary: Summary) -> Iterator[str]:
    """The counts of states and notices, and the date of the check."""
    total = len(summary.cited_works)
    size = f"{total:,}"
    if total != summary.entries:
        size += f" works in {summary.entries:,} {'entry' if summary.entries == 1 else 'entries'}"
    states = ", ".join(f"{count:,} {state}" for state, count in summary.states.items() if count)
    yield f"References: {size} ({states})"
    yield (
        f"Notices: {summary.with_events:,} with events, {summary.no_event:,} checked with no event,"
        f" {summary.not_checked:,} not checked"
    )
    if summary.checked_at:
        stale = f": STALE for {labels.counted(summary.stale, 'work')}, so run `producer sync`"
        yield f"Checked as of {labels.day(summary.checked_at)}{stale if summary.stale else ''}"


def evidence(cited: Json) -> Iterator[str]:
    """The work, and everything about it that needs attention."""
    if work := cited["work"]:
        arrow = "->" if cited["matched"] else "the identifier leads to"
        yield f"{arrow} {work_line(work)}"
    if malformed := cited["printed"]["malformed_identifier"]:
        yield f"printed as an identifier: {shorten(malformed)}"
    for finding in cited["findings"]:
        field = labels.field_name(finding["field"])
        yield f"{field}: printed {shorten(finding['printed'], 2 * _WIDTH)}"
        yield f"{'':{len(field)}}  found   {shorten(finding['found'], 2 * _WIDTH) or 'none'}"
    if cited["unconfirmed"]:
        yield f"not confirmed: {labels.field_names(cited['unconfirmed'])}"
    yield from _events(cited["events"])
    for warning in cited["warnings"]:
        yield f"WARNING: {warning['message']}"
        yield from _events(warning["events"])
    if cited["note"] is not None:
        yield f"operator's note: {cited['note']}"


def check_line(cited: Json) -> str:
    """Whether, where and when one work was checked for notices."""
    check = cited["check"]
    if check["why_not"]:
        return f"not checked: {why_unchecked(check['why_not'])}"
    outcome = "no event found" if cited["standing"] == NO_EVENT else _label(cited["standing"])
    receipts = ", ".join(
        f"{source_name(receipt['source'])} {labels.day(receipt['observed_at'])}"
        for receipt in check["receipts"]
    )
    checked = f"; checked in {receipts}" if receipts else ""
    return outcome + checked + (" (STALE)" if check["stale"] else "")


def work_line(work: Json) -> str:
    """A work's identifier, title and year."""
    name = work["doi"] or (work["arxiv_id"] and f"arXiv:{work['arxiv_id']}")
    about = f"{shorten(work['title'], 60)} ({work['year'] or 'no year'})"
    return f"{name}  {about}" if name else about


def shorten(text: str | None, width: int = _WIDTH) -> str:
    text = " ".join((text or "").split())
    return text if len(text) <= width else f"{text[: width - 3]}..."


def _entry(cited: Json, explained: bool) -> Iterator[str]:
    label = f"{_label(cited['standing'])}: " if cited["events"] else ""
    head = f"  {label}{_name(cited)}  "
    yield head + shorten(labels.given_text(cited), max(_WIDTH - len(head), _WIDTH // 2))
    lines = list(evidence(cited))
    if cited["matched"] and not cited["events"] and lacks_fresh_check(cited):
        lines[0] += "  [STALE check]" if cited["check"]["stale"] else "  [not checked]"
    if explained:
        support = " No outside source supports it." if shown_state(cited) == OWN_TEXT else ""
        lines.insert(0, f"{cited['status']}: {cited['explanation']}{support}")
    else:
        lines[0] = f"{cited['status']} {lines[0]}"
    yield from (_INDENT + line for line in lines)


def _name(cited: Json) -> str:
    """`#12 [knuth84]`, after the file's name if several files were read."""
    parts = (
        cited.get("file"),
        f"#{labels.row_number(cited)}",
        cited["key"] and f"[{shorten(cited['key'])}]",
    )
    return " ".join(filter(None, parts))


def _label(standing: str) -> str:
    member = Standing(standing)
    return member.label.upper() if member.no_longer_stands else member.label


def _events(events: Sequence[Json]) -> Iterator[str]:
    for event in events:
        date = event["date"] or f"seen {labels.day(event['observed_at'])}"
        facts = date, event["type"], f"({event['source']})", event["notice_doi"]
        yield " ".join(filter(None, facts))
        if event["reason"]:
            yield f"  {shorten(event['reason'], 2 * _WIDTH)}"
