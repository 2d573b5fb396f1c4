"""Goes once the catalog import uses `store_entry_events`."""


def pair_rows_without_doi(connection: object) -> None:
    pass
