"""Finding the catalog files in folders and archives, as they were downloaded."""

import io
import os
import re
import secrets
import stat
import tarfile
import zipfile
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from producer.errors import InputError
from producer.extraction.archive import HEAD_BYTES, StrictMember, is_tar
from producer.pipeline.importing.catalog.unpacking import unpacked, unpacked_sample
from producer.pipeline.importing.result import Imported

# "0.json.gz", "dblp.xml", OpenAlex's "part_000.gz". Downloads also hold manifests, checksums, DTDs.
_CATALOG_NAME = re.compile(r"(?!manifest\b)(?:.+\.(?:jsonl?|ndjson|xml)(?:\.gz)?|[^.]+\.gz)", re.I)
_ARCHIVE_NAME = re.compile(r".+\.(?:tar|tar\.gz|tgz|zip)", re.IGNORECASE)
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_NAMES_LISTED = 3
# How much of a file can be looked at before it is read.
BLOCK_BYTES = 256 * 1024


class InputFile(NamedTuple):
    path: Path
    # None for a pipe, or a file that cannot be opened.
    size: int | None
    # Changes with this file and with any before it, as a later file may replace their entries.
    fingerprint: str


class Member(NamedTuple):
    """One catalog file, by itself or in an archive. It may still be gzipped."""

    name: str
    size: int | None
    stream: io.BufferedReader


def find_files(kind: str, paths: Sequence[Path], result: Imported) -> list[InputFile]:
    """The files to read, in order, with each folder replaced by the catalog files in it."""
    found, fingerprint = [], kind
    for given in paths:
        for path in _folder_files(given, result) if os.path.isdir(given) else [given]:  # noqa: PTH112
            size, state = _state(path)
            fingerprint = sha256(ascii((fingerprint, state)).encode()).hexdigest()[:32]
            found.append(InputFile(path, size, fingerprint))
    return found


def _state(path: Path) -> tuple[int | None, object]:
    """A file's size, and what shows that it is unchanged."""
    try:
        status = path.stat()
    except OSError:
        return None, str(path)
    if not stat.S_ISREG(status.st_mode):
        # What comes through a pipe may differ every time.
        return None, secrets.token_hex()
    return status.st_size, (str(path.resolve()), status.st_size, status.st_mtime_ns)


def _folder_files(folder: Path, result: Imported) -> list[Path]:
    def unreadable(error: OSError) -> None:
        result.fail(f"{error.filename}: {error.strerror}")

    names, visited = [], set()
    for parent, subfolders, files in os.walk(folder, onerror=unreadable, followlinks=True):
        # A link may lead back to a folder above it.
        if (real_path := os.path.realpath(parent)) in visited:
            subfolders.clear()
        else:
            visited.add(real_path)
            names += [Path(parent, name).relative_to(folder) for name in files]
    chosen, others = [], []
    for name in sorted(filter(_is_visible, names), key=_in_numeric_order):
        if _CATALOG_NAME.fullmatch(name.name) or _ARCHIVE_NAME.fullmatch(name.name):
            chosen.append(folder / name)
        else:
            others.append(name)
    _report_others(folder, len(chosen), others, result)
    return chosen


def _is_visible(name: PurePath) -> bool:
    return not any(part.startswith((".", "__MACOSX")) and part != ".." for part in name.parts)


def _in_numeric_order(name: PurePath) -> list[str | int]:
    """So that 2.json.gz comes before 10.json.gz."""
    pieces = re.split("([0-9]+)", str(name))
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)]


def _report_others(place: Path, chosen: int, others: Sequence[PurePath], result: Imported) -> None:
    listed = ", ".join(map(str, others[:_NAMES_LISTED])) + ", …" * (len(others) > _NAMES_LISTED)
    if not chosen:
        only = f", only {listed}" if others else ""
        result.fail(f"{place} holds no .json, .jsonl, .xml or .gz file{only}")
    elif others:
        result.remarks.append(f"{place}: skipped {len(others):,} of other types ({listed})")


def members(file: InputFile, stream: io.BufferedReader, result: Imported) -> Iterator[Member]:
    """The catalog files in a tar or zip, or else the file itself. Read each before the next."""
    if stream.peek(4).startswith(_ZIP_MAGIC):
        archive = _zip_members(stream)
    elif is_tar(_unpacked_head(stream)):
        archive = _tar_members(stream)
    else:
        yield Member(str(file.path), file.size, stream)
        return
    chosen, others = 0, []
    for member in archive:
        name = PurePath(member.name)
        if not _is_visible(name):
            continue
        if _CATALOG_NAME.fullmatch(name.name):
            chosen += 1
            yield member._replace(name=f"{file.path}: {name}")
        else:
            others.append(name)
    _report_others(file.path, chosen, others, result)


def _unpacked_head(stream: io.BufferedReader) -> bytes:
    return unpacked_sample(stream.peek(HEAD_BYTES), HEAD_BYTES)


def _zip_members(stream: io.BufferedReader) -> Iterator[Member]:
    if not stream.seekable():
        raise InputError("a zip cannot be read from a pipe; save it to a file")
    with zipfile.ZipFile(stream) as archive:
        files = [member for member in archive.infolist() if not member.is_dir()]
        for member in sorted(files, key=lambda file: _in_numeric_order(PurePath(file.filename))):
            try:
                content = archive.open(member)
            except RuntimeError as error:
                raise InputError(f"{member.filename} cannot be unpacked: {error}") from error
            with content:
                yield Member(member.filename, member.file_size, _buffered(content))


def _tar_members(stream: io.BufferedReader) -> Iterator[Member]:
    # Seeking lets a resumed import step over the members that it has finished.
    mode: Any = "r:" if stream.seekable() else "r|"
    with tarfile.open(fileobj=unpacked(stream), mode=mode, tarinfo=StrictMember) as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield Member(member.name, member.size, _buffered(content))


def _buffered(content: Any) -> io.BufferedReader:
    return io.BufferedReader(content, BLOCK_BYTES)
