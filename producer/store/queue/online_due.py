"""When to ask the outside services about each paper."""

from collections.abc import Mapping

from sqlalchemy import Connection, bindparam

from producer.store.papers.pending import _IDS, _lists
from producer.store.papers.tables import reference_lists


def papers_due_online(connection: Connection, now: int, limit: int) -> list[str]:
    due = _IDS.where(_lists.online_due_at <= now).order_by(_lists.online_due_at)
    return list(connection.scalars(due.limit(limit)))


def schedule_online(connection: Connection, due_at: Mapping[str, int]) -> None:
    if due_at:
        connection.execute(
            reference_lists.update().where(_lists.arxiv_id == bindparam("paper")),
            [{"paper": arxiv_id, "online_due_at": due} for arxiv_id, due in due_at.items()],
        )
