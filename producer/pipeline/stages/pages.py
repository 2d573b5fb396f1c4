"""Writing the pages and details beside each record."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import batched, count
from pathlib import Path

import orjson

from producer.details.addresses import PaperPage, older_citations_folder
from producer.pipeline.output import OutputFolder
from producer.pipeline.run import Job, Run
from producer.record.format import Json
from producer.store.database import Connection
from producer.store.papers.output.page_files import expect_pages
from producer.store.reading.details import StoredDetails, read_details
from producer.store.reading.published import with_pages_among
lazy from producer.pages import static_site
lazy from producer.pages.static_site import site_pages

_PAPERS_PER_TRANSACTION = 5000


def announce_pages(run: Run, arxiv_ids: Collection[str]) -> None:
    """Say which papers are about to get pages, so that the pages can link to each other."""
    for batch in batched(arxiv_ids, _PAPERS_PER_TRANSACTION):
        with run.database.write() as connection:
            expect_pages(connection, batch)


def write_pages(
    job: Job, connection: Connection, arxiv_id: str, record: bytes, expired_before: int
) -> None:
    """Write one paper's pages. `connection` is the snapshot that `record` was read from."""
    details = read_details(connection, arxiv_id, expired_before)
    assert details is not None, "a paper that has a record is held, and is not suppressed"
    folder = OutputFolder(job.output_dir)
    for file in _files(connection, details, orjson.loads(record)):
        folder.write(*file)
    _remove_citations_past(job.output_dir, arxiv_id, details.count_citation_pages())


def write_site_pages(job: Job) -> None:
    """Write the files that all papers share."""
    folder = OutputFolder(job.output_dir)
    for file in site_pages():
        folder.write(*file)


def _files(
    connection: Connection, details: StoredDetails, record: Json
) -> Iterator[tuple[str, bytes]]:
    references = details.references()
    assert references is not None
    cited = {each["pith_arxiv_id"] for each in references["references"] if each["cited_paper"]}
    for number in count(1):
        citations = details.citations(number)
        if citations is None:
            return
        citing = {paper["arxiv_id"] for paper in citations["citing_papers"]}
        on_site = with_pages_among(connection, citing | cited if number == 1 else citing)
        yield from static_site.citation_files(citations, on_site)
        if number == 1:
            yield from static_site.reference_files(references, citations, record, on_site)


def _remove_citations_past(root: Path, arxiv_id: str, last_page: int) -> None:
    """When citing papers go, the last pages would otherwise stay and still name them."""
    folder = root / older_citations_folder(arxiv_id)
    if not folder.is_dir():
        return
    numbers = {int(path.stem) for path in folder.iterdir() if path.stem.isdecimal()}
    for number in (number for number in numbers if number > last_page):
        (root / PaperPage.CITATIONS_JSON.path(arxiv_id, number)).unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.rmtree(root / PaperPage.OVERVIEW.path(arxiv_id, number))
