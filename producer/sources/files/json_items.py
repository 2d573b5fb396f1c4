"""The objects of a JSON file: one a line, in an array, or under "items"."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

import orjson

from producer.errors import InputError
from producer.files import read_json_lines
from producer.limits import MAX_LINE_BYTES, MEGABYTE
from producer.sources.files.fields import Item

Numbered = tuple[int, Item | InputError]

# An array, or indented objects one after another as jq prints them: not JSON Lines.
_DOCUMENT = re.compile(rb'\s*(?:\[|\{[ \t]*[\r\n]+\s*")')
# Crossref's data files up to 2024.
_WRAPPER = re.compile(rb'\s*\{\s*"items"\s*:\s*\[')
# All up to the next brace outside a string. A line's end closes a string that lacks its quote.
_TO_BRACE = re.compile(rb'(?:[^"{}]++|"(?:[^"\\\n]++|\\.)*+["\n])*+([{}])', re.DOTALL)
_BETWEEN_ITEMS = b"[], \t\r\n"


class _Utf8(io.RawIOBase):
    """A stream as UTF-8 without a byte order mark, whichever mark it began with."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        start = stream.read(4096)
        self._utf16 = None
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            self._utf16 = codecs.getincrementaldecoder("utf-16")("replace")
        self.head = self._recode(start).removeprefix(codecs.BOM_UTF8)
        self._pending = self.head

    def _recode(self, data: bytes) -> bytes:
        return self._utf16.decode(data).encode() if self._utf16 else data

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pending or self._recode(self._stream.read(len(buffer)))
        size = min(len(data), len(buffer))
        buffer[:size], self._pending = data[:size], data[size:]
        return size


def read_items(stream: BinaryIO) -> Iterator[Numbered]:
    """Each object, or what is wrong with it, and the line on which it starts."""
    raw = _Utf8(stream)
    buffered = io.BufferedReader(raw, MEGABYTE // 4)
    if wrapper := _WRAPPER.match(raw.head):
        line = buffered.read(wrapper.end()).count(b"\n") + 1
        return _document_items(buffered, line, in_array=True, wrapped=True)
    if document := _DOCUMENT.match(raw.head):
        return _document_items(buffered, 1, in_array=document[0].endswith(b"["), wrapped=False)
    return read_json_lines(buffered)


def _document_items(
    stream: BinaryIO, line: int, in_array: bool, wrapped: bool
) -> Iterator[Numbered]:
    """Parses each item by itself: a streaming parser would give up at the first bad one."""
    for is_object, piece in _pieces(stream):
        if is_object:
            yield line, _parse(piece)
        elif wrapped and piece.lstrip(b", \t\r\n").startswith(b"]"):
            return
        elif stray := piece.lstrip(_BETWEEN_ITEMS):
            cause = "not a JSON object"
            if stray.startswith(b"{"):
                cause = "this item is cut off, unclosed or too long; reading ends here"
            yield line + piece.count(b"\n") - stray.count(b"\n"), InputError(cause)
        line += piece.count(b"\n")
    if in_array and b"]" not in piece and not piece.strip(_BETWEEN_ITEMS):
        yield line, InputError("the file is cut off, as its array is never closed")


def _pieces(stream: BinaryIO) -> Iterator[tuple[bool, bytes]]:
    """The outermost objects (True) and what lies around them (False), in order."""
    pending, position, depth = b"", 0, 0
    # Reading more when more is pending keeps the time for a long item linear.
    while len(pending) < MAX_LINE_BYTES and (chunk := stream.read(len(pending) + MEGABYTE // 4)):
        pending, start = pending + chunk, 0
        while found := _TO_BRACE.match(pending, position):
            position = found.end()
            if found[1] == b"{":
                depth += 1
                if depth == 1:
                    yield False, pending[start : position - 1]
                    start = position - 1
            elif depth:
                depth -= 1
                if depth == 0:
                    yield True, pending[start:position]
                    start = position
        pending, position = pending[start:], position - start
    yield False, pending


def _parse(data: bytes) -> Item | InputError:
    try:
        item: Item = orjson.loads(data)
    except orjson.JSONDecodeError:
        # As a line, it gets the same tolerance and the same message as in JSON Lines.
        [(_, untidy)] = read_json_lines(io.BytesIO(data.translate(None, b"\r\n")))
        return untidy
    return item
