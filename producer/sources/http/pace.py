"""Keeps requests within a service's published rate and number of open connections."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from producer.errors import SourceError

# Requests arrive less evenly than they leave, so they leave a little further apart.
MARGIN_SHARE = 0.05
MAX_MARGIN_SECONDS = 0.03
_POLL_SECONDS = 0.05
_SECONDS_BETWEEN_STOP_CHECKS = 1
# Rounding must not turn into a wait too short to move the clock.
_NEGLIGIBLE_SECONDS = 1e-4


class Clock(NamedTuple):
    """Seconds since 1970, and a way to wait. A simulation passes its own."""

    now: Callable[[], float] = time.time
    sleep: Callable[[float], None] = time.sleep


class StoppableClock:
    """A clock whose waits end in `SourceError` once the run is told to stop."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.stopped = False

    def now(self) -> float:
        return self._clock.now()

    def sleep(self, seconds: float) -> None:
        while seconds > 0:
            self.check_running()
            self._clock.sleep(min(seconds, _SECONDS_BETWEEN_STOP_CHECKS))
            seconds -= _SECONDS_BETWEEN_STOP_CHECKS
        self.check_running()

    def check_running(self) -> None:
        if self.stopped:
            raise SourceError("not asked, as the run is ending")


class SharedPacing(Protocol):
    """What all the threads and processes that count against one limit share."""

    def take_turn(self, name: str, now: float, seconds_apart: float) -> float:
        """Note a request at `now` and return 0, or return how long it is too early. Atomic."""

    def try_lock(self, name: str) -> AbstractContextManager[bool]:
        """Hold the named lock if it is free, and say whether it was. Never waits."""


def seconds_to_turn(last_turn: float | None, now: float, seconds_apart: float) -> float:
    """How long the next request has to wait after one made at `last_turn`."""
    # A turn far in the future was noted under a wrong clock.
    if last_turn is None or last_turn > now + 60:
        return 0
    left = last_turn + seconds_apart - now
    return left if left > _NEGLIGIBLE_SECONDS else 0


class LocalPacing:
    """Pacing for the threads of one process."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._last_turns: dict[str, float] = {}
        self._locks: dict[str, threading.Lock] = {}

    def take_turn(self, name: str, now: float, seconds_apart: float) -> float:
        with self._guard:
            left = seconds_to_turn(self._last_turns.get(name), now, seconds_apart)
            if not left:
                self._last_turns[name] = now
            return left

    @contextmanager
    def try_lock(self, name: str) -> Iterator[bool]:
        lock = self._locks.setdefault(name, threading.Lock())
        held = lock.acquire(blocking=False)
        try:
            yield held
        finally:
            if held:
                lock.release()


@dataclass
class Rate:
    """One request in each `seconds_apart`. A burst could straddle the server's window."""

    name: str
    seconds_apart: float

    def slow_to(self, seconds_apart: float) -> None:
        self.seconds_apart = max(self.seconds_apart, seconds_apart)


@dataclass
class Pacer:
    """Lets the requests to one service start, `at_once` at most and each at its rate."""

    name: str
    at_once: int
    clock: StoppableClock
    # None for a private mirror, which has no limits.
    shared: SharedPacing | None

    @contextmanager
    def turn(self, rate: Rate) -> Iterator[None]:
        """Wait until a request may start. It counts as open until the block ends."""
        self.clock.check_running()
        if self.shared is None:
            yield
            return
        with ExitStack() as connection:
            # Only the head of the queue may take a connection. Otherwise a nightly run would
            # take back each one that it frees, and another command would never get any.
            with ExitStack() as queue:
                self._lock_one(self.shared, [f"{self.name}-queue"], queue)
                names = [f"{self.name}-{number}" for number in range(self.at_once)]
                self._lock_one(self.shared, names, connection)
            margin = min(rate.seconds_apart * MARGIN_SHARE, MAX_MARGIN_SECONDS)
            seconds_apart = rate.seconds_apart + margin
            while left := self.shared.take_turn(rate.name, self.clock.now(), seconds_apart):
                self.clock.sleep(left)
            yield

    def _lock_one(self, shared: SharedPacing, names: list[str], holder: ExitStack) -> None:
        """Wait for any of the locks, and leave it to `holder` to release."""
        while True:
            for name in names:
                with ExitStack() as attempt:
                    if attempt.enter_context(shared.try_lock(name)):
                        holder.push(attempt.pop_all())
                        return
            self.clock.sleep(_POLL_SECONDS)
