"""Asking the registries for what the catalog lacks, and storing what they answer.

Each function returns the subjects that got no answer, with the service that failed.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress

from producer import times
from producer.errors import SourceError
from producer.notices.standing import may_be_crossrefs
from producer.pipeline.run import Run
from producer.sources.crossref.events import CrossrefRecord
from producer.store.catalog.works import store_works
from producer.store.database import Connection
from producer.store.notices.events import add_events, store_aliases
from producer.store.notices.watch_works import pair_rows_without_doi
from producer.store.papers.metadata import store_papers
from producer.store.queue.kinds import Question, QuestionKind
from producer.store.queue.lookups import note_answers
from resolvers.model.work import Work


def ask_dois(run: Run, questions: Sequence[Question]) -> dict[str, str]:
    """Crossref first, then DataCite. Only the handle system can say that a DOI does not exist."""
    services = run.services
    dois = [question.subject for question in questions]
    at_crossref = [doi for doi in dois if may_be_crossrefs(doi)]
    records = services.crossref.works(at_crossref)
    run.crossref_answers |= records
    failed = {doi: "crossref" for doi in at_crossref if doi not in records}

    at_datacite = [doi for doi in dois if doi not in failed and not records.get(doi)]
    deposited = services.datacite.works(at_datacite)
    failed |= {doi: "datacite" for doi in at_datacite if doi not in deposited}

    at_handles = [doi for doi, work in deposited.items() if work is None]
    exists = services.handles.exist(at_handles)
    failed |= {doi: "doi" for doi in at_handles if doi not in exists}

    with run.database.write() as connection:
        now = times.now()
        found = [record for record in records.values() if record]
        _store_found(connection, found, [work for work in deposited.values() if work], now)
        unregistered = {doi for doi, is_there in exists.items() if not is_there}
        note_answers(connection, QuestionKind.DOI, set(dois) - set(failed), now, unregistered)
    return failed


def ask_arxiv_ids(run: Run, questions: Sequence[Question]) -> dict[str, str]:
    arxiv_ids = [question.subject for question in questions]
    answers = run.services.arxiv.papers(arxiv_ids)
    with run.database.write() as connection:
        now = times.now()
        store_papers(connection, [paper for paper in answers.values() if paper], now)
        unregistered = {arxiv_id for arxiv_id, paper in answers.items() if paper is None}
        note_answers(connection, QuestionKind.ARXIV_ID, answers, now, unregistered)
    return {arxiv_id: "arxiv" for arxiv_id in arxiv_ids if arxiv_id not in answers}


def search_crossref(run: Run, questions: Sequence[Question]) -> dict[str, str]:
    """The hits go into the catalog, where they face the same checks as any other work."""
    hits: dict[str, list[CrossrefRecord]] = {}
    for question in questions:
        # The service has noted its own failure.
        with suppress(SourceError):
            hits[question.subject] = run.services.crossref.search(question.text or "")
    with run.database.write() as connection:
        now = times.now()
        _store_found(connection, [record for found in hits.values() for record in found], [], now)
        note_answers(connection, QuestionKind.SEARCH, hits, now)
    return {question.subject: "crossref" for question in questions if question.subject not in hits}


def _store_found(
    connection: Connection, records: Collection[CrossrefRecord], others: list[Work], now: int
) -> None:
    if works := [record.work for record in records] + others:
        store_works(connection, works, now)
        store_aliases(connection, works)
        add_events(connection, [event for record in records for event in record.events], now)
        pair_rows_without_doi(connection)


def fill_catalog(run: Run, references: Sequence["object"]) -> None:
    from producer.pipeline.stages import online

    online.fill_catalog(run, references)  # type: ignore[arg-type]


def look_up_papers(run: Run, arxiv_ids: Collection[str]) -> None:
    from producer.pipeline.stages import online

    online.look_up_papers(run, arxiv_ids)
