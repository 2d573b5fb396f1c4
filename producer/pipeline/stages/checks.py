"""Asking about single works: their notices, and the paper's own citation counts."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from producer import times
from producer.errors import SourceError
from producer.notices.evidence import CROSSREF_LOOKUP, OPENALEX_LOOKUP, Feed
from producer.notices.standing import ARXIV_DOI_PREFIX, CitedWork, may_be_crossrefs
from producer.pipeline.run import Run
from producer.pipeline.stages.feeds import store_crossref_events, store_oai_records
from producer.store.notices.events import replace_events
from producer.store.notices.receipts import answered_since, read_feed, store_statuses
from producer.store.papers.metadata import read_papers
from producer.store.queue.answers import counted_since, store_counts

if TYPE_CHECKING:
    from producer.sources.crossref.events import CrossrefRecord


def check_works(
    run: Run, works: Collection[CitedWork], papers: Mapping[str, str | None]
) -> set[str]:
    """Check cited works, and `papers`, given with their published DOIs.

    Returns the DOIs and arXiv ids that could not be checked.
    """
    dois = {work.doi: work.metadata_source for work in works if work.doi}
    dois |= {doi: "" for doi in papers.values() if doi and doi not in dois}
    cited = {work.arxiv_id for work in works if work.arxiv_id}
    crossrefs = [doi for doi, source in dois.items() if may_be_crossrefs(doi, source)]
    published = {paper: doi for paper, doi in papers.items() if doi and doi in crossrefs}
    return (
        _check_crossref(run, crossrefs, published)
        | _check_openalex(run, dois, papers)
        | _check_arxiv(run, cited, papers)
    )


def _due(run: Run, source: str, subjects: Collection[str], feed: Feed | None = None) -> list[str]:
    """Those without a fresh receipt, of their own or from the whole feed."""
    with run.database.read() as connection:
        if feed and (read_feed(connection, feed).receipt_at or 0) > run.expired_before:
            return []
        fresh = answered_since(connection, source, subjects, run.expired_before)
    return sorted(set(subjects) - fresh.keys())


def _uncounted(run: Run, source: str, dois: Mapping[str, str]) -> dict[str, str]:
    with run.database.read() as connection:
        counted = counted_since(connection, source, dois, run.expired_before)
    return {paper: doi for paper, doi in dois.items() if paper not in counted}


def _check_crossref(run: Run, dois: Collection[str], published: Mapping[str, str]) -> set[str]:
    due = _due(run, CROSSREF_LOOKUP, dois, Feed.CROSSREF)
    uncounted = _uncounted(run, "crossref", published)
    answers, crossref = run.crossref_answers, run.services.crossref
    asked_at = times.now()
    answers |= crossref.works(sorted({*due, *uncounted.values()} - answers.keys()))
    held = {doi: record for doi in due if (record := answers.get(doi))}
    # A paper's own record may be silent about a notice that names it, or one of its aliases.
    names = {doi: {doi, r.work.doi or doi, *r.work.aliases} for doi, r in held.items()}
    notices = crossref.notices_about(sorted(set().union(*names.values())))
    checked = {doi: True for doi in held if names[doi] <= notices.keys()}
    checked |= {doi: False for doi in due if doi in answers and doi not in held}
    records: list[CrossrefRecord] = [
        *(record for doi in (*due, *uncounted.values()) if (record := answers.get(doi))),
        *(n for found in notices.values() for n in found),
    ]
    counts = {
        p: (r := answers[doi]) and r.cited_by for p, doi in uncounted.items() if doi in answers
    }
    with run.database.write() as connection:
        store_crossref_events(connection, records, asked_at)
        store_statuses(connection, CROSSREF_LOOKUP, checked, asked_at, run.expired_before)
        store_counts(connection, "crossref", counts, asked_at)
    return (set(due) - checked.keys()) | (uncounted.keys() - counts.keys())


def _check_openalex(run: Run, dois: Collection[str], papers: Mapping[str, str | None]) -> set[str]:
    due = _due(run, OPENALEX_LOOKUP, dois)
    names = {paper: doi or f"{ARXIV_DOI_PREFIX}arxiv.{paper}" for paper, doi in papers.items()}
    uncounted = _uncounted(run, "openalex", names)
    asked_at = times.now()
    answers = run.services.openalex.statuses(sorted({*due, *uncounted.values()}))
    checked = {doi: answers[doi] is not None for doi in due if doi in answers}
    held = {doi: status for doi in checked if (status := answers[doi])}
    counts = {
        p: (s := answers[doi]) and s.cited_by for p, doi in uncounted.items() if doi in answers
    }
    with run.database.write() as connection:
        events = [event for status in held.values() for event in status.events]
        replace_events(connection, "openalex", events, held, asked_at)
        store_statuses(connection, OPENALEX_LOOKUP, checked, asked_at, run.expired_before)
        store_counts(connection, "openalex", counts, asked_at)
    return (set(due) - checked.keys()) | (uncounted.keys() - counts.keys())


def _check_arxiv(run: Run, cited: Collection[str], papers: Collection[str]) -> set[str]:
    """At one request in three seconds, a cited paper is read only if it looks withdrawn."""
    with run.database.read() as connection:
        hinted = [
            row.arxiv_id for row in read_papers(connection, cited).values() if row.withdrawal_hinted
        ]
    unchecked = set()
    for arxiv_id in _due(run, Feed.ARXIV.value, {*papers, *hinted}, Feed.ARXIV):
        try:
            record = run.services.arxiv.record(arxiv_id)
        except SourceError:
            unchecked.add(arxiv_id)
        else:
            with run.database.write() as connection:
                store_oai_records(run, connection, [record] if record else [], times.now())
    return unchecked
