"""Decide which work each reference cites. docs/matching.md describes the rules."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from resolvers.catalog import Catalog, CatalogCache
from resolvers.keys import KEYS_VERSION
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
_STEPS = (
    Resolution.begin,
    Resolution.search_closely,
    Resolution.search_widely,
    Resolution.narrow_crowded_title,
)


def resolve(
    references: Sequence[Reference], catalog: Catalog, thresholds: Thresholds = _DEFAULTS
) -> list[Verdict]:
    """One verdict for each entry. The whole batch takes only a few calls to the catalog."""
    return _resolve(references, catalog, thresholds)[0]


def explain(
    reference: Reference, catalog: Catalog, thresholds: Thresholds = _DEFAULTS
) -> tuple[Verdict, list[Candidate]]:
    """The verdict that `resolve` gives, and every work considered for the entry's first work."""
    verdicts, resolutions = _resolve([reference], catalog, thresholds)
    return verdicts[0], resolutions[0].candidates()


def resolver_version(thresholds: Thresholds = _DEFAULTS) -> str:
    """Verdicts stored under another version are out of date."""
    return f"{RULES_VERSION}.{KEYS_VERSION}/{thresholds.min_title_similarity:g}"


def _resolve(
    references: Sequence[Reference], catalog: Catalog, thresholds: Thresholds
) -> tuple[list[Verdict], list[Resolution]]:
    cache = CatalogCache(catalog)
    resolutions = [
        Resolution(cited, cache, thresholds.min_title_similarity)
        for reference in references
        for cited in reference.cited_works
    ]
    for step in _STEPS:
        cache.fetch(chain.from_iterable(map(step, resolutions)))
    unheld = {name for resolution in resolutions for name in resolution.unheld_identifiers()}
    unregistered = catalog.unregistered(unheld) if unheld else ()

    each_work = (verdict_of(resolution, unregistered) for resolution in resolutions)
    verdicts = []
    for reference in references:
        verdict = next(each_work)
        if count := len(reference.further_works):
            verdict = verdict._replace(further_works=tuple(islice(each_work, count)))
        verdicts.append(verdict)
    return verdicts, resolutions
