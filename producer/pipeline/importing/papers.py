"""`import papers`: folders of papers, and bulk files."""

from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path

from producer import times
from producer.errors import InputError
from producer.extraction.documents import Document, Found, SkippedFile, find_documents
from producer.extraction.isolation import extract_each
from producer.pipeline.importing.result import Imported
from producer.pipeline.run import Run
from producer.pipeline.workers import PAPERS_PER_BATCH
from producer.store.papers.lists.reference_lists import NewList, store_lists
from producer.store.queue.health import Stage


def import_papers(run: Run, paths: Sequence[Path], result: Imported) -> None:
    documents = result.without_errors(_noting_skipped(find_documents(paths), result))
    with run.progress("Reading papers", None) as advance:
        for batch in batched(extract_each(documents, run.workers), PAPERS_PER_BATCH):
            lists, failures = [], {}
            for document, outcome in batch:
                arxiv_id = document.arxiv_id or document.name
                if isinstance(outcome, InputError):
                    failures[arxiv_id] = f"{document.name}: {outcome}"
                    result.fail(failures[arxiv_id])
                else:
                    entries = dict(enumerate(outcome.references, 1))
                    source = outcome.source.value
                    lists.append(
                        NewList(arxiv_id, source, entries, document.version, document.dated)
                    )
            with run.database.write() as connection:
                result.stored += len(store_lists(connection, lists, times.now()))
            read = [found.arxiv_id for found in lists]
            for arxiv_id in read:
                failures.pop(arxiv_id, None)  # Another file of the paper was read.
            run.settle(Stage.READING, read, failures)
            advance(len(batch))


def _noting_skipped(found: Iterator[Found], result: Imported) -> Iterator[Document | InputError]:
    """Passes on the papers and errors, and ends with a remark on the files that were left out."""
    count, example = 0, ""
    for item in found:
        if isinstance(item, SkippedFile):
            count, example = count + 1, example or item.name
        else:
            yield item
    if count:
        files = "1 file" if count == 1 else f"{count:,} files"
        result.remarks.append(f"skipped {files} not named as a paper, such as {example}")
