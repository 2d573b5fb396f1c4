"""An arXiv paper, as arXiv describes it."""

from datetime import datetime
from typing import NamedTuple

from resolvers.model.work import Work


class Paper(NamedTuple):
    """A fact that the source does not give is None. Times are aware, in UTC."""

    arxiv_id: str
    work: Work
    version: int | None = None
    primary_category: str | None = None
    categories: tuple[str, ...] = ()
    submitted_at: datetime | None = None
    last_updated: datetime | None = None
    # The comments speak of a withdrawal; only the OAI-PMH record can confirm one.
    withdrawal_hinted: bool = False
