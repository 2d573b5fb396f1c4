"""Requests to one address of a service: redirects, retries, and pauses while it fails."""

import logging
import math
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type

from producer.errors import SourceError
from producer.sources.http.failures import (
    Blocked,
    Rejected,
    RequestFailed,
    Throttled,
    TimedOut,
    Unreachable,
)
from producer.sources.http.pace import Pacer, Rate
from producer.sources.http.reply import Reply
from producer.sources.http.transport import Transport

Params = Mapping[str, str | int]

# The waits between attempts are 1, 2, 4, ... seconds.
LOOKUP_ATTEMPTS = 4
# A page of a feed gets more, as giving up on it loses the night's receipt.
FEED_ATTEMPTS = 7
TIMED_OUT_ATTEMPTS = 2
# A private mirror is spared nothing by long waits.
UNPACED_WAIT_SHARE = 0.01
# One request can fail for reasons of its own; this many in a row mean that the service is down.
FAILURES_BEFORE_PAUSE = 2
FIRST_PAUSE_SECONDS = 5
LONGEST_PAUSE_SECONDS = 900
NO_NETWORK_PAUSE_SECONDS = 60
MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
# arXiv also throttles with an empty 406.
_THROTTLING = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.NOT_ACCEPTABLE)

log = logging.getLogger("producer")


class SourceBusy(SourceError):
    """The service is throttling us. Another of its addresses may still answer."""


@dataclass
class Endpoint:
    """Safe to use from many threads. While it is paused, requests fail without being sent."""

    name: str
    base_url: str
    transport: Transport
    pacer: Pacer
    rate: Rate
    timeout_seconds: float
    # Keys and the contact address travel here alone: never in a URL, nor to another origin.
    private_headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    # The wait when the service throttles without naming one.
    throttled_seconds: float = 5
    # Asked to wait for longer than this, the request fails and the endpoint pauses instead.
    longest_wait_seconds: float = 120

    has_answered: bool = field(default=False, init=False)
    first_failure: str | None = field(default=None, init=False)
    # None once a later request has succeeded. One rejected question does not count.
    latest_failure: str | None = field(default=None, init=False)
    _paused_until: float = field(default=0, init=False)
    _paused_by: RequestFailed = field(default_factory=RequestFailed, init=False)
    _failures_in_a_row: int = field(default=0, init=False)
    _guard: threading.Lock = field(default_factory=threading.Lock, init=False)

    def get[Answer](
        self,
        path: str,
        read: Callable[[Reply], Answer],
        params: Params | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        rate: Rate | None = None,
        attempts: int = LOOKUP_ATTEMPTS,
        timeouts: float = 1,
        if_rejected: Callable[[], Answer] | None = None,
    ) -> Answer:
        """What `read` makes of the reply. `read` raises `RequestFailed` to have it tried again.

        `timeouts` is how many times the usual timeout the reply may take. `if_rejected` gets the
        answer another way if the service turns this request down.
        """
        self.pacer.clock.check_running()
        if self.paused_for():
            raise self._reported(self._paused_by)

        def attempt() -> Answer:
            seconds = self.timeout_seconds * timeouts
            return read(self._fetch(path, params, headers or {}, rate or self.rate, seconds))

        retrying = Retrying(
            retry=retry_if_exception_type(RequestFailed),
            stop=lambda state: state.attempt_number >= self._attempts_allowed(state, attempts),
            wait=self._seconds_before_retry,
            sleep=self.pacer.clock.sleep,
            reraise=True,
        )
        try:
            answer = retrying(attempt)
        except RequestFailed as error:
            if if_rejected and isinstance(error, Rejected):
                return if_rejected()
            self._back_off(error)
            raise self._reported(error) from None
        self.note_success()
        return answer

    def note_success(self) -> None:
        self.has_answered, self._failures_in_a_row, self.latest_failure = True, 0, None

    def share_failure(self, other: Endpoint) -> None:
        """Take over the failure, and any pause, of another endpoint of the same service."""
        self.first_failure = self.first_failure or other.first_failure
        self.latest_failure = other.latest_failure
        if seconds := other.paused_for():
            self.pause(seconds, other._paused_by)

    def paused_for(self) -> float:
        """Seconds until requests are sent again. Infinite if waiting will not help."""
        return max(self._paused_until - self.pacer.clock.now(), 0)

    @property
    def is_blocked(self) -> bool:
        return self._paused_until == math.inf

    def pause(self, seconds: float, cause: RequestFailed) -> None:
        self._paused_by = cause
        self._paused_until = max(self._paused_until, self.pacer.clock.now() + seconds)

    def failure(self, cause: str) -> SourceError:
        """Note that something could not be answered, and return the error to raise."""
        return self._reported(RequestFailed(cause))

    def _reported(self, error: RequestFailed) -> SourceError:
        self.first_failure = self.first_failure or str(error)
        if not isinstance(error, Rejected):
            self.latest_failure = str(error)
        kind = SourceBusy if isinstance(error, Throttled) else SourceError
        return kind(f"{self.name}: {error}")

    def _attempts_allowed(self, state: RetryCallState, usual: int) -> int:
        error = state.outcome and state.outcome.exception()
        if isinstance(error, Rejected | Blocked):
            return 1
        if isinstance(error, Throttled) and error.wait > self.longest_wait_seconds:
            return 1
        if isinstance(error, Unreachable) and not self.has_answered:
            # Probably no network at all, which the user should hear of quickly.
            is_quick = (state.seconds_since_start or 0) <= 1 and self.rate.seconds_apart <= 1
            return 2 if is_quick else 1
        return TIMED_OUT_ATTEMPTS if isinstance(error, TimedOut) else usual

    def _seconds_before_retry(self, state: RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        # Even "Retry-After: 0" gets a growing wait: asking at once would use up the attempts.
        asked_for = error.wait if isinstance(error, Throttled) else 0
        return max(asked_for, self._own_wait(2 ** (state.attempt_number - 1)))

    def _own_wait(self, seconds: float) -> float:
        return seconds if self.pacer.shared else seconds * UNPACED_WAIT_SHARE

    def _back_off(self, error: RequestFailed) -> None:
        """Pause after a request has failed for good, if others are likely to fail too."""
        with self._guard:
            # Requests that were under way when the pause began tell nothing new.
            if isinstance(error, Rejected) or self.paused_for():
                return
            self._failures_in_a_row += 1
            if seconds := self._pause_after(error):
                self.pause(seconds, error)
                length = "the rest of this run" if seconds == math.inf else f"{seconds:.0f} s"
                message = "%s is not asked for %s: %s"
                log.info(message, self.name, length, error, extra={"event": "source_down"})

    def _pause_after(self, error: RequestFailed) -> float:
        if isinstance(error, Blocked):
            return math.inf
        doublings = min(max(self._failures_in_a_row - FAILURES_BEFORE_PAUSE, 0), 20)
        growing = self._own_wait(min(FIRST_PAUSE_SECONDS * 2**doublings, LONGEST_PAUSE_SECONDS))
        if isinstance(error, Throttled):
            return max(growing, error.wait)
        if isinstance(error, Unreachable) and not self.has_answered:
            return max(growing, self._own_wait(NO_NETWORK_PAUSE_SECONDS))
        return growing if self._failures_in_a_row >= FAILURES_BEFORE_PAUSE else 0

    def _fetch(
        self,
        path: str,
        params: Params | None,
        headers: Mapping[str, str],
        rate: Rate,
        seconds: float,
    ) -> Reply:
        """One attempt, with its redirects."""
        address = self.base_url.rstrip("/") + path if path else self.base_url
        try:
            url = httpx.URL(address, params=params) if params else httpx.URL(address)
            home = (url.scheme, url.netloc)
            for hop in range(MAX_REDIRECTS + 1):
                at_home = (url.scheme, url.netloc) == home
                if not at_home and url.scheme != "https":
                    raise RequestFailed("redirected to an unencrypted address elsewhere")
                sent = {**headers, **self.private_headers} if at_home else headers
                with self.pacer.turn(rate):
                    reply = self.transport.get(url, sent, seconds)
                self.has_answered = True
                if reply.status not in _REDIRECTS or "location" not in reply.headers:
                    self._check_throttling(reply)
                    return reply._replace(redirected=hop > 0)
                url = url.join(reply.headers["location"])
        except httpx.InvalidURL, UnicodeError:
            if self.has_answered:
                raise Rejected("the request or its redirect makes no usable URL") from None
            raise Blocked("its address is not a usable http or https URL") from None
        raise RequestFailed("too many redirects")

    def _check_throttling(self, reply: Reply) -> None:
        if reply.status not in _THROTTLING and reply.status < HTTPStatus.INTERNAL_SERVER_ERROR:
            return
        cause = f"HTTP {reply.status}: too many requests, or too busy"
        wait = _retry_after(reply.headers.get("retry-after", ""), self.pacer.clock.now())
        if wait is not None:
            long_wait = f"HTTP {reply.status}, and it asks for a wait of {wait:.0f} seconds"
            raise Throttled(long_wait if wait > self.longest_wait_seconds else cause, wait)
        if reply.status in _THROTTLING:
            raise Throttled(cause, self._own_wait(self.throttled_seconds))


def _retry_after(value: str, now: float) -> float | None:
    """The wait that a Retry-After header asks for, in seconds or as a date."""
    if value.isascii() and value.replace(".", "", 1).isdigit():
        return float(value)
    try:
        return max(parsedate_to_datetime(value).timestamp() - now, 0)
    except ValueError, TypeError, OverflowError:
        return None
