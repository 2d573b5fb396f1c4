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
from producer.record.parts import NO_WORK, Parts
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
    papers, linked_works, published_receipts = parts.papers, parts.works, parts.published_receipts
    notices, sources, resolutions = parts.notices, parts.sources, parts.resolutions
    for (
        _, _, citing, index, part, status, resolver, resolved_at, work, cited, subject,
        source, observed_at, own_id, title, year, own_work_id, kept,
    ) in rows:  # fmt: skip
        if work is not None:
            target, standing = linked_works[work, cited, subject]
        elif kept:
            receipts = published_receipts.get(own_id)
            shown = kept, own_work_id, title, year
            target, standing = parts.kept_work(shown, cited, subject, status, receipts)
        else:
            target = parts.printed_work(own_work_id, title, year, cited, observed_at)
            standing = parts.without_work(own_id) if published_receipts else NO_WORK
            if own_work_id is None:
                resolved_at = observed_at
        if status == _MISMATCH and work is not None:
            standing = NO_WORK

        citing_paper, _, citing_link = papers[citing]
        head = _HEAD % (
            target, citing_paper, index, sources[source, observed_at], papers[cited][1], citing_link
        )  # fmt: skip
        notice, lists_receipts = notices[standing]
        tail = _TAIL % (
            (own_id or observation_id(citing, index, part)).encode(),
            resolutions[resolved_at, resolver, status],
            notice,
        )
        written.append(_WHOLE % (head, sha256(head + tail).hexdigest().encode(), tail))
        statuses.append(status)
        times.append(observed_at)
        if lists_receipts:
            has_receipts = True
    content = Fragment(b"[%b]" % b",".join(written))
    return Observations(content, statuses, max(times, default=None), has_receipts)
