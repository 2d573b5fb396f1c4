"""Slow servers, proxies, certificates and shared limits, on real loopback sockets."""

import math
import os
import select
import socket
import socketserver
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import pairwise

import httpx
import pytest

from producer.errors import SourceError
from producer.settings import Settings
from producer.sources.http.pace import Clock, LocalPacing, seconds_to_turn
from producer.sources.http.proxies import proxy_for
from producer.sources.services import Services

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nfile"


@pytest.fixture(autouse=True)
def no_proxy_settings(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT"):
            monkeypatch.delenv(name)


@contextmanager
def serving(talk):
    """The port of a server that calls `talk` with each connection."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                talk(self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


def answer(connection):
    connection.recv(4096)
    connection.sendall(OK)


def drip(connection, start):
    connection.recv(4096)
    connection.sendall(start)
    for _ in range(3000):
        connection.sendall(b"x")
        time.sleep(0.02)


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """The file of a self-signed certificate for 127.0.0.1, and a server's context that uses it."""
    path = tmp_path_factory.mktemp("tls") / "certificate.pem"
    key = path.with_name("key.pem")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
        "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(
        [*command.split(), "-keyout", key, "-out", path], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path, key)
    return str(path), context


@pytest.mark.parametrize(
    "start",
    [
        b"HTTP/1.1 200 OK\r\nX-Slow: ",
        b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n",
    ],
)
def test_a_dripped_reply_meets_a_deadline(connect, start):
    with serving(lambda connection: drip(connection, start)) as port:
        services = connect(retraction_watch_url=f"http://127.0.0.1:{port}", timeout_seconds=0.2)
        with pytest.raises(SourceError, match="timed out"):
            services.retraction_watch.download(None)


def test_the_deadline_holds_on_a_reused_encrypted_connection(connect, certificate, monkeypatch):
    path, context = certificate
    served = []

    def talk(connection):
        with context.wrap_socket(connection, server_side=True) as encrypted:
            if not served:
                served.append(answer(encrypted))
            drip(encrypted, b"HTTP/1.1 200 OK\r\nX-Slow: ")

    monkeypatch.setenv("SSL_CERT_FILE", path)
    with serving(talk) as port:
        services = connect(retraction_watch_url=f"https://127.0.0.1:{port}", timeout_seconds=1)
        assert services.retraction_watch.download(None)[0] == b"file"
        with pytest.raises(SourceError, match="timed out"):
            services.retraction_watch.download(None)


def test_a_large_reply_that_keeps_coming_gets_more_time(connect):
    def talk(connection):
        connection.recv(4096)
        connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 1500000\r\n\r\n")
        for _ in range(15):
            connection.sendall(b"x" * 100_000)
            time.sleep(0.1)

    with serving(talk) as port:
        services = connect(retraction_watch_url=f"http://127.0.0.1:{port}", timeout_seconds=1)
        assert len(services.retraction_watch.download(None)[0]) == 1_500_000


def test_an_untrusted_certificate_is_named(connect, certificate):
    with serving(lambda plain: certificate[1].wrap_socket(plain, server_side=True)) as port:
        services = connect(retraction_watch_url=f"https://127.0.0.1:{port}")
        with pytest.raises(SourceError, match=r"certificate is not trusted.*SSL_CERT_FILE"):
            services.retraction_watch.download(None)
    assert services.paused_for("retraction_watch") == math.inf


def test_a_missing_certificate_file_is_named(connect, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none.pem"))
    with serving(answer) as port, pytest.raises(SourceError, match="SSL_CERT_FILE does not"):
        connect(retraction_watch_url=f"https://127.0.0.1:{port}").retraction_watch.download(None)


def test_a_slow_first_handshake_gets_the_whole_timeout(connect, certificate, monkeypatch):
    path, context = certificate

    def talk(connection):
        time.sleep(0.4)
        with context.wrap_socket(connection, server_side=True) as encrypted:
            answer(encrypted)

    monkeypatch.setenv("SSL_CERT_FILE", path)
    monkeypatch.setattr("producer.sources.http.transport.FIRST_CONNECT_SECONDS", 0.1)
    with serving(talk) as port:
        services = connect(retraction_watch_url=f"https://127.0.0.1:{port}")
        assert services.retraction_watch.download(None)[0] == b"file"


def test_a_socks_proxy_is_used(fake, connect, monkeypatch):
    ports = []

    def relay(client):
        client.recv(16)
        client.sendall(b"\x05\x00")
        ports.append(int.from_bytes(client.recv(300)[-2:]))
        client.sendall(b"\x05\x00\x00\x01\x7f\x00\x00\x01\x00\x00")
        with socket.create_connection(("127.0.0.1", ports[-1])) as server:
            other_end = {client: server, server: client}
            while data := (ready := select.select(list(other_end), [], [])[0][0]).recv(65536):
                other_end[ready].sendall(data)

    fake.retraction_watch = b"file"
    with serving(relay) as port:
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{port}")
        assert connect(**fake.settings).retraction_watch.download(None)[0] == b"file"
    assert len(ports) == 1


@pytest.mark.parametrize("scheme", ["socks5", "socks4", "ftp"])
def test_a_proxy_that_does_not_work_is_named_without_its_password(
    fake, connect, monkeypatch, scheme
):
    with serving(answer) as port:
        monkeypatch.setenv("all_proxy", f"{scheme}://me:hush@127.0.0.1:{port}")
        with pytest.raises(SourceError, match="proxy") as error:
            connect(**fake.settings).retraction_watch.download(None)
    assert "hush" not in str(error.value)
    assert fake.requests == []


def test_no_proxy_may_hold_an_ipv6_address(fake, connect, monkeypatch):
    fake.retraction_watch = b"file"
    with serving(lambda connection: None) as port:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{port}")
        monkeypatch.setenv("no_proxy", "localhost, [::1],127.0.0.1")
        assert connect(**fake.settings).retraction_watch.download(None)[0] == b"file"


@pytest.mark.parametrize(
    ("entry", "address", "is_direct"),
    [
        ("[::1]", "http://[::1]:8000", True),
        ("::1", "http://[::1]", True),
        ("127.0.0.0/8", "http://127.0.0.2", True),
        ("*", "https://mirror.test", True),
        (".mirror.test", "https://api.mirror.test", True),
        ("*.mirror.test:443", "https://api.mirror.test", True),
        ("mirror.test:81", "https://mirror.test", False),
        ("mirror.test", "https://othermirror.test", False),
        ("[::1],fe80::/10,*:x", "https://mirror.test", False),
    ],
)
def test_no_proxy_entries(monkeypatch, entry, address, is_direct):
    monkeypatch.setenv("all_proxy", "127.0.0.1:3128")
    monkeypatch.setenv("no_proxy", entry)
    assert proxy_for(httpx.URL(address)) == (None if is_direct else "http://127.0.0.1:3128")


@pytest.mark.parametrize(("contact", "at_once", "apart"), [(None, 1, 1), ("a@b.test", 3, 1 / 3)])
def test_commands_that_share_their_pacing_keep_one_limit(fake, contact, at_once, apart):
    class NotedPacing(LocalPacing):
        def take_turn(self, name, now, seconds_apart):
            if not (left := super().take_turn(name, now, seconds_apart)):
                turns.append(now)
            return left

    turns = []
    clock = Clock(lambda: time.monotonic() * 40, lambda seconds: time.sleep(seconds / 40))
    fake.now, fake.sleep, fake.latency = clock.now, clock.sleep, 2
    settings, pacing = Settings(**fake.settings, contact_email=contact), NotedPacing()
    with (
        Services(settings, clock, pacing) as one,
        Services(settings, clock, pacing) as other,
        ThreadPoolExecutor(6) as threads,
    ):
        list(threads.map(lambda services: services.crossref.search("Tides"), [one, other] * 6))
    open_at_starts = [sum(a <= start < b for *_, a, b in fake.log) for *_, start, _ in fake.log]
    assert (len(turns), max(open_at_starts) <= at_once) == (12, True)
    assert all(later - earlier >= apart for earlier, later in pairwise(sorted(turns)))


def test_a_turn_noted_under_a_wrong_clock_holds_nobody_up():
    assert seconds_to_turn(100, 101, 3) == 2
    assert seconds_to_turn(100 + 86_400, 101, 3) == 0
