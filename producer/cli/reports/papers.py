"""Summaries of papers and references, for people."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from producer import times
from producer.notices.summary import Standing, standing
from producer.pipeline.commands.answers import Answer, Explanation
from producer.pipeline.commands.build import Built, CitedNotice
from resolvers.model.states import Status
from resolvers.model.work import Work, full_title

if TYPE_CHECKING:
    from producer.example import Demo

_WIDTH = 96
_CANDIDATES_SHOWN = 10


def built(paper: Built) -> Iterator[str]:
    yield f"arXiv:{paper.arxiv_id}  {paper.title or ''}".rstrip()
    yield from _events(paper.notices)
    yield _states(paper.references, paper.states)
    if paper.imported:
        yield "  Verdicts and receipts are as imported; `producer backfill` decides them again."
    else:
        yield _checked(paper.references, paper.notices)
    yield f"  Record: {paper.path}"


def answers(found: Sequence[Answer]) -> Iterator[str]:
    notices = [
        CitedNotice(index, each.verdict.work and each.verdict.work.title, each.standing_notice)
        for index, each in enumerate(found, 1)
    ]
    yield from _events(notices)
    for index, (reference, verdict, *_) in enumerate(found, 1):
        yield f"  #{index:<3} {verdict.status:<20} {_shorten(reference.raw or reference.title, 70)}"
        if verdict.work:
            yield f"       -> {_work(verdict.work)}"
    yield _states(len(found), Counter(verdict.status.value for _, verdict, *_ in found))
    yield _checked(len(found), notices)


def explanation(found: Explanation) -> Iterator[str]:
    reference, stored = found.reference, found.stored
    verdict, candidates = found.verdict, found.candidates
    yield f"Reference: {reference.raw or '(given as fields)'}"
    for name, value in reference._asdict().items():
        if value and name != "raw":
            yield f"  {name}: {'; '.join(value[:8]) if name == 'authors' else value}"
    if stored:
        when = times.spell_seconds(stored.observed_at)
        yield f"Stored: {stored.status} ({stored.reason}), {when}"
    yield f"Now: {verdict.status} ({verdict.reason}), by {verdict.resolver_source or 'no resolver'}"
    if verdict.work:
        yield f"  -> {_work(verdict.work)}"
    if stored and stored.status != verdict.status:
        yield "  `producer backfill` would store this verdict."
    yield f"Candidates: {len(candidates) or 'none in the catalog'}"
    for candidate in candidates[:_CANDIDATES_SHOWN]:
        yield f"  {candidate.score:5.1f}  {candidate.reason:<24} {_work(candidate.work)}"


def demo(result: "Demo") -> Iterator[str]:
    yield "A paper's record, built offline against a small bundled catalog. Its reference strings"
    yield "are rebuilt from published titles and years, and are not the paper's own text."
    yield ""
    yield from built(result.built)
    if result.built.path:
        yield f"  Page:   {result.built.path.with_suffix('') / 'index.html'}"
    yield ""
    yield "A short bibliography that cites a retracted paper without its DOI:"
    yield ""
    yield from answers(result.bibliography)
    yield ""
    yield "The demo holds only an excerpt of Retraction Watch, so it calls no work clean."
    yield "With network, `producer build 2606.05951` reads the real paper and checks each source."


def _events(notices: Sequence[CitedNotice]) -> Iterator[str]:
    """Retractions first."""
    standings = [(standing(n.notice["events"]), n) for n in notices if n.notice["events"]]
    for state, (index, title, notice) in sorted(standings, key=lambda pair: pair[0].rank):
        label = state.label.upper() if state.rank <= Standing.REMOVED.rank else state.label
        yield f"  {label}: #{index} {_shorten(title, _WIDTH - 20)}"
        for event in notice["events"]:
            facts = event["date"], event["type"], f"({event['source']})", event["notice_doi"]
            yield f"      {' '.join(filter(None, facts))}"
            if event["reason"]:
                yield f"        {_shorten(event['reason'], 2 * _WIDTH)}"


def _states(total: int, counts: Mapping[str, int]) -> str:
    shown = ", ".join(f"{counts[state]} {state}" for state in Status if counts.get(state))
    return f"  References: {total} ({shown})"


def _checked(total: int, notices: Sequence[CitedNotice]) -> str:
    events = sum(bool(n.notice["events"]) for n in notices)
    quiet = sum(n.notice["state"] == "measured" for n in notices) - events
    rest = total - events - quiet
    return f"  Notices: {events} with events, {quiet} checked with no event, {rest} not checked"


def _work(work: Work) -> str:
    name = work.doi or (f"arXiv:{work.arxiv_id}" if work.arxiv_id else work.source_id)
    return (
        f"{name}  {_shorten(full_title(work.title, work.subtitle), 60)} ({work.year or 'no year'})"
    )


def _shorten(text: str | None, width: int) -> str:
    text = " ".join((text or "").split())
    return text if len(text) <= width else f"{text[: width - 3]}..."
