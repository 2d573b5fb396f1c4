"""How the resolvers look works up."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from resolvers.model.work import Work

# A key shared by more works than this says nothing, and fetching them all would be slow.
MAX_WORKS_PER_KEY = 200


class Catalog(Protocol):
    def works_under(self, keys: Collection[int]) -> Mapping[int, Sequence[Work]]:
        """The works indexed under each key, in no order.

        Keys with no work are left out. So are those with more than `MAX_WORKS_PER_KEY`, unless
        `keys.is_identifier_key` holds for them.
        """

    def unregistered(self, identifiers: Collection[str]) -> Collection[str]:
        """Those of these DOIs and arXiv ids that their registry says do not exist."""
