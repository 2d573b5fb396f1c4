"""`import retraction-watch`."""

from pathlib import Path

from producer.errors import InputError
from producer.files import open_input
from producer.limits import MAX_REPLY_BYTES, MEGABYTE
from producer.pipeline.importing.result import Imported
from producer.pipeline.run import Run
from producer.pipeline.stages.retraction_watch import store_retraction_watch


def import_retraction_watch(run: Run, path: Path, result: Imported) -> None:
    """Store a file, and say in `result` whether it counts as the whole database."""
    with open_input(path) as stream:
        content = stream.read(MAX_REPLY_BYTES + 1)
    try:
        if len(content) > MAX_REPLY_BYTES:
            raise InputError(f"larger than the limit of {MAX_REPLY_BYTES // MEGABYTE} MB")
        file, new_events, doubt = store_retraction_watch(run, content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    result.stored += new_events
    result.read += file.rows
    for bad_row in file.bad_rows:
        result.fail(f"{path}: {bad_row}")
    if doubt:
        result.remarks.append(f"{path} {doubt}, so it gets no receipt")
    elif file.data_date:
        result.remarks.append(f"{path} is a whole file, with data up to {file.data_date:%Y-%m-%d}")
