"""Telling cheaply whether anyone has written to the database."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from sqlalchemy import Connection


class WriteWatcher:
    def __init__(self, read: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._read = read

    def has_changed(self) -> bool:
        """False only if nothing has been committed since the last call."""
        with self._read() as connection:
            # SQLite's mark means something only to the connection that gave it, so each keeps its
            # own. One that was not asked last time then reports a change late, which is harmless.
            last_seen = connection.info.get(self)
            mark = connection.info[self] = _mark(connection)
        return mark != last_seen


def _mark(connection: Connection) -> object:
    if connection.dialect.name != "sqlite":
        return connection.exec_driver_sql("SELECT pg_current_snapshot()::text").scalar()
    driver: Any = connection.connection.driver_connection
    # The first counts other connections' commits, and the second this one's own writes.
    return driver.execute("PRAGMA data_version").fetchone(), driver.total_changes
