"""Reads arXiv's OAI-PMH replies, in the format arXivRaw."""

from collections.abc import Iterator
from datetime import datetime
from http import HTTPStatus
from typing import NamedTuple

from lxml.etree import _Element as Element

from producer.notices.events import Event
from producer.paper import Paper
from producer.sources.arxiv.snapshot import describe_paper, utc_time, version_number
from producer.sources.arxiv.withdrawals import Version, withdrawal_events
from producer.sources.files import fields
from producer.sources.files.fields import JsonObject
from producer.sources.http.failures import Rejected
from producer.sources.http.reply import Reply

_OAI = "{http://www.openarchives.org/OAI/2.0/}"
_RAW = "{http://arxiv.org/OAI/arXivRaw/}"
_RAW_FIELDS = ("title", "authors", "categories", "comments", "journal-ref", "doi")


class OaiRecord(NamedTuple):
    paper: Paper
    events: tuple[Event, ...]


class OaiList(NamedTuple):
    """One reply to ListRecords or ListIdentifiers."""

    records: list[OaiRecord]
    # Of all that the page delivers, deleted records too. Empty for `noRecordsMatch`.
    identifiers: list[str]
    token: str | None
    # The protocol allows it, though arXiv has not been seen to send it.
    complete_size: int | None
    served: datetime


class ExpiredToken(Exception):
    """The list has to be read from its start."""


def read_record(paper_id: str, reply: Reply) -> OaiRecord | None:
    """The reply to GetRecord. None: arXiv has no such paper."""
    _, content = _content(reply, "GetRecord", empty_code="idDoesNotExist")
    if content is None or content.find(f"{_OAI}record/{_OAI}header[@status='deleted']") is not None:
        return None
    records = list(_records(content))
    if [record.paper.arxiv_id for record in records] != [paper_id]:
        raise reply.not_a("the record asked for")
    return records[0]


def read_records(reply: Reply) -> OaiList:
    """The reply to ListRecords."""
    served, content = _content(reply, "ListRecords", empty_code="noRecordsMatch")
    if content is None:
        return OaiList([], [], None, None, served)
    identifiers = []
    for record in content.iterfind(f"{_OAI}record"):
        own_id = record.findtext(f"{_OAI}metadata/{_RAW}arXivRaw/{_RAW}id")
        if not own_id and record.find(f"{_OAI}header[@status='deleted']") is None:
            raise reply.not_a("a page of arXivRaw records")
        identifiers.append(own_id or record.findtext(f"{_OAI}header/{_OAI}identifier", ""))
    if not identifiers:
        raise reply.not_a("a page of arXivRaw records")
    return OaiList(list(_records(content)), identifiers, *_continuation(content), served)


def read_identifiers(reply: Reply) -> OaiList | None:
    """The reply to ListIdentifiers. None from a mirror that does not offer it."""
    if reply.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND):
        return None
    root = reply.xml(f"{_OAI}OAI-PMH")
    if "badVerb" in _error_codes(root) or root.find(f"{_OAI}ListRecords") is not None:
        return None
    served, content = _content(reply, "ListIdentifiers", empty_code="noRecordsMatch")
    if content is None:
        return OaiList([], [], None, None, served)
    identifiers = [each.text or "" for each in content.iterfind(f"{_OAI}header/{_OAI}identifier")]
    if not identifiers:
        raise reply.not_a("a page of identifiers")
    return OaiList([], identifiers, *_continuation(content), served)


def _content(reply: Reply, verb: str, empty_code: str) -> tuple[datetime, Element | None]:
    """When the reply was served, and its content; None if it reports the error `empty_code`."""
    root = reply.xml(f"{_OAI}OAI-PMH")
    codes = _error_codes(root)
    if "badResumptionToken" in codes and verb != "GetRecord":
        raise ExpiredToken
    if codes - {empty_code}:
        raise Rejected("it answered with an OAI-PMH error")
    served, content = utc_time(root.findtext(f"{_OAI}responseDate")), root.find(_OAI + verb)
    if served is None or (content is None and not codes):
        raise reply.not_a(f"a reply to {verb}")
    return served, content


def _error_codes(root: Element) -> set[str | None]:
    return {error.get("code") for error in root.iterfind(f"{_OAI}error")}


def _continuation(content: Element) -> tuple[str | None, int | None]:
    """The token for the next page, and the size of the whole list."""
    element = content.find(f"{_OAI}resumptionToken")
    if element is None:
        return None, None
    size = element.get("completeListSize", "")
    return (element.text or "").strip() or None, int(size) if size.isdecimal() else None


def _records(content: Element) -> Iterator[OaiRecord]:
    for record in content.iterfind(f"{_OAI}record"):
        raw = record.find(f"{_OAI}metadata/{_RAW}arXivRaw")
        # No reference can name a record whose id is malformed, so nothing is lost with it.
        if raw is None or not (paper_id := fields.arxiv_id(raw.findtext(f"{_RAW}id"))):
            continue
        item: JsonObject = {name: raw.findtext(_RAW + name) for name in _RAW_FIELDS}
        item["update_date"] = record.findtext(f"{_OAI}header/{_OAI}datestamp")
        elements = raw.findall(f"{_RAW}version")
        item["versions"] = [
            {"version": element.get("version"), "created": element.findtext(f"{_RAW}date")}
            for element in elements
        ]
        versions = [_version(element, position) for position, element in enumerate(elements, 1)]
        events = withdrawal_events(paper_id, versions, fields.text(item["comments"]))
        yield OaiRecord(describe_paper(paper_id, item), events)


def _version(element: Element, position: int) -> Version:
    submitted = utc_time(element.findtext(f"{_RAW}date"))
    return Version(
        number=version_number(element.get("version")) or position,
        day=submitted.date().isoformat() if submitted else None,
        is_empty=element.findtext(f"{_RAW}size", "").strip().lower() == "0kb",
        is_flagged="I" in element.findtext(f"{_RAW}source_type", ""),
    )
