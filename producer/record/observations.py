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


class Observations(NamedTuple):
    """A record's outbound or inbound list, with what its other fields say about the list."""

    content: Fragment
    statuses: list[str]
    newest: int | None
    has_receipts: bool


def write_observations(parts: Parts, rows: Iterable[Row]) -> Observations:
    """Serialise rows that hold the fields of an `ObservationRow`."""
    pieces: list[bytes] = []
    statuses, times, has_receipts, join = [], [], False, b"".join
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
        own_id = own_id or observation_id(citing, index, part)
        # An observation is its head, its digest, and its tail. The digest covers the other two.
        head = join((
            b'{"citation":{', target, b',"citing_paper":', citing_paper,
            b',"reference_index":%d,' % index, source_fields,
            b'},"links":{', cited_link, citing_link, b"},",
        ))  # fmt: skip
        tail = join((
            b'"observation_id":"', own_id.encode(),
            b'","resolution":', resolutions[resolved_at, resolver, status],
            b',"standing_notice":', notice, b"}",
        ))  # fmt: skip
        digest = sha256(head + tail).hexdigest().encode()
        pieces += b",", head, b'"observation_digest":"sha256:', digest, b'",', tail
        statuses.append(status)
        times.append(observed_at)
        if lists_receipts:
            has_receipts = True
    content = Fragment(join([b"[", *pieces[1:], b"]"]))
    return Observations(content, statuses, max(times, default=None), has_receipts)
