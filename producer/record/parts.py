"""The serialised parts of observations, each made once for a batch of records."""

from collections.abc import Callable, Mapping
from typing import Any

from orjson import dumps

from producer.notices.evidence import Evidence
from producer.notices.standing import CitedWork, WorkStanding, find_standing, subject_doi
from producer.record.facts import Facts, PaperFacts, Row, WorkFacts
from producer.record.format import Json, serialise
from producer.times import spell_microseconds, spell_seconds
from resolvers.model.work import MetadataSource, full_title

NO_WORK = find_standing(None, Evidence({}, {}, {}))
_PITH = MetadataSource.PITH.value
_RAW_REFERENCE = MetadataSource.RAW_REFERENCE.value


# The `cited_paper` and `cited_work` fields, the cited paper's entry in `links`, the
# `standing_notice`, and whether that lists a receipt.
ShownWork = tuple[bytes, bytes, bytes, bool]


class _Memo[Key, Value](dict[Key, Value]):
    """A dictionary that makes each missing value. A hit costs no call of Python code."""

    def __init__(self, make: Callable[[Key], Value]) -> None:
        self._make = make

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self._make(key)
        return value


class Parts:
    """`published_receipts` are an imported record's, by observation id."""

    def __init__(
        self, facts: Facts, published_receipts: Mapping[str, Mapping[str, int]] | None = None
    ) -> None:
        self.facts = facts
        self.works = _Memo(self._linked_work)
        self.citing_papers = _Memo(self._citing_paper)
        self.resolutions = _Memo(_resolution)
        self._published_receipts: Mapping[Any, Mapping[str, int]] = published_receipts or {}
        self._papers = _Memo(self._paper)
        self._notices = _Memo(_notice)

    def close(self) -> None:
        """The memos refer back to this object, so only a rare collection would free the batch."""
        vars(self).clear()

    def printed_work(
        self,
        work_id: str | None,
        title: str | None,
        year: int | None,
        cited: str | None,
        observed_at: int,
        observation_id: str | None,
    ) -> ShownWork:
        """The cited work of a reference that matched nothing: its own title and year."""
        standing = NO_WORK
        if receipts := self._published_receipts.get(observation_id):
            standing = find_standing(None, self.facts.evidence, receipts)
        source = _RAW_REFERENCE if work_id else None
        fields = work_id, observed_at, source, title, None, year, None, None, None
        return self._shown(fields, cited, standing)

    def kept_work(
        self,
        work: WorkFacts,
        cited: str | None,
        subject: str | None,
        is_mismatch: bool,
        observation_id: str | None,
    ) -> ShownWork:
        """A work that is shown as an imported record gave it."""
        checked = None if is_mismatch else cited_work(work, subject)
        receipts = self._published_receipts.get(observation_id)
        return self._shown(work, cited, find_standing(checked, self.facts.evidence, receipts))

    def _linked_work(self, key: tuple[int, str | None, str | None, bool]) -> ShownWork:
        row_id, cited, subject, is_mismatch = key
        work = self.facts.works[row_id]
        standing = NO_WORK
        if not is_mismatch:
            standing = find_standing(cited_work(work, subject), self.facts.evidence)
        if not work.arxiv_id:
            return self._shown(work, cited, standing)
        *description, venue, _, arxiv_id = work
        if work.metadata_source == _PITH:
            paper = self.facts.papers.get(work.arxiv_id)
            venue = paper.primary_category if paper else None
        # An arXiv paper shows the DOI of the published version whose notices it gets.
        return self._shown((*description, venue, subject_doi(subject), arxiv_id), cited, standing)

    def _shown(self, work: Row, cited: str | None, standing: WorkStanding) -> ShownWork:
        """`work` holds the fields of a `WorkFacts`."""
        work_id, observed_at, source, title, subtitle, year, venue, doi, arxiv_id = work
        fields = {
            "arxiv_id": arxiv_id,
            "doi": doi,
            "metadata_source": source,
            "pith_arxiv_id": cited,
            "snapshot_observed_at": spell_microseconds(observed_at),
            "title": full_title(title, subtitle) if subtitle else title,
            "venue": venue,
            "work_id": work_id,
            "year": year,
        }
        paper, cited_link = self._papers[cited]
        notice, lists_receipts = self._notices[standing]
        target = b'"cited_paper":%b,"cited_work":%b' % (paper, dumps(fields))
        return target, cited_link, notice, lists_receipts

    def _citing_paper(self, key: tuple[str, str, int]) -> tuple[bytes, bytes, bytes]:
        """The paper, the fields that say how its list was read, and its entry in `links`."""
        arxiv_id, source, observed_at = key
        paper, _ = self._papers[arxiv_id]
        read = dumps({"source": source, "source_observed_at": spell_microseconds(observed_at)})
        link = f'"citing_paper":"/paper/{arxiv_id}"'.encode()
        return paper, read.removeprefix(b"{").removesuffix(b"}"), link

    def _paper(self, arxiv_id: str | None) -> tuple[bytes, bytes]:
        """A paper, and its entry in `links` when it is the cited one."""
        paper = self.facts.papers.get(arxiv_id or "")
        if paper is None:
            return b"null", b""
        return _compact(paper_fields(paper)), f'"cited_paper":"/paper/{arxiv_id}",'.encode()


def cited_work(work: WorkFacts, subject: str | None) -> CitedWork:
    return CitedWork(
        work.metadata_source or "", work.title, work.observed_at, subject, work.arxiv_id
    )


def paper_fields(paper: PaperFacts) -> Json:
    """A paper as an observation describes it."""
    arxiv_id, title, version, _, submitted_at, last_updated, observed_at = paper
    return {
        "arxiv_id": arxiv_id,
        "last_updated": None if last_updated is None else spell_seconds(last_updated),
        "snapshot_observed_at": spell_microseconds(observed_at),
        "submitted_at": None if submitted_at is None else spell_seconds(submitted_at),
        "title": title,
        "version": version,
    }


def _notice(standing: WorkStanding) -> tuple[bytes, bool]:
    """A `standing_notice`, and whether it lists a receipt."""
    return serialise(standing.notice()), bool(standing.record_receipts)


def _resolution(key: tuple[int, str | None, str]) -> bytes:
    observed_at, resolver, status = key
    when = spell_microseconds(observed_at)
    return _compact({"observed_at": when, "resolver_source": resolver, "status": status})


def _compact(value: Json) -> bytes:
    """A copy, as what orjson returns keeps a buffer several times its size."""
    return bytes(memoryview(dumps(value)))
