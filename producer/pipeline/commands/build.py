"""`build`: from a paper's id to its record. It does only the work that this record shows."""

from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path
from typing import NamedTuple

from producer import times
from producer.errors import InputError
from producer.notices.standing import NoticeJson
from producer.pipeline.commands.answers import ask_about
from producer.pipeline.deciding.decisions import decide
from producer.pipeline.deciding.storing import prepare, store_decisions
from producer.pipeline.output import record_name
from producer.pipeline.run import Run
from producer.pipeline.stages.feeds import sync_retraction_watch_if_old
from producer.pipeline.stages.fetching import fetch_lists, new_list, read_file, store_from_file
from producer.pipeline.stages.online import complete_online, look_up_papers
from producer.pipeline.stages.resolving import code_versions, resolve_in_batches
from producer.pipeline.stages.writing import write_records
from producer.pipeline.workers import PAPERS_PER_BATCH
from producer.record.assemble import assemble_records
from producer.record.format import Json
from producer.store.database import Connection
from producer.store.papers.lists.reference_lists import read_lists, store_lists
from producer.store.papers.output.neighbours import displayed_citing_papers
from producer.store.papers.output.snapshot import read_facts
from producer.store.papers.verdicts.pending import pending_papers, undecided_papers_printing
from producer.store.papers.verdicts.reopening import reopened_papers
from producer.store.reading.details import read_details
from resolvers.identifiers import parse_arxiv_id
from resolvers.model.states import Status


class CitedNotice(NamedTuple):
    reference_index: int
    title: str | None
    notice: NoticeJson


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
    # The paper's references.json.
    details: Json


def canonical_id(text: str) -> str:
    if parsed := parse_arxiv_id(text):
        return parsed[0]
    raise InputError(f"{text!r} is not an arXiv id, such as 2309.06180 or hep-th/9901001")


def build(
    run: Run, names: Sequence[str], source: Path | None, as_of: int | None, write: bool
) -> list[Built]:
    """`source` is a file that holds the references of the one paper named."""
    arxiv_ids = _buildable(run, names)
    if source and arxiv_ids:
        try:
            if not write:
                return _preview(run, arxiv_ids[0], source, as_of)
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
    resolve_in_batches(run, _papers_to_decide(run, arxiv_ids))
    if write:
        written = set(write_records(run, arxiv_ids, as_of))
        arxiv_ids = [arxiv_id for arxiv_id in arxiv_ids if arxiv_id in written]

    built: list[Built] = []
    for batch in batched(arxiv_ids, PAPERS_PER_BATCH):
        with run.database.read() as connection:
            built += _sum_up(run, connection, batch, as_of, write)
    return built


def _buildable(run: Run, names: Sequence[str]) -> list[str]:
    """The distinct ids that are well formed and not suppressed. The others are noted as failed."""
    arxiv_ids: dict[str, None] = {}
    for name in names:
        try:
            arxiv_ids[canonical_id(name)] = None
        except InputError as error:
            run.paper_failures[name] = str(error)
    with run.database.read() as connection:
        lists = read_lists(connection, arxiv_ids)
    for arxiv_id in (arxiv_id for arxiv_id, row in lists.items() if row.suppressed):
        way_out = f"producer suppress {arxiv_id} --clear"
        run.paper_failures[arxiv_id] = f"it is suppressed; `{way_out}` publishes it again"
        del arxiv_ids[arxiv_id]
    return list(arxiv_ids)


def _preview(run: Run, arxiv_id: str, source: Path, as_of: int | None) -> list[Built]:
    """The record that this file would give. The list is stored, read back, and rolled back."""
    found = new_list(arxiv_id, read_file(source, is_paper=True))
    if not run.settings.offline:
        look_up_papers(run, [arxiv_id])
        ask_about(run, list(found.references.values()))
    with run.database.write() as connection:
        store_lists(connection, [found], times.now())
        decisions = decide(connection, [arxiv_id], run.job.thresholds)
        store_decisions(connection, prepare(decisions, differences=[]))
        built = list(_sum_up(run, connection, [arxiv_id], as_of, written=False))
        connection.rollback()
    return built


def _with_lists(run: Run, arxiv_ids: list[str], unreachable: dict[str, str]) -> list[str]:
    with run.database.read() as connection:
        whole = {paper for paper, row in read_lists(connection, arxiv_ids).items() if row.whole}
    for arxiv_id in (arxiv_id for arxiv_id in arxiv_ids if arxiv_id not in whole):
        cause = unreachable.get(arxiv_id, "this run is offline")
        run.paper_failures.setdefault(
            arxiv_id,
            f"its references are not stored and cannot be fetched ({cause}); give the paper with"
            " --from FILE, or try `producer demo`, which needs no network",
        )
    return [arxiv_id for arxiv_id in arxiv_ids if arxiv_id in whole]


def _papers_to_decide(run: Run, arxiv_ids: list[str]) -> list[str]:
    """These papers, and the waiting ones that their records will show as citing them."""
    with run.database.read() as connection:
        lists = read_lists(connection, arxiv_ids)
        due = {arxiv_id for arxiv_id, row in lists.items() if not row.imported}
        citing = displayed_citing_papers(connection, arxiv_ids)
        due.update(pending_papers(connection, among=citing))
        due.update(reopened_papers(connection, code_versions(run).resolver, among=citing))
        due.update(undecided_papers_printing(connection, arxiv_ids))
    return sorted(due)


def _sum_up(
    run: Run, connection: Connection, arxiv_ids: Sequence[str], as_of: int | None, written: bool
) -> Iterator[Built]:
    lists = read_lists(connection, arxiv_ids)
    contents = {}
    if not written:
        facts = read_facts(connection, arxiv_ids)
        records = assemble_records(facts, times.now() if as_of is None else as_of)
        contents = {head.arxiv_id: content for head, content in records}
    for arxiv_id in (arxiv_id for arxiv_id in arxiv_ids if written or arxiv_id in contents):
        details = read_details(connection, arxiv_id, run.expired_before)
        references = details and details.references()
        if not (details and references):
            run.paper_failures[arxiv_id] = "another run replaced or suppressed it; build it again"
            continue
        notices = [
            CitedNotice(each.reference_index, work.title, each.standing.notice())
            for each in details.assessments
            if (work := each.verdict.work) and each.verdict.status != Status.METADATA_MISMATCH
        ]
        row = lists[arxiv_id]
        yield Built(
            arxiv_id,
            references["paper"]["title"],
            row.total,
            row.states,
            notices,
            row.imported,
            path=run.settings.output_dir / record_name(arxiv_id) if written else None,
            content=contents.get(arxiv_id),
            details=references,
        )
