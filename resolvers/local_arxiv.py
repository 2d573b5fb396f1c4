"""The `local_arxiv` resolver: the arXiv papers that we hold, and their published versions."""

from typing import NamedTuple

from rapidfuzz import fuzz

from resolvers.keys import version_keys
from resolvers.matching.authors import share_authors
from resolvers.matching.choice import Precedence, precedence
from resolvers.matching.cited import Cited
from resolvers.matching.shelf import Shelf
from resolvers.matching.title_fit import Fit, fit_title
from resolvers.matching.titles import full_title, is_generic, notice_of
from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource
from resolvers.model.work import Work
from resolvers.normalise import squeeze

# Years from preprint to print; some papers are posted after they appear.
_YEARS_TO_PRINT = range(-2, 7)
# Journals reword titles, and a stated DOI has already said which work is meant.
_STATED_TITLE_SIMILARITY = 75


class Versions(NamedTuple):
    """The identifiers of one work as preprint and as published, where evidence links them."""

    arxiv_id: str | None
    doi: str | None
    # Stated DOIs that cannot be checked until the catalog has their titles.
    unchecked_dois: tuple[str, ...] = ()


def source_of(work: Work) -> ResolverSource:
    """The resolver to credit with a work that was found by the reference's text."""
    return ResolverSource.LOCAL_ARXIV if work.arxiv_id else ResolverSource.RAW_FALLBACK


def versions_of(work: Work, shelf: Shelf) -> Versions:
    """`shelf` must hold the `version_keys` of `work`."""
    others = [other for other in shelf.under(version_keys(work)) if other != work]
    if not others:
        return Versions(work.arxiv_id, work.doi, work.stated_dois)
    if not work.arxiv_id:
        preprints = [other for other in others if other.arxiv_id]
        twins = [p for p in preprints if _states(p, work)] or [
            p for p in preprints if _is_twin(p, work)
        ]
        return Versions(twins[0].arxiv_id if len(twins) == 1 else None, work.doi)
    published = [other for other in others if other.doi]
    if stated := [other for other in published if _states(work, other)]:
        return Versions(work.arxiv_id, min(stated, key=_first_printed).doi)
    known = {doi for other in published for doi in (other.doi, *other.aliases)}
    twins = [other for other in published if _is_twin(work, other)]
    return Versions(
        work.arxiv_id,
        min(twins, key=_first_printed).doi if twins else None,
        tuple(doi for doi in work.stated_dois if doi not in known),
    )


def _first_printed(work: Work) -> tuple[int, Precedence]:
    return work.year or 0, precedence(work)


def _states(preprint: Work, published: Work) -> bool:
    """Whether arXiv gives the DOI of `published`, and the titles bear that out."""
    if {published.doi, *published.aliases}.isdisjoint(preprint.stated_dois):
        return False
    ours, theirs = full_title(preprint), full_title(published)
    if notice_of(ours) is not notice_of(theirs):
        return False
    title = fit_title(Cited(Reference(title=ours)), published, _STATED_TITLE_SIMILARITY)
    if title.renumbered or title.fit is Fit.NONE:
        return False
    return title.fit >= Fit.PARTIAL or (
        fuzz.ratio(squeeze(ours), squeeze(theirs)) >= _STATED_TITLE_SIMILARITY
        and share_authors(preprint.authors, published.authors)
    )


def _is_twin(preprint: Work, published: Work) -> bool:
    letters = squeeze(full_title(preprint))
    if letters != squeeze(full_title(published)) or is_generic(letters):
        return False
    if preprint.year and published.year and published.year - preprint.year not in _YEARS_TO_PRINT:
        return False
    return share_authors(preprint.authors, published.authors)
