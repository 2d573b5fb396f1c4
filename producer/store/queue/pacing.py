"""Rate limits that hold across all commands on one database.

Neither kind takes the database's write lock, so a long import never delays a request.
"""

import fcntl
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO
from zlib import crc32

from sqlalchemy import Connection, func, select, text
from sqlalchemy.exc import DBAPIError

from producer.errors import StoreError
from producer.sources.http.pace import LocalPacing, SharedPacing, seconds_to_turn
from producer.store.bulk import replace_rows
from producer.store.database import Database
from producer.store.queue.tables import request_turns

# The first of the two numbers of our advisory locks. Locks with one number never meet them.
_LOCK_CLASS = crc32(b"producer.pacing") >> 1


def shared_pacing(database: Database) -> AbstractContextManager[SharedPacing]:
    if database.path:
        return closing(FilePacing(Path(f"{database.path}.pacing")))
    return closing(ServerPacing(database))


class FilePacing:
    """For SQLite: one small file for each lock and each rate, in a folder beside the database."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Threads that wait for each other need not ask the file system.
        self._local = LocalPacing()

    def take_turn(self, name: str, now: float, seconds_apart: float) -> float:
        with self._open(f"{name}.turn") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            last = file.read()
            left = seconds_to_turn(int(last) / 1e6 if last.isdigit() else None, now, seconds_apart)
            if not left:
                file.truncate(0)
                file.write(b"%d" % (now * 1e6))
            return left

    @contextmanager
    def try_lock(self, name: str) -> Iterator[bool]:
        with ExitStack() as stack:
            held = stack.enter_context(self._local.try_lock(name))
            if held:
                file = stack.enter_context(self._open(f"{name}.lock"))
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    held = False
            yield held

    def close(self) -> None:
        """Each file is closed, and so unlocked, as soon as it has been used."""

    def _open(self, name: str) -> IO[bytes]:
        try:
            self._folder.mkdir(exist_ok=True)
            return (self._folder / name).open("a+b", buffering=0)
        except OSError as error:
            raise StoreError(f"{self._folder}: {error.strerror}") from error


class ServerPacing:
    """For PostgreSQL: advisory locks and the table `request_turns`, on one connection."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._connection: Connection | None = None
        self._guard = threading.Lock()
        # A session may take its own advisory lock twice, so threads need locks of their own.
        self._local = LocalPacing()

    def take_turn(self, name: str, now: float, seconds_apart: float) -> float:
        with self._transaction() as connection:
            connection.execute(select(func.pg_advisory_xact_lock(*_lock_key(f"{name}.turn"))))
            last = connection.scalar(select(request_turns.c.taken).filter_by(name=name))
            left = seconds_to_turn(last, now, seconds_apart)
            if not left:
                replace_rows(connection, request_turns, [(name, now)])
            return left

    @contextmanager
    def try_lock(self, name: str) -> Iterator[bool]:
        with self._local.try_lock(name) as ours:
            held = ours and self._call("pg_try_advisory_lock", name)
            try:
                yield held
            finally:
                if held:
                    self._call("pg_advisory_unlock", name)

    def close(self) -> None:
        with self._guard:
            if self._connection:
                # Ending the session frees its locks, and keeps its settings out of the pool.
                self._connection.invalidate()
                self._connection.close()
                self._connection = None

    def _call(self, function: str, name: str) -> bool:
        with self._transaction() as connection:
            return bool(connection.scalar(select(getattr(func, function)(*_lock_key(name)))))

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with self._guard:
            try:
                if self._connection is None:
                    self._connection = self._database.engine.connect()
                    # A turn that a crash loses is worthless by the time the server is back.
                    self._connection.execute(text("SET synchronous_commit=off"))
                    self._connection.commit()
                with self._connection.begin():
                    yield self._connection
            except DBAPIError as error:
                cause = str(error.orig).strip().partition("\n")[0]
                raise StoreError(f"database {self._database.name}: {cause}") from error


def _lock_key(name: str) -> tuple[int, int]:
    return _LOCK_CLASS, crc32(name.encode()) >> 1
