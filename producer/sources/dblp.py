"""DBLP's XML dump.

Each record is parsed by itself, so that a broken one costs only itself, and with a fixed table
of entities, so that the DTD is never fetched.
"""

import re
from collections.abc import Iterator
from html.entities import name2codepoint
from typing import BinaryIO, TextIO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, fromstring

from producer.errors import InputError
from producer.files import open_text
from producer.limits import MAX_LINE_BYTES, MEGABYTE
from producer.notices.events import FlaggedWork, withdrawn_in_dblp
from producer.sources.files import fields
from producer.sources.files.work_kinds import work_kind
from resolvers.model.kinds import WorkKind
from resolvers.model.work import MAX_AUTHORS, MetadataSource, Work

# '</article><inproceedings mdate="2008-10-20" key="conf/er/Norrie08">', or the end of the dump.
_RECORD_START = re.compile(
    r"<(?:(article|inproceedings|proceedings|book|incollection|phdthesis|mastersthesis|data"
    r"|person|www)[\s>]|/dblp\s*>)"
)
_NOT_WORKS = frozenset({"person", "www"})
# "B&ouml;hlen"
_ENTITY = re.compile(r"&([A-Za-z][A-Za-z0-9]{1,9});")
# "Jens Lehmann 0001": DBLP numbers namesakes.
_NAMESAKE_NUMBER = re.compile(r" [0-9]{4}$")
# "https://doi.org/10.1145/…", and the older "http://doi.acm.org/10.1145/…".
_DOI_LINK = re.compile(r"https?://(?:dx\.)?doi\.[a-z.]+/(10\.\S+)")
# "journals/corr/abs-2309-06180"
_CORR_KEY = re.compile(r"journals/corr/abs-([0-9]{4})-([0-9]{4,5})")


def read_dblp(stream: BinaryIO) -> Iterator[Work | FlaggedWork | InputError]:
    try:
        with open_text(stream) as text:
            for line, tag, xml in _records(text):
                if tag not in _NOT_WORKS:
                    yield _read_record(line, tag, xml)
    except _BrokenDump as error:
        yield InputError(str(error))


class _BrokenDump(Exception):
    """Nothing further can be read."""


def _records(text: TextIO) -> Iterator[tuple[int, str, str]]:
    """Line, tag and text of each record, up to the start of the next."""
    pending, line, tag = "", 1, None
    for number, chunk in enumerate(iter(lambda: text.read(MEGABYTE), "")):
        if number == 0 and "<dblp" not in chunk:
            raise _BrokenDump("line 1: not DBLP's XML, as it has no <dblp> element")
        # A start tag may lie across two chunks.
        searched = max(len(pending) - 20, 1)
        pending, start = pending + chunk, 0
        for found in _RECORD_START.finditer(pending, searched):
            xml = pending[start : found.start()]
            if tag:
                yield line, tag, xml
            line, tag, start = line + xml.count("\n"), found[1], found.start()
        pending = pending[start:]
        if len(pending) > MAX_LINE_BYTES:
            raise _BrokenDump(f"line {line}: a record of over {MAX_LINE_BYTES // MEGABYTE} MB")
    if tag and f"</{tag}>" in pending:
        yield line, tag, pending
    if not pending.startswith("</dblp"):
        raise _BrokenDump(f"line {line}: the file is cut off, as it does not end in </dblp>")


def _read_record(line: int, tag: str, xml: str) -> Work | FlaggedWork | InputError:
    content, end_tag, _ = xml.partition(f"</{tag}>")
    try:
        record = fromstring(_ENTITY.sub(_numeric_entity, content) + end_tag)
    except ParseError:
        return InputError(f"line {line}: this <{tag}> is not well-formed XML")
    work = _work(record)
    if not (work.source_id and work.title):
        return InputError(f"line {line}: this <{tag}> has no key or no title")
    # A record can have several types: "informal withdrawn".
    return withdrawn_in_dblp(work) if "withdrawn" in record.get("publtype", "") else work


def _numeric_entity(entity: re.Match[str]) -> str:
    code = name2codepoint.get(entity[1])
    return f"&#{code};" if code else entity[0]


def _work(record: Element) -> Work:
    values: dict[str, list[str]] = {}
    for child in record:
        values.setdefault(child.tag, []).append("".join(child.itertext()))
    names = (values.get("author") or values.get("editor") or [])[:MAX_AUTHORS]
    links = [link.strip() for link in values.get("ee", [])]
    title = (fields.text(values.get("title")) or "").removesuffix(".") or None
    work = Work(
        MetadataSource.DBLP,
        record.get("key", ""),
        title,
        authors=fields.authors([fields.natural_name(_NAMESAKE_NUMBER.sub("", n)) for n in names]),
        year=fields.year(fields.text(values.get("year"))),
        venue=fields.text(values.get("journal") or values.get("booktitle")),
        volume=fields.text(values.get("volume")),
        page=fields.text(values.get("pages")),
        doi=_first_doi(links),
        kind=_kind(record, title),
        updated=fields.timestamp(record.get("mdate")),
    )
    if work.venue == "CoRR" and (paper_id := _arxiv_id(work, links)):
        return fields.identified(work._replace(doi=None), paper_id)
    return fields.identified(work)


def _kind(record: Element, title: str | None) -> str | None:
    publication_types = record.get("publtype", "").split()
    if "software" in publication_types:
        return WorkKind.SOFTWARE.value
    if "informal" in publication_types and record.tag == "article":
        return WorkKind.PREPRINT.value
    return work_kind("dblp", record.tag, title)


def _first_doi(links: list[str]) -> str | None:
    dois = (fields.doi(unquote(found[1])) for found in map(_DOI_LINK.fullmatch, links) if found)
    # A published paper may list its preprint first, and is not that preprint.
    return min(filter(None, dois), key=lambda doi: bool(fields.arxiv_id_of_doi(doi)), default=None)


def _arxiv_id(work: Work, links: list[str]) -> str | None:
    candidates = [*links, (work.volume or "").removeprefix("abs/")]
    if key := _CORR_KEY.fullmatch(work.source_id):
        candidates.append(f"{key[1]}.{key[2]}")
    return next(filter(None, map(fields.arxiv_id, candidates)), None)
