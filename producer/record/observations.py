"""Observations as finished bytes.

This runs 200 million times when arXiv is regenerated, so it joins serialised parts, and a part
that recurs within a batch is serialised once. Everything is spelt in key order.
"""

from collections.abc import Callable, Iterable
from hashlib import sha256
from operator import itemgetter
from typing import NamedTuple, TypeVar

from orjson import Fragment, dumps

from producer.notices.standing import CitedWork, Finding, find_standing, subject_doi
from producer.record.facts import Facts, Row
from producer.record.format import Json, serialise
from producer.times import spell_microseconds, spell_seconds
from resolvers.model.states import Status
from resolvers.model.work import MetadataSource, full_title, stable_id

K = TypeVar("K")
V = TypeVar("V")

OUTBOUND_ORDER = itemgetter(2)
INBOUND_ORDER = itemgetter(3, 1, 2)
_MISMATCH = Status.METADATA_MISMATCH.value
_PITH = MetadataSource.PITH.value

# An observation is HEAD, its digest, and TAIL.
_HEAD = b'{"citation":{%b,"citing_paper":%b,"reference_index":%d,%b},"links":{%b%b},'
_DIGEST = b'%b"observation_digest":"sha256:%b",%b'
_TAIL = b'"observation_id":"%b","resolution":%b,"standing_notice":%b}'


class Observations(NamedTuple):
    content: Fragment
    statuses: list[str]
    newest: int | None
    has_receipts: bool


class _Memo(dict[K, V]):
    def __init__(self, make: Callable[[K], V]) -> None:
        self._make = make

    def __missing__(self, key: K) -> V:
        value = self[key] = self._make(key)
        return value


_NO_WORK = find_standing(None, Facts().evidence)
_NOT_HELD = b"null", b"", b""


def write_observations(
    parts: "Parts", rows: Iterable[Row], imported_record: str | None
) -> Observations:
    items, statuses, times, has_receipts = [], [], [], False
    facts, papers, targets = parts.facts, parts.papers, parts.targets
    notices, sources, resolutions = parts.notices, parts.sources, parts.resolutions
    for (
        _, citing, index, _, status, resolver, work, cited, subject, resolved_at,
        imported, source, observed_at, observation_id, title, year,
    ) in rows:  # fmt: skip
        if work is None:
            resolved_at, finding = observed_at, _NO_WORK
            target = _cited(papers, cited, observed_at, title, year)
        else:
            target, finding = targets[work, cited, subject]
        if status == _MISMATCH:
            finding = _NO_WORK
        if imported and imported_record:
            receipts = facts.evidence.imported.get((imported_record, observation_id), {})
            matched = work is not None and status != _MISMATCH
            cited_work = _cited_work(facts.works[work], subject) if matched else None
            finding = find_standing(cited_work, facts.evidence, receipts)
        citing_paper, _, citing_link = papers[citing]
        head = _HEAD % (
            target, citing_paper, index, sources[source, observed_at], papers[cited][1], citing_link
        )  # fmt: skip
        tail = _TAIL % (
            (observation_id or stable_id(f"observation:{citing}#{index}")).encode(),
            resolutions[resolved_at, resolver, status],
            notices[finding],
        )
        items.append(_DIGEST % (head, sha256(head + tail).hexdigest().encode(), tail))
        statuses.append(status)
        times.append(observed_at)
        if finding.receipts:
            has_receipts = True
    content = Fragment(b"[%b]" % b",".join(items))
    return Observations(content, statuses, max(times, default=None), has_receipts)


class Parts:
    """The serialised parts of one batch."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        papers: _Papers = _Memo(lambda arxiv_id: _paper(facts.papers.get(arxiv_id or "")))
        self.papers = papers
        self.targets = _Memo[Row, tuple[bytes, Finding]](lambda key: _target(facts, papers, *key))
        self.notices = _Memo[Finding, bytes](lambda finding: serialise(finding.notice()))
        self.sources = _Memo[Row, bytes](lambda key: _source(*key))
        self.resolutions = _Memo[Row, bytes](lambda key: _resolution(*key))


def paper_fields(row: Row) -> Json:
    arxiv_id, title, version, _, submitted_at, last_updated, observed_at = row
    return {
        "arxiv_id": arxiv_id,
        "last_updated": None if last_updated is None else spell_seconds(last_updated),
        "snapshot_observed_at": spell_microseconds(observed_at),
        "submitted_at": None if submitted_at is None else spell_seconds(submitted_at),
        "title": title,
        "version": version,
    }


_Papers = dict[str | None, tuple[bytes, bytes, bytes]]


def _paper(row: Row | None) -> tuple[bytes, bytes, bytes]:
    """The paper, and its entries in `links` as the cited and as the citing paper."""
    if row is None:
        return _NOT_HELD
    link = f'_paper":"/paper/{row[0]}"'.encode()
    return _compact(paper_fields(row)), b'"cited%b,' % link, b'"citing' + link


def _target(
    facts: Facts, papers: _Papers, work: int, cited: str | None, subject: str | None
) -> tuple[bytes, Finding]:
    row = facts.works[work]
    _, work_id, imported_for, observed_at, source, title, subtitle, year, venue, doi, arxiv_id = row
    if arxiv_id and not imported_for:
        # An arXiv paper shows the DOI of the published version whose notices it gets.
        doi = subject_doi(subject)
        if source == _PITH:
            venue = paper[3] if (paper := facts.papers.get(arxiv_id)) else None
    title = full_title(title, subtitle)
    return (
        _cited(papers, cited, observed_at, title, year, work_id, source, venue, doi, arxiv_id),
        find_standing(_cited_work(row, subject), facts.evidence),
    )


def _cited(
    papers: _Papers,
    cited: str | None,
    observed_at: int,
    title: str | None,
    year: int | None,
    work_id: str | None = None,
    source: str | None = None,
    venue: str | None = None,
    doi: str | None = None,
    arxiv_id: str | None = None,
) -> bytes:
    work = {
        "arxiv_id": arxiv_id,
        "doi": doi,
        "metadata_source": source,
        "pith_arxiv_id": cited,
        "snapshot_observed_at": spell_microseconds(observed_at),
        "title": title,
        "venue": venue,
        "work_id": work_id,
        "year": year,
    }
    return b'"cited_paper":%b,"cited_work":%b' % (papers[cited][0], dumps(work))


def _cited_work(row: Row, subject: str | None) -> CitedWork:
    return CitedWork(row[4], row[5], row[3], subject, row[10])


def _source(source: str, observed_at: int) -> bytes:
    return dumps({"source": source, "source_observed_at": spell_microseconds(observed_at)})[1:-1]


def _resolution(observed_at: int, resolver: str | None, status: str) -> bytes:
    when = spell_microseconds(observed_at)
    return _compact({"observed_at": when, "resolver_source": resolver, "status": status})


def _compact(value: Json) -> bytes:
    """A copy, as what orjson returns keeps a buffer several times its size."""
    return bytes(memoryview(dumps(value)))
