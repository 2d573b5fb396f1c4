"""`import papers`: folders of papers, and bulk files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from producer import times
from producer.batches import batched
from producer.errors import InputError
from producer.extraction.documents import Document, find_documents
from producer.extraction.isolation import extract_each
from producer.pipeline.importing.result import Imported
from producer.pipeline.run import Run
from producer.pipeline.stages.fetching import new_list
from producer.pipeline.workers import PAPERS_PER_BATCH
from producer.store.papers.reference_lists import store_lists
from producer.store.queue.health import Stage


def import_papers(run: Run, paths: Sequence[Path], result: Imported) -> None:
    documents: Iterator[Document] = result.without_errors(find_documents(paths))
    with run.progress("Reading papers", None) as advance:
        for batch in batched(extract_each(documents, run.workers), PAPERS_PER_BATCH):
            lists, failures = [], {}
            for document, outcome in batch:
                arxiv_id = document.arxiv_id or document.name
                try:
                    if isinstance(outcome, InputError):
                        raise outcome
                    lists.append(new_list(arxiv_id, outcome, document.version))
                except InputError as error:
                    failures[arxiv_id] = f"{document.name}: {error}"
                    result.fail(failures[arxiv_id])
            with run.database.write() as connection:
                result.stored += len(store_lists(connection, lists, times.now()))
            run.settle(Stage.READING, [found.arxiv_id for found in lists], failures)
            advance(len(batch))
