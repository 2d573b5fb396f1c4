"""Deciding stored references against the catalog. No network: see `lookups` for that."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from producer import times
from producer.notices.standing import notice_subject
from producer.pipeline.run import Job, Run
from producer.pipeline.workers import for_batches
from producer.record.importing.published import mend_reference
from producer.store.catalog.lookup import StoredCatalog
from producer.store.catalog.works import find_row_ids, store_works
from producer.store.counters import Counter as Stored
from producer.store.counters import read_counter
from producer.store.papers.pending import pending_papers
from producer.store.papers.reference_lists import ListRow, read_lists, read_references
from producer.store.papers.verdicts import (
    Link,
    adopt_references,
    citing_month,
    read_links,
    still_current,
    store_verdicts,
)
from producer.store.queue.health import Stage
from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource, Status
from resolvers.model.verdict import Verdict
from resolvers.model.work import Work
from resolvers.resolve import raw_work, resolve, resolver_version

EXAMPLES_PER_CHANGE = 3
NEW = "new"
_NOT_STORED = -1


@dataclass
class Changes:
    """Verdicts that changed, by old and new status. Equal statuses mean another work."""

    papers: int = 0
    references: int = 0
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    examples: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def note(self, old: Link | None, new: Link, reference: Reference) -> None:
        change = old.status if old else NEW, new.status
        self.counts[change] += 1
        if self.counts[change] <= EXAMPLES_PER_CHANGE:
            text = (reference.raw or reference.title or reference.arxiv_id or "")[:160]
            example = f"{new.citing_arxiv_id} #{new.reference_index} ({new.reason}): {text}"
            self.examples.setdefault(change, []).append(example)

    def __add__(self, other: "Changes") -> "Changes":
        examples = {
            change: sorted(self.examples.get(change, []) + other.examples.get(change, []))
            for change in self.examples | other.examples
        }
        return Changes(
            self.papers + other.papers,
            self.references + other.references,
            self.counts + other.counts,
            {change: texts[:EXAMPLES_PER_CHANGE] for change, texts in examples.items()},
        )


def resolve_pending(run: Run, also: Iterable[str] = ()) -> Changes:
    with run.database.read() as connection:
        due = {*pending_papers(connection), *also}
    return sum(for_batches(run, Stage.RESOLVING, resolve_papers, sorted(due)), Changes())


def resolve_papers(job: Job, arxiv_ids: list[str], dry_run: bool = False) -> Changes:
    with job.database.read() as connection:
        generation = read_counter(connection, Stored.CATALOG_GENERATION)
        lists = read_lists(connection, arxiv_ids)
        references = mended(lists, read_references(connection, lists))
        old = read_links(connection, lists)
        places = list(_places(references))
        catalog = StoredCatalog(connection)
        verdicts = resolve([reference for *_, reference in places], catalog, job.thresholds)
        raw_works = [_raw_work(place[2], v) for place, v in zip(places, verdicts, strict=True)]
        distinct = {work: work.work_id for work in raw_works if work}
        row_ids, unsettled = find_row_ids(connection, distinct)
    now, version = times.now(), resolver_version(job.thresholds)
    if unsettled and not dry_run:
        with job.database.write() as connection:
            row_ids |= store_works(connection, unsettled, now).row_ids

    changes = Changes(len(lists), len(places))
    new: dict[str, dict[int, Link]] = {arxiv_id: {} for arxiv_id in lists}
    months = {arxiv_id: citing_month(arxiv_id) for arxiv_id in lists}
    for (citing, index, reference), verdict, own in zip(places, verdicts, raw_works, strict=True):
        work = verdict.work and catalog.row_id(verdict.work)
        if own:
            work = row_ids.get(distinct[own], _NOT_STORED)
        shown = _shown(reference, verdict, work)
        was, listed, decided = old[citing].get(index), lists[citing], new[citing]
        first = (
            citing,
            index,
            months[citing],
            len(decided) + 1,
            listed.source,
            listed.observed_at,
            None,
        )
        unchanged = was is not None and was.shown == shown
        grounds = was.observed_at if was and unchanged else now, str(verdict.reason), verdict.score
        decided[index] = Link._make((*(was.origin if was else first), *shown, *grounds, version))
        if not unchanged:
            changes.note(was, decided[index], reference)
    if not dry_run:
        with job.database.write() as connection:
            current = still_current(connection, lists)
            adopt_references(connection, {i: references[i] for i in current if current[i].imported})
            rows = [_decided(row, lists[i], version, generation, now) for i, row in current.items()]
            store_verdicts(connection, rows, old, new, version)
    return changes


def mended(
    lists: Mapping[str, ListRow], references: dict[str, dict[int, Reference]]
) -> dict[str, dict[int, Reference]]:
    for arxiv_id in (arxiv_id for arxiv_id, row in lists.items() if row.imported):
        references[arxiv_id] = {i: mend_reference(r) for i, r in references[arxiv_id].items()}
    return references


def _places(references: dict[str, dict[int, Reference]]) -> Iterator[tuple[str, int, Reference]]:
    for citing, listed in references.items():
        for index, reference in listed.items():
            yield citing, index, reference


def _raw_work(reference: Reference, verdict: Verdict) -> Work | None:
    return raw_work(reference) if verdict.status is Status.UNRESOLVED else None


def _shown(reference: Reference, verdict: Verdict, work: int | None) -> tuple[object, ...]:
    source = ResolverSource.RAW_FALLBACK if work and not verdict.work else verdict.resolver_source
    own = (None, None) if work else (reference.title, reference.year)
    subjects = verdict.pith_arxiv_id, notice_subject(verdict)
    return str(verdict.status), source and str(source), work, *subjects, *own


def _decided(row: ListRow, as_read: ListRow, version: str, generation: int, now: int) -> ListRow:
    return row._replace(
        # Reopened since it was read, for a reason that this run has not seen.
        pending=row.pending and not as_read.pending,
        online_due_at=now if row.imported else row.online_due_at,
        resolver_version=version,
        catalog_generation=generation,
        decided_at=now,
    )
