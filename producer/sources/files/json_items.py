"""The objects of a JSON file: one a line, in an array, or under "items".

A streaming parser such as ijson gives up at the first damaged item, and the rest of the file is
lost with it. So the file is cut into its items here, and each is parsed by itself.
"""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import BinaryIO, NamedTuple, TextIO, cast

import orjson

from producer.errors import InputError
from producer.files import decode_text, open_text, read_json_lines
from producer.limits import MAX_LINE_BYTES, MEGABYTE
from producer.sources.files.fields import JsonObject

# The line on which an item starts, and the item or what is wrong with it.
NumberedItem = tuple[int, JsonObject | InputError]

_CHUNK_SIZE = MEGABYTE // 4
# Enough to tell the layout of a file by.
_HEAD_BYTES = 4096
# An array, or indented objects one after another as jq prints them: not JSON Lines.
# A comment or a Markdown fence may stand above them.
_DOCUMENT = re.compile(r'(?:\s*+(?://|#|```).*\n)*\s*(?:\[|\{[ \t]*\n+\s*")')
# Crossref's data files up to 2024.
_WRAPPER = re.compile(r'\s*\{\s*"items"\s*:\s*\[')
# All up to the next brace outside a string. A line's end closes a string that lacks its quote.
_TO_BRACE = re.compile(r'(?:[^"{}]++|"(?:[^"\\\n]++|\\.)*+["\n])*+([{}])', re.DOTALL)
_BETWEEN_ITEMS = "[], \t\n\ufeff"


class _Piece(NamedTuple):
    text: str
    # None for what lies between two items.
    item: JsonObject | InputError | None = None


def is_json_lines(head: bytes) -> bool:
    """Whether a file that starts so is JSON Lines in UTF-8, which can be cut at any line end."""
    start = head[:_HEAD_BYTES]
    ends_lines_in_cr = b"\r" in start[:-1] and b"\n" not in start
    is_utf8 = json.detect_encoding(start).startswith("utf-8")
    return is_utf8 and not ends_lines_in_cr and not _is_document(decode_text(start))


def _is_document(head: str) -> bool:
    return bool(_WRAPPER.match(head) or _DOCUMENT.match(head))


def read_items(stream: BinaryIO, first_line: int = 1) -> Iterator[NumberedItem]:
    """With a later `first_line`, the stream is a part of a file that `is_json_lines`."""
    buffered = io.BufferedReader(cast(io.RawIOBase, stream), _CHUNK_SIZE)
    try:
        start = buffered.peek(_HEAD_BYTES)[:_HEAD_BYTES]
        head = decode_text(start)
        if first_line > 1 or is_json_lines(start):
            yield from _utf8_lines(buffered, first_line)
        elif _is_document(head):
            with open_text(buffered) as text:
                yield from _document_items(text, head)
        else:
            yield from read_json_lines(buffered)
    finally:
        # The stream is the caller's to close; the buffer would close it when collected.
        if not stream.closed:
            buffered.detach()


def _utf8_lines(stream: BinaryIO, first_line: int) -> Iterator[NumberedItem]:
    """As `read_json_lines`, but sound lines are parsed as bytes, which takes half the time."""
    for number, line in enumerate(iter(partial(stream.readline, MAX_LINE_BYTES), b""), first_line):
        if len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
            raise InputError(f"line {number} is longer than {MAX_LINE_BYTES // MEGABYTE} MB")
        try:
            item = orjson.loads(line)
        except orjson.JSONDecodeError:
            item = None
        if type(item) is dict:
            yield number, item
        else:
            yield from ((number, untidy) for _, untidy in read_json_lines(io.BytesIO(line)))


def _document_items(text: TextIO, head: str) -> Iterator[NumberedItem]:
    wrapper = _WRAPPER.match(head)
    in_array = bool(wrapper) or head.partition("{")[0].rstrip().endswith("[")
    line = 1 + (text.read(wrapper.end()).count("\n") if wrapper else 0)
    for piece in _pieces(text):
        if piece.item is not None:
            yield line, piece.item
        elif wrapper and piece.text.lstrip(", \t\n").startswith("]"):
            return
        elif stray := piece.text.lstrip(_BETWEEN_ITEMS):
            cause = "not a JSON object"
            if stray.startswith("{"):
                cause = "this item is cut off, unclosed or too long; reading ends here"
            yield line + piece.text.count("\n") - stray.count("\n"), InputError(cause)
        line += piece.text.count("\n")
    after_last_item = piece.text
    if in_array and "]" not in after_last_item and not after_last_item.strip(_BETWEEN_ITEMS):
        yield line, InputError("the file is cut off, as its array is never closed")


def _pieces(text: TextIO) -> Iterator[_Piece]:
    """The outermost objects and what lies around them, in order. The last is never an object."""
    pending, position, depth = "", 0, 0
    # The last line of the previous item, if it was indented: "\n    }".
    usual_ending = ""
    # Reading more when more is pending keeps the time for a long item linear.
    while len(pending) < MAX_LINE_BYTES and (chunk := text.read(len(pending) + _CHUNK_SIZE)):
        pending, start = pending + chunk, 0
        while brace := _TO_BRACE.match(pending, position):
            position = brace.end()
            if brace[1] == "{" and depth == 0:
                yield _Piece(pending[start : position - 1])
                start = position - 1
                if whole := _item_with_ending(pending, start, usual_ending):
                    yield whole
                    start = position = start + len(whole.text)
                else:
                    depth = 1
            elif brace[1] == "{":
                depth += 1
            elif depth > 1:
                depth -= 1
            elif depth == 1:
                written = pending[start:position]
                yield _Piece(written, _parse(written))
                usual_ending = written[written.rfind("\n") :] if "\n" in written else ""
                start, depth = position, 0
        pending, position = pending[start:], position - start
    yield _Piece(pending)


def _item_with_ending(pending: str, start: int, ending: str) -> _Piece | None:
    """The item at `start`, if it ends as expected. This is much faster than counting braces."""
    if ending and (end := pending.find(ending, start)) >= 0:
        written = pending[start : end + len(ending)]
        with suppress(orjson.JSONDecodeError):
            return _Piece(written, orjson.loads(written))
    return None


def _parse(written: str) -> JsonObject | InputError:
    try:
        item: JsonObject = orjson.loads(written)
    except orjson.JSONDecodeError:
        # As a line, it gets the same tolerance and the same message as in JSON Lines.
        [(_, untidy)] = read_json_lines(io.BytesIO(written.replace("\n", "").encode()))
        return untidy
    return item
