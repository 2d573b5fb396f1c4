"""`resolve`: verdicts to look at, without storing a paper or writing a record."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from producer.batches import batched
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
from producer.store.catalog.lookup import StoredCatalog
from producer.store.database import Connection
from producer.store.notices.evidence import read_subjects_evidence
from producer.store.queue.lookup_states import LookupState, lookup_states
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
    further_works: tuple["Answer", ...] = ()


class _Resolved(NamedTuple):
    reference: Reference
    verdict: Verdict
    cited: CitedWork | None


def answer(run: Run, entries: Sequence[Reference]) -> Iterator[Answer]:
    """One answer for each entry, in order."""
    for batch in batched(entries, _ENTRIES_PER_BATCH):
        if not run.settings.offline:
            ask_about(run, batch)
        with run.database.read() as connection:
            answers = iter(_answers(connection, _resolve(run, connection, batch)))
        for entry in batch:
            first = next(answers)
            if entry.further_works:
                first = first._replace(
                    further_works=tuple(next(answers) for _ in entry.further_works)
                )
            yield first


def ask_about(run: Run, entries: Sequence[Reference]) -> None:
    """Ask the services for the works that these entries cite, and whether they still stand."""
    sync_retraction_watch_if_old(run)
    fill_catalog(run, entries)
    with run.database.read() as connection:
        resolved = _resolve(run, connection, entries)
    check_works(run, [work.cited for work in resolved if work.cited])


def _resolve(run: Run, connection: Connection, entries: Sequence[Reference]) -> list[_Resolved]:
    """Every work that the entries cite, in printed order."""
    catalog = StoredCatalog(connection)
    resolved = []
    for entry, first in zip(entries, resolve(entries, catalog, run.job.thresholds), strict=True):
        for reference, verdict in zip(
            entry.cited_works, (first, *first.further_works), strict=True
        ):
            observed_at = catalog.observed_at(verdict.work) if verdict.work else 0
            resolved.append(_Resolved(reference, verdict, cited_work(verdict, observed_at)))
    return resolved


def _answers(connection: Connection, resolved: list[_Resolved]) -> list[Answer]:
    pairs = [(work.reference, work.verdict) for work in resolved]
    mentioned = [mentions(*pair) for pair in pairs]
    subjects = {mention.subject for of_work in mentioned for mention in of_work}
    for cited in (work.cited for work in resolved if work.cited):
        subjects.update(filter(None, (cited.notice_subject, cited.arxiv_id)))
    evidence = read_subjects_evidence(connection, subjects, ())

    answers = []
    lookups = lookup_states(connection, pairs)
    for (reference, verdict, work), others, lookup in zip(
        resolved, mentioned, lookups, strict=True
    ):
        standing = find_standing(work, evidence)
        warned = warnings(others, evidence, standing) if others else []
        answers.append(Answer(reference, verdict, standing.notice(), standing, warned, lookup))
    return answers
