"""Reads the replies of Crossref's REST API."""

from contextlib import suppress
from http import HTTPStatus
from typing import NamedTuple

from producer.errors import InputError
from producer.sources.crossref.events import CrossrefRecord, crossref_record
from producer.sources.files import fields
from producer.sources.files.fields import JsonObject
from producer.sources.http.failures import RequestFailed
from producer.sources.http.reply import Reply


class WorkList(NamedTuple):
    """One page of a list of works."""

    records: list[CrossrefRecord]
    # The DOI of every item as Crossref spells it, also of those that could not be read.
    item_dois: list[str]
    # The records by each DOI that they name in `update-to`.
    notices: dict[str, list[CrossrefRecord]]
    # Of the whole list, not of this page.
    total: int
    next_cursor: str | None

    def notices_about(self, doi: str) -> list[CrossrefRecord]:
        return self.notices.get(doi.lower(), [])


class InvalidCursor(Exception):
    """Crossref does not know the cursor, so the list has to be read from its start."""


def read_work(reply: Reply, doi: str) -> CrossrefRecord | None:
    """The work with this lower-case DOI or alias, or None if Crossref does not hold it."""
    if reply.status == HTTPStatus.NOT_FOUND and not reply.is_html and reply.body.strip():
        return None
    item = _message(reply, "work")
    if reply.redirected:
        item["aliases"] = [*fields.listed(item.get("aliases")), doi]
    try:
        record = crossref_record(item)
    except InputError:
        raise reply.not_a("a work") from None
    if doi != record.work.source_id and doi not in record.work.aliases:
        raise RequestFailed("sent another work than the one asked for")
    return record


def read_work_list(reply: Reply) -> WorkList:
    message = _message(reply, "work-list")
    total, cursor = fields.count(message.get("total-results")), message.get("next-cursor")
    if total is None or not isinstance(message.get("items"), list):
        raise reply.not_a("a list of works")
    page = WorkList([], [], {}, total, cursor if isinstance(cursor, str) and cursor else None)
    for item in fields.objects(message["items"]):
        if item.get("DOI"):
            page.item_dois.append(str(item["DOI"]).lower())
        # An item without a usable DOI can neither be cited nor be the origin of an event.
        with suppress(InputError):
            record = crossref_record(item)
            page.records.append(record)
            updated = {
                fields.doi(link.get("DOI")) for link in fields.objects(item.get("update-to"))
            }
            for doi in filter(None, updated):
                page.notices.setdefault(doi, []).append(record)
    return page


def check_cursor(reply: Reply) -> None:
    if reply.status != HTTPStatus.OK and b'"cursor-invalid"' in reply.body:
        raise InvalidCursor


def _message(reply: Reply, message_type: str) -> JsonObject:
    body = reply.json()
    if body.get("status") != "ok" or body.get("message-type") != message_type:
        raise reply.not_a(f"a {message_type}")
    return fields.part(body, "message")
