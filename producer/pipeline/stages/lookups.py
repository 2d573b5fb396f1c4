"""Asking the registries for what the catalog lacks. Answers are stored; failures are not."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from producer import times
from producer.batches import batched
from producer.errors import SourceError
from producer.notices.standing import may_be_crossrefs
from producer.pipeline.run import Run
from producer.sources.crossref.events import CrossrefRecord
from producer.store.catalog.lookup import StoredCatalog
from producer.store.catalog.works import store_works
from producer.store.notices.events import add_events, store_aliases
from producer.store.notices.watch_works import pair_rows_without_doi
from producer.store.papers.metadata import store_papers
from producer.store.queue.answers import asked_since, store_lookups
from resolvers.model.reference import Reference
from resolvers.model.verdict import Verdict
from resolvers.model.work import Work, stable_id
from resolvers.normalise import squeeze
from resolvers.resolve import resolve

_SEARCHES_PER_COMMIT = 20


def fill_catalog(run: Run, references: Sequence[Reference]) -> set[Reference]:
    """Returns the references about which a question is still unanswered."""
    asked: set[str] = set()
    unanswered: set[str] = set()
    # One answer can raise a question: an arXiv paper states a DOI.
    while True:
        verdicts = _resolve(run, references)
        wanted_ids = _unasked(run, {i for v in verdicts for i in v.wanted_arxiv_ids}, asked)
        wanted_dois = _unasked(run, {doi for v in verdicts for doi in v.wanted_dois}, asked)
        if wanted_ids or wanted_dois:
            unanswered |= look_up_papers(run, wanted_ids) | _look_up_dois(run, wanted_dois)
            continue
        queries = dict(
            _search(r) for r, v in zip(references, verdicts, strict=True) if v.searchable
        )
        if not (due := _unasked(run, queries, asked)):
            break
        unanswered |= _run_searches(run, {question: queries[question] for question in due})
    return {
        reference
        for reference, verdict in zip(references, verdicts, strict=True)
        if unanswered.intersection((*verdict.wanted_dois, *verdict.wanted_arxiv_ids))
        or (verdict.searchable and _search(reference)[0] in unanswered)
    }


def look_up_papers(run: Run, arxiv_ids: Collection[str]) -> set[str]:
    """Returns the ids that could not be asked about."""
    if not (unasked := sorted(set(arxiv_ids) - run.described)):
        return set()
    answers = run.services.arxiv.papers(unasked)
    run.described |= answers.keys()
    with run.database.write() as connection:
        now = times.now()
        store_papers(connection, [paper for paper in answers.values() if paper], now)
        store_lookups(connection, {i: paper is None for i, paper in answers.items()}, now)
    return set(unasked) - answers.keys()


def _resolve(run: Run, references: Sequence[Reference]) -> list[Verdict]:
    with run.database.read() as connection:
        return resolve(references, StoredCatalog(connection), run.job.thresholds)


def _unasked(run: Run, questions: Collection[str], asked: set[str]) -> list[str]:
    """Those not asked in this run nor answered lately; they now count as asked."""
    fresh = set(questions) - asked
    asked |= fresh
    since = times.now() - times.days(run.settings.miss_max_age_days)
    with run.database.read() as connection:
        return sorted(fresh - asked_since(connection, fresh, since))


def _look_up_dois(run: Run, dois: Collection[str]) -> set[str]:
    services = run.services
    records = services.crossref.works([doi for doi in dois if may_be_crossrefs(doi)])
    run.crossref_answers |= records
    elsewhere = [d for d in dois if not may_be_crossrefs(d) or (d in records and not records[d])]
    deposited = services.datacite.works(elsewhere)
    found = [doi for answers in (records, deposited) for doi in answers if answers[doi]]
    # Only the handle system knows every registry's DOIs.
    exists = services.handles.exist([doi for doi, work in deposited.items() if work is None])
    answers = dict.fromkeys(found, False) | {doi: not there for doi, there in exists.items()}
    _store(run, [r for r in records.values() if r], [w for w in deposited.values() if w], answers)
    return set(dois) - answers.keys()


def _search(reference: Reference) -> tuple[str, str]:
    """The question's name, and the text to search for."""
    fields = (*reference.authors[:5], reference.title, reference.year)
    text = reference.raw or " ".join(str(field) for field in fields if field)
    return f"search:{stable_id(squeeze(text))}", text


def _run_searches(run: Run, queries: dict[str, str]) -> set[str]:
    unanswered = set(queries)
    with run.progress("Searching Crossref", len(queries)) as advance:
        for batch in batched(queries, _SEARCHES_PER_COMMIT):
            hits: list[CrossrefRecord] = []
            for question in batch:
                # The service has noted its own failure.
                with suppress(SourceError):
                    hits += run.services.crossref.search(queries[question])
                    unanswered.remove(question)
                advance(1)
            _store(
                run, hits, [], {question: False for question in batch if question not in unanswered}
            )
    return unanswered


def _store(
    run: Run, records: list[CrossrefRecord], others: list[Work], unregistered: dict[str, bool]
) -> None:
    if unregistered:
        works = [record.work for record in records] + others
        with run.database.write() as connection:
            now = times.now()
            store_works(connection, works, now)
            store_lookups(connection, unregistered, now)
            store_aliases(connection, works)
            add_events(connection, [event for record in records for event in record.events], now)
            pair_rows_without_doi(connection)
