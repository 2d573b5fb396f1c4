"""`import records`: published records."""

from pathlib import Path

import orjson

from producer import times
from producer.errors import InputError
from producer.pipeline.importing.result import Imported
from producer.pipeline.run import Run
from producer.record.importing.published import named_papers
from producer.record.verify import digest_problems, read_record
from producer.store.papers.imported.records import store_record
from resolvers.identifiers import parse_arxiv_id


def import_record(run: Run, path: Path, result: Imported) -> None:
    record = read_record(path)
    for problem in digest_problems(record):
        raise InputError(f"{path}: {problem}")
    for arxiv_id in (paper["arxiv_id"] for paper in named_papers(record)):
        if parse_arxiv_id(arxiv_id) != (arxiv_id, None):
            raise InputError(f"{path}: {arxiv_id} is not an arXiv id")
    if b"\\u0000" in orjson.dumps(record).replace(b"\\\\", b"") or not record["outbound"]:
        raise InputError(f"{path}: a record must have references, and no NUL character")
    try:
        with run.database.write() as connection:
            stored = store_record(connection, record, times.now())
    except ValueError as error:
        raise InputError(f"{path}: holds an impossible time ({error})") from error
    result.read += 1
    result.stored += stored
