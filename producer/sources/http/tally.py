"""Counts what a read of a paged feed has delivered, to show that nothing was left out."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from typing import Self

import orjson

# Records join and leave a feed while it is read, and its announced total moves with them. The
# read may fall short by as much as the total moved, but never by more than this share of it.
MAX_DRIFT_SHARE = 0.02


class FeedGap(Exception):
    """The feed left records out, so this read has to start again."""


@dataclass
class FeedTally:
    """How far one read has come. As a cursor it is stored, so that a later run can go on."""

    # Which part of the feed is read. A cursor for another part is of no use.
    window: str
    # The service's own token for the next page; None before the first.
    token: str | None = None
    delivered: int = 0
    largest_total: int = 0
    latest_total: int | None = None
    drift: int = 0
    page_digests: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        # Too large for a cursor. Across runs, `page_digests` finds what is repeated.
        self._seen: set[str] = set()

    @classmethod
    def resumed(cls, cursor: str | None, window: str) -> Self:
        """The tally in `cursor`, or a new one if that holds none for this window."""
        try:
            tally = cls(**orjson.loads(cursor or ""))
        except orjson.JSONDecodeError, TypeError:
            return cls(window)
        return tally if tally.window == window else cls(window)

    @property
    def cursor(self) -> str:
        return orjson.dumps(asdict(self)).decode()

    @property
    def reached_total(self) -> bool:
        return self.delivered >= self.largest_total

    def restart(self) -> None:
        """Forget all that was read."""
        vars(self).update(vars(FeedTally(self.window)))

    def note_total(self, total: int) -> None:
        """Note how many records the service says that the window holds."""
        if self.latest_total is not None:
            self.drift += abs(total - self.latest_total)
        self.latest_total = total
        self.largest_total = max(self.largest_total, total)

    def note_page(self, record_ids: Collection[str]) -> None:
        """Count the records not seen before. Raises `FeedGap` if the page has come before."""
        if not record_ids:
            return
        distinct = set(record_ids)
        digest = sha256("\n".join(sorted(distinct)).encode()).hexdigest()[:10]
        if digest in self.page_digests:
            raise FeedGap("repeats a page")
        self.page_digests.append(digest)
        self.delivered += len(distinct - self._seen)
        self._seen |= distinct

    def check_complete(self) -> None:
        """At the feed's end: raises `FeedGap` unless it delivered all that it announced."""
        allowance = min(self.drift, int(self.largest_total * MAX_DRIFT_SHARE))
        if self.delivered < self.largest_total - allowance:
            raise FeedGap(f"ended after {self.delivered:,} of {self.largest_total:,} records")
