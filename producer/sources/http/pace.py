"""Spaces requests out to a service's rate limit."""

import time
from collections.abc import Callable
from typing import NamedTuple

from pyrate_limiter import InMemoryBucket, Rate, RateItem


class Clock(NamedTuple):
    now: Callable[[], float] = time.monotonic
    sleep: Callable[[float], None] = time.sleep


class Pace:
    """One request in each `seconds`, so that no burst meets the edge of the server's window."""

    def __init__(self, seconds: float, clock: Clock) -> None:
        self._clock = clock
        self._seconds = 0.0
        self._bucket = InMemoryBucket([Rate(1, 1)])
        self.slow_to(seconds)

    def slow_to(self, seconds: float) -> None:
        if seconds > self._seconds:
            self._seconds = seconds
            self._bucket.rates = [Rate(1, max(round(seconds * 1000), 1))]

    def wait(self) -> None:
        while not self._bucket.put(request := RateItem("", int(self._clock.now() * 1000))):
            milliseconds = self._bucket.waiting(request)
            assert isinstance(milliseconds, int)  # Only asynchronous buckets return an awaitable.
            self._clock.sleep(max(milliseconds, 1) / 1000)
        self._bucket.leak(request.timestamp)
