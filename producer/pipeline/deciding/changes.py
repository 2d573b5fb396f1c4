"""How a batch's verdicts differ from the stored ones."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from producer.notices.mentions import Mention
from producer.pipeline.deciding.decisions import DecidedPaper, Decisions
from producer.record.facts import WorkFacts
from producer.record.importing.kept_works import kept_work
from producer.store.database import Connection
from producer.store.papers.output.snapshot import read_work_facts
from producer.store.papers.verdicts.overrides import entry_text
from producer.store.papers.verdicts.rows import Place, VerdictRow

EXAMPLES_PER_CHANGE = 3
# In place of a status: the cited work had no verdict, or is no longer part of its entry.
NEW, GONE = "new", "gone"
_EXAMPLE_CHARACTERS = 160


class Difference(NamedTuple):
    """A cited work whose verdict or mentions differ. A side is None if it does not exist.

    A first load makes one for every reference, so it holds only what is at hand.
    """

    paper: DecidedPaper
    place: Place
    old: VerdictRow | None
    new: VerdictRow | None

    @property
    def reaches_record(self) -> bool:
        return not (self.old and self.new and self.old.conclusion == self.new.conclusion)

    @property
    def printed(self) -> str:
        """The text about the work or, for one that is no longer part of its entry, the entry's."""
        index, _ = self.place
        reference = (self.paper.works.get(self.place) or self.paper.works[index, 0]).reference
        return reference.excerpt or entry_text(reference)


class VerdictSummary(NamedTuple):
    """One side of a change."""

    row: VerdictRow
    work: WorkFacts | None
    mentions: tuple[Mention, ...]


class ChangedVerdict(NamedTuple):
    """A `Difference` with all that can be said of it."""

    arxiv_id: str
    reference_index: int
    part: int
    printed: str
    old: VerdictSummary | None
    new: VerdictSummary | None


@dataclass
class Changes:
    """Verdicts that changed, by old and new status. Equal statuses mean another work."""

    papers: int = 0
    references: int = 0
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    examples: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def note(self, difference: Difference) -> None:
        paper, (index, _), old, new = difference
        statuses = old.status if old else NEW, new.status if new else GONE
        self.counts[statuses] += 1
        if self.counts[statuses] <= EXAMPLES_PER_CHANGE:
            reason = new.reason if new else GONE
            printed = difference.printed[:_EXAMPLE_CHARACTERS]
            example = f"{paper.as_read.arxiv_id} #{index} ({reason}): {printed}"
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


def find_differences(decisions: Decisions) -> Iterator[Difference]:
    for paper in decisions.papers.values():
        if paper.new == paper.old and paper.new_mentions == paper.old_mentions:
            continue
        for place in sorted(paper.new | paper.old):
            difference = Difference(paper, place, paper.old.get(place), paper.new.get(place))
            if difference.reaches_record or (
                paper.old_mentions.get(place, ()) != paper.new_mentions.get(place, ())
            ):
                yield difference


def describe(connection: Connection, differences: Sequence[Difference]) -> list[ChangedVerdict]:
    rows = (row for each in differences for row in (each.old, each.new) if row)
    works = read_work_facts(connection, {row.work for row in rows if row.work is not None})
    described = []
    for difference in differences:
        paper, place, old_row, new_row = difference
        old = _summary(old_row, works, paper.old_mentions.get(place, ()))
        new = _summary(new_row, works, paper.new_mentions.get(place, ()))
        arxiv_id = paper.as_read.arxiv_id
        described.append(ChangedVerdict(arxiv_id, *place, difference.printed, old, new))
    return described


def _summary(
    row: VerdictRow | None, works: Mapping[int, WorkFacts], mentions: tuple[Mention, ...]
) -> VerdictSummary | None:
    if row is None:
        return None
    work = None if row.work is None else works[row.work]
    if row.kept_work:
        work = kept_work(row.kept_work, row.own_work_id, row.title, row.year)
    return VerdictSummary(row, work, mentions)
