"""A clock that stands still while any thread works, and jumps when all of them wait."""

import heapq
import threading
from collections.abc import Callable
from itertools import count
from typing import Any


class _Waiter:
    def __init__(self) -> None:
        self.is_woken = False
        self.gate = threading.Lock()
        self.gate.acquire()


class VirtualTime:
    """It knows the thread that made it, and those of `thread_class`.

    A server's thread may sleep on behalf of the known thread that waits for its reply.
    """

    def __init__(self, start: float) -> None:
        self.seconds = start
        # Called before each jump.
        self.observe: Callable[[], None] = lambda: None
        self._guard = threading.Lock()
        self._working = 1
        self._timers: list[tuple[float, int, _Waiter]] = []
        self._order = count()

    def sleep(self, seconds: float) -> None:
        self._block(_Waiter(), seconds)

    def thread_class(self) -> type[threading.Thread]:
        time = self

        class Thread(threading.Thread):
            def start(self) -> None:
                with time._guard:
                    time._working += 1
                super().start()

            def run(self) -> None:
                try:
                    super().run()
                finally:
                    with time._guard:
                        time._stop_working()

        return Thread

    def condition_class(self) -> type:
        time = self

        class Condition:
            """The part of `threading.Condition` that the lanes use."""

            def __init__(self) -> None:
                self._lock: Any = threading.RLock()
                self._waiters: list[_Waiter] = []

            def __enter__(self) -> None:
                self._lock.acquire()

            def __exit__(self, *_: object) -> None:
                self._lock.release()

            def wait(self, seconds: float | None = None) -> None:
                self._waiters.append(waiter := _Waiter())
                self._lock.release()
                time._block(waiter, seconds)
                self._lock.acquire()

            def wait_for[T](self, predicate: Callable[[], T], seconds: float | None = None) -> T:
                end = None if seconds is None else time.seconds + seconds
                while not (result := predicate()) and (end is None or time.seconds < end):
                    self.wait(None if end is None else end - time.seconds)
                return result

            def notify_all(self) -> None:
                with time._guard:
                    while self._waiters:
                        time._wake(self._waiters.pop())

        return Condition

    def _block(self, waiter: _Waiter, seconds: float | None) -> None:
        with self._guard:
            if not waiter.is_woken and seconds is not None:
                # A little over, so that rounding never wakes a thread early.
                due = self.seconds + seconds + 1e-5
                heapq.heappush(self._timers, (due, next(self._order), waiter))
            self._stop_working()
        waiter.gate.acquire()

    def _stop_working(self) -> None:
        self._working -= 1
        while not self._working and self._timers:
            due, _, waiter = heapq.heappop(self._timers)
            if not waiter.is_woken:
                self.observe()
                self.seconds = max(self.seconds, due)
                self._wake(waiter)

    def _wake(self, waiter: _Waiter) -> None:
        if not waiter.is_woken:
            waiter.is_woken = True
            self._working += 1
            waiter.gate.release()
