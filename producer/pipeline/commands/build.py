"""`build`: from a paper's id to its record."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from producer import times
from producer.batches import batched
from producer.errors import InputError
from producer.notices.standing import Notice, standing_notice
from producer.pipeline.output import record_name
from producer.pipeline.run import Run
from producer.pipeline.stages.feeds import sync_retraction_watch_if_old
from producer.pipeline.stages.fetching import fetch_lists, store_from_file
from producer.pipeline.stages.lookups import look_up_papers
from producer.pipeline.stages.online import complete_online
from producer.pipeline.stages.resolving import resolve_pending
from producer.pipeline.stages.writing import write_records
from producer.pipeline.workers import PAPERS_PER_BATCH
from producer.record.assemble import assemble_records
from producer.store.notices.evidence import read_evidence
from producer.store.papers.metadata import read_papers
from producer.store.papers.pending import outdated_verdicts
from producer.store.papers.reference_lists import read_lists
from producer.store.papers.snapshot import read_facts
from producer.store.papers.verdicts import read_cited_works
from resolvers.identifiers import parse_arxiv_id
from resolvers.model.states import Status
from resolvers.resolve import resolver_version


class CitedNotice(NamedTuple):
    reference_index: int
    title: str | None
    notice: Notice


class Built(NamedTuple):
    """A paper's record in brief. The counts and notices cover references past the cap too."""

    arxiv_id: str
    title: str | None
    references: int
    states: dict[str, int]
    notices: list[CitedNotice]
    imported: bool
    # The file that was written, or else the record itself.
    path: Path | None
    content: bytes | None


def canonical_id(text: str) -> str:
    if parsed := parse_arxiv_id(text):
        return parsed[0]
    raise InputError(f"{text!r} is not an arXiv id, such as 2309.06180 or hep-th/9901001")


def build(
    run: Run, names: Sequence[str], source: Path | None, as_of: int | None, write: bool
) -> list[Built]:
    arxiv_ids = list(dict.fromkeys(_valid_ids(run, names)))
    if source and arxiv_ids:
        try:
            store_from_file(run, arxiv_ids[0], source)
        except InputError as error:
            run.paper_failures[arxiv_ids.pop()] = str(error)
    unreachable = {}
    if arxiv_ids and not run.settings.offline:
        look_up_papers(run, arxiv_ids)
        unreachable = {} if source else fetch_lists(run, arxiv_ids)
    arxiv_ids = _with_lists(run, arxiv_ids, unreachable)
    if not arxiv_ids:
        return []
    if not run.settings.offline:
        sync_retraction_watch_if_old(run)
        complete_online(run, arxiv_ids)
    with run.database.read() as connection:
        outdated = outdated_verdicts(connection, resolver_version(run.job.thresholds), arxiv_ids)
    # Any list that is not resolved yet may cite these papers.
    resolve_pending(run, outdated)
    if write:
        written = set(write_records(run, arxiv_ids, as_of))
        arxiv_ids = [arxiv_id for arxiv_id in arxiv_ids if arxiv_id in written]
    batches = batched(arxiv_ids, PAPERS_PER_BATCH)
    return [built for batch in batches for built in _sum_up(run, batch, as_of, write)]


def _valid_ids(run: Run, names: Sequence[str]) -> Iterator[str]:
    for name in names:
        try:
            yield canonical_id(name)
        except InputError as error:
            run.paper_failures[name] = str(error)


def _with_lists(run: Run, arxiv_ids: list[str], unreachable: dict[str, str]) -> list[str]:
    with run.database.read() as connection:
        whole = {i for i, row in read_lists(connection, arxiv_ids).items() if row.whole}
    for arxiv_id in (arxiv_id for arxiv_id in arxiv_ids if arxiv_id not in whole):
        cause = unreachable.get(arxiv_id, "this run is offline")
        run.paper_failures.setdefault(
            arxiv_id,
            f"its references are not stored and cannot be fetched ({cause}); give the paper with"
            " --from FILE, or try `producer demo`, which needs no network",
        )
    return [arxiv_id for arxiv_id in arxiv_ids if arxiv_id in whole]


def _sum_up(run: Run, arxiv_ids: list[str], as_of: int | None, written: bool) -> Iterator[Built]:
    contents = {}
    with run.database.read() as connection:
        lists, papers = read_lists(connection, arxiv_ids), read_papers(connection, arxiv_ids)
        cited = read_cited_works(connection, arxiv_ids)
        evidence = read_evidence(connection, [w for ws in cited.values() for w in ws.values()])
        if not written:
            facts = read_facts(connection, arxiv_ids)
            records = assemble_records(facts, times.now() if as_of is None else as_of)
            contents = {subject.arxiv_id: content for subject, content in records}
    for arxiv_id in (i for i in arxiv_ids if written or i in contents):
        row = lists[arxiv_id]
        notices = [
            CitedNotice(index, work.title, standing_notice(work, evidence))
            for index, work in sorted(cited[arxiv_id].items())
        ]
        yield Built(
            arxiv_id,
            papers[arxiv_id].title,
            row.total,
            {status.value: getattr(row, status) for status in Status},
            notices,
            row.imported,
            run.settings.output_dir / record_name(arxiv_id) if written else None,
            contents.get(arxiv_id),
        )
