"""`import references`: JSON Lines of many papers' references, in any order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from producer import times
from producer.errors import InputError
from producer.extraction.bibliography.json_lines import PlacedObject, references_from_objects
from producer.extraction.reference_list import ListSource
from producer.files import open_input, read_json_lines
from producer.pipeline.commands.build import canonical_id
from producer.pipeline.deciding.decisions import JustStored
from producer.pipeline.importing.result import Imported
from producer.pipeline.run import Job, Run
from producer.pipeline.stages.fetching import check_length
from producer.pipeline.stages.resolving import resolve_papers
from producer.pipeline.workers import for_batches, isolate
from producer.store.catalog.lookup import has_works
from producer.store.papers.lists.entries import Entries
from producer.store.papers.lists.reference_lists import NewList, read_lists, store_lists
from producer.store.queue.health import Stage
from resolvers.model.reference import Reference

# In a line that is cut short or garbled, this tells which paper's list is incomplete.
_OWNER = re.compile(r'"citing_arxiv_id"\s*:\s*"([^"]{1,60})"')
_LARGEST_INDEX = 2**31 - 1
_canonical_id = lru_cache(1024)(canonical_id)


class _ImportedBatch(NamedTuple):
    # How many lists were new or different.
    stored: int
    decided: list[str]


def import_references(run: Run, paths: Sequence[Path], result: Imported) -> None:
    """The files are read twice, so that a paper can be stored as soon as its last line is read."""
    counts, doubtful = _survey(paths, result)
    with run.database.read() as connection:
        for arxiv_id, held in read_lists(connection, doubtful).items():
            if held.whole and counts.pop(arxiv_id, 0):
                result.fail(
                    f"{arxiv_id}: keeps its stored list, as a bad line may be one of its own"
                )
        import_batch = partial(_import_batch, decide=has_works(connection))
    result.read += len(counts)
    decided = []
    papers = _papers(paths, counts)
    for batch in for_batches(run, Stage.READING, import_batch, papers, total=len(counts)):
        result.stored += batch.stored
        decided += batch.decided
    run.settle(Stage.RESOLVING, decided, {})
    for arxiv_id, message in run.paper_failures.items():
        result.fail(f"{arxiv_id}: {message}")


def _lines(path: Path) -> Iterator[tuple[str, PlacedObject] | InputError]:
    file_name = str(path)
    with open_input(path) as stream:
        for number, fields in read_json_lines(stream):
            place = f"{file_name}: line {number}"
            try:
                if isinstance(fields, InputError):
                    if not (owner := _OWNER.search(getattr(fields, "text", ""))):
                        raise fields
                    citing = owner[1]
                elif not isinstance(citing := fields.get("citing_arxiv_id"), str):
                    raise InputError("citing_arxiv_id must be given, as a string")
                yield _canonical_id(citing), (place, fields)
            except InputError as error:
                yield InputError(f"{place}: {error}")


def _survey(paths: Sequence[Path], result: Imported) -> tuple[Counter[str], set[str]]:
    """How many lines each paper has, and the papers that stand next to a line of no known paper."""
    counts: Counter[str] = Counter()
    doubtful = set()
    for path in paths:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a regular file; save the lines to one first")
        previous, after_bad_line = "", False
        for line in _lines(path):
            if isinstance(line, InputError):
                result.fail(line)
            else:
                previous = line[0]
                counts[previous] += 1
            if after_bad_line or isinstance(line, InputError):
                doubtful.add(previous)
            after_bad_line = isinstance(line, InputError)
    return counts, doubtful


def _papers(
    paths: Sequence[Path], counts: Counter[str]
) -> Iterator[tuple[str, list[PlacedObject]]]:
    unfinished: dict[str, list[PlacedObject]] = defaultdict(list)
    for line in (line for path in paths for line in _lines(path)):
        if not isinstance(line, InputError) and (arxiv_id := line[0]) in counts:
            unfinished[arxiv_id].append(line[1])
            if len(unfinished[arxiv_id]) == counts[arxiv_id]:
                yield arxiv_id, unfinished.pop(arxiv_id)


def _import_batch(
    job: Job, papers: list[tuple[str, list[PlacedObject]]], decide: bool
) -> _ImportedBatch:
    """Store these papers' lists, and decide the new ones while they are at hand."""
    entries = _read_entries(papers)
    source = ListSource.SUPPLIED.value
    lists = [NewList(paper, source, own, reader_version=None) for paper, own in entries.items()]
    with job.database.write() as connection:
        now = times.now()
        stored = store_lists(connection, lists, now)
    if not (decide and stored):
        return _ImportedBatch(len(stored), [])
    # A paper that fails here stays pending, and is reported by the resolving stage that follows.
    outcome = isolate(partial(resolve_papers, just_stored=JustStored(entries, now)), job, stored)
    return _ImportedBatch(len(stored), [paper for paper in stored if paper not in outcome.failures])


def _read_entries(papers: list[tuple[str, list[PlacedObject]]]) -> dict[str, Entries]:
    for _, lines in papers:
        check_length(len(lines))
    references = iter(references_from_objects(line for _, lines in papers for line in lines))
    return {arxiv_id: _numbered(lines, references) for arxiv_id, lines in papers}


def _numbered(lines: list[PlacedObject], references: Iterator[Reference]) -> Entries:
    """The next references, one for each line, by the index that the line gives or implies."""
    entries: Entries = {}
    index = 0
    for place, fields in lines:
        assert not isinstance(fields, InputError)
        try:
            index = _index(fields.get("reference_index"), index + 1)
            if index in entries:
                raise InputError(f"reference_index {index} occurs twice")
        except InputError as error:
            raise InputError(f"{place}: {error}") from error
        entries[index] = next(references)
    return dict(sorted(entries.items()))


def _index(given: object, default: int) -> int:
    # Spreadsheets and data frames write 3 as "3" or 3.0.
    digits = str(default if given in (None, "") else given).strip().removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 10 or int(digits) > _LARGEST_INDEX:
        raise InputError("reference_index must be a whole number")
    return int(digits)
