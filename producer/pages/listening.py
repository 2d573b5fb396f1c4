"""Running the server: its socket, and a bound on the connections that it holds open."""

import socket
from contextlib import suppress
from typing import Any, ClassVar

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from producer.errors import UsageError

# Each connection takes a file descriptor, and many systems allow a process 1,024.
MAX_CONNECTIONS = 512
# Connections are accepted in bursts of this many before any can be closed to make room.
_ACCEPTED_AT_ONCE = 16
_WAITING_IN_KERNEL = 2048


def listen(app: ASGIApp, host: str, port: int) -> None:
    """Print the address, then answer requests until interrupted. Port 0 takes any free port."""

    class Connection(_BoundedConnection):
        limit = _connection_limit()
        by_last_use: ClassVar[dict[_BoundedConnection, None]] = {}

    config = uvicorn.Config(
        app,
        http=Connection,
        backlog=_ACCEPTED_AT_ONCE,
        log_config=None,
        # At "warning", any client could fill the log by sending what is not HTTP.
        log_level="error",
        access_log=False,
        server_header=False,
        lifespan="off",
        ws="none",
    )
    # uvicorn raises the interrupt again once it has shut down.
    with _bind(host, port) as listener, suppress(KeyboardInterrupt):
        name = f"[{host}]" if listener.family == socket.AF_INET6 else host
        print(f"Serving on http://{name}:{listener.getsockname()[1]}/", flush=True)
        _Server(config).run([listener])


class _BoundedConnection(H11Protocol):
    """At the limit, a new connection takes the place of the one that has been idle longest.

    uvicorn's own limit answers everyone with 503 instead, and keeps the idle connections.
    """

    limit: ClassVar[int]
    # The open connections, the least recently used first.
    by_last_use: ClassVar[dict[_BoundedConnection, None]]

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.by_last_use[self] = None
        if len(self.by_last_use) > self.limit:
            # If all the others are being answered, that is the new connection itself.
            idle = next(each for each in self.by_last_use if each.is_idle)
            del self.by_last_use[idle]
            idle.transport.abort()

    def data_received(self, data: bytes) -> None:
        self.by_last_use.pop(self, None)
        self.by_last_use[self] = None
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self.by_last_use.pop(self, None)
        super().connection_lost(exc)

    @property
    def is_idle(self) -> bool:
        return self.cycle is None or self.cycle.response_complete


class _Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # asyncio uses `backlog` for the kernel's queue too, where a short one drops connections.
        for listener in sockets or ():
            listener.listen(_WAITING_IN_KERNEL)


def _connection_limit() -> int:
    """At most half of the files that this process may open."""
    try:
        import resource
    except ImportError:  # Windows has no such limit.
        return MAX_CONNECTIONS
    allowed, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    unlimited = allowed == resource.RLIM_INFINITY
    return MAX_CONNECTIONS if unlimited else min(MAX_CONNECTIONS, allowed // 2)


def _bind(host: str, port: int) -> socket.socket:
    """Bound here because uvicorn would end the process on a port that is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_WAITING_IN_KERNEL)
    except (OSError, OverflowError) as error:
        raise UsageError(f"cannot listen on {host} port {port}: {error}") from error
    # Without this, each small reply waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
