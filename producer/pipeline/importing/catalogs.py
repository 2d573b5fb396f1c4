"""`import` of catalog files."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from producer import times
from producer.batches import batched
from producer.errors import InputError
from producer.files import open_input
from producer.paper import Paper
from producer.pipeline.importing.result import Imported
from producer.pipeline.run import Run
from producer.sources.catalogs import Entry, read_catalog
from producer.sources.crossref.events import CrossrefRecord
from producer.sources.openalex.events import FlaggedWork
from producer.store.catalog.works import store_works
from producer.store.notices.events import add_events, store_aliases
from producer.store.notices.watch_works import pair_rows_without_doi
from producer.store.papers.metadata import store_papers
from resolvers.model.work import Work

# Each commit rewrites much of the match index, so batches are as large as memory allows.
_WORKS_PER_COMMIT = 50_000


def import_catalog(run: Run, path: Path, result: Imported, kind: str) -> None:
    size = path.stat().st_size if path.is_file() else None
    before = result.read + result.failed
    with run.progress(f"Importing {path.name}", size) as advance:
        items = result.without_errors(_catalog_items(kind, path, advance), f"{path}: ")
        for batch in batched(items, _WORKS_PER_COMMIT):
            result.stored += _store_catalog_batch(run, batch)
    with run.database.write() as connection:
        pair_rows_without_doi(connection)
    if result.read + result.failed == before:
        result.remarks.append(f"{path} holds no works")


def _catalog_items(
    kind: str, path: Path, advance: Callable[[int], object]
) -> Iterator[Entry | InputError]:
    with open_input(path) as stream:
        done = 0
        for count, item in enumerate(read_catalog(kind, stream)):
            yield item
            if count % 2000 == 0 and path.is_file():
                position = _bytes_read(stream)
                advance(position - done)
                done = position


def _bytes_read(stream: BinaryIO) -> int:
    """Of the file on disk, which may be compressed."""
    return os.lseek(stream.fileno(), 0, os.SEEK_CUR)


def _store_catalog_batch(run: Run, batch: list[Entry]) -> int:
    papers = [item for item in batch if isinstance(item, Paper)]
    records = [item for item in batch if isinstance(item, CrossrefRecord | FlaggedWork)]
    works = [item for item in batch if isinstance(item, Work)] + [r.work for r in records]
    with run.database.write() as connection:
        now = times.now()
        add_events(connection, [event for record in records for event in record.events], now)
        store_aliases(connection, works)
        stored = store_papers(connection, papers, now), store_works(connection, works, now)
    return sum(part.added + part.changed for part in stored)
