"""Cutting catalog files into parts that workers can parse side by side."""

import io
from collections.abc import Callable, Iterator
from typing import BinaryIO, cast

from producer.errors import InputError
from producer.limits import MAX_LINE_BYTES, MEGABYTE
from producer.pipeline.importing.catalog.files import BLOCK_BYTES, InputFile, Member, members
from producer.pipeline.importing.catalog.parsing import Part, Position
from producer.pipeline.importing.catalog.unpacking import (
    read_errors_explained,
    unpacked,
    unpacked_sample,
)
from producer.pipeline.importing.result import Imported
from producer.sources.catalogs import CatalogEntry, read_catalog
from producer.sources.files.json_items import is_json_lines
from producer.store.catalog.import_progress import LAST

WORKS_PER_PART = 5000
_BYTES_PER_PART = 16 * MEGABYTE
# A file within both limits goes to a worker whole, which then does the unzipping as well.
_MOST_BYTES_WHOLE = 48 * MEGABYTE
_MOST_LINES_WHOLE = 3 * WORKS_PER_PART
# The start of a file, from which its form and its number of lines are told.
_SAMPLE_BYTES = 64 * 1024

# The content of a part, and the number of its first line.
_Run = tuple[bytes | list[CatalogEntry | InputError], int]


def file_parts(
    kind: str,
    file: InputFile,
    last_stored: tuple[int, int] | None,
    result: Imported,
    advance: Callable[[int], object],
) -> Iterator[Part]:
    """The parts of a file in order, after the member and piece that were stored last."""
    stored = last_stored or (-1, LAST)
    held_back = None
    for part in _all_parts(kind, file, stored, result, advance):
        if held_back:
            yield held_back
        held_back = part
    end = Position(file.fingerprint, LAST, LAST)
    yield held_back._replace(position=end) if held_back else Part(end, str(file.path))


def _all_parts(
    kind: str,
    file: InputFile,
    stored: tuple[int, int],
    result: Imported,
    advance: Callable[[int], object],
) -> Iterator[Part]:
    bytes_read = 0
    try:
        with read_errors_explained(), file.path.open("rb", BLOCK_BYTES) as opened:
            stream = cast(io.BufferedReader, opened)
            for number, member in enumerate(members(file, stream, result)):
                if (number, LAST) <= stored:
                    continue
                for part in _member_parts(kind, member, Position(file.fingerprint, number, LAST)):
                    if (number, part.position.piece) > stored:
                        yield part
                    if file.size:
                        before, bytes_read = bytes_read, stream.tell()
                        advance(bytes_read - before)
    except InputError as error:
        yield Part(Position(file.fingerprint, LAST, LAST), str(file.path), [error])
    advance((file.size or 0) - bytes_read)


def _member_parts(kind: str, member: Member, end: Position) -> Iterator[Part]:
    """The pieces of one catalog file. If it breaks off, the last one says why."""
    failure = []
    try:
        with read_errors_explained():
            start = member.stream.peek(_SAMPLE_BYTES)[:_SAMPLE_BYTES]
            sample = unpacked_sample(start, _BYTES_PER_PART)
            lines = sample.count(b"\n") if kind != "dblp" and is_json_lines(sample) else 0
            if _fits_one_part(member.size, lines / max(len(start), 1)):
                yield Part(end, member.name, member.stream.read(), is_whole_file=True)
                return
            stream = unpacked(member.stream)
            runs = _runs_of_lines(stream) if lines else _runs_of_entries(kind, stream)
            for piece, (content, first_line) in enumerate(runs):
                yield Part(end._replace(piece=piece), member.name, content, first_line)
    except InputError as error:
        failure.append(error)
    yield Part(end, member.name, failure)


def _fits_one_part(size: int | None, lines_per_byte: float) -> bool:
    if size is None:
        return False
    return size <= _MOST_BYTES_WHOLE and size * lines_per_byte <= _MOST_LINES_WHOLE


def _runs_of_lines(stream: BinaryIO) -> Iterator[_Run]:
    """JSON Lines in runs of whole lines."""
    first_line, lines, pending = 1, 0, bytearray()
    try:
        while block := cast(io.BufferedIOBase, stream).read1(BLOCK_BYTES):
            pending += block
            lines += block.count(b"\n")
            if lines >= WORKS_PER_PART or (lines and len(pending) >= _BYTES_PER_PART):
                whole_lines, _, pending = pending.rpartition(b"\n")
                yield bytes(whole_lines), first_line
                first_line, lines = first_line + lines, 0
            elif len(pending) > MAX_LINE_BYTES:
                limit = MAX_LINE_BYTES // MEGABYTE
                raise InputError(f"line {first_line} is longer than {limit} MB")
    except Exception:
        # What came before the damage is kept.
        yield bytes(pending.rpartition(b"\n")[0]), first_line
        raise
    yield bytes(pending), first_line


def _runs_of_entries(kind: str, stream: BinaryIO) -> Iterator[_Run]:
    """A large array or XML dump cannot be cut, so it is parsed here. Workers compute the keys."""
    run = []
    try:
        for entry in read_catalog(kind, stream):
            run.append(entry)
            if len(run) == WORKS_PER_PART:
                yield run, 1
                run = []
    except Exception:
        yield run, 1
        raise
    yield run, 1
