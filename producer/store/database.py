"""Connections, transactions and locks, alike on SQLite and PostgreSQL."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zlib import crc32

from sqlalchemy import URL, Connection, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError
lazy from filelock import FileLock, Timeout

from producer.errors import InputError, StoreError, UsageError
from producer.limits import MEGABYTE

__all__ = ["Connection", "Database"]

_DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
}
# A batch fills the usual 1,000 pages of the log, and would wait for the disk at every commit.
_SQLITE_SETUP = (
    "PRAGMA synchronous=NORMAL; PRAGMA cache_size=-200000; PRAGMA temp_store=MEMORY;"
    " PRAGMA wal_autocheckpoint=25000"
)
# Every query is a few index look-ups; compiling or parallelising one costs more than it saves.
_POSTGRESQL_SETUP = (
    "SET jit=off; SET random_page_cost=1.1; SET max_parallel_workers_per_gather=0;"
    " SET client_encoding='UTF8'"
)
# SQLSTATE classes for a value that cannot be stored: its paper fails, and the run goes on.
_FAULTS_OF_A_VALUE = ("22", "54")
_SQLITE_WAIT_SECONDS = 600
# A writer that waits for SQLite does not queue: it tries again every tenth of a second.
_PAUSE_SECONDS = 0.12
_SECONDS_BETWEEN_PAUSES = 4.0
MAX_LOG_BYTES = 512 * MEGABYTE


class _Turns:
    """Pauses a long series of SQLite transactions now and then, so that other writers get in."""

    def __init__(self) -> None:
        self._held_for = self._released_at = 0.0

    def pause_if_due(self) -> None:
        idle = time.monotonic() - self._released_at
        if idle >= _PAUSE_SECONDS or self._held_for >= _SECONDS_BETWEEN_PAUSES:
            time.sleep(max(_PAUSE_SECONDS - idle, 0))
            self._held_for = 0.0

    def note_release(self, taken_at: float) -> None:
        self._released_at = time.monotonic()
        self._held_for += self._released_at - taken_at


class Database:
    """One SQLite file or PostgreSQL database. Its errors become `StoreError` or `InputError`."""

    def __init__(self, address: str) -> None:
        url = _parse_address(address)
        self.path = Path(url.database or "") if url.drivername == "sqlite" else None
        self.name = str(self.path or url.set(query={}).render_as_string(hide_password=True))
        self.address = url.render_as_string(hide_password=False)
        self.engine = create_engine(
            url,
            connect_args=(
                {"timeout": _SQLITE_WAIT_SECONDS, "isolation_level": None}
                if self.path
                else {"connect_timeout": url.query.get("connect_timeout", 10)}
            ),
            pool_pre_ping=not self.path,
            max_overflow=40,
        )
        self._turns = _Turns()
        event.listen(self.engine, "connect", self._set_up)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot."""
        with self.connect() as connection:
            if self.path:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(
                    isolation_level="REPEATABLE READ", postgresql_readonly=True
                )
            yield connection
            # A rollback would make psycopg forget its prepared statements.
            connection.commit()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. Writers take turns, so none can miss a change by another."""
        with self.connect() as connection:
            if self.path:
                self._turns.pause_if_due()
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(select(func.pg_advisory_xact_lock(_lock_id("write"))))
            taken_at = time.monotonic()
            yield connection
            connection.commit()
            if self.path:
                self._turns.note_release(taken_at)
                _empty_log_if_long(connection, Path(f"{self.path}-wal"))

    @contextmanager
    def lock(self, name: str, *, wait: bool) -> Iterator[bool]:
        """Whether a lock was won that lasts for the block, or until the process dies."""
        take = self._lock_file if self.path else self._lock_on_server
        with take(name, wait) as won:
            yield won

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """A connection outside any snapshot or lock; `read` and `write` are built on it."""
        errors: tuple[type[Exception], ...] = (DBAPIError, self.engine.dialect.loaded_dbapi.Error)
        try:
            with self.engine.connect() as connection:
                yield connection
        except errors as error:
            original = getattr(error, "orig", error)
            cause = str(original).strip().partition("\n")[0]
            of_a_value = (getattr(original, "sqlstate", None) or "").startswith(_FAULTS_OF_A_VALUE)
            failure = InputError if of_a_value else StoreError
            raise failure(f"database {self.name}: {cause}") from error

    @contextmanager
    def _lock_file(self, name: str, wait: bool) -> Iterator[bool]:
        lock = FileLock(f"{self.path}.{name}.lock")
        try:
            lock.acquire(blocking=wait)
        except Timeout:
            pass
        except OSError as error:
            raise StoreError(f"database {self.name}: {error.strerror}") from error
        try:
            yield lock.is_locked
        finally:
            lock.release()

    @contextmanager
    def _lock_on_server(self, name: str, wait: bool) -> Iterator[bool]:
        take = func.pg_advisory_lock if wait else func.pg_try_advisory_lock
        with self.connect() as connection:
            won = connection.scalar(select(take(_lock_id(name)))) is not False
            connection.commit()
            try:
                yield won
            finally:
                # Closing the session frees the lock, even if the server has gone away.
                connection.invalidate()

    def _set_up(self, connection: Any, _: object) -> None:
        if isinstance(connection, sqlite3.Connection):
            connection.executescript(_SQLITE_SETUP)
        else:
            connection.execute(_POSTGRESQL_SETUP)
            connection.commit()


def _empty_log_if_long(connection: Connection, log: Path) -> None:
    """While workers' reads overlap, SQLite never restarts its write-ahead log by itself."""
    if not log.exists() or log.stat().st_size <= MAX_LOG_BYTES:
        return
    for pragma in ("busy_timeout=5000", "wal_checkpoint(TRUNCATE)"):
        connection.exec_driver_sql(f"PRAGMA {pragma}").all()
    connection.exec_driver_sql(f"PRAGMA busy_timeout={_SQLITE_WAIT_SECONDS * 1000}").all()


def _parse_address(address: str) -> URL:
    try:
        url = make_url(address)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except ArgumentError, KeyError, ValueError:
        raise UsageError(
            "database_url must look like sqlite:///producer.db or postgresql://user@host/name"
        ) from None
    if url.drivername != "sqlite":
        return url
    if url.database in (None, "", ":memory:"):
        raise UsageError("database_url must name a SQLite file, such as sqlite:///producer.db")
    return url.set(database=str(Path(url.database or "").expanduser().absolute()))


def _lock_id(name: str) -> int:
    return crc32(f"producer.{name}".encode()) >> 1
