"""Goes once the catalog import uses `pairing`."""

from producer.store.notices.pairing import has_pairings as rows_without_doi
from producer.store.notices.pairing import pair_new_works as pair_with_watch_rows

__all__ = ["pair_with_watch_rows", "rows_without_doi"]
