"""Local worker processes. Each of them imports this module, so it must stay light."""

import atexit
import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager

lazy from loky import ProcessPoolExecutor

from producer.collector import tune_collector
from producer.errors import ProducerError

# loky would take a worker's filling caches for a leak, warn, and restart the worker.
_WITHOUT_LEAK_CHECK = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


@contextmanager
def local_pool(workers: int) -> Iterator[Executor]:
    # Unlike multiprocessing, loky neither forks beside threads nor runs the caller's script again.
    try:
        with ProcessPoolExecutor(
            workers, initializer=_start, initargs=(os.getpid(),), env=_WITHOUT_LEAK_CHECK
        ) as pool:
            yield pool
    except BrokenExecutor as error:
        raise ProducerError("a worker process died; run the command again to go on") from error


def submit[Task, Result](
    executor: Executor, function: Callable[[Task], Result], task: Task
) -> Future[Result]:
    """Submit a task. Workers that start for it leave Ctrl-C to this process."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return executor.submit(function, task)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def map_in_order[Task, Result](
    executor: Executor,
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    ahead: int,
) -> Iterator[Result]:
    """The function's results in the order of the tasks, with `ahead` tasks under way."""
    running: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            running.append(submit(executor, function, task))
            while len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


def _start(parent: int) -> None:
    """Set a worker up, and have it end if its parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    tune_collector()
    # Spares Python a last scan of every object, which the command would wait for.
    atexit.register(gc.freeze)
    threading.Thread(target=watch, daemon=True).start()
