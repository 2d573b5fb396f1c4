"""`resolve`: verdicts to look at, without storing a paper or writing a record."""

from collections.abc import Iterator, Sequence
from itertools import batched, chain, islice
from typing import NamedTuple

from producer.details.cited_works import Assessment, Describer
from producer.notices.mentions import MentionWarning, mentions, warnings
from producer.notices.standing import (
    CitedWork,
    NoticeJson,
    WorkStanding,
    cited_work,
    find_standing,
)
from producer.pipeline.run import Run
from producer.pipeline.stages.feeds import sync_retraction_watch_if_old
from producer.pipeline.stages.online import check_works, fill_catalog
from producer.record.format import Json
from producer.store.catalog.lookup import StoredCatalog
from producer.store.database import Connection
from producer.store.queue.lookup_states import LookupState, lookup_states
from producer.store.reading.details import read_evidence_about
from resolvers.model.reference import Reference
from resolvers.model.verdict import Verdict
from resolvers.resolve import resolve

_ENTRIES_PER_BATCH = 2000


class Answer(NamedTuple):
    """What is known about one work that an entry cites."""

    reference: Reference
    verdict: Verdict
    # As a record would show it.
    standing_notice: NoticeJson
    standing: WorkStanding
    # Other works that the text names, and that no longer stand.
    warnings: list[MentionWarning]
    # For an unmatched reference, whether the services that could know it have been asked.
    lookup: LookupState | None
    # All of the above as references.json would hold it. Entries are numbered from 1.
    details: Json
    further_works: tuple[Answer, ...] = ()


class _Resolved(NamedTuple):
    reference_index: int
    part: int
    reference: Reference
    verdict: Verdict
    cited: CitedWork | None


def answer(run: Run, entries: Sequence[Reference]) -> Iterator[Answer]:
    """One answer for each entry, in order."""
    describer, first_index = Describer(run.expired_before), 1
    for batch in batched(entries, _ENTRIES_PER_BATCH):
        if not run.settings.offline:
            ask_about(run, batch)
        with run.database.read() as connection:
            resolved = _resolve(run, connection, batch, first_index)
            answers = iter(_answers(connection, resolved, describer))
        for entry in batch:
            first, *further = islice(answers, len(entry.cited_works))
            yield first._replace(further_works=tuple(further)) if further else first
        first_index += len(batch)


def ask_about(run: Run, entries: Sequence[Reference]) -> None:
    """Ask the services for the works that these entries cite, and whether they still stand."""
    sync_retraction_watch_if_old(run)
    fill_catalog(run, entries)
    with run.database.read() as connection:
        resolved = _resolve(run, connection, entries)
    check_works(run, [work.cited for work in resolved if work.cited])


def _resolve(
    run: Run, connection: Connection, entries: Sequence[Reference], first_index: int = 1
) -> list[_Resolved]:
    """Every work that the entries cite, in printed order."""
    catalog = StoredCatalog(connection)
    verdicts = resolve(entries, catalog, run.job.thresholds)
    resolved = []
    for index, (entry, first) in enumerate(zip(entries, verdicts, strict=True), first_index):
        pairs = zip(entry.cited_works, (first, *first.further_works), strict=True)
        for part, (reference, verdict) in enumerate(pairs):
            observed_at = catalog.observed_at(verdict.work) if verdict.work else 0
            cited = cited_work(verdict, observed_at)
            resolved.append(_Resolved(index, part, reference, verdict, cited))
    return resolved


def _answers(
    connection: Connection, resolved: list[_Resolved], describer: Describer
) -> list[Answer]:
    pairs = [(work.reference, work.verdict) for work in resolved]
    mentioned = [mentions(*pair) for pair in pairs]
    evidence = read_evidence_about(
        connection, (work.cited for work in resolved), chain.from_iterable(mentioned)
    )
    lookups = lookup_states(connection, pairs)

    answers = []
    for work, others, lookup in zip(resolved, mentioned, lookups, strict=True):
        index, part, reference, verdict, cited = work
        standing = find_standing(cited, evidence)
        warned = warnings(others, evidence, standing) if others else []
        assessment = Assessment(index, part, reference, verdict, standing, warned, lookup)
        details = describer.cited_work(assessment)
        notice = standing.notice()
        answers.append(Answer(reference, verdict, notice, standing, warned, lookup, details))
    return answers
