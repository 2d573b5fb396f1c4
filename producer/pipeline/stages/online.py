"""Everything that stored papers need from outside services, and when to ask again.

Only the process that runs the command does this, so rate limits hold however many workers help.
"""

from collections.abc import Collection

from producer import times
from producer.batches import batched
from producer.pipeline.run import Run
from producer.pipeline.stages.checks import check_works
from producer.pipeline.stages.lookups import fill_catalog, look_up_papers
from producer.pipeline.stages.resolving import resolve_papers
from producer.pipeline.workers import isolate
from producer.store.catalog.lookup import StoredCatalog
from producer.store.papers.metadata import read_papers
from producer.store.papers.reference_lists import read_lists, read_references
from producer.store.papers.verdicts import read_cited_works
from producer.store.queue.health import Stage
from producer.store.queue.online_due import schedule_online
from resolvers.model.reference import Reference
from resolvers.resolve import resolve

_PAPERS_PER_ROUND = 20
# Due before every paper that is merely waiting.
_AT_ONCE = 0


def complete_online(run: Run, arxiv_ids: Collection[str]) -> None:
    with run.progress("Asking the registries", len(arxiv_ids)) as advance:
        for batch in batched(arxiv_ids, _PAPERS_PER_ROUND):
            done = isolate(lambda _, papers: _complete(run, papers), run.job, batch)
            run.settle(Stage.RESOLVING, batch, done.failures)
            advance(len(batch))


def _complete(run: Run, arxiv_ids: list[str]) -> None:
    with run.database.read() as connection:
        lists = {i: row for i, row in read_lists(connection, arxiv_ids).items() if not row.imported}
        references = read_references(connection, lists)
        undescribed = [
            i for i, paper in read_papers(connection, lists).items() if not paper.version
        ]
    look_up_papers(run, undescribed)
    # Resolving a paper's own id finds its published version.
    selves = {i: Reference(arxiv_id=i) for i, row in lists.items() if row.whole}
    cited = [reference for listed in references.values() for reference in listed.values()]
    unanswered = fill_catalog(run, [*selves.values(), *cited])
    resolve_papers(run.job, list(lists))
    with run.database.read() as connection:
        works = read_cited_works(connection, lists)
        verdicts = resolve([*selves.values()], StoredCatalog(connection), run.job.thresholds)
    published = {i: verdict.notice_doi for i, verdict in zip(selves, verdicts, strict=True)}
    unchecked = check_works(
        run, [w for listed in works.values() for w in listed.values()], published
    )

    now, settings = times.now(), run.settings
    later = now + times.days(min(settings.receipt_max_age_days, settings.miss_max_age_days))
    due_at = dict.fromkeys(lists, later)
    for arxiv_id, row in lists.items():
        subjects = {name for work in works[arxiv_id].values() for name in (work.doi, work.arxiv_id)}
        asked = {selves.get(arxiv_id), *references[arxiv_id].values()}
        if unchecked & {arxiv_id, published.get(arxiv_id), *subjects} or unanswered & asked:
            # A second failure goes to the back, so that it cannot starve the other papers.
            due_at[arxiv_id] = now if row.online_due_at == _AT_ONCE else _AT_ONCE
    with run.database.write() as connection:
        schedule_online(connection, due_at)
