"""When to try again, within one run, what could not be asked."""

from collections.abc import Hashable
from typing import NamedTuple

from producer import times

# The waits after a first, a second and any later failure.
_WAITS = (0, times.MINUTE, 20 * times.MINUTE)


class _Failure(NamedTuple):
    attempts: int
    retry_at: int


class Retries[Key: Hashable]:
    """What has failed in this run. The first two retries are worth keeping the run open for."""

    def __init__(self, paced: bool) -> None:
        self._paced = paced
        self._failures: dict[Key, _Failure] = {}

    def failed(self, key: Key) -> int:
        """Returns how often it has failed."""
        attempts = self._failures[key].attempts + 1 if key in self._failures else 1
        wait = _WAITS[min(attempts, len(_WAITS)) - 1]
        if attempts < len(_WAITS) and not self._paced:
            wait = 0
        self._failures[key] = _Failure(attempts, times.now() + wait)
        return attempts

    def forget(self, key: Key) -> None:
        self._failures.pop(key, None)

    def resting(self) -> set[Key]:
        now = times.now()
        return {key for key, failure in self._failures.copy().items() if failure.retry_at > now}

    def seconds_to_next(self) -> float | None:
        """The time until the next retry that is worth waiting for, if there is one."""
        now = times.now()
        waits = [
            (failure.retry_at - now) / times.SECOND
            for failure in self._failures.copy().values()
            if failure.attempts < len(_WAITS) and failure.retry_at > now
        ]
        return min(waits, default=None)
