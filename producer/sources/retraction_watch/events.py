"""The events and the affected papers in a Retraction Watch file."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from functools import lru_cache
from typing import NamedTuple

from producer import times
from producer.errors import InputError
from producer.notices.events import Event, EventType, subject_of_work
from producer.sources.crossref.links import event_type
from producer.sources.files import fields
from producer.sources.retraction_watch.sheet_dates import read_dates
from producer.sources.retraction_watch.table import BadRow, Row, read_rows
from resolvers.model.work import MAX_AUTHORS, MetadataSource, Work, stable_id
from resolvers.normalise import plain_text, squeeze

# The real file has more rows than this; anything shorter is an excerpt.
WHOLE_FILE_ROWS = 50_000
# With more unreadable rows than this, a paper's absence from the file shows little.
MAX_BAD_SHARE = 0.01
_SOURCE = MetadataSource.RETRACTION_WATCH.value
# "74620"; from a spreadsheet also "74620.0" and "74,620".
_RECORD_ID = re.compile(r"([0-9]{1,3}(?:[,. ][0-9]{3})+|[0-9]{1,12})(?:[.,]00?)?")


class UnreadableRows(NamedTuple):
    """What can still be seen of the rows that could not be read."""

    record_ids: frozenset[str] = frozenset()
    dois: frozenset[str] = frozenset()
    # Whether one of them shows no Record ID.
    has_unnamed: bool = False

    def may_hold(self, event: Event) -> bool:
        """Whether an event that the file seems to lack may come from one of these rows."""
        return self.has_unnamed or event.origin in self.record_ids or event.subject in self.dois


class RetractionWatchFile(NamedTuple):
    """One file, read."""

    events: list[Event]
    works: list[Work]
    # Those that gave an event.
    rows: int
    # Rows that were left out, or kept without their date.
    bad_rows: list[InputError]
    is_whole: bool
    data_date: datetime | None
    # Each PMID with the subject of its paper.
    pmids: set[tuple[str, str]]
    unreadable: UnreadableRows
    # The Record ID of the file's last row.
    last_row: str


def read_retraction_watch(data: bytes) -> RetractionWatchFile:
    """Raises InputError if this is no such file, is cut off, or has ambiguous dates."""
    rows, bad_rows = read_rows(data)
    today = times.to_datetime(times.now()).date()
    dates = read_dates({day for row in rows for day in (row.notice_date, row.paper_date)}, today)
    works: dict[object, Work] = {}
    events, undated, pmids = [], [], set()
    # Oldest record first, so that a paper keeps its id when it gets a further notice.
    for origin, row in sorted(((_origin(row), row) for row in rows), key=_numerically):
        work = _work(origin, row, dates.get(row.paper_date))
        if not (work.doi or work.arxiv_id or work.title):
            problem = InputError(f"line {row.line}: neither a paper's DOI nor its title")
            bad_rows.append(BadRow(problem, [row.paper_doi], row.record_id))
            continue
        paper, pmid = work.doi or work.arxiv_id or _likeness(work), work.pmid
        work = works.setdefault(paper, work)
        if pmid:
            pmids.add((pmid, subject_of_work(work)))
            works[paper] = work._replace(pmid=work.pmid or pmid)
        events.append(_event(origin, row, work, dates.get(row.notice_date)))
        if row.notice_date and row.notice_date not in dates:
            written = ascii(row.notice_date[:40])
            undated.append(InputError(f"line {row.line}: {written} is no date; kept without one"))
    problems = [bad_row.problem for bad_row in bad_rows]
    if not events:
        raise InputError(f"the file has no usable row{f' ({problems[0]})' if problems else ''}")
    unread = [bad_row for bad_row in bad_rows if bad_row.cells]
    return RetractionWatchFile(
        events,
        [work for work in works.values() if work.title],
        len(events),
        problems + undated,
        len(events) + len(unread) >= WHOLE_FILE_ROWS and len(unread) <= len(events) * MAX_BAD_SHARE,
        _newest(day for day in dates.values() if day <= today),
        pmids,
        _unreadable(unread),
        _origin(rows[-1]),
    )


def _unreadable(rows: list[BadRow]) -> UnreadableRows:
    ids = [_RECORD_ID.fullmatch(row.record_id) for row in rows]
    dois = {fields.doi(cell) for row in rows for cell in row.cells}
    return UnreadableRows(
        frozenset(squeeze(found[1]) for found in ids if found),
        frozenset(doi for doi in dois if doi),
        has_unnamed=not all(ids),
    )


def _origin(row: Row) -> str:
    found = _RECORD_ID.fullmatch(row.record_id)
    return squeeze(found[1]) if found else plain_text(row.record_id) or stable_id(repr(row[1:-1]))


def _numerically(entry: tuple[str, Row]) -> tuple[int, str]:
    return len(entry[0]), entry[0]


def _work(origin: str, row: Row, published: date | None) -> Work:
    names = row.authors.split(";", MAX_AUTHORS)[:MAX_AUTHORS]
    work = Work(
        _SOURCE,
        origin,
        plain_text(row.title) or None,
        authors=fields.authors([fields.natural_name(name) for name in names if name]),
        year=published.year if published else None,
        venue=plain_text(row.journal) or None,
        doi=fields.doi(row.paper_doi),
        pmid=_pmid(row.pmid),
    )
    return fields.identified(work)


def _pmid(cell: str) -> str | None:
    """A missing PMID is blank or 0. A spreadsheet respells it as it does a Record ID."""
    found = _RECORD_ID.fullmatch(cell)
    return (squeeze(found[1]).lstrip("0") or None) if found else None


def _likeness(work: Work) -> object:
    """What shows that two rows without a DOI are about one paper."""
    return squeeze(work.title or ""), work.authors[:1], work.year, work.venue


def _event(origin: str, row: Row, work: Work, day: date | None) -> Event:
    kind, reason = _meaning(row.nature, row.reasons)
    return Event(
        subject_of_work(work),
        _SOURCE,
        origin,
        kind,
        day.isoformat() if day else None,
        fields.doi(row.notice_doi),
        reason,
    )


# The papers of one paper mill share their reasons, by the thousand.
@lru_cache(maxsize=4096)
def _meaning(nature: str, listed_reasons: str) -> tuple[EventType, str | None]:
    kind = event_type(squeeze(nature))
    reasons = [reason for each in listed_reasons.split(";") if (reason := each.strip(" +\n"))]
    if kind is EventType.OTHER or nature.lower().startswith("partial"):
        reasons.insert(0, nature or "A notice of unstated nature")
    return kind, plain_text("; ".join(reasons)) or None


def _newest(days: Iterable[date]) -> datetime | None:
    newest = max(days, default=None)
    return datetime.combine(newest, time(), UTC) if newest else None
