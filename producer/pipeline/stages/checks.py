"""Asking about single works: whether they still stand, and how often our papers are cited.

A work's own record is asked for whatever the feeds say, so a feed can only add to the evidence.
Each function returns the subjects that got no answer, with the service that failed.
"""

from collections.abc import Iterable, Sequence

from producer import times
from producer.notices.evidence import CROSSREF_LOOKUP, OPENALEX_LOOKUP, Feed
from producer.notices.standing import may_be_crossrefs
from producer.pipeline.run import Run
from producer.pipeline.stages.lookups import ask_dois
from producer.store.catalog.lookup import StoredCatalog
from producer.store.notices.receipts import read_feed, store_statuses
from producer.store.notices.statements import store_answered_events, store_entry_events
from producer.store.queue.answers import store_counts
from producer.store.queue.kinds import Question, QuestionKind
from producer.store.queue.lookups import due_among, note_answers
from resolvers.identifiers import ARXIV_DOI_PREFIX
from resolvers.model.reference import Reference
from resolvers.model.verdict import Verdict
from resolvers.resolve import resolve
lazy from producer.sources.crossref.events import CrossrefRecord


def check_at_crossref(run: Run, questions: Sequence[Question]) -> dict[str, str]:
    """A receipt needs two answers: the work's own record, and the notices that name it."""
    dois = [question.subject for question in questions]
    asked_at = times.now()
    answers = _crossref_records(run, filter(may_be_crossrefs, dois))
    held = {doi: record for doi, record in answers.items() if record}
    names = {doi: {doi, r.work.doi or doi, *r.work.aliases} for doi, r in held.items()}
    all_names = sorted(set().union(*names.values()))
    if feed_read_at := _feed_read_in_this_run(run):
        # The feed has just brought every notice. The receipt claims no later time than it does.
        notices: dict[str, list[CrossrefRecord]] = {name: [] for name in all_names}
    else:
        notices = run.services.crossref.notices_about(all_names)
    checked = {doi: True for doi in held if names[doi] <= notices.keys()}
    checked |= {doi: False for doi in answers if doi not in held}
    failed = {doi: "crossref" for doi in dois if may_be_crossrefs(doi) and doi not in checked}
    records = [*held.values(), *(notice for found in notices.values() for notice in found)]
    with run.database.write() as connection:
        store_entry_events(connection, records, asked_at, from_file=False)
        receipt_at = feed_read_at or asked_at
        store_statuses(connection, CROSSREF_LOOKUP, checked, receipt_at, run.expired_before)
        note_answers(connection, QuestionKind.CROSSREF_STATUS, set(dois) - set(failed), asked_at)
    return failed


def check_at_openalex(run: Run, questions: Sequence[Question]) -> dict[str, str]:
    dois = [question.subject for question in questions]
    asked_at = times.now()
    answers = run.services.openalex.statuses(dois)
    held = {doi: status for doi, status in answers.items() if status}
    events = {doi: status.events for doi, status in held.items()}
    with run.database.write() as connection:
        store_answered_events(connection, "openalex", events, asked_at)
        checked = {doi: doi in held for doi in answers}
        store_statuses(connection, OPENALEX_LOOKUP, checked, asked_at, run.expired_before)
        note_answers(connection, QuestionKind.OPENALEX_STATUS, answers, asked_at)
    return {doi: "openalex" for doi in dois if doi not in answers}


def count_at_crossref(run: Run, questions: Sequence[Question]) -> dict[str, str]:
    """Crossref counts only the citations of a paper's published version."""
    arxiv_ids = [question.subject for question in questions]
    published = {
        paper: doi
        for paper, doi in published_dois(run, arxiv_ids).items()
        if doi and may_be_crossrefs(doi)
    }
    asked_at = times.now()
    answers = _crossref_records(run, published.values())
    counts = {
        paper: record.cited_by if (record := answers[doi]) else None
        for paper, doi in published.items()
        if doi in answers
    }
    failed = {paper: "crossref" for paper in published if paper not in counts}
    with run.database.write() as connection:
        store_entry_events(connection, filter(None, answers.values()), asked_at, from_file=False)
        store_counts(connection, "crossref", counts, asked_at)
        answered = set(arxiv_ids) - set(failed)
        note_answers(connection, QuestionKind.CROSSREF_COUNT, answered, asked_at)
    return failed


def count_at_openalex(run: Run, questions: Sequence[Question]) -> dict[str, str]:
    published = published_dois(run, [question.subject for question in questions])
    dois = {paper: doi or ARXIV_DOI_PREFIX + paper for paper, doi in published.items()}
    asked_at = times.now()
    answers = run.services.openalex.statuses(sorted(dois.values()))
    counts = {
        paper: status.cited_by if (status := answers[doi]) else None
        for paper, doi in dois.items()
        if doi in answers
    }
    with run.database.write() as connection:
        store_counts(connection, "openalex", counts, asked_at)
        note_answers(connection, QuestionKind.OPENALEX_COUNT, counts, asked_at)
    return {paper: "openalex" for paper in dois if paper not in counts}


def published_dois(run: Run, arxiv_ids: Sequence[str]) -> dict[str, str | None]:
    """The DOI of each paper's published version. One that its authors state is looked up first."""
    verdicts = _resolve_own_ids(run, arxiv_ids)
    stated = {Question(QuestionKind.DOI, doi) for v in verdicts for doi in v.wanted_dois}
    unasked = [question for question in stated if question.name not in run.asked]
    with run.database.read() as connection:
        due = due_among(connection, unasked, run.max_ages, times.now()) if unasked else []
    if due:
        ask_dois(run, due)
        verdicts = _resolve_own_ids(run, arxiv_ids)
    return {paper: verdict.notice_doi for paper, verdict in zip(arxiv_ids, verdicts, strict=True)}


def _feed_read_in_this_run(run: Run) -> int | None:
    """The time of Crossref's receipt, if its feed was read to the end since this command began."""
    with run.database.read() as connection:
        receipt_at = read_feed(connection, Feed.CROSSREF).receipt_at
    return receipt_at if receipt_at and run.started_at <= receipt_at <= times.now() else None


def _resolve_own_ids(run: Run, arxiv_ids: Sequence[str]) -> list[Verdict]:
    own = [Reference(arxiv_id=arxiv_id) for arxiv_id in arxiv_ids]
    with run.database.read() as connection:
        return resolve(own, StoredCatalog(connection), run.job.thresholds)


def _crossref_records(run: Run, dois: Iterable[str]) -> dict[str, CrossrefRecord | None]:
    """What this command has just fetched is not fetched again."""
    asked = set(dois)
    known = {doi: answer for doi, answer in run.crossref_answers.copy().items() if doi in asked}
    return known | run.services.crossref.works(sorted(asked - known.keys()))
