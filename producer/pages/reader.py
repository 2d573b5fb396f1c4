"""What the server needs from the database. `producer.api.Producer` provides it."""

from contextlib import AbstractContextManager
from typing import Protocol

from producer.details.documents import PaperDetails
from producer.pages.metrics import Health
from producer.record.format import Json


class Watcher(Protocol):
    def has_changed(self) -> bool:
        """False only if nobody has written to the database since the last call."""


class Reader(Protocol):
    """Each method blocks, is safe to call from any thread, and may raise StoreError."""

    def record(self, arxiv_id: str, /) -> bytes | None:
        """The paper's record as JSON, assembled now."""

    def details(self, arxiv_id: str, /) -> AbstractContextManager[PaperDetails | None]:
        """None if there is nothing to publish about the paper."""

    def find(self, text: str, /) -> list[Json]:
        """The papers that an arXiv id, a DOI or a title may mean, the likeliest first."""

    def status(self) -> Health: ...

    def watch_writes(self) -> Watcher: ...

    def check(self) -> None:
        """Return only if the database can be read."""
