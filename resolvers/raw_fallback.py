"""The `raw_fallback` resolver: a published work, found by the text of a reference.

Its candidates are the published works among those that `search` finds. If none is the cited one,
it says whether a remote search is worth while, and gives the reference a work of its own.
"""

import re

from rapidfuzz import fuzz

from resolvers.matching import rules, thresholds
from resolvers.matching.compare.authors import AuthorLevel
from resolvers.matching.compare.edition import is_other_edition, is_other_release, is_other_volume
from resolvers.matching.compare.locator import PageLevel
from resolvers.matching.compare.title import TitleLevel
from resolvers.matching.compare.venue import VenueLevel, is_named_in
from resolvers.matching.compare.year import YearLevel
from resolvers.matching.comparison import Comparison
from resolvers.matching.printed import PrintedReference
from resolvers.matching.titles import is_believable, is_distinctive
from resolvers.matching.venues import venue_name
from resolvers.model.kinds import WorkKind
from resolvers.model.reasons import Reason
from resolvers.model.reference import Reference
from resolvers.model.work import MetadataSource, Work
from resolvers.normalise import squeeze

# An address of a page that no registry describes.
_WEB_ADDRESS = re.compile(r"https?: ?//|www\.(?<!\wwww\.)")
_PUBLISHED_KINDS = frozenset(
    {
        WorkKind.ARTICLE,
        WorkKind.CONFERENCE_PAPER,
        WorkKind.PREPRINT,
        WorkKind.BOOK,
        WorkKind.CHAPTER,
    }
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
    own_objection = None if same_locator else _find_own_objection(comparison)
    if objection := rules.find_objection(comparison, own_objection):
        return objection
    if comparison.title.level is TitleLevel.REWORDED:
        miscopied = same_locator or _is_miscopied(comparison)
        return Reason.REWORDED_TITLE if miscopied else Reason.OTHER_TITLE
    return rules.judge_by_title(comparison)


def _prints_other_title(comparison: Comparison) -> bool:
    printed = comparison.printed
    if not comparison.work.title or not printed.title:
        return False
    if printed.has_title:
        return comparison.has_printed_title
    # A title too short to be sure of is shown to be one by the venue after it.
    named_after = is_named_in(printed.text_after(printed.title_end), comparison.locator.venue)
    return printed.title_text[-1].islower() and " " in printed.title_text and named_after


def _find_own_objection(comparison: Comparison) -> Reason | None:
    printed, work = comparison.printed, comparison.work
    if is_other_volume(printed, comparison.title.end, work):
        return Reason.OTHER_PART
    if is_other_edition(printed, work) or is_other_release(printed, work):
        return Reason.OTHER_EDITION
    if _prints_other_doi(comparison) or _was_printed_elsewhere(comparison):
        return Reason.OTHER_EDITION
    return None


def _was_printed_elsewhere(comparison: Comparison) -> bool:
    """Whether the same authors published this title twice, and the other is cited.

    One of venue, year and pages may be a slip. Two that differ are another publication's.
    """
    exact = comparison.title.level is TitleLevel.EXACT and comparison.year is YearLevel.SAME
    if comparison.pages is PageLevel.DIFFERENT:
        return not (exact and comparison.names_venue)
    if comparison.title.level is TitleLevel.PARTIAL and _is_outside_journal(comparison):
        return True
    if comparison.year is YearLevel.NEAR:
        venue_fits = not comparison.work.venue or comparison.omits_venue or comparison.names_venue
        return not venue_fits or comparison.prints_other_locator
    if comparison.venue is VenueLevel.DIFFERENT:
        has_own_numbers = comparison.printed.locator.page or comparison.printed.locator.volume
        return comparison.pages is not PageLevel.SAME and (bool(has_own_numbers) or not exact)
    return False


def _is_outside_journal(comparison: Comparison) -> bool:
    """Whether the reference gives a journal's volume, and the work is in other proceedings."""
    if not comparison.printed.locator.volume or comparison.names_venue:
        return False
    return comparison.same_kind_of_venue is False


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
    title, authors = comparison.title, comparison.authors
    if authors.level < AuthorLevel.MOST or comparison.year is YearLevel.NEAR:
        return False
    if comparison.prints_other_locator:
        return False
    if not comparison.names_venue:
        if comparison.venue is VenueLevel.DIFFERENT or comparison.same_kind_of_venue is False:
            return False
        if not comparison.omits_venue:
            return title.similarity >= thresholds.MIN_DOUBTFUL_SIMILARITY
    elif authors.has_first and not title.substituted:
        return title.similarity >= thresholds.MIN_SHORTENED_SIMILARITY
    return title.similarity >= rules.similarity_to_reword(comparison)


def is_searchable(printed: PrintedReference) -> bool:
    """Whether a bibliographic search has something to go on, and could know the work."""
    if _WEB_ADDRESS.search(printed.folded) and not _looks_published(printed):
        return False
    if printed.reference.authors:
        return bool(printed.title) or len(printed.numbers) > 1
    return printed.has_title and is_distinctive(printed.title_text)


def _looks_published(printed: PrintedReference) -> bool:
    reference = printed.reference
    if reference.kind in _PUBLISHED_KINDS or reference.volume or reference.page:
        return True
    return bool(reference.venue and (reference.authors or venue_name(reference.venue).kind))


def raw_work(reference: Reference) -> Work | None:
    """The work that stands for an unmatched reference, so that papers citing it share one id."""
    if reference.doi or reference.arxiv_id or reference.linked_doi or reference.linked_arxiv_id:
        return None
    title = reference.title
    if not (title and is_distinctive(title) and is_believable(title)):
        return None
    return Work(MetadataSource.RAW_REFERENCE, squeeze(title), title, year=reference.year)
