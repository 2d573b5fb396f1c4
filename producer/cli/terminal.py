"""Results go to stdout; logs and progress go to stderr."""

import json
import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache

import orjson
lazy from rich import progress as rich
lazy from rich.console import Console
lazy from rich.progress import Progress

log = logging.getLogger("producer")

# Escape sequences, line breaks and direction overrides in a paper's text must not act.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message"}


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def say(lines: Iterable[str]) -> None:
    encoding = sys.stdout.encoding
    emit(f"{printable(line)}\n".encode(encoding, "replace") for line in lines)


def say_json(objects: Iterable[object]) -> None:
    emit(orjson.dumps(item, option=orjson.OPT_APPEND_NEWLINE) for item in objects)


def emit(chunks: Iterable[bytes]) -> None:
    sys.stdout.buffer.writelines(chunks)
    sys.stdout.buffer.flush()


def set_up_logging(as_json: bool, verbose: bool) -> None:
    log.handlers = [_Handler(as_json)]
    log.propagate = False
    log.setLevel(logging.INFO if verbose or as_json else logging.WARNING)


@contextmanager
def progress(task: str, total: int | None) -> Iterator[Callable[[int], object]]:
    """A bar, on a terminal only. Tasks may nest."""
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    bars = _bars()
    bars.start()
    bar = bars.add_task(printable(task), total=total)
    try:
        yield lambda amount: bars.advance(bar, amount)
    finally:
        bars.remove_task(bar)
        if not bars.tasks:
            bars.stop()


@cache
def _bars() -> Progress:
    return rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(text_format_no_percentage="{task.completed:,.0f}"),
        rich.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )


class _Handler(logging.Handler):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def emit(self, record: logging.LogRecord) -> None:
        level, message = record.levelname.lower(), record.getMessage()
        if self._as_json:
            extra = {k: v for k, v in vars(record).items() if k not in _STANDARD_FIELDS}
            time = datetime.fromtimestamp(record.created, UTC).isoformat()
            line = json.dumps({"time": time, "level": level, "message": message} | extra)
        else:
            line = printable(f"{level}: {message}")
        print(line, file=sys.stderr)
