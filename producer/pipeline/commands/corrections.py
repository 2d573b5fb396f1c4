"""`override` and `suppress`: an operator's corrections. Each rewrites its records at once."""

from collections.abc import Collection
from typing import NamedTuple

from producer import times
from producer.errors import InputError, UsageError
from producer.pipeline.commands.answers import ask_about
from producer.pipeline.commands.explain import stored_entry
from producer.pipeline.deciding.overriding import naming, overridden
from producer.pipeline.run import Run
from producer.pipeline.stages.resolving import resolve_papers
from producer.pipeline.stages.writing import write_records
from producer.store.catalog.lookup import StoredCatalog
from producer.store.papers.lists.entries import read_references
from producer.store.papers.lists.suppression import set_suppressed
from producer.store.papers.output.neighbours import linked_papers
from producer.store.papers.output.record_files import changed_records
from producer.store.papers.verdicts.overrides import (
    Override,
    entry_text,
    read_overrides,
    remove_override,
    store_override,
    text_digest,
)
from producer.store.papers.verdicts.pending import pending_papers
from producer.store.queue.questions import forget_questions
from resolvers.normalise import storable

MAX_NOTE_CHARACTERS = 2000


class ListedOverride(NamedTuple):
    arxiv_id: str
    # None while no entry of the paper has the overridden text.
    reference_index: int | None
    # Which of the entry's works, from 1.
    part: int
    printed: str
    # None for "no match".
    work: str | None
    note: str
    made_at: str


def set_override(
    run: Run, arxiv_id: str, index: int, part: int, work: str | None, note: str
) -> list[str]:
    """Link a cited work to `work`, or to nothing. Returns the papers whose records were written."""
    note = " ".join(storable(note).split())
    if not 0 < len(note) <= MAX_NOTE_CHARACTERS:
        raise UsageError(f"give a note of 1 to {MAX_NOTE_CHARACTERS:,} characters that says why")
    place = _override_at(run, arxiv_id, index, part)
    held_work = None if work is None else _held_work(run, storable(work).strip())
    with run.database.write() as connection:
        store_override(connection, place._replace(work=held_work, note=note))
    return _publish(run, arxiv_id)


def clear_override(run: Run, arxiv_id: str, index: int, part: int) -> list[str]:
    """Give the verdict back to the resolvers. Returns the papers whose records were written."""
    place = _override_at(run, arxiv_id, index, part)
    with run.database.write() as connection:
        if (place.text_digest, part) not in read_overrides(connection, [arxiv_id]).get(
            arxiv_id, {}
        ):
            raise InputError(f"reference {index} of {arxiv_id} has no override")
        remove_override(connection, place)
    return _publish(run, arxiv_id)


def list_overrides(run: Run, only_paper: str | None) -> list[ListedOverride]:
    """Every override, with the place where its entry stands today."""
    with run.database.read() as connection:
        overrides = read_overrides(connection, [only_paper] if only_paper else None)
        entries = read_references(connection, overrides)
    listed = []
    for arxiv_id, of_paper in overrides.items():
        indexes = {
            text_digest(entry): index for index, entry in reversed(entries[arxiv_id].items())
        }
        for override in of_paper.values():
            place = arxiv_id, indexes.get(override.text_digest), override.part + 1
            made_at = times.spell_seconds(override.made_at)
            listed.append(
                ListedOverride(*place, override.printed, override.work, override.note, made_at)
            )
    return listed


def suppress(run: Run, arxiv_id: str, suppressed: bool) -> list[str]:
    """Take a paper out of all that is published, or put it back. Returns the papers rewritten."""
    with run.database.write() as connection:
        cited_before = linked_papers(connection, arxiv_id)
        set_suppressed(connection, arxiv_id, suppressed)
        if suppressed:
            forget_questions(connection, [arxiv_id], times.now())
    return _publish(run, arxiv_id, cited_before)


def _override_at(run: Run, arxiv_id: str, index: int, part: int) -> Override:
    """An override of this cited work, so far without a work or a note."""
    with run.database.read() as connection:
        row, entry = stored_entry(connection, arxiv_id, index)
    if row.suppressed:
        raise InputError(f"{arxiv_id} is suppressed; run `producer suppress {arxiv_id} --clear`")
    if not 0 <= part < len(entry.cited_works):
        raise InputError(f"reference {index} of {arxiv_id} cites {len(entry.cited_works)} work(s)")
    printed = entry.cited_works[part].own_text or entry_text(entry)
    return Override(arxiv_id, text_digest(entry), part, printed, None, "", times.now())


def _held_work(run: Run, name: str) -> str:
    """The canonical spelling of a DOI, arXiv id or work_id that the catalog holds."""
    if reference := naming(name):
        name = reference.arxiv_id or reference.doi or name
        if not run.settings.offline:
            ask_about(run, [reference])
    with run.database.read() as connection:
        if overridden(connection, StoredCatalog(connection), name).work is None:
            raise InputError(
                f"the catalog has no work {name!r}; give a DOI, an arXiv id or a work_id, and"
                " import the work first if it cannot be looked up"
            )
    return name


def _publish(run: Run, arxiv_id: str, also: Collection[str] = ()) -> list[str]:
    """Decide the paper if it is due, and write the changed records at both ends of its links."""
    with run.database.read() as connection:
        touched = {arxiv_id, *also, *linked_papers(connection, arxiv_id)}
        pending = pending_papers(connection, among=[arxiv_id])
    resolve_papers(run.job, pending)
    with run.database.read() as connection:
        changed = changed_records(connection, touched | linked_papers(connection, arxiv_id))
    return write_records(run, changed)
