"""How a batch's verdicts differ from the stored ones: for the operator, and for the change log."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from producer.notices.changes import Decision, VerdictChange
from producer.notices.mentions import Mention
from producer.pipeline.deciding.decisions import DecidedPaper, Decisions
from producer.record.facts import WorkFacts
from producer.record.importing.kept_works import kept_work
from producer.record.parts import cited_work
from producer.store.database import Connection
from producer.store.papers.output.snapshot import read_work_facts
from producer.store.papers.verdicts.overrides import entry_text
from producer.store.papers.verdicts.rows import VerdictRow
from resolvers.model.states import Status

EXAMPLES_PER_CHANGE = 3
# In place of a status: the cited work had no verdict, or is no longer part of its entry.
NEW, GONE = "new", "gone"
_EXAMPLE_CHARACTERS = 160


class VerdictSummary(NamedTuple):
    """One side of a change."""

    row: VerdictRow
    work: WorkFacts | None
    mentions: tuple[Mention, ...]

    def decision(self) -> Decision:
        row, work = self.row, self.work
        if work is None:
            return Decision(row.status, mentions=self.mentions)
        is_cited = row.status != Status.METADATA_MISMATCH
        cited = cited_work(work, row.notice_subject) if is_cited else None
        return Decision(row.status, work.work_id, work.title, cited, self.mentions)


class ChangedVerdict(NamedTuple):
    """A cited work whose verdict or mentions differ. A side is None if it does not exist."""

    arxiv_id: str
    reference_index: int
    part: int
    printed: str
    old: VerdictSummary | None
    new: VerdictSummary | None

    @property
    def reaches_record(self) -> bool:
        return not (self.old and self.new and self.old.row.conclusion == self.new.row.conclusion)

    @property
    def statuses(self) -> tuple[str, str]:
        return self.old.row.status if self.old else NEW, self.new.row.status if self.new else GONE


@dataclass
class Changes:
    """Verdicts that changed, by old and new status. Equal statuses mean another work."""

    papers: int = 0
    references: int = 0
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    examples: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def note(self, change: ChangedVerdict) -> None:
        statuses = change.statuses
        self.counts[statuses] += 1
        if self.counts[statuses] <= EXAMPLES_PER_CHANGE:
            reason = change.new.row.reason if change.new else GONE
            printed = change.printed[:_EXAMPLE_CHARACTERS]
            example = f"{change.arxiv_id} #{change.reference_index} ({reason}): {printed}"
            self.examples.setdefault(statuses, []).append(example)

    def __add__(self, other: Changes) -> Changes:
        examples = {
            statuses: sorted(self.examples.get(statuses, []) + other.examples.get(statuses, []))
            for statuses in self.examples | other.examples
        }
        return Changes(
            self.papers + other.papers,
            self.references + other.references,
            self.counts + other.counts,
            {statuses: texts[:EXAMPLES_PER_CHANGE] for statuses, texts in examples.items()},
        )


def changed_verdicts(connection: Connection, decisions: Decisions) -> list[ChangedVerdict]:
    """Call in the snapshot that the decisions were made from."""
    papers = [
        paper
        for paper in decisions.papers.values()
        if paper.new != paper.old or paper.new_mentions != paper.old_mentions
    ]
    rows = (row for paper in papers for side in (paper.old, paper.new) for row in side.values())
    works = read_work_facts(connection, {row.work for row in rows if row.work is not None})
    return [change for paper in papers for change in _changes_in(paper, works)]


def for_change_log(change: ChangedVerdict) -> VerdictChange | None:
    if change.new is None:
        return None
    old = change.old.decision() if change.old else None
    place = change.arxiv_id, change.reference_index, change.part
    return VerdictChange(*place, old, change.new.decision())


def _changes_in(paper: DecidedPaper, works: Mapping[int, WorkFacts]) -> Iterator[ChangedVerdict]:
    printed = {work.place: work.reference for work in paper.works}
    for place in sorted(paper.new.keys() | paper.old.keys()):
        old = _summary(paper.old.get(place), works, paper.old_mentions.get(place, ()))
        new = _summary(paper.new.get(place), works, paper.new_mentions.get(place, ()))
        reference = printed.get(place) or printed[place[0], 0]
        text = reference.excerpt or entry_text(reference)
        change = ChangedVerdict(paper.as_read.arxiv_id, *place, text, old, new)
        if change.reaches_record or (old and new and old.mentions != new.mentions):
            yield change


def _summary(
    row: VerdictRow | None, works: Mapping[int, WorkFacts], mentions: tuple[Mention, ...]
) -> VerdictSummary | None:
    if row is None:
        return None
    work = None if row.work is None else works[row.work]
    if row.kept_work:
        work = kept_work(row.kept_work, row.own_work_id, row.title, row.year)
    return VerdictSummary(row, work, mentions)
