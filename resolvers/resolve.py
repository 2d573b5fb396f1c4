"""Decide which work each reference cites. docs/matching.md describes the rules."""

from collections.abc import Callable, Sequence
from itertools import batched, chain, islice
from typing import NamedTuple

from resolvers.catalog import Catalog, CatalogCache
from resolvers.keys import KEYS_VERSION
from resolvers.matching.printed import PrintedReference
from resolvers.matching.ranking import Candidate
from resolvers.matching.thresholds import DEFAULT_TITLE_SIMILARITY
from resolvers.model.reasons import Reason
from resolvers.model.reference import Reference
from resolvers.model.verdict import Verdict
from resolvers.raw_fallback import raw_work
from resolvers.resolution import Resolution
from resolvers.verdicts import verdict_of

__all__ = [
    "Candidate",
    "Reason",
    "Thresholds",
    "explain",
    "raw_work",
    "resolve",
    "resolver_version",
]

# Raised whenever a reference could get another verdict from the same catalog.
RULES_VERSION = 4


class Thresholds(NamedTuple):
    """The thresholds that an operator can set."""

    # From 0 to 100: how like a work's title a damaged title must be.
    min_title_similarity: float = DEFAULT_TITLE_SIMILARITY


_DEFAULTS = Thresholds()
# With more, what is known of them no longer stays in the CPU's caches from one step to the next.
_REFERENCES_PER_BATCH = 2000
_STEPS: tuple[Callable[[Resolution], list[int] | None], ...] = (
    Resolution.begin,
    Resolution.try_identifiers,
    Resolution.search_closely,
    Resolution.choose,
    Resolution.widen_search,
    Resolution.search_widely,
    Resolution.choose,
    Resolution.ask_for_versions,
    Resolution.find_versions,
    Resolution.narrow_crowded_title,
)


def resolve(
    references: Sequence[Reference], catalog: Catalog, thresholds: Thresholds = _DEFAULTS
) -> list[Verdict]:
    """One verdict for each entry. Thousands of them take only a few calls to the catalog."""
    cache = CatalogCache(catalog)
    batches = batched(references, _REFERENCES_PER_BATCH)
    return [verdict for batch in batches for verdict in _resolve(batch, cache, thresholds)[0]]


def explain(
    reference: Reference, catalog: Catalog, thresholds: Thresholds = _DEFAULTS
) -> tuple[Verdict, list[Candidate]]:
    """The verdict that `resolve` gives, and every work considered for the entry's first work."""
    verdicts, resolutions = _resolve([reference], CatalogCache(catalog), thresholds)
    return verdicts[0], resolutions[0].candidates()


def resolver_version(thresholds: Thresholds = _DEFAULTS) -> str:
    """Verdicts stored under another version are out of date."""
    return f"{RULES_VERSION}.{KEYS_VERSION}/{thresholds.min_title_similarity:g}"


def _resolve(
    references: Sequence[Reference], cache: CatalogCache, thresholds: Thresholds
) -> tuple[list[Verdict], list[Resolution]]:
    printed = [PrintedReference(cited) for entry in references for cited in entry.cited_works]
    resolutions = [Resolution(one, cache, thresholds.min_title_similarity) for one in printed]
    for step in _STEPS:
        cache.fetch(chain.from_iterable(filter(None, map(step, resolutions))))
    unheld = {name for resolution in resolutions for name in resolution.unheld_identifiers()}
    unregistered = cache.catalog.unregistered(unheld) if unheld else ()

    each_work = (verdict_of(resolution, unregistered) for resolution in resolutions)
    verdicts = []
    for reference in references:
        verdict = next(each_work)
        if count := len(reference.further_works):
            verdict = verdict._replace(further_works=tuple(islice(each_work, count)))
        verdicts.append(verdict)
    return verdicts, resolutions
