"""The child process of `isolation`: answers each pickled request on stdin with one reply."""

import fcntl
import os
import pickle
import resource
import signal
import sys
from contextlib import suppress

from producer.extraction.reading import read_document
from producer.limits import MAX_MEMORY_BYTES


def serve(lifeline: int) -> None:
    _end_when_closed(lifeline)
    _limit_resources()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must stay out of the replies.
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError):
        while True:
            data, name, is_paper, seconds = pickle.load(sys.stdin.buffer)
            signal.setitimer(signal.ITIMER_REAL, seconds)
            reply = read_document(data, name, is_paper)
            signal.setitimer(signal.ITIMER_REAL, 0)
            pickle.dump(reply, replies)
            replies.flush()


def _end_when_closed(lifeline: int) -> None:
    """Left to their default action, the signals end a process even while it is stuck in C."""
    for number in (signal.SIGIO, signal.SIGALRM):
        signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [number])
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # A lower limit is already in force.
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))


if __name__ == "__main__":
    serve(int(sys.argv[1]))
