"""`resolve` and `explain`: verdicts to look at, without writing a record."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from producer.batches import batched
from producer.errors import InputError
from producer.notices.standing import CitedWork, Notice, notice_subject, standing_notice
from producer.pipeline.run import Run
from producer.pipeline.stages.checks import check_works
from producer.pipeline.stages.feeds import sync_retraction_watch_if_old
from producer.pipeline.stages.lookups import fill_catalog
from producer.pipeline.stages.resolving import mended
from producer.store.catalog.lookup import StoredCatalog
from producer.store.notices.evidence import read_evidence
from producer.store.papers.reference_lists import read_lists, read_references
from producer.store.papers.verdicts import Link, read_links
from resolvers.model.reference import Reference
from resolvers.model.states import Status
from resolvers.model.verdict import Verdict
from resolvers.resolve import Candidate, explain, resolve

_REFERENCES_PER_BATCH = 2000


class Answer(NamedTuple):
    reference: Reference
    verdict: Verdict
    standing_notice: Notice
    further_works: tuple["Answer", ...] = ()


class Explanation(NamedTuple):
    reference: Reference
    # The verdict in the record, and the one that today's catalog and resolvers give.
    stored: Link | None
    verdict: Verdict
    candidates: list[Candidate]


def answer(run: Run, references: Sequence[Reference]) -> Iterator[Answer]:
    if not run.settings.offline:
        sync_retraction_watch_if_old(run)
    for batch in batched(references, _REFERENCES_PER_BATCH):
        if not run.settings.offline:
            fill_catalog(run, batch)
        with run.database.read() as connection:
            catalog = StoredCatalog(connection)
            verdicts = resolve(batch, catalog, run.job.thresholds)
        works = [
            _cited_work(v, catalog) for first in verdicts for v in (first, *first.further_works)
        ]
        matched = [work for work in works if work]
        if not run.settings.offline:
            check_works(run, matched, {})
        with run.database.read() as connection:
            evidence = read_evidence(connection, matched)
        notices = (standing_notice(work, evidence) for work in works)
        for reference, verdict in zip(batch, verdicts, strict=True):
            first = Answer(reference, verdict, next(notices))
            further = map(Answer, reference.further_works, verdict.further_works, notices)
            yield first._replace(further_works=tuple(further))


def explain_reference(run: Run, arxiv_id: str, index: int) -> Explanation:
    with run.database.read() as connection:
        lists = read_lists(connection, [arxiv_id])
        references = mended(lists, read_references(connection, lists))[arxiv_id]
        if not references:
            raise InputError(f"no references of {arxiv_id} are stored; build it first")
        if index not in references:
            span = f"{min(references)} to {max(references)}"
            raise InputError(f"{arxiv_id} has no reference {index}; its references run from {span}")
        verdict, candidates = explain(
            references[index], StoredCatalog(connection), run.job.thresholds
        )
        stored = read_links(connection, lists)[arxiv_id].get(index)
    return Explanation(references[index], stored, verdict, candidates)


def _cited_work(verdict: Verdict, catalog: StoredCatalog) -> CitedWork | None:
    work = verdict.work
    if work is None or verdict.status is Status.METADATA_MISMATCH:
        return None
    subjects = notice_subject(verdict), work.arxiv_id
    return CitedWork(work.source, work.title, catalog.observed_at(work), *subjects)
