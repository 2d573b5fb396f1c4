"""Reads a catalog file of any kind, as a stream."""

from collections.abc import Callable, Iterator
from typing import BinaryIO

from producer.errors import InputError, UsageError
from producer.notices.events import FlaggedWork
from producer.paper import Paper
from producer.sources.arxiv.snapshot import arxiv_paper
from producer.sources.crossref.events import CrossrefRecord, crossref_record
from producer.sources.csl import csl_work
from producer.sources.dblp import read_dblp
from producer.sources.files.fields import JsonObject
from producer.sources.files.json_items import read_items
from producer.sources.openalex.events import openalex_entry
from resolvers.model.work import Work

CatalogEntry = Work | Paper | CrossrefRecord | FlaggedWork

_CONVERTERS: dict[str, Callable[[JsonObject], CatalogEntry]] = {
    "arxiv": arxiv_paper,
    "csl": csl_work,
    "crossref": crossref_record,
    "openalex": openalex_entry,
}
CATALOG_KINDS = (*_CONVERTERS, "dblp")


def read_catalog(
    kind: str, stream: BinaryIO, first_line: int = 1
) -> Iterator[CatalogEntry | InputError]:
    """The entries of an unpacked file. A bad one is yielded as an error, and reading goes on.

    With a later `first_line`, the stream is a part of a JSON Lines file that starts at that line.
    """
    if kind not in CATALOG_KINDS:
        raise UsageError(f"{kind!r} is no kind of catalog; use one of {', '.join(CATALOG_KINDS)}")
    return read_dblp(stream) if kind == "dblp" else _read_json(kind, stream, first_line)


def _read_json(kind: str, stream: BinaryIO, first_line: int) -> Iterator[CatalogEntry | InputError]:
    convert = _CONVERTERS[kind]
    for line, item in read_items(stream, first_line):
        try:
            entry = item if isinstance(item, InputError) else convert(item)
        except InputError as error:
            entry = error
        if isinstance(entry, InputError):
            entry = InputError(f"line {line}: {entry}")
        yield entry
