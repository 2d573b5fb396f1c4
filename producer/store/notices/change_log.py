"""The stored log of what happened."""

from collections.abc import Sequence

from sqlalchemy import Connection

from producer.notices.changes import VerdictChange


def log_verdicts(connection: Connection, changes: Sequence[VerdictChange], now: int) -> None:
    """Log changed verdicts, and new citations of works that no longer stand."""
