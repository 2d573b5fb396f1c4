"""Loading catalog files: workers parse them, and this process stores them in large batches."""

from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from producer import times
from producer.errors import InputError
from producer.limits import MEGABYTE
from producer.notices.events import FlaggedWork
from producer.paper import Paper
from producer.pipeline.importing.catalog.files import InputFile, find_files
from producer.pipeline.importing.catalog.parsing import ParsedPart, Part, parse_part
from producer.pipeline.importing.catalog.parts import WORKS_PER_PART, file_parts
from producer.pipeline.importing.result import Imported
from producer.pipeline.processes import local_pool, map_in_order
from producer.pipeline.run import Run
from producer.store.catalog.import_progress import ImportProgress, StoredPart
from producer.store.catalog.indexes import merge_indexes
from producer.store.catalog.rows import PreparedWork, from_columns
from producer.store.catalog.works import StoredWorks, store_prepared
from producer.store.database import Connection
from producer.store.notices.pairing import may_pair, pair_new_works
from producer.store.notices.statements import store_entry_events
from producer.store.papers.metadata import store_paper_facts

# Enough for keys to be written in long runs; few enough to hold the write lock about a second.
_WORKS_PER_COMMIT = 25_000
# Less than this is parsed before a worker could start.
_BYTES_WORTH_A_POOL = MEGABYTE


def import_catalog(run: Run, kind: str, paths: Sequence[Path], result: Imported) -> None:
    """Import files, folders and archives of one kind, going on where a killed import stopped."""
    files = find_files(kind, paths, result)
    progress = ImportProgress(kind, [file.fingerprint for file in files])
    # Two imports of one source take turns, so that it is clear whose entries came later.
    with run.database.lock(f"import-{kind}", wait=True):
        with run.database.write() as connection:
            finished, stored = progress.resume(connection)
        _report_resumed(finished, stored, result)
        remaining = files[finished:]
        size = _total_size(remaining)
        with run.progress(f"Importing {kind}", size) as advance:
            parts = _parts(kind, remaining, stored, result, advance)
            with closing(_parse(run, kind, parts, size)) as parsed:
                for batch in _batches(parsed):
                    _store_or_report(run, batch, progress, result)
                    merge_indexes(run.database, while_loading=True)
        with run.progress("Merging the index", None):
            merge_indexes(run.database)
        with run.database.write() as connection:
            progress.finish(connection)


def _report_resumed(finished: int, stored: list[StoredPart], result: Imported) -> None:
    if stored:
        result.remarks.append(
            f"Went on with an interrupted import; files that it had finished: {finished:,}"
        )
    for part in stored:
        result.add(Imported(failed=part.failed, problems=list(part.problems)))


def _total_size(files: list[InputFile]) -> int | None:
    """None if something is read from a pipe."""
    if any(file.size is None and file.path.is_fifo() for file in files):
        return None
    return sum(file.size or 0 for file in files)


def _parts(
    kind: str,
    files: list[InputFile],
    stored: list[StoredPart],
    result: Imported,
    advance: Callable[[int], object],
) -> Iterator[Part]:
    last_stored = {part.file: (part.member, part.piece) for part in stored}
    for file in files:
        yield from file_parts(kind, file, last_stored.get(file.fingerprint), result, advance)


def _parse(run: Run, kind: str, parts: Iterator[Part], size: int | None) -> Generator[ParsedPart]:
    parse = partial(parse_part, kind)
    if run.workers == 1 or (size is not None and size < _BYTES_WORTH_A_POOL):
        yield from map(parse, parts)
        return
    # The workers need a batch in hand while one is being stored.
    ahead = 2 * run.workers + _WORKS_PER_COMMIT // WORKS_PER_PART
    with local_pool(run.workers) as pool:
        yield from map_in_order(pool, parse, parts, ahead)


def _batches(parts: Iterable[ParsedPart]) -> Iterator[list[ParsedPart]]:
    batch, works = [], 0
    for part in parts:
        batch.append(part)
        works += len(part.works)
        if works >= _WORKS_PER_COMMIT:
            yield batch
            batch, works = [], 0
    if batch:
        yield batch


def _store_or_report(
    run: Run, batch: list[ParsedPart], progress: ImportProgress, result: Imported
) -> None:
    """Store a batch. A part with a value that the database refuses costs only that part."""
    try:
        with run.database.write() as connection:
            stored = _store(connection, batch, progress)
    except InputError as error:
        if len(batch) == 1:
            result.fail(f"{batch[0].name}: {len(batch[0].works):,} works not stored: {error}")
        else:
            for part in batch:
                _store_or_report(run, [part], progress, result)
        return
    result.stored += stored.added + stored.changed
    result.displaced += stored.displaced
    for part in batch:
        result.add(part.outcome)
        if part.is_empty_file:
            result.remarks.append(f"{part.name} holds no works")


def _store(
    connection: Connection, batch: list[ParsedPart], progress: ImportProgress
) -> StoredWorks:
    now = times.now()
    works = [work for part in batch for work in part.works]
    if facts := [facts for part in batch for facts in part.paper_facts]:
        works = _store_papers(connection, works, facts, now)
    stored = store_prepared(connection, works, now)
    _store_events(connection, batch, stored.described_before, now)
    parts = [
        StoredPart(*part.position, part.outcome.failed, part.outcome.problems) for part in batch
    ]
    progress.note(connection, parts, replaced_entries=stored.restated > 0)
    return stored


def _store_papers(
    connection: Connection, works: list[PreparedWork], facts: list[tuple[Any, ...]], now: int
) -> list[PreparedWork]:
    """Store arXiv's papers. Returns the works of those of which we hold no later version."""
    papers = []
    for (_, columns, _, _), own_facts in zip(works, facts, strict=True):
        work = from_columns(columns)
        papers.append(Paper(work.source_id, work, *own_facts))
    current = {id(paper) for paper in store_paper_facts(connection, papers, now)}
    return [work for work, paper in zip(works, papers, strict=True) if id(paper) in current]


def _store_events(
    connection: Connection, batch: list[ParsedPart], described_before: Collection[str], now: int
) -> None:
    """Store what the entries say about notices. Nearly all say nothing, and are passed over."""
    reporting, silent = [], []
    for part in batch:
        for place, work in enumerate(part.works):
            work_id, columns, _, _ = work
            # An entry that is given again may take back what it reported.
            if place in part.events or work_id in described_before:
                reporting.append(FlaggedWork(from_columns(columns), part.events.get(place, ())))
            else:
                silent.append(work)
    store_entry_events(connection, reporting, now, from_file=True)
    # Any work may be the paper of a Retraction Watch row that has no DOI.
    candidates = [from_columns(columns) for _, columns, _, _ in may_pair(connection, silent)]
    pair_new_works(connection, candidates, now)
