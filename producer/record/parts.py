"""The serialised parts of observations, each made once for a batch of records."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from orjson import dumps

from producer.notices.evidence import Evidence
from producer.notices.standing import CitedWork, WorkStanding, find_standing, subject_doi
from producer.record.facts import Facts, PaperFacts, WorkFacts
from producer.record.format import Json, serialise
from producer.record.importing.kept_works import kept_work
from producer.times import spell_microseconds, spell_seconds
from resolvers.model.states import Status
from resolvers.model.work import MetadataSource, full_title

Key = TypeVar("Key")
Value = TypeVar("Value")

NO_WORK = find_standing(None, Evidence({}, {}, {}))
_PITH = MetadataSource.PITH.value
_RAW_REFERENCE = MetadataSource.RAW_REFERENCE.value


class PaperParts(NamedTuple):
    """A paper's object, and its entry in `links` as the cited and as the citing paper."""

    paper: bytes = b"null"
    cited_link: bytes = b""
    citing_link: bytes = b""


class _Memo(dict[Key, Value]):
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
        self.published_receipts = published_receipts or {}
        self.papers = _Memo(self._paper)
        self.works = _Memo(self._linked_work)
        self.notices = _Memo(_notice)
        self.sources = _Memo(_source)
        self.resolutions = _Memo(_resolution)

    def printed_work(
        self, work_id: str | None, title: str | None, year: int | None, cited: str | None, at: int
    ) -> bytes:
        """The cited work of a reference that matched nothing: its own title and year."""
        source = _RAW_REFERENCE if work_id else None
        return self._target(WorkFacts(work_id, at, source, title, None, year), cited)

    def without_work(self, observation_id: str) -> WorkStanding:
        """The standing of an imported observation that has no work."""
        return find_standing(None, self.facts.evidence, self.published_receipts.get(observation_id))

    def kept_work(
        self,
        shown: tuple[str, str | None, str | None, int | None],
        cited: str | None,
        subject: str | None,
        status: str,
        receipts: Mapping[str, int] | None,
    ) -> tuple[bytes, WorkStanding]:
        """A work that is shown as a record gave it, and its standing."""
        work = kept_work(*shown)
        checked = None if status == Status.METADATA_MISMATCH else cited_work(work, subject)
        return self._target(work, cited), find_standing(checked, self.facts.evidence, receipts)

    def _linked_work(self, key: tuple[int, str | None, str | None]) -> tuple[bytes, WorkStanding]:
        row_id, cited, subject = key
        work = self.facts.works[row_id]
        standing = find_standing(cited_work(work, subject), self.facts.evidence)
        if work.arxiv_id:
            venue = work.venue
            if work.metadata_source == _PITH:
                paper = self.facts.papers.get(work.arxiv_id)
                venue = paper.primary_category if paper else None
            # An arXiv paper shows the DOI of the published version whose notices it gets.
            work = WorkFacts(*work[:6], venue, subject_doi(subject), work.arxiv_id)
        return self._target(work, cited), standing

    def _target(self, work: WorkFacts, cited: str | None) -> bytes:
        """The `cited_paper` and `cited_work` of a citation."""
        work_id, observed_at, source, title, subtitle, year, venue, doi, arxiv_id = work
        fields = {
            "arxiv_id": arxiv_id,
            "doi": doi,
            "metadata_source": source,
            "pith_arxiv_id": cited,
            "snapshot_observed_at": spell_microseconds(observed_at),
            "title": full_title(title, subtitle),
            "venue": venue,
            "work_id": work_id,
            "year": year,
        }
        return b'"cited_paper":%b,"cited_work":%b' % (self.papers[cited].paper, dumps(fields))

    def _paper(self, arxiv_id: str | None) -> PaperParts:
        paper = self.facts.papers.get(arxiv_id or "")
        if paper is None:
            return PaperParts()
        link = f'_paper":"/paper/{arxiv_id}"'.encode()
        return PaperParts(_compact(paper_fields(paper)), b'"cited%b,' % link, b'"citing' + link)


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


def _source(key: tuple[str, int]) -> bytes:
    source, observed_at = key
    fields = {"source": source, "source_observed_at": spell_microseconds(observed_at)}
    return dumps(fields).removeprefix(b"{").removesuffix(b"}")


def _resolution(key: tuple[int, str | None, str]) -> bytes:
    observed_at, resolver, status = key
    when = spell_microseconds(observed_at)
    return _compact({"observed_at": when, "resolver_source": resolver, "status": status})


def _compact(value: Json) -> bytes:
    """A copy, as what orjson returns keeps a buffer several times its size."""
    return bytes(memoryview(dumps(value)))
