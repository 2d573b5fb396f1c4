"""Sends one request and reads its reply, within limits on time and size."""

import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import httpx
from socksio import SOCKSError

from producer.limits import MAX_REPLY_BYTES, MEGABYTE
from producer.sources.http.failures import Blocked, Rejected, RequestFailed, TimedOut, Unreachable
from producer.sources.http.proxies import proxy_for
from producer.sources.http.reply import Reply

USER_AGENT = "producer (citation records for arXiv papers)"
# A reply gets one second more for each this many bytes, so a large file has time to arrive.
SLOWEST_BYTES_PER_SECOND = 20_000
MAX_SECONDS_PER_REPLY = 1800
# Until a service has been reached once, silence probably means that there is no network.
FIRST_CONNECT_SECONDS = 8


class Transport:
    """Keeps connections open between requests. Safe to use from many threads."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._idle: dict[tuple[str, bytes], list[_Connection]] = {}
        self._reached: set[tuple[str, bytes]] = set()
        self._certificates: ssl.SSLContext | None = None

    def get(self, url: httpx.URL, headers: Mapping[str, str], seconds: float) -> Reply:
        """The reply, whatever its status. It has `seconds` to arrive, and more if it is large."""
        if url.scheme not in ("http", "https") or not url.host:
            raise httpx.InvalidURL("not http")
        origin = (url.scheme, url.netloc)
        with self._guard:
            idle = self._idle.setdefault(origin, [])
            connection = idle.pop() if idle else _Connection(self._new_client(url))
        patience = seconds if origin in self._reached else min(seconds, FIRST_CONNECT_SECONDS)
        try:
            return connection.get(url, headers, httpx.Timeout(seconds, connect=patience), seconds)
        finally:
            if connection.socket:
                self._reached.add(origin)
            idle.append(connection)

    def close(self) -> None:
        for connections in self._idle.values():
            for connection in connections:
                connection.client.close()

    def _new_client(self, url: httpx.URL) -> httpx.Client:
        # Loading the certificates is slow, so it waits for the first encrypted address.
        unused = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        certificates = self._trusted_certificates() if url.scheme == "https" else unused
        return httpx.Client(
            verify=certificates,
            proxy=proxy_for(url),
            trust_env=False,
            headers={"User-Agent": USER_AGENT},
        )

    def _trusted_certificates(self) -> ssl.SSLContext:
        try:
            self._certificates = self._certificates or httpx.create_ssl_context()
        except OSError:
            raise Blocked("SSL_CERT_FILE does not name a readable file of certificates") from None
        return self._certificates


class _Connection:
    """A client that serves one request at a time, so that we know which socket it reads.

    httpx only times each read. A server that sends a byte now and then would hold it for ever,
    so a watchdog shuts the socket when the whole request is past its deadline.
    """

    def __init__(self, client: httpx.Client) -> None:
        self.client = client
        self.socket: socket.socket | None = None
        self._received = 0

    def get(
        self, url: httpx.URL, headers: Mapping[str, str], timeout: httpx.Timeout, seconds: float
    ) -> Reply:
        self._received = 0
        extensions = {"trace": self._note_socket}
        try:
            with (
                self._deadline(seconds),
                self.client.stream(
                    "GET", url, headers=headers, timeout=timeout, extensions=extensions
                ) as response,
            ):
                return Reply(response.status_code, response.headers, self._read_body(response))
        except (httpx.HTTPError, SOCKSError) as error:
            raise self._explain(error, url) from None

    def _read_body(self, response: httpx.Response) -> bytes:
        chunks = []
        for chunk in response.iter_bytes():
            chunks.append(chunk)
            self._received += len(chunk)
            if self._received > MAX_REPLY_BYTES:
                raise Rejected(f"the reply is larger than {MAX_REPLY_BYTES // MEGABYTE} MB")
        return b"".join(chunks)

    def _note_socket(self, step: str, details: dict[str, Any]) -> None:
        if step.endswith(("connect_tcp.complete", "start_tls.complete")):
            self.socket = details["return_value"].get_extra_info("socket")

    @contextmanager
    def _deadline(self, seconds: float) -> Iterator[None]:
        started = time.monotonic()
        finished, expired = threading.Event(), threading.Event()

        def seconds_left() -> float:
            for_size = min(self._received / SLOWEST_BYTES_PER_SECOND, MAX_SECONDS_PER_REPLY)
            return started + seconds + for_size - time.monotonic()

        def watch() -> None:
            while not finished.wait(max(seconds_left(), 0.02)):
                if seconds_left() <= 0 and self.socket:
                    expired.set()
                    with suppress(OSError):
                        socket.socket.shutdown(self.socket, socket.SHUT_RDWR)

        watchdog = threading.Thread(target=watch, daemon=True)
        watchdog.start()
        try:
            yield
        finally:
            finished.set()
            watchdog.join()
            # Also when all seemed well: a reply without a length ends where the socket was shut.
            if expired.is_set():
                raise TimedOut("timed out: the reply came too slowly")

    def _explain(self, error: Exception, url: httpx.URL) -> RequestFailed:
        """The failure, in words that tell the operator where to look."""
        if certificate := _cause(error, ssl.SSLCertVerificationError):
            return Blocked(
                f"its certificate is not trusted ({certificate.verify_message}); "
                "to trust another authority, name its certificate in SSL_CERT_FILE"
            )
        if isinstance(error, httpx.ProxyError | SOCKSError):
            return Unreachable("the proxy did not let the request through")
        if isinstance(error, httpx.ConnectTimeout) and self.socket:
            return TimedOut("timed out while connecting")
        if isinstance(error, httpx.ConnectError) and _cause(error, ssl.SSLError):
            return RequestFailed("the TLS handshake failed")
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            if proxy_for(url):
                return Unreachable("cannot connect through the proxy that the environment names")
            return Unreachable("cannot connect: no network, or a wrong address")
        if isinstance(error, httpx.TimeoutException):
            return TimedOut("timed out")
        return RequestFailed(f"the reply was cut off or garbled ({type(error).__name__})")


def _cause(error: BaseException | None, kind: type[Any]) -> Any:
    """The first exception of that kind among those that led to `error`, or None."""
    while error and not isinstance(error, kind):
        error = error.__cause__ or error.__context__
    return error
