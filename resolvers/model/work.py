"""A work that a reference may cite."""

import re
from enum import StrEnum
from hashlib import sha1
from typing import NamedTuple
from uuid import NAMESPACE_URL, uuid5

_NAMESPACE = uuid5(NAMESPACE_URL, "pith.paper-citation-record.v1").bytes
_VARIANT = dict(zip("0123456789abcdef", "89ab" * 4, strict=True))
# "1" or "ITEM-1": every exported CSL file has one, each for another work.
_NUMBERED_ITEM = re.compile(r"(?:item|ref|id)?[-_]?\d+", re.IGNORECASE)
# Enough to recognise a work; collaborations list thousands.
MAX_AUTHORS = 40


class MetadataSource(StrEnum):
    """Who attests a work, the most authoritative first."""

    PITH = "pith"
    CROSSREF = "crossref"
    DATACITE = "datacite"
    OPENALEX = "openalex"
    DBLP = "dblp"
    CSL = "csl"
    RETRACTION_WATCH = "retraction_watch"
    RAW_REFERENCE = "raw_reference"


_SOURCE_RANKS = {source.value: rank for rank, source in enumerate(MetadataSource)}


def source_rank(source: str) -> int:
    """Sorts sources, the most authoritative first. An unknown one comes last."""
    return _SOURCE_RANKS.get(source, len(_SOURCE_RANKS))


class EarlierVersion(NamedTuple):
    """What an arXiv paper was called, and who signed it, before its latest version."""

    title: str
    authors: tuple[str, ...]


class Work(NamedTuple):
    """Text fields are plain text: no markup, no TeX, single spaces."""

    source: str
    source_id: str
    title: str | None
    subtitle: str | None = None
    # "Family, Given"; a name with no comma is a family name alone or an organisation.
    authors: tuple[str, ...] = ()
    year: int | None = None
    # For an arXiv paper, its journal-ref as the authors typed it.
    venue: str | None = None
    volume: str | None = None
    page: str | None = None
    edition: str | None = None
    # Never set on an arXiv paper: the DOIs that its authors typed in are only `stated_dois`.
    doi: str | None = None
    # Set only on the arXiv paper itself, whichever source describes it.
    arxiv_id: str | None = None
    stated_dois: tuple[str, ...] = ()
    # Other DOIs that the registry redirects to `doi`.
    aliases: tuple[str, ...] = ()
    # A `WorkKind`; None if the source does not say.
    kind: str | None = None
    # Of software, a data set or an arXiv paper.
    version: str | None = None
    pmid: str | None = None
    # The journal's abbreviations, as the source gives them.
    short_venues: tuple[str, ...] = ()
    # None until arXiv has been asked for them.
    earlier_versions: tuple[EarlierVersion, ...] | None = None
    # When the source last changed its entry, by its own clock, as 2024-03-04T05:06:07Z.
    updated: str | None = None

    @property
    def work_id(self) -> str:
        """The same for every source's description of one DOI or one arXiv paper."""
        if self.arxiv_id:
            return stable_id(f"arxiv:{self.arxiv_id}")
        if self.doi:
            return stable_id(f"doi:{self.doi}")
        per_file = self.source == MetadataSource.CSL and _NUMBERED_ITEM.fullmatch(self.source_id)
        return stable_id(f"{self.source}:{self.source_id}{self.title if per_file else ''}")


def full_title(title: str | None, subtitle: str | None) -> str | None:
    return f"{title}: {subtitle}" if title and subtitle else title


def stable_id(name: str) -> str:
    """UUIDv5 of `name`, four times faster than `uuid5`: it runs once per observation."""
    h = sha1(_NAMESPACE + name.encode(), usedforsecurity=False).hexdigest()
    return f"{h[:8]}-{h[8:12]}-5{h[13:16]}-{_VARIANT[h[16]]}{h[17:20]}-{h[20:32]}"
