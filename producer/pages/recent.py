"""Replies that can be given again, because making them anew would give the same bytes."""

from collections.abc import Callable, Hashable

from producer import times
from producer.pages.replies import Content

_MINUTE = 60_000_000
_MOST_BYTES = 64_000_000


class RecentReplies:
    """Holds replies until anyone writes to the database, or the clock's minute ends.

    A reply depends on the time only through a record's `as_of`, which is cut to the minute, and
    through whether a check is stale. Use it from one thread.
    """

    def __init__(self, database_has_changed: Callable[[], bool]) -> None:
        self._database_has_changed = database_has_changed
        self._replies: dict[Hashable, Content] = {}
        self._bytes = 0
        self._minute = 0

    def get(self, address: Hashable, make: Callable[[], Content]) -> Content:
        minute = times.now() // _MINUTE
        if self._database_has_changed() or minute != self._minute or self._bytes > _MOST_BYTES:
            self._replies, self._bytes, self._minute = {}, 0, minute
        if address not in self._replies:
            content = self._replies[address] = make()
            self._bytes += len(content.data)
        return self._replies[address]
