"""Works as table rows and index keys. Import workers run this, so it loads no database code."""

from collections.abc import Iterable, Sequence
from typing import Any, Final

import orjson

from resolvers.keys import index_keys
from resolvers.model.work import EarlierVersion, MetadataSource, Work, stable_id

_SIGN = 1 << 63

# All that can be computed of a work before the database is locked: its work_id, columns, identity
# keys and match keys. A plain tuple passes between processes much faster than a named one.
PreparedWork = tuple[str, tuple[Any, ...], tuple[int, ...], tuple[int, ...]]
MATCH_KEYS: Final = 3


def prepare(works: Sequence[Work]) -> list[PreparedWork]:
    """One step at a time for all works, which keeps its code in the CPU's caches."""
    work_ids = [work.work_id for work in works]
    columns = list(map(to_columns, works))
    identities = [identity_keys(id_, [work]) for id_, work in zip(work_ids, works, strict=True)]
    match_keys = [tuple(index_keys(work)) for work in works]
    return list(zip(work_ids, columns, identities, match_keys, strict=True))


def to_columns(work: Work) -> tuple[Any, ...]:
    """The values of `WORK_COLUMN_NAMES`. Lists of one-line texts are joined by newlines."""
    earlier = work.earlier_versions
    return (
        str(work.source),
        work.source_id,
        work.title,
        work.subtitle,
        "\n".join(work.authors) or None,
        work.year,
        work.venue,
        work.volume,
        work.page,
        work.edition,
        work.doi,
        work.arxiv_id,
        "\n".join(work.stated_dois) or None,
        "\n".join(work.aliases) or None,
        work.kind and str(work.kind),
        work.version,
        work.pmid,
        "\n".join(work.short_venues) or None,
        None if earlier is None else orjson.dumps(earlier, default=tuple).decode(),
        work.updated,
    )


_LISTS = [
    Work._fields.index(name) for name in ("authors", "stated_dois", "aliases", "short_venues")
]
_EARLIER_VERSIONS = Work._fields.index("earlier_versions")


def from_columns(row: Sequence[Any]) -> Work:
    """The work in a row that starts with `WORK_COLUMN_NAMES`. Matching's hot loop runs this."""
    values = list(row[: len(Work._fields)])
    for place in _LISTS:
        packed = values[place]
        values[place] = tuple(packed.split("\n")) if packed else ()
    if earlier := values[_EARLIER_VERSIONS]:
        values[_EARLIER_VERSIONS] = tuple(
            EarlierVersion(title, tuple(authors)) for title, authors in orjson.loads(earlier)
        )
    return tuple.__new__(Work, values)


def identity_keys(work_id: str, described_by: Iterable[Work]) -> tuple[int, ...]:
    """The keys that find a work's row: by its work_id, and by each source's own id for it."""
    keys = {identity_key(work_id)}
    for work in described_by:
        # An entry that is named by its work's DOI would get the same key; hashing is dear.
        if work.source_id != work.doi:
            keys.add(identity_key(entry_id(work.source, work.source_id, work.title)))
    return tuple(keys)


def entry_id(source: str, source_id: str, title: str | None = None) -> str:
    """The name of one source's entry, which stays when the entry's DOI is corrected.

    For most entries it equals the work_id, so that one key serves for both.
    """
    if source_id.startswith("10."):
        return stable_id(f"doi:{source_id}")
    if source == MetadataSource.PITH:
        return stable_id(f"arxiv:{source_id}")
    return Work(source, source_id, title).work_id


def identity_key(uuid: str) -> int:
    """64 random bits of a UUID. Two ids may share a key, so check the row that it finds."""
    return int(uuid[:8] + uuid[-8:], 16) - _SIGN
