"""What a worker does with one part of a catalog file. It loads no database code, to start fast."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from producer.errors import InputError
from producer.notices.events import Event
from producer.notices.title_labels import labelled_event
from producer.paper import Paper
from producer.pipeline.importing.catalog.unpacking import read_errors_explained, unpacked
from producer.pipeline.importing.result import Imported
from producer.sources.catalogs import CatalogEntry, read_catalog
from producer.store.catalog.rows import PreparedWork, prepare
from resolvers.model.work import Work


class Position(NamedTuple):
    """Where a part lies, so that a resumed import can go on after it."""

    # The fingerprint of the input file.
    file: str
    # Members and their pieces count from 0, but the last of each is numbered `LAST`.
    member: int
    piece: int


class Part(NamedTuple):
    """A whole catalog file or a piece of one."""

    position: Position
    # Of its file, for messages.
    name: str
    # Bytes to parse, which may be gzipped; or what had to be read in one go from a large document.
    content: bytes | Sequence[CatalogEntry | InputError] = ()
    first_line: int = 1
    is_whole_file: bool = False


@dataclass
class ParsedPart:
    position: Position
    name: str
    is_empty_file: bool = False
    # How many entries were read, and which failed.
    outcome: Imported = field(default_factory=Imported)
    works: list[PreparedWork] = field(default_factory=list)
    # The events of those works that report anything, by their place in `works`.
    events: dict[int, tuple[Event, ...]] = field(default_factory=dict)
    # For an arXiv file, what it says of each paper beside its work: `Paper`'s other fields.
    paper_facts: list[tuple[Any, ...]] = field(default_factory=list)


def parse_part(kind: str, part: Part) -> ParsedPart:
    parsed = ParsedPart(part.position, part.name)
    entries = list(parsed.outcome.without_errors(_entries(kind, part), f"{part.name}: "))
    works: list[Work] = []
    for entry in entries:
        work = entry if isinstance(entry, Work) else entry.work
        events = () if isinstance(entry, (Work, Paper)) else entry.events
        if events or work.aliases or labelled_event(work.title):
            parsed.events[len(works)] = events
        if isinstance(entry, Paper):
            _, _, *facts = entry
            parsed.paper_facts.append(tuple(facts))
        works.append(work)
    parsed.works = prepare(works)
    parsed.is_empty_file = part.is_whole_file and not (parsed.works or parsed.outcome.failed)
    return parsed


def _entries(kind: str, part: Part) -> Iterable[CatalogEntry | InputError]:
    if not isinstance(part.content, bytes):
        yield from part.content
        return
    with read_errors_explained():
        stream = unpacked(io.BufferedReader(io.BytesIO(part.content)))
        yield from read_catalog(kind, stream, part.first_line)
