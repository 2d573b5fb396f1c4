"""Asking the registries for what the catalog lacks, and storing what they answer.

Each function returns the subjects that got no answer, with the service that failed.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from producer import times
from producer.errors import SourceError
from producer.notices.evidence import CROSSREF_LOOKUP
from producer.notices.standing import may_be_crossrefs
from producer.paper import Paper
from producer.pipeline.run import Run
from producer.sources.crossref.events import CrossrefRecord
from producer.store.catalog.works import store_works
from producer.store.database import Connection
from producer.store.notices.pairing import pair_new_works
from producer.store.notices.receipts import store_statuses
from producer.store.notices.statements import store_entry_events
from producer.store.papers.metadata import store_papers
from producer.store.queue.kinds import SERVICE_OF, Question, QuestionKind
from producer.store.queue.lookups import note_answers
from resolvers.identifiers import ARXIV_DOI_PREFIX
from resolvers.model.work import Work

Found = CrossrefRecord | Work

# Without the query API, arXiv describes one paper in three seconds.
_PAPERS_WORTH_WAITING_FOR = 3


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
        answers: list[Found | None] = [*records.values(), *deposited.values()]
        _store_found(connection, [found for found in answers if found], now)
        # Crossref's feed says nothing of a DOI that Crossref does not hold.
        not_held = {doi: False for doi, record in records.items() if record is None}
        store_statuses(connection, CROSSREF_LOOKUP, not_held, now, run.expired_before)
        unregistered = {doi for doi, is_there in exists.items() if not is_there}
        note_answers(connection, QuestionKind.DOI, set(dois) - set(failed), now, unregistered)
    return failed


def ask_arxiv_ids(run: Run, questions: Sequence[Question]) -> dict[str, str]:
    arxiv, arxiv_ids = run.services.arxiv, [question.subject for question in questions]
    answers = arxiv.papers(arxiv_ids, max_singles=_PAPERS_WORTH_WAITING_FOR)
    copies: dict[str, Work] = {}
    if arxiv.query_paused_for():
        # DataCite describes the same papers, less fully but ten times as fast as OAI-PMH.
        dois = {ARXIV_DOI_PREFIX + paper: paper for paper in arxiv_ids if paper not in answers}
        copies = {
            dois[doi]: work for doi, work in run.services.datacite.works(dois).items() if work
        }
    if len(arxiv_ids) > _PAPERS_WORTH_WAITING_FOR:
        answers |= arxiv.papers(set(arxiv_ids) - answers.keys() - copies.keys())
    with run.database.write() as connection:
        now = times.now()
        _store_papers(connection, [paper for paper in answers.values() if paper], now)
        _store_found(connection, copies.values(), now)
        unregistered = {arxiv_id for arxiv_id, paper in answers.items() if paper is None}
        note_answers(connection, QuestionKind.ARXIV_ID, {*answers, *copies}, now, unregistered)
    return {paper: "arxiv" for paper in arxiv_ids if paper not in answers and paper not in copies}


def ask_earlier_versions(run: Run, questions: Sequence[Question]) -> dict[str, str]:
    """What papers were called, and who signed them, before their latest version."""
    arxiv, arxiv_ids = run.services.arxiv, [question.subject for question in questions]
    # Only the query API knows earlier versions, so no other way of asking would help.
    latest = {i: paper for i, paper in arxiv.papers(arxiv_ids, max_singles=0).items() if paper}
    earlier = arxiv.earlier_versions({i: paper.version or 1 for i, paper in latest.items()})
    described = [
        paper._replace(work=paper.work._replace(earlier_versions=earlier[arxiv_id]))
        for arxiv_id, paper in latest.items()
        if arxiv_id in earlier
    ]
    with run.database.write() as connection:
        now = times.now()
        _store_papers(connection, described, now)
        note_answers(connection, QuestionKind.VERSIONS, earlier, now)
    return {arxiv_id: "arxiv" for arxiv_id in arxiv_ids if arxiv_id not in earlier}


def search_crossref(run: Run, questions: Sequence[Question]) -> dict[str, str]:
    return _search(run, questions, run.services.crossref.search)


def search_datacite(run: Run, questions: Sequence[Question]) -> dict[str, str]:
    """Search DataCite's copy of arXiv, which has the many papers that never got a journal's DOI."""
    return _search(run, questions, run.services.datacite.search_arxiv)


def _search(
    run: Run, questions: Sequence[Question], search: Callable[[str], Sequence[Found]]
) -> dict[str, str]:
    """The hits go into the catalog, where they face the same checks as any other work."""
    kind = questions[0].kind
    hits: dict[str, Sequence[Found]] = {}
    for question in questions:
        # The service has noted its own failure.
        with suppress(SourceError):
            hits[question.subject] = search(question.text or "")
    with run.database.write() as connection:
        now = times.now()
        _store_found(connection, [hit for found in hits.values() for hit in found], now)
        note_answers(connection, kind, hits, now)
    return {q.subject: SERVICE_OF[kind] for q in questions if q.subject not in hits}


def _store_papers(connection: Connection, papers: Collection[Paper], now: int) -> None:
    store_papers(connection, papers, now)
    pair_new_works(connection, [paper.work for paper in papers], now)


def _store_found(connection: Connection, found: Collection[Found], now: int) -> None:
    if found:
        store_works(
            connection, [each if isinstance(each, Work) else each.work for each in found], now
        )
        store_entry_events(connection, found, now, from_file=False)
