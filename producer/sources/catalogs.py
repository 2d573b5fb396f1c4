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
Entry = CatalogEntry

_CONVERTERS: dict[str, Callable[[JsonObject], CatalogEntry]] = {
    "arxiv": arxiv_paper,
    "csl": csl_work,
    "crossref": crossref_record,
    "openalex": openalex_entry,
}
CATALOG_KINDS = (*_CONVERTERS, "dblp")


def read_catalog(kind: str, stream: BinaryIO) -> Iterator[CatalogEntry | InputError]:
    """The entries of an unpacked file. A bad one is yielded as an error, and reading goes on."""
    if kind not in CATALOG_KINDS:
        raise UsageError(f"{kind!r} is no kind of catalog; use one of {', '.join(CATALOG_KINDS)}")
    return read_dblp(stream) if kind == "dblp" else _read_json(_CONVERTERS[kind], stream)


def _read_json(
    convert: Callable[[JsonObject], CatalogEntry], stream: BinaryIO
) -> Iterator[CatalogEntry | InputError]:
    for line, item in read_items(stream):
        try:
            entry = item if isinstance(item, InputError) else convert(item)
        except InputError as error:
            entry = error
        yield InputError(f"line {line}: {entry}") if isinstance(entry, InputError) else entry
