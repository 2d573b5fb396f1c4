"""Read documents in child processes, so that one that hangs or crashes fails alone."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from queue import LifoQueue
from typing import IO, Self, cast

from producer.errors import InputError
from producer.extraction import archive
from producer.extraction.documents import Document
from producer.extraction.local_files import load
from producer.extraction.reading import read_document
from producer.extraction.reference_list import ListSource, ReferenceList
from producer.limits import MAX_SECONDS_PER_PAPER

Outcome = ReferenceList | InputError
# Enough that one slow paper does not idle the other workers.
LOOK_AHEAD_PER_WORKER = 8
# A fresh interpreter: fork is unsafe beside threads, and spawn re-runs the caller's script.
WORKER_COMMAND = (sys.executable, "-P", "-m", "producer.extraction.worker")


class ReaderPool:
    """Up to `workers` reader processes, each started when first needed. Threads can share it."""

    def __init__(self, workers: int = 1) -> None:
        self._children = [_Child() for _ in range(workers)]
        # Last in, first out: a process that is already running is used before another starts.
        self._idle: LifoQueue[_Child] = LifoQueue()
        for child in self._children:
            self._idle.put(child)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def extract(self, document: Document) -> tuple[Document, Outcome]:
        """The document, or the fallback that was read in its place, with its list or error."""
        child = self._idle.get()
        try:
            return _with_fallbacks(document, child, alone=len(self._children) == 1)
        finally:
            self._idle.put(child)

    def close(self) -> None:
        """Ends the processes. A thread that is still reading gets an error."""
        for child in self._children:
            child.retire()
        # A child is idle again only once the thread that was using it has let go.
        returned = [self._idle.get() for _ in self._children]
        for child in returned:
            child.reap()
            self._idle.put(child)


def extract_each(
    documents: Iterable[Document], workers: int = 1
) -> Iterator[tuple[Document, Outcome]]:
    """Each document, or the fallback that was read in its place, with its outcome, in order."""
    pool, threads = ReaderPool(workers), ThreadPoolExecutor(workers)
    try:
        if workers == 1:
            yield from map(pool.extract, documents)
        else:
            futures = (threads.submit(pool.extract, document) for document in documents)
            yield from _in_order(futures, workers)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.close()
        threads.shutdown()


def _in_order(
    futures: Iterator[Future[tuple[Document, Outcome]]], workers: int
) -> Iterator[tuple[Document, Outcome]]:
    pending = deque(islice(futures, workers * LOOK_AHEAD_PER_WORKER))
    while pending:
        yield pending.popleft().result()
        pending.extend(islice(futures, 1))


def _with_fallbacks(document: Document, child: _Child, alone: bool) -> tuple[Document, Outcome]:
    outcome = _extract(document, child, alone)
    is_whole = isinstance(outcome, ReferenceList) and not outcome.missing_keys
    if is_whole or document.fallback is None:
        return document, outcome
    other, second = _with_fallbacks(document.fallback, child, alone)
    if isinstance(outcome, ReferenceList):
        is_better = isinstance(second, ReferenceList) and second.source is ListSource.PDF_TEXT
        return (other, second) if is_better else (document, outcome)
    if isinstance(second, InputError):
        return document, InputError(f"{outcome}; {other.name}: {second}")
    return other, second


def _extract(document: Document, child: _Child, alone: bool) -> Outcome:
    try:
        data = load(document.content)
        head = archive.read_head(data)
    except InputError as error:
        return error
    # A list of strings may be far longer than any paper, so it must not meet the time limit.
    is_binary = archive.is_pdf(head) or archive.is_tar(head) or archive.is_zip(head)
    if alone and not (is_binary or document.arxiv_id):
        return read_document(data, document.name, document.is_paper)
    outcome = child.extract(data, document.name, document.is_paper or bool(document.arxiv_id))
    # Any text passes for a pasted list, even the one-line note left by a withdrawal.
    if document.arxiv_id and getattr(outcome, "source", None) is ListSource.SUPPLIED:
        return InputError("it is plain text, not a paper with a reference list")
    return outcome


class _Child:
    """One worker process, started on first use and again after it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lifeline = -1
        self._retired = False
        self._lock = threading.Lock()

    def extract(self, data: bytes, name: str, is_paper: bool) -> Outcome:
        process = self._running()
        requests, replies = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        try:
            pickle.dump((data, name, is_paper, MAX_SECONDS_PER_PAPER), requests)
            requests.flush()
            return cast(Outcome, pickle.load(replies))
        except EOFError, BrokenPipeError, pickle.UnpicklingError:
            self.reap()
            return InputError(_cause_of_death(process.returncode))

    def _running(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._retired:
                raise CancelledError
            if self._process and self._process.poll() is not None:
                self.reap()
            self._process = self._process or self._start()
            return self._process

    def _start(self) -> subprocess.Popen[bytes]:
        watched, self._lifeline = os.pipe()
        try:
            return subprocess.Popen(
                [*WORKER_COMMAND, str(watched)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=[watched],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0,  # Ctrl-C is the parent's to handle.
            )
        finally:
            os.close(watched)

    def retire(self) -> None:
        with self._lock:
            self._retired = True
            if self._process:
                self._process.kill()

    def reap(self) -> None:
        if process := self._process:
            with suppress(BrokenPipeError), process:
                pass  # Leaving the block closes the pipes.
            process.wait()
            os.close(self._lifeline)
            self._process = None


def _cause_of_death(status: int) -> str:
    if status == -signal.SIGALRM:
        return f"reading it took more than the limit of {MAX_SECONDS_PER_PAPER} seconds"
    cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    return f"it crashed the reader ({cause})"
