"""Loads what a user names: a file, standard input, a LaTeX folder, or a .tex and its neighbours.

A folder's files are packed into an archive in memory, so that they are read exactly as arXiv's
sources are.
"""

import io
import os
import sys
import tarfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import orjson

from producer.errors import InputError
from producer.extraction import archive
from producer.limits import MAX_MEMBERS
lazy from producer.extraction.tex.source_tree import named_files

STANDARD_INPUT = Path("-")
TEX_SUFFIXES = (".tex", ".ltx", ".latex")
SOURCE_SUFFIXES = (*TEX_SUFFIXES, ".bbl", ".bib", ".sty", "00readme.json", "00readme.xxx")


def load(content: bytes | Path) -> bytes:
    if isinstance(content, bytes):
        return content
    try:
        if content == STANDARD_INPUT:
            return archive.read_whole(sys.stdin.buffer)
        if content.is_dir():
            return _packed(_files_in_folder(content))
        if content.suffix.lower() in TEX_SUFFIXES:
            return _with_neighbours(content)
        return _read(content)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from error


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        archive.check_file_size(path.stat().st_size)
        return archive.read_whole(file)


def _packed(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def _files_in_folder(folder: Path) -> dict[str, bytes]:
    files, size = {}, 0
    for path in _visible_files(folder):
        if path.name.lower().endswith(SOURCE_SUFFIXES) and _may_read(path, folder):
            files[path.relative_to(folder).as_posix()] = data = _read(path)
            archive.check_file_size(size := size + len(data))
    if not any(name.lower().endswith((*TEX_SUFFIXES, ".bbl")) for name in files):
        raise InputError("this folder holds no .tex file; name the files to read")
    main_files = [name for name, data in files.items() if b"\\documentclass" in data]
    projects = {name.partition("/")[0] for name in main_files}
    if len(projects) > 1 and all("/" in name for name in main_files):
        raise InputError("this folder holds several LaTeX projects; name one of them")
    return files


def _visible_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    count = 0
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        if (count := count + len(names)) > MAX_MEMBERS:
            raise InputError(f"the folder holds more than {MAX_MEMBERS:,} files")
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _may_read(path: Path, folder: Path) -> bool:
    """A paper must not be able to quote other files of this machine, by a path or by a link.

    A .bib is the exception, as authors often keep one for all their papers.
    """
    real = Path(os.path.realpath(path))
    is_allowed = real.is_relative_to(os.path.realpath(folder)) or real.suffix == ".bib"
    return is_allowed and os.path.isfile(real)  # noqa: PTH113 (Path.is_file raises on a long name)


def _with_neighbours(main: Path) -> bytes:
    """The .tex with the files that it names, and those that they name in turn."""
    own = _read(main)
    files, pending, size = {main.name: own}, [main.name], 0
    while pending:
        for name in named_files(pending[-1], files[pending.pop()], main.stem):
            if name not in files and _may_read(main.parent / name, main.parent):
                files[name] = _read(main.parent / name)
                archive.check_file_size(size := size + len(files[name]))
                pending += [] if name.endswith(".bib") else [name]
    if len(files) == 1:
        return own
    declaration = {"sources": [{"filename": main.name, "usage": "toplevel"}]}
    return _packed(files | {"00README.json": orjson.dumps(declaration)})
