"""How the resolvers look works up."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import Protocol

from resolvers.model.work import Work

# A key shared by more works than this says nothing, and fetching them all would be slow.
MAX_WORKS_PER_KEY = 200


class Catalog(Protocol):
    """A store of works, each indexed under its `keys.index_keys`."""

    def works_under(self, keys: Collection[int]) -> Mapping[int, Sequence[Work]]:
        """The works indexed under each key, in no order.

        Keys with no work are left out. So are those with more than `MAX_WORKS_PER_KEY`, unless
        `keys.is_identifier_key` holds for them.
        """

    def unregistered(self, identifiers: Collection[str]) -> Collection[str]:
        """Those of these DOIs and arXiv ids that their registry says do not exist."""


class CatalogCache:
    """The catalog's answers for one batch of references. It asks about each key once."""

    def __init__(self, catalog: Catalog) -> None:
        self.works_by_key: dict[int, Sequence[Work]] = {}
        self.catalog = catalog
        self._asked: set[int] = set()

    def fetch(self, keys: Iterable[int]) -> None:
        if new := set(keys) - self._asked:
            self._asked |= new
            self.works_by_key.update(self.catalog.works_under(new))


class CatalogView:
    """One reference's view of the cache. It notes the keys read, as the verdict rests on them."""

    def __init__(self, cache: CatalogCache) -> None:
        self.consulted_keys: set[int] = set()
        self._works_by_key = cache.works_by_key

    def works_under(self, keys: Collection[int]) -> list[Work]:
        """The distinct works under these keys, which the cache must have fetched."""
        if not keys:
            return []
        found = self.works_by_key(keys)
        if len(found) <= 1:
            return list(found[0]) if found else []
        return distinct(chain.from_iterable(found))

    def works_by_key(self, keys: Collection[int]) -> list[Sequence[Work]]:
        """The same, with the works of each key apart."""
        self.consulted_keys.update(keys)
        return list(filter(None, map(self._works_by_key.get, keys)))


def distinct(works: Iterable[Work]) -> list[Work]:
    """Hashing a whole work is slow, so it is done only if two objects have one id."""
    objects = {id(work): work for work in works}.values()
    if len({work.source_id for work in objects}) == len(objects):
        return list(objects)
    return list(dict.fromkeys(objects))
