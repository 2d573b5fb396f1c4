"""The stage that assembles records and writes them out."""

from functools import partial
from itertools import batched

from producer import times
from producer.pipeline.output import OutputFolder, paper_folder, record_name
from producer.pipeline.run import Job, Run
from producer.pipeline.stages import pages
from producer.pipeline.workers import for_batches
from producer.record.assemble import assemble_records
from producer.store.papers.output.record_files import (
    NO_FILE,
    WrittenFile,
    expected_stamps,
    note_written,
    renewed_early,
)
from producer.store.papers.output.snapshot import read_facts
from producer.store.queue.health import Stage

# Each commit empties every worker's SQLite page cache. After a crash, these are written again.
_BATCHES_PER_NOTE = 40
# A cited work is serialised once a batch, so a larger one saves time if no worker is left idle.
_PAPERS_PER_LARGE_BATCH = 500
_PAPERS_WORTH_LARGE_BATCHES = 20_000


def write_records(run: Run, arxiv_ids: list[str], as_of: int | None = None) -> list[str]:
    """Returns the papers whose records were written. A suppressed paper's files are removed."""
    if run.job.html:
        pages.announce_pages(run, arxiv_ids)
    as_of = times.now() if as_of is None else as_of
    write = partial(_write_batch, as_of=as_of, expired_before=run.expired_before)
    written, with_pages = [], False
    size = _PAPERS_PER_LARGE_BATCH if len(arxiv_ids) >= _PAPERS_WORTH_LARGE_BATCHES else None
    finished = for_batches(run, Stage.WRITING, write, arxiv_ids, papers_per_batch=size)
    for batches in batched(finished, _BATCHES_PER_NOTE):
        files = [file for batch in batches for file in batch]
        with run.database.write() as connection:
            note_written(connection, files)
        written += [file.arxiv_id for file in files if file.stamp != NO_FILE]
        with_pages |= any(file.has_pages for file in files)
    if with_pages:
        pages.write_site_pages(run.job)
    return written


def records_due(run: Run, everything: bool) -> list[str]:
    """The papers whose file is outdated, due for renewal, missing, or not the one that we wrote."""
    folder = OutputFolder(run.job.output_dir)
    folder.sweep()
    with run.database.read() as connection:
        renewed = renewed_early(connection, run.expired_before)
        return [
            arxiv_id
            for arxiv_id, stamp in expected_stamps(connection, run.expired_before, run.job.html)
            if everything
            or stamp is None
            or arxiv_id in renewed
            or stamp != (folder.stamp(record_name(arxiv_id)) or NO_FILE)
        ]


def _write_batch(
    job: Job, arxiv_ids: list[str], as_of: int, expired_before: int
) -> list[WrittenFile]:
    folder, written = OutputFolder(job.output_dir), []
    with job.database.read() as connection:
        facts = read_facts(connection, arxiv_ids)
        feeds = facts.evidence.feeds
        for head, content in assemble_records(facts, as_of):
            # Pages, once written, are kept as current as the record that they show.
            if has_pages := job.html or head.has_pages:
                pages.write_pages(job, connection, head.arxiv_id, content, expired_before)
            stamp = folder.write(record_name(head.arxiv_id), content)
            written.append(WrittenFile(head.arxiv_id, head.revision, stamp, has_pages, feeds))
    for head in facts.heads.values():
        if head.suppressed and head.revision:
            folder.remove(paper_folder(head.arxiv_id))
            written.append(
                WrittenFile(head.arxiv_id, head.revision, NO_FILE, head.has_pages, feeds)
            )
    return written
