"""Gzip, tar and zip, read in memory and never past the size limits."""

import gzip
import io
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, Self, cast

from producer.errors import InputError
from producer.files import GZIP_MAGIC
from producer.limits import MAX_FILE_BYTES, MAX_MEMBERS, MAX_UNPACKED_BYTES, MEGABYTE

HEAD_BYTES = 1024
# Readers accept it after some junk. A .tex may open with the comment "%PDF-A settings".
PDF_HEADER = re.compile(rb"%PDF-[12]\.\d")
# One of these is in every .docx, .xlsx, .odt and .epub.
OFFICE_FILES = frozenset({"[Content_Types].xml", "mimetype"})
FIGURE_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".ps", ".gif", ".tif", ".svg", ".mp4")


def is_pdf(head: bytes) -> bool:
    return bool(PDF_HEADER.search(head[:HEAD_BYTES]))


def is_zip(head: bytes) -> bool:
    return head.startswith(b"PK\x03\x04")


def is_tar(head: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(head[: tarfile.BLOCKSIZE], "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


@contextmanager
def unzipped(data: bytes) -> Iterator[BinaryIO]:
    stream = io.BytesIO(data)
    try:
        yield cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if data[:2] == GZIP_MAGIC else stream
    except (EOFError, zlib.error, gzip.BadGzipFile, tarfile.TarError) as error:
        raise InputError("the archive is damaged or cut short") from error


def read_head(data: bytes) -> bytes:
    with unzipped(data) as stream:
        return stream.read(HEAD_BYTES)


def read_whole(stream: BinaryIO) -> bytes:
    whole = io.BytesIO()
    while chunk := stream.read(MEGABYTE):
        whole.write(chunk)
        check_file_size(whole.tell())
    return whole.getvalue()


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"larger than the limit of {MAX_FILE_BYTES // MEGABYTE} MB for one file")


class StrictMember(tarfile.TarInfo):
    """Left to itself, tarfile takes a damaged or missing header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from error


def members(archive: tarfile.TarFile) -> Iterator[tuple[str, tarfile.TarInfo]]:
    """The regular files by tidy path, without the "._name" files that macOS adds."""
    for count, member in enumerate(archive):
        if count == MAX_MEMBERS:
            raise InputError(f"the archive holds more than {MAX_MEMBERS:,} files")
        path = posixpath.normpath(member.name)
        if member.isfile() and not posixpath.basename(path).startswith("._"):
            yield path, member


def read_member(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    check_file_size(member.size)
    return cast(BinaryIO, archive.extractfile(member)).read()


class _Bounded(io.RawIOBase):
    """Counts what tarfile reads, which includes headers of any declared length."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream

    def read(self, size: int = -1) -> bytes:
        check_file_size(size)
        _check_unpacked_size(self.stream.tell() + size)
        return self.stream.read(size)

    def seek(self, offset: int, whence: int = 0) -> int:
        _check_unpacked_size(offset)
        return self.stream.seek(offset, whence)

    def tell(self) -> int:
        return self.stream.tell()


def _check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"the archive unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB"
        )


def read_tar(data: bytes) -> dict[str, bytes]:
    """The files that may hold text, by path."""
    files, kept = {}, 0
    with (
        unzipped(data) as stream,
        tarfile.open(fileobj=_Bounded(stream), mode="r:", tarinfo=StrictMember) as archive,
    ):
        for path, member in members(archive):
            if not path.lower().endswith(FIGURE_SUFFIXES):
                # A sparse member is larger than the bytes that it takes in the archive.
                kept += member.size
                _check_unpacked_size(kept)
                files[path] = read_member(archive, member)
        stream.read(MEGABYTE)  # Reaches the checksum, which is after the last member.
    return files


def read_zip(data: bytes) -> dict[str, bytes]:
    """The same for a zip file, as Overleaf and GitHub give one."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _zipped_files(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise InputError("the zip file is damaged or cut short") from error
    except RuntimeError as error:
        raise InputError("the zip file is encrypted, or packed by an unusual method") from error


def _zipped_files(archive: zipfile.ZipFile) -> dict[str, bytes]:
    if len(archive.infolist()) > MAX_MEMBERS:
        raise InputError(f"the archive holds more than {MAX_MEMBERS:,} files")
    if not OFFICE_FILES.isdisjoint(archive.namelist()):
        raise InputError("this is a Word or other office file; save it as PDF or plain text")
    wanted = [
        member
        for member in archive.infolist()
        if not (member.is_dir() or member.filename.lower().endswith(FIGURE_SUFFIXES))
        and not posixpath.basename(member.filename).startswith("._")
    ]
    # zipfile never gives more bytes than a member declares.
    check_file_size(max((member.file_size for member in wanted), default=0))
    _check_unpacked_size(sum(member.file_size for member in wanted))
    return {posixpath.normpath(member.filename): archive.read(member) for member in wanted}
