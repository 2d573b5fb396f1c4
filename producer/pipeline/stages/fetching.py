"""Getting papers' reference lists from arXiv or from a file."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

from producer import times
from producer.errors import InputError, SourceError
from producer.extraction.documents import Document
from producer.extraction.isolation import ReaderPool
from producer.extraction.reference_list import ReferenceList
from producer.limits import MAX_REFERENCES_PER_PAPER
from producer.pipeline.run import Run
from producer.store.catalog.lookup import StoredCatalog
from producer.store.papers.lists.reference_lists import NewList, read_lists, store_lists
from producer.store.papers.metadata import PaperRow, read_papers
from producer.store.queue.health import Stage
from producer.store.queue.wanted_papers import (
    has_current_list,
    note_no_file,
    note_refusal,
    stop_wanting,
)
lazy from producer.sources.arxiv.client import PaperNotFound

_FILES: dict[Literal["src", "pdf"], str] = {"src": "source", "pdf": "PDF"}


class NoFile(InputError):
    """arXiv gives out no file of the paper, which may change: it can be new, or withdrawn."""


def read_file(path: Path, is_paper: bool = False) -> ReferenceList:
    """With `is_paper`, a list past the limit for one paper is refused before it is parsed."""
    with ReaderPool() as readers:
        return _read(readers, Document(str(path), path, is_paper=is_paper))


def store_from_file(run: Run, arxiv_id: str, path: Path) -> None:
    _store(run, new_list(arxiv_id, read_file(path, is_paper=True)))


def new_list(arxiv_id: str, found: ReferenceList, version: int | None = None) -> NewList:
    check_length(len(found.references))
    return NewList(arxiv_id, found.source.value, dict(enumerate(found.references, 1)), version)


def check_length(references: int) -> None:
    if references > MAX_REFERENCES_PER_PAPER:
        raise InputError(
            f"{references:,} references are past the limit of {MAX_REFERENCES_PER_PAPER:,}"
        )


def fetch_lists(run: Run, arxiv_ids: Collection[str]) -> dict[str, str]:
    """Fetch the lists that are missing or of an older version. A failure keeps the old list.

    Returns the papers for which arXiv could not be asked, with the cause.
    """
    unreachable = {}
    with run.progress("Fetching from arXiv", len(arxiv_ids)) as advance:
        for arxiv_id in arxiv_ids:
            try:
                fetch_list(run, arxiv_id)
            except SourceError as error:
                unreachable[arxiv_id] = str(error)
            except InputError as error:
                run.paper_failures[arxiv_id] = str(error)
            advance(1)
    return unreachable


def fetch_list(run: Run, arxiv_id: str) -> bool:
    """Fetch and store one paper's list if that is needed, and say whether it was.

    Raises `SourceError` if arXiv could not be asked. Raises `InputError`, which `status` then
    lists, if the paper has no file or no list that can be trusted.
    """
    with run.database.read() as connection:
        paper = read_papers(connection, [arxiv_id]).get(arxiv_id, PaperRow(arxiv_id))
        held = read_lists(connection, [arxiv_id]).get(arxiv_id)
        is_current = has_current_list(connection, arxiv_id)
        unknown = not paper.version and StoredCatalog(connection).unregistered([arxiv_id])
    if (held and held.suppressed) or (is_current and not run.refetch):
        return False
    try:
        if unknown:
            raise NoFile("arXiv has no paper with this id")
        fetched = download_list(run, paper)
    except InputError as error:
        note_unfetched(run, arxiv_id, error)
        raise
    _store(run, fetched)
    return True


def note_unfetched(run: Run, arxiv_id: str, error: InputError) -> None:
    """List the paper in `status`. Missing files are asked for again, and refused ones are not."""
    with run.database.write() as connection:
        if isinstance(error, NoFile):
            note_no_file(connection, arxiv_id, times.now())
        else:
            note_refusal(connection, arxiv_id)
    run.note_failures(Stage.READING, [arxiv_id], {arxiv_id: str(error)})


def download_list(run: Run, paper: PaperRow) -> NewList:
    """Read a paper's source or else its PDF, and store nothing.

    A source that cites keys which no .bib holds is used only if the PDF gives no list.
    """
    errors: list[InputError | SourceError] = []
    incomplete = None
    for kind in _FILES:
        try:
            found, version = _download(run, paper, kind)
            listed = new_list(paper.arxiv_id, found, version)
        # arXiv answers 500 for a source that it cannot find on disk, so the PDF is always tried.
        except (InputError, SourceError) as error:
            errors.append(error)
            continue
        if not found.missing_keys:
            return listed
        incomplete = incomplete or listed
    if incomplete:
        return incomplete
    # A file that could not be fetched may well be readable.
    if unreachable := [error for error in errors if isinstance(error, SourceError)]:
        raise unreachable[-1]
    causes = "; ".join(map(str, errors))
    if any(isinstance(error, NoFile) for error in errors[1:]):
        hint = "; it seems to be withdrawn" if paper.withdrawal_hinted else ""
        raise NoFile(f"no readable reference list ({causes}){hint}")
    raise InputError(f"no readable reference list ({causes})")


def _download(
    run: Run, paper: PaperRow, kind: Literal["src", "pdf"]
) -> tuple[ReferenceList, int | None]:
    """The list in one of the paper's files, and the version that arXiv served."""
    try:
        file = run.services.arxiv.download(kind, paper.arxiv_id, paper.version)
    except PaperNotFound as error:
        raise NoFile(str(error)) from None
    if file is None:
        raise InputError(f"{_FILES[kind]}: its authors keep it private")
    document = Document(_FILES[kind], file.content, paper.arxiv_id)
    return _read(run.readers, document), file.version


def _store(run: Run, listed: NewList) -> None:
    with run.database.write() as connection:
        store_lists(connection, [listed], times.now())
        stop_wanting(connection, listed.arxiv_id)
    run.note_failures(Stage.READING, [listed.arxiv_id], {})


def _read(readers: ReaderPool, document: Document) -> ReferenceList:
    _, outcome = readers.extract(document)
    if isinstance(outcome, InputError):
        raise InputError(f"{document.name}: {str(outcome).removeprefix(f'{document.name}: ')}")
    return outcome
