"""Count the references that are verified on a wrong work when the right one is not to be had.

    python -m benchmarks.false_matches GOLD... --database URL

Each GOLD folder holds JSON Lines with `raw`, `expect` and `accept`, and the database holds the
catalog that the labels refer to. Every labelled reference is resolved in three kinds of trial:

- its work is hidden from the catalog;
- its work is replaced by a look-alike, such as a thesis or a data set of the same title;
- it is given the identifier of another work by the same first author.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from producer.store.catalog.lookup import StoredCatalog
from producer.store.database import Database
from resolvers.catalog import Catalog
from resolvers.keys import index_keys
from resolvers.model.kinds import WorkKind
from resolvers.model.reference import Reference
from resolvers.model.states import VERIFIED
from resolvers.model.work import MetadataSource, Work
from resolvers.normalise import squeeze
from resolvers.parsing import parse_reference
from resolvers.resolve import resolve

HIDDEN = "cited work hidden"
HIDDEN_BUT_REPRINTED = "cited work hidden; the labels know another edition of it"
# Look-alikes are tried on every fifth reference, which is enough and keeps the run short.
_LOOK_ALIKE_STEP = 5


class Labelled(NamedTuple):
    """A reference that is rightly matched when the catalog is whole."""

    reference: Reference
    work: Work
    # The ids of all the entries for the cited work, and of its other editions.
    accepted: frozenset[str]
    other_editions: frozenset[str]


class Trial(NamedTuple):
    """One reference against an altered catalog. Any match but to `right` is false."""

    name: str
    reference: Reference
    hidden: frozenset[str] = frozenset()
    added: Work | None = None
    right: frozenset[str] = frozenset()


class AlteredCatalog:
    """A catalog with some works hidden and one added. It remembers what it has fetched."""

    def __init__(self, catalog: Catalog) -> None:
        self.hidden: frozenset[str] = frozenset()
        self.added: Work | None = None
        self._catalog = catalog
        self._works: dict[int, Sequence[Work]] = {}

    def works_under(self, keys: Collection[int]) -> Mapping[int, Sequence[Work]]:
        if new := [key for key in keys if key not in self._works]:
            self._works.update(dict.fromkeys(new, ()))
            self._works.update(self._catalog.works_under(new))
        found = {
            key: [work for work in self._works[key] if self.hidden.isdisjoint(ids_of(work))]
            for key in keys
        }
        if self.added:
            for key in index_keys(self.added) & found.keys():
                found[key].append(self.added)
        return {key: works for key, works in found.items() if works}

    def unregistered(self, identifiers: Collection[str]) -> Collection[str]:
        return ()


def ids_of(work: Work) -> set[str]:
    return {name for name in (work.source_id, work.doi, work.arxiv_id) if name}


def label(rows: Sequence[dict[str, Any]], catalog: Catalog) -> list[Labelled]:
    rows = [row for row in rows if row["expect"]]
    references = [parse_reference(row["raw"]) for row in rows]
    labelled = []
    for row, reference, verdict in zip(rows, references, resolve(references, catalog), strict=True):
        accepted = frozenset(filter(None, (*row["accept"], *row["expect"].values())))
        if verdict.work and verdict.status in VERIFIED and accepted & ids_of(verdict.work):
            editions = frozenset(row.get("other_editions", ()))
            labelled.append(Labelled(reference, verdict.work, accepted, editions))
    return labelled


def hidden_work_trials(labelled: Sequence[Labelled]) -> Iterator[Trial]:
    for one in labelled:
        name = HIDDEN_BUT_REPRINTED if one.other_editions else HIDDEN
        yield Trial(name, one.reference, one.accepted)


def look_alike_trials(labelled: Sequence[Labelled]) -> Iterator[Trial]:
    for one in labelled[::_LOOK_ALIKE_STEP]:
        if one.work.title and one.work.authors:
            for name, reference, look_alike in _look_alikes(one.reference, one.work):
                hidden = one.accepted | one.other_editions
                yield Trial(f"look-alike: {name}", reference, hidden, look_alike)


def _look_alikes(reference: Reference, work: Work) -> Iterator[tuple[str, Reference, Work]]:
    """The samples cite few books and programs, so those references are written from the work."""
    title, year = work.title, work.year
    copy = Work(
        MetadataSource.CROSSREF, "copy", title, None, work.authors, year, doi="10.5555/copy"
    )
    if reference.kind != WorkKind.THESIS:
        yield "thesis", reference, copy._replace(kind=WorkKind.THESIS, authors=work.authors[:1])
    yield "data set", reference, copy._replace(kind=WorkKind.DATASET, venue="Zenodo")
    letter = copy._replace(title=f"Decision letter: {title}", kind=WorkKind.PEER_REVIEW)
    yield "decision letter", reference, letter
    yield "erratum", reference, copy._replace(title=f"Erratum: {title}", venue=work.venue)

    byline = " and ".join(" ".join(reversed(name.split(", ", 1))) for name in work.authors[:3])
    book = parse_reference(f"{byline}. {title}. Quay Press, Bergen, {year}.")
    review = copy._replace(kind=WorkKind.ARTICLE, venue="Notices", volume="9", page="1054-1054")
    yield "review of a book", book, review
    later_volume = parse_reference(f"{byline}. {title}, Vol. 12. Quay Press, Bergen, {year}.")
    yield "other volume", later_volume, copy._replace(kind=WorkKind.BOOK, volume="11")
    release = parse_reference(f"{byline} ({year}). {title} (Version 3.2) [Computer software].")
    yield "other version", release, copy._replace(kind=WorkKind.SOFTWARE, version="2.0")


def wrong_identifier_trials(labelled: Sequence[Labelled]) -> Iterator[Trial]:
    by_first_author = defaultdict(list)
    for one in labelled:
        if one.work.authors and (one.work.doi or one.work.arxiv_id):
            by_first_author[one.work.authors[0]].append(one.work)
    for one in labelled:
        title = squeeze(one.work.title or "")
        works = by_first_author[one.work.authors[0]] if one.work.authors else []
        other = next((work for work in works if squeeze(work.title or "") != title), None)
        if not other or ids_of(other) & (one.accepted | one.other_editions):
            continue
        printed = f"arXiv:{other.arxiv_id}" if other.arxiv_id else f"doi:{other.doi}"
        reference = parse_reference(f"{one.reference.raw} {printed}")
        kind = "arXiv id" if other.arxiv_id else "DOI"
        name = f"another work's {kind}, {'with a' if reference.title else 'no'} title"
        yield Trial(name, reference, right=one.accepted | one.other_editions)
        yield Trial(f"{name}, cited work hidden", reference, one.accepted | one.other_editions)


def false_matches(
    trials: Iterable[Trial], catalog: AlteredCatalog
) -> Iterator[tuple[Trial, Work | None]]:
    """Each trial, with the wrong work that it was verified on, if any."""
    for trial in trials:
        catalog.hidden, catalog.added = trial.hidden, trial.added
        verdict = resolve([trial.reference], catalog)[0]
        work = verdict.work if verdict.status in VERIFIED else None
        is_false = work is not None and trial.right.isdisjoint(ids_of(work))
        if trial.added and work != trial.added:
            is_false = False  # The first kind of trial counts it.
        yield trial, work if is_false else None


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("gold", type=Path, nargs="+")
    parser.add_argument("--database", metavar="URL", required=True)
    parser.add_argument("--without", metavar="SET", action="append", default=[])
    arguments = parser.parse_args()
    files = sorted(file for folder in arguments.gold for file in folder.glob("*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    rows = [row for row in rows if row["set"] not in arguments.without]

    trials, wrong = Counter[str](), Counter[str]()
    with Database(arguments.database).read() as connection:
        catalog = AlteredCatalog(StoredCatalog(connection))
        labelled = label(rows, catalog)
        for make_trials in (hidden_work_trials, look_alike_trials, wrong_identifier_trials):
            for trial, work in false_matches(make_trials(labelled), catalog):
                trials[trial.name] += 1
                wrong[trial.name] += work is not None
    print("| trial | references | false matches | % |\n|---|---|---|---|")
    for name, count in sorted(trials.items()):
        print(f"| {name} | {count} | {wrong[name]} | {100 * wrong[name] / count:.2f} |")


if __name__ == "__main__":
    main()
