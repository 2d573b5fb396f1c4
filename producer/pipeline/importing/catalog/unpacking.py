"""Reading streams that may be gzipped, damaged or cut short."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, cast

from producer.errors import InputError
from producer.files import GZIP_MAGIC

_OTHER_COMPRESSION = {
    b"BZh": "bzip2",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "Zstandard",
    b"7z\xbc\xaf": "7-Zip",
}


def unpacked(stream: io.BufferedReader) -> BinaryIO:
    """The content of a plain or gzipped stream."""
    head = stream.peek(8)
    for magic, name in _OTHER_COMPRESSION.items():
        if head.startswith(magic):
            raise InputError(f"it is compressed with {name}; unpack it, or use gzip")
    return cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if head.startswith(GZIP_MAGIC) else stream


def unpacked_sample(start: bytes, most: int) -> bytes:
    """What the first bytes of a file unpack to, up to `most` bytes."""
    if start.startswith(GZIP_MAGIC):
        with suppress(zlib.error):
            return zlib.decompressobj(wbits=zlib.MAX_WBITS | 16).decompress(start, most)
    return start[:most]


@contextmanager
def read_errors_explained() -> Iterator[None]:
    """Turn the failures of opening and unpacking into InputError."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError("the gzip data is damaged or cut short") from error
    except (tarfile.TarError, zipfile.BadZipFile) as error:
        raise InputError("the archive is damaged or cut short") from error
    except OSError as error:
        raise InputError(str(error.strerror or error)) from error
