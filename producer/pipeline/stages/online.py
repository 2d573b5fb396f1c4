"""What single commands such as `build` and `resolve` ask of the services, there and then.

Whatever gets no answer stays in the queue for `refresh`.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import batched

from producer import times
from producer.errors import SourceError
from producer.notices.evidence import Feed
from producer.notices.freshness import is_fresh
from producer.notices.standing import CitedWork
from producer.pipeline.run import Run
from producer.pipeline.stages.asking import ask_due
from producer.pipeline.stages.feeds import store_oai_records
from producer.pipeline.stages.resolving import resolve_papers
from producer.pipeline.workers import isolate
from producer.store.catalog.lookup import StoredCatalog
from producer.store.notices.receipts import answered_since, read_feed
from producer.store.papers.lists.entries import read_references
from producer.store.papers.lists.reference_lists import read_lists
from producer.store.papers.metadata import read_papers
from producer.store.papers.output.citations import read_cited_works
from producer.store.queue.health import Stage
from producer.store.queue.kinds import (
    COUNTS,
    IDENTIFIERS,
    STATUSES,
    Priority,
    Question,
    QuestionKind,
    catalog_questions,
)
from producer.store.queue.questions import count_notes
from resolvers.model.reference import Reference
from resolvers.resolve import resolve

_PAPERS_PER_ROUND = 20


def complete_online(run: Run, arxiv_ids: Collection[str]) -> None:
    """Look up, resolve and check the references of these stored papers."""
    with run.progress("Asking the registries", len(arxiv_ids)) as advance:
        for batch in map(list, batched(arxiv_ids, _PAPERS_PER_ROUND)):
            done = isolate(lambda _, papers: _complete(run, papers), run.job, batch)
            run.settle(Stage.RESOLVING, batch, done.failures)
            advance(len(batch))


def look_up_papers(run: Run, arxiv_ids: Collection[str]) -> None:
    """Ask arXiv for these papers' metadata, however lately it was asked."""
    ask_due(run, [Question(QuestionKind.ARXIV_ID, paper) for paper in arxiv_ids], always=True)


def fill_catalog(run: Run, references: Sequence[Reference]) -> None:
    """Ask for the works that these references need and the catalog lacks."""
    # One answer can raise a question: an arXiv paper states a DOI.
    while True:
        with run.database.read() as connection:
            verdicts = resolve(references, StoredCatalog(connection), run.job.thresholds)
        questions = [
            question
            for entry, first in zip(references, verdicts, strict=True)
            for cited in zip(entry.cited_works, (first, *first.further_works), strict=True)
            for question in catalog_questions(*cited)
        ]
        # Identifiers go first, as their answers usually save a search.
        identifiers = [question for question in questions if question.kind in IDENTIFIERS]
        if not (ask_due(run, identifiers) or ask_due(run, questions)):
            return


def check_works(run: Run, works: Collection[CitedWork], papers: Collection[str] = ()) -> None:
    """Ask whether cited works still stand, and for the standing and citations of our `papers`."""
    dois = {work.doi for work in works if work.doi}
    questions = [Question(kind, doi) for kind in STATUSES for doi in dois]
    questions += [Question(kind, paper) for kind in COUNTS for paper in papers]
    ask_due(run, questions)
    _check_at_arxiv(run, {work.arxiv_id for work in works if work.arxiv_id}, papers)


def _complete(run: Run, arxiv_ids: list[str]) -> None:
    with run.database.read() as connection:
        held = read_lists(connection, arxiv_ids)
        lists = {paper: row for paper, row in held.items() if not (row.imported or row.suppressed)}
        references = read_references(connection, lists)
        papers = read_papers(connection, lists)
    look_up_papers(run, [arxiv_id for arxiv_id, paper in papers.items() if not paper.version])
    whole = [arxiv_id for arxiv_id, row in lists.items() if row.whole]
    cited = [reference for listed in references.values() for reference in listed.values()]
    # Resolving a paper's own id finds its published version.
    fill_catalog(run, [*(Reference(arxiv_id=arxiv_id) for arxiv_id in whole), *cited])
    resolve_papers(run.job, list(lists))
    with run.database.read() as connection:
        works = read_cited_works(connection, lists)
    check_works(run, [work for listed in works.values() for work in listed], whole)
    with run.database.write() as connection:
        count_notes(connection, lists, Priority.NEW_PAPER, times.now())


def _check_at_arxiv(run: Run, cited: Collection[str], papers: Collection[str]) -> None:
    """At one request in three seconds, a cited paper is read only if it looks withdrawn."""
    with run.database.read() as connection:
        hinted = [row for row in read_papers(connection, cited).values() if row.withdrawal_hinted]
        subjects = {*papers, *(row.arxiv_id for row in hinted)}
        # A complete harvest would have brought any change to a record since it was read.
        harvested_at = read_feed(connection, Feed.ARXIV).receipt_at
        since = 0 if is_fresh(harvested_at, run.expired_before) else run.expired_before
        fresh = {} if run.refetch else answered_since(connection, Feed.ARXIV.value, subjects, since)
    for arxiv_id in sorted(subjects - fresh.keys()):
        # The service has noted its own failure, and the paper gets no receipt.
        with suppress(SourceError):
            record = run.services.arxiv.record(arxiv_id)
            with run.database.write() as connection:
                store_oai_records(run, connection, [record] if record else [], times.now())
