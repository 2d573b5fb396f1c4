"""What `build`, `explain` and `demo` print."""

from collections.abc import Iterator

from producer import times
from producer.cli.reports import cited_works as terminal
from producer.details import labels
from producer.details.explanations import explanation as reason_in_words
from producer.details.summary import Group, Summary
from producer.notices.summary import Standing
from producer.pipeline.commands.build import Built
from producer.pipeline.commands.explain import Explanation
from producer.record.format import Json
from resolvers.model.reference import Reference
from resolvers.model.work import Work, full_title
lazy from producer.example import Demo, serve_command

_CANDIDATES_SHOWN = 10
_NAMES_SHOWN = 8
# `build` may be given hundreds of papers, so it only counts what merely did not match.
_LISTED_BY_BUILD = (Group.NO_LONGER_STANDING, Group.OTHER_NOTICES, Group.FINDINGS)
_LOOKUP_WORDS = {
    "not_found": "asked for and not found",
    "not_asked": "not looked up yet",
    "could_not_ask": "could not be looked up",
}


def built(paper: Built) -> Iterator[str]:
    """What needs attention in one paper, past the record's cap too, and then the counts."""
    summary = Summary(paper.details["references"])
    yield f"arXiv:{paper.arxiv_id}  {paper.title or ''}".rstrip()
    lines = [
        *_own_standing(paper.details["paper"]),
        *filter(None, terminal.grouped(summary, _LISTED_BY_BUILD)),
        *_overrides(summary),
        *terminal.totals(summary),
        *_lookups(summary),
    ]
    if paper.imported:
        lines.append("Verdicts are as imported; `producer backfill` decides them again.")
    if not_listed := paper.details["not_listed"]:
        lines.append(f"The imported record leaves out {labels.counted(not_listed, 'reference')}.")
    yield from (f"  {line}" for line in (*lines, f"Record: {paper.path}"))


def explanation(found: Explanation) -> Iterator[str]:
    """For each work that the entry cites: its fields, its stored verdict and today's."""
    yield f"Reference: {found.reference.raw or '(given as fields)'}"
    parts = (found, *found.further_works)
    for number, part in enumerate(parts, 1):
        if len(parts) > 1:
            yield ""
            yield f"Work {number} of {len(parts)}: {part.reference.own_text}"
        yield from _fields(part.reference)
        yield from _stored_verdict(part)
        yield from _todays_verdict(part)


def demo(result: Demo) -> Iterator[str]:
    yield "Built offline, against a small bundled catalog."
    yield ""
    yield "1. A real paper. Its references are rebuilt from its record, and are not its own text."
    yield ""
    yield from built(result.real_paper)
    yield ""
    yield "2. An example with deliberate faults."
    yield ""
    yield from built(result.example_paper)
    if path := result.example_paper.path:
        yield f"  Page:   {path.with_suffix('') / 'index.html'}"
    yield f"  Report: {result.report}"
    yield ""
    yield "The demo holds only an excerpt of Retraction Watch, so it calls no work clean."
    yield f"To browse it:               {serve_command(result.folder)}"
    yield "To check a paper of yours:  producer resolve paper.pdf --html report.html"
    yield f"To read the real paper:     producer build {result.real_paper.arxiv_id}"


def _own_standing(paper: Json) -> Iterator[str]:
    if paper["no_longer_stands"]:
        subject = "This paper, or its published version," if paper["doi"] else "This paper"
        yield f"{subject} is {Standing(paper['standing']).label.upper()}."


def _overrides(summary: Summary) -> Iterator[str]:
    for group, members in summary.groups.items():
        for cited in members:
            if cited["note"] is not None and group not in _LISTED_BY_BUILD:
                yield f"#{labels.row_number(cited)} was set by an operator: {cited['note']}"


def _lookups(summary: Summary) -> Iterator[str]:
    outcomes = [cited["lookup"]["outcome"] for cited in summary.cited_works if cited["lookup"]]
    counts = [
        f"{n:,} {words}" for key, words in _LOOKUP_WORDS.items() if (n := outcomes.count(key))
    ]
    if counts:
        yield f"Not in the catalog: {', '.join(counts)}"


def _fields(reference: Reference) -> Iterator[str]:
    for name, value in reference._asdict().items():
        if value and name not in ("raw", "excerpt", "further_works"):
            shown = "; ".join(value[:_NAMES_SHOWN]) if isinstance(value, tuple) else value
            yield f"  {name}: {shown}"


def _stored_verdict(found: Explanation) -> Iterator[str]:
    stored, cited = found.stored, found.details
    if stored and cited:
        when = times.spell_seconds(stored.observed_at)
        resolver = f", resolver {found.resolver_version}" if found.resolver_version else ""
        yield f"Stored: {stored.status} ({stored.reason}), {when}{resolver}"
        lines = cited["explanation"], *terminal.evidence(cited), terminal.check_line(cited)
        yield from (f"  {line}" for line in lines)


def _todays_verdict(found: Explanation) -> Iterator[str]:
    verdict, candidates, cited = found.verdict, found.candidates, found.details
    yield f"Now: {verdict.status} ({verdict.reason}), by {verdict.resolver_source or 'no resolver'}"
    stored = cited and (cited["status"], cited["work"] and cited["work"]["work_id"])
    if stored != (verdict.status, verdict.work and verdict.work.work_id):
        yield f"  {reason_in_words(verdict.reason, None)}"
        if verdict.work:
            yield f"  -> {_work_line(verdict.work)}"
        if found.note is not None:
            yield "  The operator's verdict stands until `producer override --clear` removes it."
        elif stored:
            yield "  `producer backfill` would store this verdict."
    yield f"Candidates: {len(candidates) or 'none in the catalog'}"
    for candidate in candidates[:_CANDIDATES_SHOWN]:
        yield f"  {candidate.score:5.1f}  {candidate.reason:<24} {_work_line(candidate.work)}"


def _work_line(work: Work) -> str:
    return terminal.work_line(work._asdict() | {"title": full_title(work.title, work.subtitle)})
