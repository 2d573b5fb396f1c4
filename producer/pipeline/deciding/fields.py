"""Bringing the fields of stored entries up to today's parser."""

from collections.abc import Callable

from producer.extraction.reference_list import ListSource
from producer.record.importing.published import mend_reference
from producer.store.papers.lists.entries import Entries
from producer.store.papers.lists.reference_lists import ListRow
from resolvers.model.reference import Reference
from resolvers.normalise import squeeze
from resolvers.parsing import PARSER_VERSION, parse_again, with_supplied

# Lists stored under schema 0001, which did not say whether a field was supplied or parsed.
_ORIGINS_UNKNOWN = 0
_FIELDS_OF_SCHEMA_0001 = ("title", "authors", "year", "doi", "arxiv_id", "malformed_identifier")
# Formats that print references and have no fields.
_PRINTED = (ListSource.PDF_TEXT, ListSource.LATEX_SOURCE)


def current_entries(row: ListRow, stored: Entries) -> Entries:
    """The entries as today's parser reads them; `stored` itself if that parser made them."""
    if row.imported:
        return {index: _each_work(mend_reference, entry) for index, entry in stored.items()}
    if row.parser_version == PARSER_VERSION:
        return stored
    if row.parser_version == _ORIGINS_UNKNOWN:
        return {index: _parse_guessing_origins(entry, row) for index, entry in stored.items()}
    return {index: _parse_again(entry) for index, entry in stored.items()}


def _each_work(change: Callable[[Reference], Reference], entry: Reference) -> Reference:
    return change(entry)._replace(further_works=tuple(map(change, entry.further_works)))


def _parse_again(entry: Reference) -> Reference:
    # Without text there is nothing to parse, and no way to find the further works again.
    return parse_again(entry) if entry.raw else entry


def _parse_guessing_origins(entry: Reference, row: ListRow) -> Reference:
    """Parse again, keeping each old field that the file may have supplied.

    A field that is not in the text was supplied. So, in a format that has fields, may be one that
    the parser reads otherwise, unless the parser has found that the entry cites several works.
    """
    if not entry.raw:
        return with_supplied(
            entry, **{name: getattr(entry, name) for name in _FIELDS_OF_SCHEMA_0001}
        )
    parsed = parse_again(entry)
    letters = squeeze(entry.raw)
    may_have_fields = row.source not in _PRINTED and not parsed.further_works
    supplied = {}
    for name in _FIELDS_OF_SCHEMA_0001:
        old, new = getattr(entry, name), getattr(parsed, name)
        if not old or _words(old) == _words(new):
            continue
        is_printed = all(word in letters for word in _words(old))
        if (may_have_fields and new) or not (is_printed or row.source == ListSource.PDF_TEXT):
            supplied[name] = old
    return with_supplied(parsed, **supplied)


def _words(field: str | int | tuple[str, ...] | None) -> list[str]:
    """A field's letters and digits: of each author's name, or of the whole of another field."""
    values = field if isinstance(field, tuple) else (field or "",)
    return [squeeze(str(value)) for value in values]
