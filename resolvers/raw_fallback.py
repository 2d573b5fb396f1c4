"""The `raw_fallback` resolver: a published work, found by the text of a reference.

Its candidates are the published works among those that `search` finds. If none is the cited one,
it says whether a remote search is worth while, and gives the reference a work of its own.
"""

import re

from rapidfuzz import fuzz

from resolvers.matching import rules, thresholds
from resolvers.matching.compare.authors import AuthorLevel
from resolvers.matching.compare.locator import PageLevel, differ_in_edition
from resolvers.matching.compare.title import TitleLevel
from resolvers.matching.compare.year import YearLevel
from resolvers.matching.comparison import Comparison
from resolvers.matching.printed import PrintedReference
from resolvers.matching.titles import is_believable, is_distinctive
from resolvers.model.reasons import Reason
from resolvers.model.reference import Reference
from resolvers.model.work import MetadataSource, Work
from resolvers.normalise import squeeze

# An address of a page that no registry describes.
_WEB_ADDRESS = re.compile(r"https?: ?//|\bwww\.")
# Signs that a reference with an address is a publication all the same.
_PUBLISHED = re.compile(
    r"\b(?:proc|proceedings|journal|conference|vol|pp|pages|trans)\b|\d-+\d+[,.]"
)


def judge(comparison: Comparison) -> Reason:
    """Whether the text of a reference shows that it cites this published work."""
    if comparison.authors.level is AuthorLevel.DIFFERENT:
        return Reason.OTHER_AUTHORS
    same_locator = comparison.is_at_same_locator
    if comparison.title.level is TitleLevel.ABSENT:
        if same_locator and _prints_other_title(comparison):
            return Reason.OTHER_TITLE
        return rules.judge_by_locator(comparison)
    # Columns and short notes share their pages, so the same page does not excuse this.
    if rules.has_unrelated_words(comparison):
        return Reason.OTHER_TITLE
    other_edition = not same_locator and _is_other_edition(comparison)
    own_objection = Reason.OTHER_EDITION if other_edition else None
    if objection := rules.find_objection(comparison, own_objection):
        return objection
    if comparison.title.level is TitleLevel.REWORDED:
        miscopied = same_locator or _is_miscopied(comparison)
        return Reason.REWORDED_TITLE if miscopied else Reason.OTHER_TITLE
    return rules.judge_by_title(comparison)


def _prints_other_title(comparison: Comparison) -> bool:
    if not comparison.work.title:
        return False
    return comparison.printed.has_title or comparison.prints_title_before_venue


def _is_other_edition(comparison: Comparison) -> bool:
    """Whether the same authors published this title twice, and the other is cited."""
    if differ_in_edition(comparison.printed, comparison.work) or _prints_other_doi(comparison):
        return True
    if comparison.pages is PageLevel.DIFFERENT:
        rest_agrees = (
            comparison.year is YearLevel.SAME
            and comparison.title.level is TitleLevel.EXACT
            and comparison.names_venue
        )
        return not rest_agrees
    if comparison.year is YearLevel.NEAR:
        venue_fits = not comparison.work.venue or comparison.omits_venue or comparison.names_venue
        return not venue_fits or comparison.prints_other_locator
    return False


def _prints_other_doi(comparison: Comparison) -> bool:
    """Another DOI settles a doubt, but where all else agrees it is the DOI that is wrong."""
    ours, theirs = comparison.printed.reference.doi, comparison.work.doi
    if not ours or not theirs or theirs.startswith(ours):
        return False
    if fuzz.ratio(ours, theirs) >= thresholds.MIN_MISTYPED_DOI_SIMILARITY:
        return False
    return comparison.year is YearLevel.NEAR or comparison.title.level < TitleLevel.DAMAGED


def _is_miscopied(comparison: Comparison) -> bool:
    """Whether changed words are a slip, and not the authors' next paper."""
    similarity, authors = comparison.title.similarity, comparison.authors
    if authors.level < AuthorLevel.MOST or similarity < thresholds.MIN_RELATED_SIMILARITY:
        return False
    needed = rules.similarity_to_reword(comparison)
    if not authors.has_first:
        at_venue = thresholds.MIN_DOUBTFUL_SIMILARITY
    elif comparison.title.substituted:
        at_venue = thresholds.MIN_DATED_SIMILARITY
    else:
        at_venue = thresholds.SAME_VENUE_SIMILARITY[min(authors.shared, 2) - 1]
    if comparison.year is YearLevel.NEAR or similarity < min(needed, at_venue):
        return False
    if comparison.prints_other_locator:
        return False
    if comparison.names_venue:
        return True
    if comparison.prints_whole_venue:
        dated = comparison.year is YearLevel.SAME
        elsewhere = (
            thresholds.MIN_DOUBTFUL_SIMILARITY if dated else thresholds.OTHER_VENUE_SIMILARITY
        )
        needed = max(needed, elsewhere)
    return similarity >= needed and comparison.venue_kinds >= 0


def is_searchable(printed: PrintedReference) -> bool:
    """Whether a bibliographic search has something to go on, and could know the work."""
    if _WEB_ADDRESS.search(printed.folded) and not _PUBLISHED.search(printed.without_addresses):
        return False
    if printed.reference.authors:
        return bool(printed.title) or len(printed.numbers) > 1
    return printed.has_title and is_distinctive(printed.title_text)


def raw_work(reference: Reference) -> Work | None:
    """The work that stands for an unmatched reference, so that papers citing it share one id."""
    if reference.doi or reference.arxiv_id or reference.linked_doi or reference.linked_arxiv_id:
        return None
    title = reference.title
    if not (title and is_distinctive(title) and is_believable(title)):
        return None
    return Work(MetadataSource.RAW_REFERENCE, squeeze(title), title, year=reference.year)
