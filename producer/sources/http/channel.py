"""The line to one service: pacing, retries, limits, and giving up on it for the run."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import TypeVar
from urllib.parse import quote

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type

from producer.errors import SourceError
from producer.limits import MAX_REPLY_BYTES, MEGABYTE
from producer.sources.http.pace import Clock, Pace
from producer.sources.http.reply import Refused, Rejected, Reply, Unreachable, Unusable

T = TypeVar("T")

ATTEMPTS = 3
# Asked to wait for longer than this, we leave the service to a later run.
MAX_WAIT_SECONDS = 120
CONNECT_SECONDS = 3
MAX_SECONDS_PER_REPLY = 1800
MAX_REDIRECTS = 5
# One request can fail for reasons of its own; this many in a row mean that the service is down.
FAILURES_IN_A_ROW = 2
# arXiv also throttles with an empty 406.
_THROTTLED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.NOT_ACCEPTABLE)

log = logging.getLogger("producer")


@dataclass
class Channel:
    name: str
    base_url: str
    client: Callable[[], httpx.Client]
    clock: Clock
    failures: dict[str, str]
    # None for a private mirror.
    pace: Pace | None
    # Keys and the contact address travel here alone: never in a URL, nor to another origin.
    private_headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    throttled_seconds: float = 5
    # Why the service is not asked any more.
    down: str | None = None
    _failed_in_a_row: int = 0
    has_answered: bool = False

    def get(
        self,
        path: str,
        read: Callable[[Reply], T],
        params: Mapping[str, str | int] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        pace: Pace | None = None,
        if_rejected: Callable[[], T] | None = None,
    ) -> T:
        """What `read` makes of the reply. It raises `Unusable` to have the request retried.

        `if_rejected` gets the answer another way if the service turns this request down.
        """
        if self.down:
            raise self.failure(self.down)
        url = self.base_url.rstrip("/") + path if path else self.base_url
        retrying = Retrying(
            retry=retry_if_exception_type(Unusable),
            stop=self._should_stop,
            wait=self._seconds_to_wait,
            sleep=self.clock.sleep,
            reraise=True,
        )
        try:
            answer = retrying(lambda: read(self._fetch(url, params, headers or {}, pace)))
        except Unusable as error:
            if if_rejected and isinstance(error, Rejected):
                return if_rejected()
            raise self._give_up(error) from None
        self._failed_in_a_row = 0
        return answer

    def failure(self, cause: str) -> SourceError:
        """Notes that something could not be answered, and returns the error to raise."""
        self.failures.setdefault(self.name, cause)
        return SourceError(f"{self.name}: {cause}")

    def _give_up(self, error: Unusable) -> SourceError:
        self._failed_in_a_row += not isinstance(error, Rejected)
        told_to_stop = isinstance(error, Refused | Unreachable) or error.wait is not None
        if told_to_stop or self._failed_in_a_row >= FAILURES_IN_A_ROW:
            self.down = str(error)
            message = "%s is not asked again in this run: %s"
            log.info(message, self.name, error, extra={"event": "source_down"})
        return self.failure(str(error))

    def _should_stop(self, state: RetryCallState) -> bool:
        error = state.outcome and state.outcome.exception()
        if isinstance(error, Rejected | Refused):
            return True
        if isinstance(error, Unreachable) and not self.has_answered:
            # Probably no network at all, which the user should hear of quickly.
            return state.attempt_number > 1 or (state.seconds_since_start or 0) > 1
        return state.attempt_number >= ATTEMPTS

    def _seconds_to_wait(self, state: RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        if isinstance(error, Unusable) and error.wait is not None:
            return error.wait
        return 0.5 * 4.0 ** (state.attempt_number - 1) if self.pace else 0

    def _fetch(
        self,
        address: str,
        params: Mapping[str, str | int] | None,
        headers: Mapping[str, str],
        pace: Pace | None,
    ) -> Reply:
        try:
            url = httpx.URL(address, params=params) if params else httpx.URL(address)
            return self._follow(url, headers, pace or self.pace)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            raise Unreachable("cannot connect: no network, or a wrong address") from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
            raise Refused("its address is not a usable http or https URL") from None
        except httpx.TimeoutException:
            raise Unusable("timed out") from None
        except httpx.HTTPError as error:
            raise Unusable(f"the reply was cut off or garbled ({type(error).__name__})") from None

    def _follow(self, url: httpx.URL, headers: Mapping[str, str], pace: Pace | None) -> Reply:
        home = (url.scheme, url.netloc)
        for hop in range(MAX_REDIRECTS + 1):
            at_home = (url.scheme, url.netloc) == home
            if not at_home and url.scheme != "https":
                raise Unusable("redirected to an unencrypted address elsewhere")
            if pace:
                pace.wait()
            sent = {**headers, **self.private_headers} if at_home else headers
            with self.client().stream("GET", url, headers=sent) as response:
                self.has_answered = True
                body = self._read_body(response)
            if not response.has_redirect_location:
                self._check_load(response)
                return Reply(response.status_code, response.headers, body, redirected=hop > 0)
            url = url.join(response.headers["location"])
        raise Unusable("too many redirects")

    def _read_body(self, response: httpx.Response) -> bytes:
        deadline = self.clock.now() + MAX_SECONDS_PER_REPLY
        chunks, size = [], 0
        for chunk in response.iter_bytes():
            chunks.append(chunk)
            size += len(chunk)
            if size > MAX_REPLY_BYTES:
                raise Rejected(f"the reply is larger than {MAX_REPLY_BYTES // MEGABYTE} MB")
            if self.clock.now() > deadline:
                raise Refused(f"the reply took more than {MAX_SECONDS_PER_REPLY} seconds")
        return b"".join(chunks)

    def _check_load(self, response: httpx.Response) -> None:
        status = response.status_code
        if status not in _THROTTLED and not response.is_server_error:
            return
        wait = _retry_after(response.headers.get("retry-after", ""))
        if wait is not None and wait > MAX_WAIT_SECONDS:
            raise Refused(f"HTTP {status}, and it asks for a wait of {wait:.0f} seconds")
        if wait is None and status in _THROTTLED:
            wait = self.throttled_seconds if self.pace else 0
        if wait is not None:
            raise Unusable(f"HTTP {status}: too many requests, or too busy", wait)


def _retry_after(value: str) -> float | None:
    if value.isascii() and value.replace(".", "", 1).isdigit():
        return float(value)
    try:
        return max((parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError, OverflowError):
        return None


def path_segment(doi: str) -> str:
    """With its slashes encoded too, a DOI that holds "/../" or "/agency" stays one segment."""
    return quote(doi, safe="")


def each_answered(keys: Iterable[str], ask: Callable[[str], T]) -> dict[str, T]:
    """The answers for those keys that could be asked about."""
    answers = {}
    for key in dict.fromkeys(keys):
        with suppress(SourceError):
            answers[key] = ask(key)
    return answers


def batches(keys: Iterable[str], size: int) -> Iterator[list[str]]:
    """At most `size` keys at a time, and few enough for a URL of 4 KB."""
    batch: list[str] = []
    length = 0
    for key in keys:
        key_length = len(path_segment(key)) + len("updates%3A%2C")
        if batch and (len(batch) == size or length + key_length > 3700):
            yield batch
            batch, length = [], 0
        batch.append(key)
        length += key_length
    if batch:
        yield batch
