"""Reads arXiv's two kinds of XML: Atom feeds and OAI-PMH's arXivRaw records."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from http import HTTPStatus
from typing import NamedTuple

from lxml.etree import _Element as Element

from producer.errors import InputError
from producer.notices.events import Event, EventType
from producer.paper import Paper
from producer.sources.arxiv.snapshot import arxiv_paper, utc_time, version_number
from producer.sources.files import fields
from producer.sources.files.fields import Item
from producer.sources.http.reply import Rejected, Reply, Unusable
from resolvers.identifiers import parse_arxiv_id

_ATOM = "{http://www.w3.org/2005/Atom}"
_ARXIV = "{http://arxiv.org/schemas/atom}"
_OAI = "{http://www.openarchives.org/OAI/2.0/}"
_RAW = "{http://arxiv.org/OAI/arXivRaw/}"
_RAW_FIELDS = ("id", "title", "authors", "categories", "comments", "journal-ref", "doi")
_MAX_COMMENT_CHARACTERS = 500


class OaiRecord(NamedTuple):
    paper: Paper
    events: tuple[Event, ...]


class OaiPage(NamedTuple):
    records: list[OaiRecord]
    # Resumes the harvest after this page; None on the last.
    token: str | None
    # When the harvest's first page was served: its day is the next harvest's `since`.
    response_date: datetime


class ExpiredToken(Exception):
    """The harvest has to start again."""


def read_feed(reply: Reply) -> dict[str, Paper]:
    if reply.status != HTTPStatus.OK and b"/api/errors#incorrect_id_format" in reply.body:
        raise Rejected("it takes an id for malformed")
    papers: dict[str, Paper] = {}
    for entry in reply.xml(f"{_ATOM}feed").iterfind(f"{_ATOM}entry"):
        if "/api/errors" in entry.findtext(f"{_ATOM}id", ""):
            raise Unusable("sent an error entry instead of papers")
        # An entry that cannot be read leaves its id unanswered, to be asked about again.
        with suppress(InputError):
            paper = arxiv_paper(_atom_item(entry))
            other = papers.get(paper.arxiv_id, paper)
            papers[paper.arxiv_id] = max(paper, other, key=lambda each: each.version or 0)
    return papers


def _atom_item(entry: Element) -> Item:
    paper_id, version = parse_arxiv_id(entry.findtext(f"{_ATOM}id", "")) or (None, None)
    versions = [{"version": 1, "created": entry.findtext(f"{_ATOM}published")}]
    if version != 1:
        versions.append({"version": version, "created": entry.findtext(f"{_ATOM}updated")})
    categories = entry.findall(f"{_ARXIV}primary_category") + entry.findall(f"{_ATOM}category")
    terms = dict.fromkeys(category.get("term", "") for category in categories)
    return {
        "id": paper_id,
        "title": entry.findtext(f"{_ATOM}title"),
        "authors": [name.text for name in entry.iterfind(f"{_ATOM}author/{_ATOM}name")],
        # ACM and MSC classes, such as "I.2.7" and "68T50", are listed as categories too.
        "categories": [term for term in terms if term[:1].islower()],
        "comments": entry.findtext(f"{_ARXIV}comment"),
        "journal-ref": entry.findtext(f"{_ARXIV}journal_ref"),
        "doi": " ".join(doi.text or "" for doi in entry.iterfind(f"{_ARXIV}doi")),
        "versions": versions,
    }


def read_record(paper_id: str, reply: Reply) -> OaiRecord | None:
    _, body = _oai_body(reply, "GetRecord", empty_code="idDoesNotExist")
    if body is None or body.find(f"{_OAI}record/{_OAI}header[@status='deleted']") is not None:
        return None
    records = list(_records(body))
    if [record.paper.arxiv_id for record in records] != [paper_id]:
        raise reply.not_a("the record asked for")
    return records[0]


def read_page(reply: Reply) -> OaiPage:
    served, body = _oai_body(reply, "ListRecords", empty_code="noRecordsMatch")
    if body is None:
        return OaiPage([], None, served)
    records = list(_records(body))
    if not records and body.find(f"{_OAI}record/{_OAI}header[@status='deleted']") is None:
        raise reply.not_a("a page of arXivRaw records")
    return OaiPage(records, body.findtext(f"{_OAI}resumptionToken", "").strip() or None, served)


def _oai_body(reply: Reply, verb: str, empty_code: str) -> tuple[datetime, Element | None]:
    """When the reply was served, and its content; None if it reports the error `empty_code`."""
    root = reply.xml(f"{_OAI}OAI-PMH")
    codes = {error.get("code") for error in root.iterfind(f"{_OAI}error")}
    if "badResumptionToken" in codes and verb == "ListRecords":
        raise ExpiredToken
    if codes - {empty_code}:
        raise Rejected("it answered with an OAI-PMH error")
    served, body = utc_time(root.findtext(f"{_OAI}responseDate")), root.find(_OAI + verb)
    if served is None or (body is None and not codes):
        raise reply.not_a(f"a reply to {verb}")
    return served, body


def _records(body: Element) -> Iterator[OaiRecord]:
    for raw in body.iterfind(f"{_OAI}record/{_OAI}metadata/{_RAW}arXivRaw"):
        item: Item = {name: raw.findtext(_RAW + name) for name in _RAW_FIELDS}
        item["versions"] = [_version(version) for version in raw.iterfind(f"{_RAW}version")]
        # A record without a usable id or title earns no receipt, and must not stop a harvest.
        with suppress(InputError):
            paper = arxiv_paper(item)
            yield OaiRecord(paper, tuple(_withdrawals(paper.arxiv_id, item)))


def _version(version: Element) -> Item:
    # Both signs are needed: "I" has been seen on a version that has files.
    is_empty = version.findtext(f"{_RAW}size", "").strip().lower() == "0kb"
    return {
        "version": version.get("version"),
        "created": version.findtext(f"{_RAW}date"),
        "withdrawn": is_empty and "I" in version.findtext(f"{_RAW}source_type", ""),
    }


def _withdrawals(paper_id: str, item: Item) -> Iterator[Event]:
    """An event for each version that withdraws the paper or brings it back."""
    versions, withdrawn = item["versions"], False
    for position, version in enumerate(versions):
        if version["withdrawn"] == withdrawn:
            continue
        withdrawn = version["withdrawn"]
        name = f"Version v{version_number(version) or position + 1}"
        kind, reason = EventType.REINSTATEMENT, f"{name} brought the paper back to arXiv."
        if withdrawn:
            kind, reason = EventType.WITHDRAWAL, f"{name} is a withdrawal from arXiv"
            reason += "; earlier versions stay online." if position else "."
        # The comments belong to the latest version.
        still_withdrawn = all(later["withdrawn"] for later in versions[position:])
        if still_withdrawn and (comments := fields.text(item["comments"])):
            reason += f" Comments: {comments[:_MAX_COMMENT_CHARACTERS]}"
        time = utc_time(version["created"])
        day = time.date().isoformat() if time else None
        yield Event(paper_id, "arxiv", paper_id, kind, day, None, reason)
