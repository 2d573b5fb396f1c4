"""The `local_arxiv` resolver: an arXiv paper that we hold, found by the text of a reference.

Its candidates are the arXiv papers among the works that `search` finds. It also links a preprint
to its published version, so that citing either counts for both.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from resolvers.matching import rules, thresholds
from resolvers.matching.compare.authors import AuthorLevel, share_authors
from resolvers.matching.compare.locator import PageLevel
from resolvers.matching.compare.title import TitleLevel, compare_title
from resolvers.matching.compare.year import YearLevel
from resolvers.matching.comparison import Comparison
from resolvers.matching.printed import PrintedReference
from resolvers.matching.same_work import Precedence, is_same_work, precedence
from resolvers.matching.titles import comparable_title, follow_up_kind_of, is_distinctive
from resolvers.model.reasons import Reason
from resolvers.model.reference import Reference
from resolvers.model.work import Work
from resolvers.normalise import squeeze


class Versions(NamedTuple):
    """The identifiers of one work as preprint and as published, where evidence links them."""

    arxiv_id: str | None
    doi: str | None
    # Stated DOIs that cannot be checked until the catalog has their titles.
    unchecked_dois: tuple[str, ...] = ()


def judge(comparison: Comparison) -> Reason:
    """Whether the text of a reference shows that it cites this arXiv paper."""
    if comparison.authors.level is AuthorLevel.DIFFERENT:
        return Reason.OTHER_AUTHORS
    same_locator = comparison.is_at_same_locator
    if comparison.title.level is TitleLevel.ABSENT:
        if same_locator and _has_unrelated_title(comparison):
            return Reason.OTHER_TITLE
        return rules.judge_by_locator(comparison)
    # A journal may rename a preprint, which its volume and page then show.
    if rules.has_unrelated_words(comparison) and not same_locator:
        return Reason.OTHER_TITLE
    if objection := rules.find_objection(comparison, _find_own_objection(comparison)):
        return objection
    if comparison.title.level is TitleLevel.REWORDED:
        retitled = same_locator or _is_retitled(comparison)
        return Reason.REWORDED_TITLE if retitled else Reason.OTHER_TITLE
    return rules.judge_by_title(comparison)


def _has_unrelated_title(comparison: Comparison) -> bool:
    """A journal may rename a preprint, but not past all recognition."""
    printed = comparison.printed
    if not comparison.work.title or not comparison.has_printed_title:
        return False
    return not comparison.shared_title_percent and is_distinctive(printed.title_text)


def _find_own_objection(comparison: Comparison) -> Reason | None:
    if _was_posted_later(comparison):
        return Reason.OTHER_YEAR
    # Its journal-ref names another page, and the title is not quite the same either.
    if comparison.title.level is not TitleLevel.EXACT and comparison.pages is PageLevel.DIFFERENT:
        return Reason.OTHER_TITLE
    # Half a title, and a page that nothing confirms: the authors' talk on the cited paper, perhaps.
    is_partial = comparison.title.level is TitleLevel.PARTIAL
    if is_partial and comparison.prints_other_locator:
        return Reason.TOO_LITTLE_EVIDENCE
    return None


def _was_posted_later(comparison: Comparison) -> bool:
    """Whether a preprint of a similar title was posted only after the one that is cited."""
    printed, posted = comparison.printed, comparison.work.year
    year = printed.reference.year
    if comparison.title.level >= TitleLevel.DAMAGED or not (year and posted):
        return False
    return year < posted and printed.cites_preprint


def _is_retitled(comparison: Comparison) -> bool:
    """Whether changed words are a new version's, and not the authors' next paper."""
    if comparison.authors.level < AuthorLevel.MOST or comparison.prints_other_locator:
        return False
    needed = rules.similarity_to_reword(comparison)
    authors = comparison.authors
    large_team = authors.shared >= thresholds.MIN_RETITLING_TEAM
    same_first = comparison.printed.names_first(comparison.work.authors[0])
    if large_team and same_first and comparison.year is YearLevel.SAME:
        needed = thresholds.MIN_RETITLED_SIMILARITY
    return comparison.title.similarity >= needed


def versions_of(work: Work, others: Sequence[Work]) -> Versions:
    """Links `work` to its preprint or published version, if one is among the `others`."""
    if not others:
        return Versions(work.arxiv_id, work.doi, work.stated_dois)
    if work.arxiv_id:
        return _versions_of_preprint(work, [other for other in others if other.doi])
    return _versions_of_published(work, [other for other in others if other.arxiv_id])


def _versions_of_published(work: Work, preprints: list[Work]) -> Versions:
    """If two preprints fit, neither is linked."""
    fitting = [preprint for preprint in preprints if _states(preprint, work)]
    fitting = fitting or [preprint for preprint in preprints if is_same_work(preprint, work)]
    return Versions(fitting[0].arxiv_id if len(fitting) == 1 else None, work.doi)


def _versions_of_preprint(preprint: Work, published: list[Work]) -> Versions:
    """If it was printed twice, the first printing is linked."""
    if stated := [work for work in published if _states(preprint, work)]:
        return Versions(preprint.arxiv_id, min(stated, key=_first_printed).doi)
    held_dois = {doi for work in published for doi in (work.doi, *work.aliases)}
    unchecked = tuple(doi for doi in preprint.stated_dois if doi not in held_dois)
    fitting = [work for work in published if is_same_work(preprint, work)]
    doi = min(fitting, key=_first_printed).doi if fitting else None
    return Versions(preprint.arxiv_id, doi, unchecked)


def _first_printed(work: Work) -> tuple[int, Precedence]:
    return work.year or 0, precedence(work)


def _states(preprint: Work, published: Work) -> bool:
    """Whether arXiv gives the DOI of `published`, and the titles support that."""
    if {published.doi, *published.aliases}.isdisjoint(preprint.stated_dois):
        return False
    ours, theirs = comparable_title(preprint), comparable_title(published)
    if follow_up_kind_of(ours) is not follow_up_kind_of(theirs):
        return False
    needed = thresholds.MIN_STATED_DOI_SIMILARITY
    title = compare_title(PrintedReference(Reference(title=ours)), published, needed)
    if title.renumbered or title.level is TitleLevel.ABSENT:
        return False
    if title.level >= TitleLevel.PARTIAL:
        return True
    alike = fuzz.ratio(squeeze(ours), squeeze(theirs)) >= needed
    return alike and share_authors(preprint.authors, published.authors)
