"""`export`: every citation as one row of a file, in constant memory."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from producer.errors import ProducerError, StoreError
from producer.export.formats import format_of
from producer.export.rows import ExportRow, export_rows
from producer.pipeline.run import Job, Run
from producer.pipeline.workers import for_batches
from producer.record.importing.kept_works import kept_arxiv_ids
from producer.store.notices.evidence import read_subjects_evidence
from producer.store.papers.output.graph import citing_papers, read_graph
from producer.store.papers.output.snapshot import read_work_facts
from producer.store.papers.verdicts.mentions import read_mentions
from producer.store.queue.health import Stage


class _Batch(NamedTuple):
    arxiv_ids: list[str]
    rows: int
    encoded: Any


def export(run: Run, path: Path, only_with_events: bool) -> int:
    """Returns the number of rows. The file appears whole, or not at all."""
    file_format = format_of(path)
    partial_file = path.with_name(f".{path.name}.{os.getpid()}.partial")
    rows = 0

    def encoded() -> Iterator[Any]:
        nonlocal rows
        for batch in _batches_in_order(run, file_format.encode, only_with_events):
            rows += batch.rows
            yield batch.encoded

    try:
        with partial_file.open("wb") as file:
            file_format.write(encoded(), file)
        partial_file.replace(path)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from error
    finally:
        partial_file.unlink(missing_ok=True)
    return rows


def _batches_in_order(
    run: Run, encode: Callable[[list[ExportRow]], Any], only_with_events: bool
) -> Iterator[_Batch]:
    """Workers finish in any order, so a batch waits here until the earlier ones have come."""
    handed_out: deque[str] = deque()
    waiting: dict[str, _Batch] = {}
    export_batch = partial(_export_batch, encode=encode, only_with_events=only_with_events)
    with run.database.read() as connection:

        def papers() -> Iterator[str]:
            for arxiv_id in citing_papers(connection):
                handed_out.append(arxiv_id)
                yield arxiv_id

        for batch in for_batches(run, Stage.WRITING, export_batch, papers(), record=False):
            waiting[batch.arxiv_ids[0]] = batch
            while handed_out and (ready := waiting.pop(handed_out[0], None)):
                for _ in ready.arxiv_ids:
                    handed_out.popleft()
                yield ready
    for arxiv_id, cause in run.paper_failures.items():
        raise ProducerError(f"nothing was exported, as {arxiv_id} failed: {cause}")


def _export_batch(
    job: Job, arxiv_ids: list[str], encode: Callable[[list[ExportRow]], Any], only_with_events: bool
) -> _Batch:
    with job.database.read() as connection:
        citations = read_graph(connection, arxiv_ids)
        mentions = read_mentions(connection, arxiv_ids)
        works = read_work_facts(connection, citations.row_ids)
        subjects = citations.subjects | {work.arxiv_id for work in works.values() if work.arxiv_id}
        subjects.update(kept_arxiv_ids(citations.kept_works))
        for of_paper in mentions.values():
            subjects.update(mention.subject for found in of_paper.values() for mention in found)
        evidence = read_subjects_evidence(connection, subjects)
    rows = list(export_rows(citations.rows, works, mentions, evidence, only_with_events))
    return _Batch(arxiv_ids, len(rows), encode(rows))
