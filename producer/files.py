"""Opening and decoding the files that users hand over."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

import orjson

from producer.errors import InputError
from producer.limits import MAX_LINE_BYTES, MEGABYTE

GZIP_MAGIC = b"\x1f\x8b"
_STRAY_BYTES = "producer.stray_bytes"
_BUFFER_BYTES = 64 * 1024
# "\u0000" or half a surrogate pair, as left by a program that cut a string short.
UNSTORABLE_ESCAPE = re.compile(
    r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w|\\u0000", re.IGNORECASE
)


class UnreadableLine(InputError):
    text = ""


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    fault = cast(UnicodeDecodeError, error)
    return fault.object[fault.start : fault.end].decode("cp1252", "replace"), fault.end


codecs.register_error(_STRAY_BYTES, _as_windows_1252)


@contextmanager
def open_text(stream: BinaryIO) -> Iterator[TextIO]:
    """The text of a byte stream, with "\\n" for line ends. All input is decoded here.

    A byte-order mark names the encoding, and otherwise it is UTF-8. A byte that is not UTF-8 is
    read as Windows-1252, so old files are read too, and one stray byte spoils nothing else.
    """
    buffered = io.BufferedReader(cast(io.RawIOBase, stream), _BUFFER_BYTES)
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)[:4]), _STRAY_BYTES)
    try:
        yield text
    finally:
        # The stream is the caller's to close; the wrappers would close it when collected.
        if not stream.closed:
            text.detach().detach()


def decode_text(data: bytes) -> str:
    """The text of a whole file, without NULs or the byte-order marks of files joined together."""
    with open_text(io.BytesIO(data)) as text:
        return text.read().replace("\ufeff", "").replace("\0", "")


@contextmanager
def open_input(path: str | Path) -> Iterator[BinaryIO]:
    """The bytes of a plain or gzipped file. Failures to open or read it become InputError."""
    try:
        with Path(path).open("rb") as file:
            gzipped = file.peek(2).startswith(GZIP_MAGIC)
            yield cast(
                BinaryIO, io.BufferedReader(gzip.GzipFile(fileobj=file)) if gzipped else file
            )
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: the gzip data is damaged or cut short") from error
    except BrokenPipeError:
        raise  # Comes from the caller's output, never from this file.
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error


def read_json_lines(stream: BinaryIO) -> Iterator[tuple[int, dict[str, Any] | InputError]]:
    """Each non-blank line's number, from 1, with its object or what is wrong with it."""
    with open_text(stream) as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_BYTES), ""), 1):
            if len(line) == MAX_LINE_BYTES and not line.endswith("\n"):
                raise InputError(f"line {number} is longer than {MAX_LINE_BYTES // MEGABYTE} MB")
            if not line.isspace():
                yield number, _parse_object(line)


def _parse_object(line: str) -> dict[str, Any] | InputError:
    try:
        value = _parse_untidy(line) if "\\u0000" in line else orjson.loads(line)
    except ValueError:
        try:
            value = _parse_untidy(line)
        except json.JSONDecodeError as error:
            fault = UnreadableLine(f"not valid JSON: {error.msg} (column {error.colno})")
            fault.text = line
            return fault
        except ValueError, RecursionError:
            return InputError("not valid JSON: nested too deeply, or a number is too long")
    return value if isinstance(value, dict) else InputError("not a JSON object")


def _parse_untidy(line: str) -> Any:
    """What orjson refuses and real exports hold: NaN, raw tabs, stray marks, cut surrogates."""
    text = line.replace("\ufeff", "").replace("\0", "")
    text = UNSTORABLE_ESCAPE.sub(lambda match: match[1] or "", text)
    return json.loads(text, strict=False, parse_constant=lambda _: None)
