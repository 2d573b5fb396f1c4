"""Deciding a batch of papers from one snapshot. Nothing is written here."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from producer import times
from producer.notices.mentions import mentions
from producer.notices.standing import notice_subject
from producer.pipeline.deciding.fields import current_entries
from producer.pipeline.deciding.overriding import overridden
from producer.store.catalog.lookup import StoredCatalog
from producer.store.database import Connection
from producer.store.papers.lists.entries import Entries, read_references
from producer.store.papers.lists.reference_lists import ListRow, read_lists
from producer.store.papers.verdicts.mentions import Mentions, read_mentions
from producer.store.papers.verdicts.overrides import Override, read_overrides, text_digest
from producer.store.papers.verdicts.reopening import catalog_generation
from producer.store.papers.verdicts.rows import (
    Place,
    VerdictRow,
    Verdicts,
    citing_month,
    pack_details,
    read_verdicts,
)
from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource, Status
from resolvers.model.verdict import Verdict
from resolvers.resolve import Thresholds, raw_work, resolve, resolver_version


class JustStored(NamedTuple):
    """Lists that the caller has stored and still holds, so that they need not be read back."""

    entries: Mapping[str, Entries]
    observed_at: int


class DecidedWork(NamedTuple):
    """One work that a paper cites, with today's verdict."""

    place: Place
    reference: Reference
    verdict: Verdict
    # Of the operator who gave the verdict.
    note: str | None = None


class DecidedPaper(NamedTuple):
    """A paper's stored verdicts and mentions, beside today's."""

    as_read: ListRow
    # None if the stored entries are today's.
    new_entries: Entries | None
    # In printed order.
    works: dict[Place, DecidedWork]
    old: Verdicts
    new: Verdicts
    old_mentions: Mentions
    new_mentions: Mentions
    # On a reference to the paper's own id. It names the published version, for the paper's pages.
    own_verdict: Verdict


class Decisions(NamedTuple):
    papers: dict[str, DecidedPaper]
    catalog: StoredCatalog
    catalog_generation: int
    resolver_version: str
    decided_at: int


def decide(
    connection: Connection,
    arxiv_ids: Collection[str],
    thresholds: Thresholds,
    just_stored: JustStored | None = None,
) -> Decisions:
    """Resolve every reference of these papers, but for those of suppressed ones."""
    generation = catalog_generation(connection)
    lists = {
        paper: row for paper, row in read_lists(connection, arxiv_ids).items() if not row.suppressed
    }
    stored = _stored_entries(connection, lists, just_stored)
    entries = {paper: current_entries(row, stored[paper]) for paper, row in lists.items()}
    old, old_mentions = read_verdicts(connection, lists), read_mentions(connection, lists)
    overrides = read_overrides(connection, lists)

    catalog = StoredCatalog(connection)
    everything = [entry for of_paper in entries.values() for entry in of_paper.values()]
    themselves = [Reference(arxiv_id=paper) for paper in lists]
    verdicts = iter(resolve(themselves + everything, catalog, thresholds))
    own_verdicts = {paper: next(verdicts) for paper in lists}
    now = times.now()

    papers = {}
    for paper, row in lists.items():
        works = list(_cited_works(entries[paper], verdicts))
        if row.source is None:
            # An imported record may lack some works of an entry, and the others keep their places.
            places = zip(works, old[paper], strict=True)
            works = [work._replace(place=place) for work, place in places]
        if paper in overrides:
            works = _apply(overrides[paper], works, entries[paper], connection, catalog)
        mentioned = ((work.place, mentions(work.reference, work.verdict)) for work in works)
        papers[paper] = DecidedPaper(
            as_read=row,
            new_entries=None if entries[paper] == stored[paper] else entries[paper],
            works={work.place: work for work in works},
            old=old[paper],
            new=_verdict_rows(row, works, old[paper], catalog, now),
            old_mentions=old_mentions[paper],
            new_mentions={place: tuple(sorted(found)) for place, found in mentioned if found},
            own_verdict=own_verdicts[paper],
        )
    return Decisions(papers, catalog, generation, resolver_version(thresholds), now)


def _stored_entries(
    connection: Connection, lists: Mapping[str, ListRow], just_stored: JustStored | None
) -> dict[str, Entries]:
    entries, observed_at = just_stored or JustStored({}, 0)
    # Another command may have replaced a list meanwhile.
    known = {
        paper: entries[paper]
        for paper, row in lists.items()
        if paper in entries and row.observed_at == observed_at
    }
    stored = read_references(connection, lists.keys() - known)
    stored.update(known)
    return stored


def _cited_works(entries: Entries, verdicts: Iterator[Verdict]) -> Iterator[DecidedWork]:
    """Pair each entry with the next verdict, and each of its further works with its own."""
    for index, entry in entries.items():
        first = next(verdicts)
        yield DecidedWork((index, 0), entry, first)
        further = zip(entry.further_works, first.further_works, strict=True)
        for part, (reference, verdict) in enumerate(further, 1):
            yield DecidedWork((index, part), reference, verdict)


def _apply(
    overrides: dict[tuple[str, int], Override],
    works: list[DecidedWork],
    entries: Entries,
    connection: Connection,
    catalog: StoredCatalog,
) -> list[DecidedWork]:
    """`works`, with the operator's verdict on each entry that still has the overridden text."""
    applied = []
    for work in works:
        index, part = work.place
        if override := overrides.get((text_digest(entries[index]), part)):
            verdict = overridden(connection, catalog, override.work)
            work = work._replace(verdict=verdict, note=override.note)
        applied.append(work)
    return applied


def _verdict_rows(
    paper: ListRow, works: list[DecidedWork], old: Verdicts, catalog: StoredCatalog, now: int
) -> Verdicts:
    rows: Verdicts = {}
    month = citing_month(paper.arxiv_id)
    for place, reference, verdict, note in works:
        was = old.get(place)
        work = verdict.work
        stand_in = raw_work(reference) if verdict.status is Status.UNRESOLVED else None
        resolver = ResolverSource.RAW_FALLBACK if stand_in else verdict.resolver_source
        row = VerdictRow(
            paper.arxiv_id,
            *place,
            month,
            source=was.source if was else paper.source or "",
            source_observed_at=was.source_observed_at if was else paper.observed_at,
            observation_id=was.observation_id if was else None,
            status=str(verdict.status),
            resolver_source=str(resolver) if resolver else None,
            work=catalog.row_id(work) if work else None,
            pith_arxiv_id=verdict.pith_arxiv_id,
            notice_subject=notice_subject(verdict),
            title=None if work else reference.title,
            year=None if work else reference.year,
            own_work_id=stand_in.work_id if stand_in else None,
            kept_work=None,
            imported=False,
            observed_at=was.observed_at if was else now,
            reason=str(verdict.reason),
            score=verdict.score,
            details=pack_details(verdict, note),
        )
        if was and was.conclusion != row.conclusion:
            row = row._replace(observed_at=now)
        rows[place] = row
    return rows
