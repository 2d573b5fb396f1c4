"""Getting papers' reference lists from arXiv or from a file."""

from collections.abc import Collection
from pathlib import Path

from producer import times
from producer.errors import InputError, SourceError
from producer.extraction.documents import Document
from producer.extraction.isolation import extract_each
from producer.extraction.reference_list import ReferenceList
from producer.limits import MAX_REFERENCES_PER_PAPER
from producer.pipeline.run import Run
from producer.store.catalog.lookup import StoredCatalog
from producer.store.papers.metadata import PaperRow, read_papers
from producer.store.papers.reference_lists import NewList, read_lists, store_lists
from producer.store.queue.health import Stage
from producer.store.queue.wanted_papers import stop_wanting


def read_file(path: Path) -> ReferenceList:
    return _read(Document(str(path), path))


def _read(document: Document) -> ReferenceList:
    [(_, outcome)] = extract_each([document])
    if isinstance(outcome, InputError):
        raise InputError(f"{document.name}: {str(outcome).removeprefix(f'{document.name}: ')}")
    return outcome


def new_list(arxiv_id: str, found: ReferenceList, version: int | None = None) -> NewList:
    check_length(len(found.references))
    return NewList(arxiv_id, found.source.value, dict(enumerate(found.references, 1)), version)


def check_length(references: int) -> None:
    if references > MAX_REFERENCES_PER_PAPER:
        raise InputError(
            f"{references:,} references are past the limit of {MAX_REFERENCES_PER_PAPER:,}"
        )


def store_from_file(run: Run, arxiv_id: str, path: Path) -> None:
    found = new_list(arxiv_id, read_file(path))
    with run.database.write() as connection:
        store_lists(connection, [found], times.now())
    run.settle(Stage.READING, [arxiv_id], {})


def fetch_lists(run: Run, arxiv_ids: Collection[str]) -> dict[str, str]:
    """Fetch the lists that are missing or of an older version. A failure keeps the old list.

    Returns the papers for which arXiv could not be asked, with the cause.
    """
    with run.database.read() as connection:
        papers, lists = read_papers(connection, arxiv_ids), read_lists(connection, arxiv_ids)
        unknown = StoredCatalog(connection).unregistered(arxiv_ids)
    unreachable = {}
    with run.progress("Fetching from arXiv", len(arxiv_ids)) as advance:
        for arxiv_id in arxiv_ids:
            advance(1)
            paper, held = papers.get(arxiv_id, PaperRow(arxiv_id)), lists.get(arxiv_id)
            fetched, failed = [], {}
            try:
                if not held or held.lags(paper):
                    if arxiv_id in unknown and not paper.version:
                        raise InputError("arXiv has no paper with this id")
                    fetched = [_fetch(run, arxiv_id, paper.version)]
            except SourceError as error:
                unreachable[arxiv_id] = str(error)
                continue
            except InputError as error:
                failed = {arxiv_id: str(error)}
            with run.database.write() as connection:
                store_lists(connection, fetched, times.now())
                stop_wanting(connection, arxiv_id)
            run.settle(Stage.READING, [arxiv_id], failed)
    return unreachable


def _fetch(run: Run, arxiv_id: str, version: int | None) -> NewList:
    causes = []
    for name, download in (("source", run.services.arxiv.source), ("PDF", run.services.arxiv.pdf)):
        try:
            if (content := download(arxiv_id, version)) is None:
                raise InputError(f"{name}: arXiv has none")
            return new_list(arxiv_id, _read(Document(name, content, arxiv_id)), version)
        except InputError as error:
            causes.append(str(error))
        except SourceError:
            # arXiv answers 500 for a source that it cannot find on disk.
            if name == "PDF":
                raise
    raise InputError(f"no readable reference list ({'; '.join(causes)})")
