"""The Python API. The command line is a thin layer over it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Self

import orjson

from producer import times
from producer.details.documents import PaperDetails
from producer.details.queries import parse_query
from producer.errors import StoreError, UsageError
from producer.kinds import ImportKind
from producer.notices.changes import Change
from producer.notices.evidence import Feed
from producer.pipeline.commands import (
    answers,
    backfill,
    build,
    corrections,
    explain,
    refresh,
    status,
)
from producer.pipeline.commands.changes import read_changes
from producer.pipeline.deciding.changes import Changes
from producer.pipeline.run import Progress, Run, no_progress
from producer.pipeline.stages import feeds
from producer.pipeline.stages.alerts import NewlyRetracted, ShowAlerts
from producer.pipeline.stages.resolving import OnChange
from producer.record.assemble import assemble_cited_paper, assemble_records
from producer.record.facts import Facts
from producer.record.format import Json
from producer.settings import Settings, load_settings
from producer.store.catalog.rebuilding import update_match_index
from producer.store.database import Connection, Database
from producer.store.migrations import check_schema, migrate
from producer.store.papers.lists.suppression import suppressed_papers
from producer.store.papers.output.snapshot import read_facts
from producer.store.reading.details import read_details
from producer.store.reading.search import find_papers
from producer.store.reading.watching import WriteWatcher
from resolvers.model.reference import Reference
from resolvers.parsing import parse_reference
lazy from producer.pipeline.commands.export import export
lazy from producer.pipeline.importing.kinds import import_files
lazy from producer.pipeline.importing.result import Imported


class Outcome[T](NamedTuple):
    """A result, with the papers that failed and the sources that could not be asked."""

    result: T
    failed_papers: dict[str, str]
    failed_sources: dict[str, str]


class Refreshed(NamedTuple):
    written: int
    newly_retracted: list[NewlyRetracted]


class Backfilled(NamedTuple):
    written: int
    changes: Changes


class Producer:
    """One database and one output folder. Methods that write set the database up first."""

    def __init__(self, settings: Settings | None = None, progress: Progress = no_progress) -> None:
        self.settings = settings or load_settings()
        self.database = Database(self.settings.database_url)
        self._progress = progress

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def migrate(self) -> bool:
        """Whether the schema had to be upgraded."""
        upgraded = migrate(self.database)
        update_match_index(self.database, self._progress)
        return upgraded

    def build(
        self,
        *arxiv_ids: str,
        source: str | Path | None = None,
        as_of: datetime | None = None,
        write: bool = True,
        refetch: bool = False,
    ) -> Outcome[list[build.Built]]:
        """`source` is a file to read the references from, in place of arXiv."""
        if not all(isinstance(arxiv_id, str) for arxiv_id in arxiv_ids):
            raise UsageError("give each id as a string of its own: build(*ids)")
        if refetch and self.settings.offline:
            raise UsageError("--refetch needs the network, and the offline setting is on")
        if source and len(arxiv_ids) != 1:
            raise UsageError("a file gives one paper's references, so name exactly one id with it")
        with self._run() as run:
            run.refetch = refetch
            path = Path(source) if source else None
            built = build.build(run, arxiv_ids, path, _instant(as_of), write)
            run.settle_sources()
            return _outcome(run, built)

    def resolve(
        self, references: str | Reference | Iterable[str | Reference]
    ) -> Outcome[list[answers.Answer]]:
        """One answer for each entry. Strings are parsed; a `Reference` is taken as it is."""
        given = [references] if isinstance(references, str | Reference) else references
        parsed = [_entry(reference) for reference in given]
        with self._run() as run:
            return _outcome(run, list(answers.answer(run, parsed)))

    def import_files(self, kind: str, *paths: str | Path) -> Imported:
        if kind not in set(ImportKind):
            raise UsageError(f"unknown kind {kind!r}; choose from {', '.join(ImportKind)}")
        with self._run() as run:
            return import_files(run, ImportKind(kind), [Path(path) for path in paths])

    def sync(self, *sources: str, full: bool = False) -> Outcome[list[feeds.Synced]]:
        """With no source named, all of them. `full` reads each from its start."""
        names = [source.lower().replace("-", "_") for source in sources]
        if unknown := set(names) - set(Feed):
            raise UsageError(f"unknown source {min(unknown)!r}; choose from {', '.join(Feed)}")
        if self.settings.offline:
            raise UsageError("sync needs the network, and the offline setting is on")
        chosen = [Feed(name) for name in dict.fromkeys(names)] or list(Feed)
        with self._run() as run:
            synced = feeds.sync_feeds(run, chosen, full)
            run.settle_sources()
            return _outcome(run, synced)

    def refresh(
        self, everything: bool = False, show_alerts: ShowAlerts | None = None
    ) -> Outcome[Refreshed] | None:
        """None if another refresh is running. Alerts count as told once `show_alerts` returns."""
        with self._run() as run, self.database.lock("refresh", wait=False) as alone:
            if not alone:
                return None
            return _outcome(run, Refreshed(*refresh.refresh(run, everything, show_alerts)))

    def changes(self, since: datetime | str) -> Iterator[Change]:
        """What happened at or after a time, oldest first."""
        return read_changes(self.database, since)

    def backfill(
        self, everything: bool = False, dry_run: bool = False, on_change: OnChange | None = None
    ) -> Outcome[Backfilled]:
        """`on_change` is called with each verdict that changes."""
        with self._run(writes=not dry_run) as run:
            backfilled = Backfilled(*backfill.backfill(run, everything, dry_run, on_change))
            run.settle_sources()
            return _outcome(run, backfilled)

    def explain(self, arxiv_id: str, index: int) -> explain.Explanation:
        with self._run(writes=False) as run:
            return explain.explain_reference(run, build.canonical_id(arxiv_id), index)

    def override(
        self, arxiv_id: str, index: int, work: str | None, *, note: str, part: int = 1
    ) -> Outcome[list[str]]:
        """Link a reference to `work`, or with None to no work. Gives the papers rewritten."""
        with self._run() as run:
            place = build.canonical_id(arxiv_id), index, part - 1
            return _outcome(run, corrections.set_override(run, *place, work, note))

    def clear_override(self, arxiv_id: str, index: int, *, part: int = 1) -> Outcome[list[str]]:
        with self._run() as run:
            place = build.canonical_id(arxiv_id), index, part - 1
            return _outcome(run, corrections.clear_override(run, *place))

    def overrides(self, arxiv_id: str | None = None) -> list[corrections.ListedOverride]:
        """The overrides of one paper, or of all."""
        with self._run(writes=False) as run:
            return corrections.list_overrides(run, arxiv_id and build.canonical_id(arxiv_id))

    def suppress(self, arxiv_id: str, *, clear: bool = False) -> Outcome[list[str]]:
        """Take a paper out of all that is published, or put it back. Gives the papers rewritten."""
        with self._run() as run:
            return _outcome(run, corrections.suppress(run, build.canonical_id(arxiv_id), not clear))

    def suppressed(self) -> list[str]:
        self.check()
        with self.database.read() as connection:
            return suppressed_papers(connection)

    def export(self, path: str | Path, *, with_events: bool = False) -> int:
        """Write every citation to a .csv, .jsonl or .parquet file. Gives the number of rows."""
        with self._run(writes=False) as run:
            return export(run, Path(path), with_events)

    def status(self) -> status.Health:
        with self._run(writes=False) as run:
            return status.read_status(run)

    def record(self, arxiv_id: str, as_of: datetime | None = None) -> bytes | None:
        """The record as the database now gives it; None if the paper has none."""
        records = assemble_records(self._facts(arxiv_id), _instant(as_of) or times.now())
        return next((content for _, content in records), None)

    def cited_paper(self, arxiv_id: str) -> Json | None:
        """A held paper's metadata and citing papers, whether or not it has a record."""
        facts = self._facts(arxiv_id)
        published = (head for head in facts.heads.values() if not head.suppressed)
        return next((orjson.loads(assemble_cited_paper(facts, head)) for head in published), None)

    def references(self, arxiv_id: str) -> Json | None:
        """The paper's references.json; None if the paper has no record."""
        with self.details(arxiv_id) as details:
            return details.references() if details else None

    def citations(self, arxiv_id: str, page: int = 1) -> Json | None:
        """One page of the paper's citations.json; None if there is no such paper or page."""
        with self.details(arxiv_id) as details:
            return details.citations(page) if details else None

    @contextmanager
    def details(self, arxiv_id: str) -> Iterator[PaperDetails | None]:
        """Reads `references()` and any number of `citations(page)` from one snapshot."""
        expired_before = times.now() - times.days(self.settings.receipt_max_age_days)
        with self._read() as connection:
            yield read_details(connection, build.canonical_id(arxiv_id), expired_before)

    def find(self, text: str) -> list[Json]:
        """The arXiv papers that an id, a DOI or a title may mean, the likeliest first."""
        with self._read() as connection:
            return find_papers(connection, parse_query(text))

    def watch_writes(self) -> WriteWatcher:
        """For a cache: its `has_changed()` says whether anyone has written since the last call."""
        return WriteWatcher(self._read)

    def check(self) -> None:
        """Raises StoreError unless the database answers and has the current schema."""
        check_schema(self.database)

    def _facts(self, arxiv_id: str) -> Facts:
        with self._read() as connection:
            return read_facts(connection, [build.canonical_id(arxiv_id)])

    @contextmanager
    def _read(self) -> Iterator[Connection]:
        """A snapshot. The schema is checked only on failure, which saves a record's statements."""
        # Connecting to a SQLite file that is not there would create it.
        if self.database.path and not self.database.path.exists():
            self.check()
        try:
            with self.database.read() as connection:
                yield connection
        except StoreError:
            self.check()
            raise

    @contextmanager
    def _run(self, writes: bool = True) -> Iterator[Run]:
        if writes:
            self.migrate()
        else:
            self.check()
        with Run(self.settings, self.database, self._progress) as run:
            yield run


def _entry(reference: object) -> Reference:
    if isinstance(reference, Reference):
        return reference
    if isinstance(reference, str):
        return parse_reference(reference)
    raise UsageError(f"a reference is a string or a Reference, not {type(reference).__name__}")


def _outcome[T](run: Run, result: T) -> Outcome[T]:
    return Outcome(result, run.paper_failures, run.source_failures)


def _instant(moment: datetime | None) -> int | None:
    return None if moment is None else times.from_datetime(moment)
