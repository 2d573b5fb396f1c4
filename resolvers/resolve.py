"""Decide which work each reference cites."""

from collections.abc import Collection, Sequence
from itertools import chain, islice
from typing import NamedTuple

from resolvers.catalog import Catalog
from resolvers.keys import KEYS_VERSION, identifier_key, version_keys
from resolvers.matching.choice import Candidate
from resolvers.matching.inquiry import Inquiry
from resolvers.matching.shelf import Shelf
from resolvers.matching.verdicts import verdict_of
from resolvers.model.reasons import Reason
from resolvers.model.reference import Reference
from resolvers.model.verdict import Verdict
from resolvers.raw_fallback import raw_work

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
_RULES_VERSION = 2


class Thresholds(NamedTuple):
    # From 0 to 100: how like a work's title a damaged title must be.
    min_title_similarity: float = 90


_DEFAULTS = Thresholds()


def resolve(
    references: Sequence[Reference], catalog: Catalog, thresholds: Thresholds = _DEFAULTS
) -> list[Verdict]:
    """One verdict per reference, from at most four calls to the catalog."""
    return _inquire(references, catalog, thresholds)[0]


def explain(
    reference: Reference, catalog: Catalog, thresholds: Thresholds = _DEFAULTS
) -> tuple[Verdict, list[Candidate]]:
    """The verdict that `resolve` gives, and every work that was considered."""
    verdicts, inquiries = _inquire([reference], catalog, thresholds)
    return verdicts[0], inquiries[0].candidates()


def resolver_version(thresholds: Thresholds = _DEFAULTS) -> str:
    """Verdicts stored under another version are out of date."""
    return f"{_RULES_VERSION}.{KEYS_VERSION}/{thresholds.min_title_similarity:g}"


def _inquire(
    references: Sequence[Reference], catalog: Catalog, thresholds: Thresholds
) -> tuple[list[Verdict], list[Inquiry]]:
    shelf = Shelf(catalog)
    cited = [work for reference in references for work in reference.cited_works]
    inquiries = [Inquiry(work, shelf, thresholds.min_title_similarity) for work in cited]
    shelf.fetch(chain.from_iterable(inquiry.begin() for inquiry in inquiries))
    shelf.fetch(chain.from_iterable(inquiry.look_closely() for inquiry in inquiries))
    works = [found.work for inquiry in inquiries if (found := inquiry.look_widely())]
    shelf.fetch(chain.from_iterable(map(version_keys, works)))
    missing = {x.identifier for inquiry in inquiries for x in inquiry.leads if not x.named}
    missing.update(doi for work in works for doi in work.stated_dois)
    unregistered = catalog.unregistered(missing) if missing else ()
    each = (_conclude(inquiry, unregistered) for inquiry in inquiries)
    verdicts = []
    for reference in references:
        first, *further = islice(each, len(reference.cited_works))
        verdicts.append(first._replace(further_works=tuple(further)) if further else first)
    return verdicts, inquiries


def _conclude(inquiry: Inquiry, unregistered: Collection[str]) -> Verdict:
    verdict = verdict_of(inquiry, inquiry.shelf, unregistered)
    keys = inquiry.shelf.consulted
    if found := inquiry.found:
        keys.update(map(identifier_key, found.work.stated_dois))
    return verdict._replace(consulted_keys=tuple(sorted(keys)))
