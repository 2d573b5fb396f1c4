"""Which account of a work is kept for each source, and what is shown when several describe it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from producer.store.catalog.rows import entry_id
from resolvers.model.work import EarlierVersion, MetadataSource, Work, source_rank
from resolvers.text.title_labels import find_label

# These answer some requests, such as a search, with only a part of their entry.
_ANSWER_IN_PART = {MetadataSource.PITH, MetadataSource.CROSSREF, MetadataSource.DATACITE}
_DESCRIPTIVE_FIELDS = [
    name
    for name in Work._fields
    if name not in ("source", "source_id", "aliases", "earlier_versions", "updated")
]
# What the shown statement takes from a lesser one when it lacks it. Other catalogs give a preprint
# the venue "CoRR" or that of its published version, so a preprint takes less.
_FILLED_FOR_PREPRINTS = ("authors", "year", "pmid")
_FILLED_FOR_OTHERS = (
    *_FILLED_FOR_PREPRINTS,
    *("venue", "volume", "page", "edition", "kind", "version", "short_venues"),
)


class Statement(NamedTuple):
    """What one entry of one source last said about a work."""

    work: Work
    # Quoted by an imported record, not read from the source itself.
    secondhand: bool = False


def is_same_entry(held: Statement, offered: Statement) -> bool:
    """Whether these are two accounts of one entry, so that only the later one holds."""
    a, b = held.work, offered.work
    if (a.source, a.source_id, held.secondhand) != (b.source, b.source_id, offered.secondhand):
        return False
    if a == b or a.work_id == b.work_id or not _has_numbered_id(a):
        return True
    # Every exported file has an "ITEM-1", so the id alone does not show that it is the same item.
    return bool(a.title) and (a.title, a.authors[:1]) == (b.title, b.authors[:1])


def _has_numbered_id(work: Work) -> bool:
    """Such an entry is named by its title as well."""
    return entry_id(work.source, work.source_id, "any") != entry_id(work.source, work.source_id)


def latest_account(held: Work, offered: Work) -> Work:
    """What a source says now, given two accounts of one entry.

    The source's own dates decide which is later, or else the order of arrival. The later one
    replaces the other, except for what it was not asked for.
    """
    if held == offered:
        return held
    later, earlier = offered, held
    if held.updated and offered.updated and offered.updated < held.updated:
        later, earlier = held, offered
    if later.source not in _ANSWER_IN_PART or later.work_id != earlier.work_id:
        return later
    was_edited = later.updated and earlier.updated and later.updated != earlier.updated
    is_excerpt = not later.title or not (was_edited or _contradicts(later, earlier))
    merged = _filled(later, earlier, _DESCRIPTIVE_FIELDS if is_excerpt else ["authors"])
    return merged._replace(
        aliases=_union([later.aliases, earlier.aliases]),
        earlier_versions=_earlier_versions(merged, earlier),
        updated=later.updated or earlier.updated,
    )


def _contradicts(a: Work, b: Work) -> bool:
    pairs = ((getattr(a, name), getattr(b, name)) for name in _DESCRIPTIVE_FIELDS)
    return any(one and other and one != other for one, other in pairs)


def _earlier_versions(later: Work, earlier: Work) -> tuple[EarlierVersion, ...] | None:
    """What arXiv answered about a paper's earlier versions holds until the paper has a new one.

    The account that is replaced does not become one of them: a store that never held it would
    then decide otherwise.
    """
    if later.earlier_versions is None and later.version == earlier.version:
        return earlier.earlier_versions
    return later.earlier_versions


def shown_work(statements: Sequence[Statement]) -> Work:
    """The work that matching and records use. The order of the statements does not matter."""
    firsthand = [statement.work for statement in statements if not statement.secondhand]
    works = firsthand or [statement.work for statement in statements]
    if len(works) == 1:
        return works[0]
    shown, *others = sorted(works, key=_precedence)
    for other in others:
        shown = _filled(
            shown, other, _FILLED_FOR_PREPRINTS if shown.arxiv_id else _FILLED_FOR_OTHERS
        )
        if shown.earlier_versions is None:
            shown = shown._replace(earlier_versions=other.earlier_versions)
    return shown._replace(
        aliases=_union(work.aliases for work in works),
        stated_dois=shown.stated_dois or _union(work.stated_dois for work in others),
    )


def _precedence(work: Work) -> tuple[Any, ...]:
    # A label such as "RETRACTED:" may be the only sign of a retraction, so it outranks the source.
    is_labelled = bool(work.title and find_label(work.title))
    lacking = not work.title, not is_labelled, not work.authors
    return *lacking, source_rank(work.source), work.source_id


def _filled(work: Work, other: Work, fields: Iterable[str]) -> Work:
    """`work` with those of these fields that only `other` gives."""
    gaps = {name: getattr(other, name) for name in fields if not getattr(work, name)}
    return work._replace(**{name: value for name, value in gaps.items() if value})


def _union(lists: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(sorted(set().union(*lists)))
