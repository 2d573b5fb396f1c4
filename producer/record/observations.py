"""Observations as finished bytes.

This runs 200 million times when arXiv is regenerated, so it joins serialised parts, and a part
that recurs within a batch is serialised once. Everything is spelt in key order.
"""

from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from orjson import Fragment

from producer.record.facts import Row
from producer.record.format import observation_id
from producer.record.importing.kept_works import kept_work
from producer.record.parts import Parts
from resolvers.model.states import Status

_MISMATCH = Status.METADATA_MISMATCH.value

# An observation is its head, its digest, and its tail. The digest covers the other two.
_HEAD = b'{"citation":{%b,"citing_paper":%b,"reference_index":%d,%b},"links":{%b%b},'
_TAIL = b'"observation_id":"%b","resolution":%b,"standing_notice":%b}'
_WHOLE = b'%b"observation_digest":"sha256:%b",%b'


class Observations(NamedTuple):
    """A record's outbound or inbound list, with what its other fields say about the list."""

    content: Fragment
    statuses: list[str]
    newest: int | None
    has_receipts: bool


def write_observations(parts: Parts, rows: Iterable[Row]) -> Observations:
    """Serialise rows that hold the fields of an `ObservationRow`."""
    written, statuses, times, has_receipts = [], [], [], False
    linked_works, citing_papers, resolutions = parts.works, parts.citing_papers, parts.resolutions
    for (
        _, _, citing, index, part, status, resolver, resolved_at, work, cited, subject,
        source, observed_at, own_id, title, year, own_work_id, kept,
    ) in rows:  # fmt: skip
        if work is not None:
            shown = linked_works[work, cited, subject, status == _MISMATCH]
        elif kept:
            as_imported = kept_work(kept, own_work_id, title, year)
            shown = parts.kept_work(as_imported, cited, subject, status == _MISMATCH, own_id)
        else:
            shown = parts.printed_work(own_work_id, title, year, cited, observed_at, own_id)
            if own_work_id is None:
                resolved_at = observed_at

        target, cited_link, notice, lists_receipts = shown
        citing_paper, source_fields, citing_link = citing_papers[citing, source, observed_at]
        head = _HEAD % (target, citing_paper, index, source_fields, cited_link, citing_link)
        own_id = own_id or observation_id(citing, index, part)
        tail = _TAIL % (own_id.encode(), resolutions[resolved_at, resolver, status], notice)
        written.append(_WHOLE % (head, sha256(head + tail).hexdigest().encode(), tail))
        statuses.append(status)
        times.append(observed_at)
        if lists_receipts:
            has_receipts = True
    content = Fragment(b"[%b]" % b",".join(written))
    return Observations(content, statuses, max(times, default=None), has_receipts)
