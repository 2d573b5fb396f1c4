"""The works fetched for one batch of references."""

from collections.abc import Iterable, Sequence

from resolvers.catalog import Catalog
from resolvers.model.work import Work


class Shelf:
    """Asks the catalog about each key once."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._asked: set[int] = set()
        self._works: dict[int, Sequence[Work]] = {}

    def fetch(self, keys: Iterable[int]) -> None:
        if new := set(keys) - self._asked:
            self._asked |= new
            self._works.update(self._catalog.works_under(new))

    def under(self, keys: Iterable[int]) -> list[Work]:
        """The distinct works under keys that have been fetched."""
        found = self._works
        works = [work for key in keys if key in found for work in found[key]]
        return list(dict.fromkeys(works)) if len(works) > 1 else works


class WatchedShelf(Shelf):
    """One reference's view of the batch's works. It notes the keys that were read."""

    def __init__(self, shelf: Shelf) -> None:
        self._works = shelf._works
        self.consulted: set[int] = set()

    def under(self, keys: Iterable[int]) -> list[Work]:
        keys = list(keys)
        self.consulted.update(keys)
        return super().under(keys)
