"""The rules that decide from its text whether a reference cites a work.

These hold for every work. `local_arxiv` adds those for preprints, and `raw_fallback` those for
published works.
"""

from string import digits

from resolvers.matching import thresholds
from resolvers.matching.compare.authors import AuthorLevel, organisation_words
from resolvers.matching.compare.locator import PageLevel
from resolvers.matching.compare.title import TitleLevel
from resolvers.matching.compare.venue import VenueLevel
from resolvers.matching.compare.wording import parts_named
from resolvers.matching.compare.year import YearLevel
from resolvers.matching.comparison import Comparison
from resolvers.matching.names import name_words
from resolvers.matching.titles import comparable_title, is_distinctive, is_generic
from resolvers.matching.words import fold
from resolvers.model.reasons import Reason
from resolvers.model.work import MAX_AUTHORS

ACCEPTED = frozenset(
    {
        Reason.TITLE_AND_AUTHORS,
        Reason.SIMILAR_TITLE,
        Reason.PARTIAL_TITLE,
        Reason.REWORDED_TITLE,
        Reason.DISTINCTIVE_TITLE,
        Reason.VOLUME_AND_PAGE,
    }
)


def judge_by_locator(comparison: Comparison) -> Reason:
    """For a reference in which the work's title is not to be found."""
    if not comparison.is_at_same_locator:
        return Reason.OTHER_TITLE if comparison.printed.has_title else Reason.TOO_LITTLE_EVIDENCE
    return Reason.VOLUME_AND_PAGE if comparison.names_venue else Reason.TOO_LITTLE_EVIDENCE


def has_unrelated_words(comparison: Comparison) -> bool:
    """Whether the titles have letters in common, but too many words of their own."""
    title = comparison.title
    return title.substituted and title.similarity < thresholds.MIN_RELATED_SIMILARITY


def find_objection(comparison: Comparison, own_objection: Reason | None) -> Reason | None:
    """Why a work of much the same title is not the cited one, if there is a reason.

    `own_objection` is the calling resolver's. The same volume and page outweigh it.
    """
    title = comparison.title
    if comparison.confuses_follow_up:
        return Reason.NOTICE_OF_OTHER_WORK
    if _is_next_part(comparison):
        return Reason.OTHER_PART
    if comparison.is_at_same_locator or _is_misdated(comparison):
        return None
    if title.renumbered:
        return Reason.OTHER_PART
    if comparison.year is YearLevel.FAR and not _is_beyond_doubt(comparison):
        return Reason.OTHER_YEAR
    if own_objection:
        return own_objection
    if comparison.is_other_kind:
        return Reason.OTHER_KIND
    if is_generic(comparison.printed.letters[title.start : title.end]):
        return Reason.GENERIC_TITLE
    return None


def judge_by_title(comparison: Comparison) -> Reason:
    """For a title that is whole, damaged or partial, and to which nothing objects."""
    title, authors = comparison.title.level, comparison.authors.level
    if authors is AuthorLevel.UNKNOWN:
        enough = _stands_without_authors(comparison)
        return Reason.DISTINCTIVE_TITLE if enough else Reason.TOO_LITTLE_EVIDENCE
    if authors is AuthorLevel.FEW and not _stands_with_few_authors(comparison):
        return Reason.TOO_LITTLE_EVIDENCE
    if title is TitleLevel.PARTIAL:
        enough = comparison.is_at_same_locator or _stands_in_part(comparison)
        return Reason.PARTIAL_TITLE if enough else Reason.TOO_LITTLE_EVIDENCE
    return Reason.TITLE_AND_AUTHORS if title is TitleLevel.EXACT else Reason.SIMILAR_TITLE


def similarity_to_reword(comparison: Comparison) -> int:
    """How alike titles with different words must be. Any other doubt raises it."""
    authors = comparison.authors
    same_team = authors.level is AuthorLevel.SAME and authors.has_first
    if same_team and comparison.year is not YearLevel.NEAR:
        return thresholds.MIN_DATED_SIMILARITY
    return thresholds.MIN_DOUBTFUL_SIMILARITY


def _is_next_part(comparison: Comparison) -> bool:
    """Whether both titles name a part. A series may start on the same page of every issue."""
    if not comparison.title.renumbered:
        return False
    ours = parts_named(comparison.printed.title_text)
    theirs = parts_named(comparable_title(comparison.work))
    return bool(ours and theirs and ours != theirs)


def _is_misdated(comparison: Comparison) -> bool:
    """Whether everything but the year agrees, as when proceedings are printed a year late."""
    if comparison.pages is not PageLevel.SAME or comparison.authors.level < AuthorLevel.MOST:
        return False
    if comparison.title.level < TitleLevel.DAMAGED:
        return False
    has_volume = comparison.locator.volume is not None
    return comparison.year is YearLevel.NEAR or has_volume or comparison.names_venue


def _is_beyond_doubt(comparison: Comparison) -> bool:
    """Whether title, authors and venue all agree, so that it is the year that is wrong."""
    if comparison.title.level is not TitleLevel.EXACT or comparison.prints_other_locator:
        return False
    if comparison.authors.level is not AuthorLevel.SAME or not _has_distinctive_title(comparison):
        return False
    return comparison.venue is VenueLevel.SAME


def _has_distinctive_title(comparison: Comparison) -> bool:
    words = comparison.printed.words_in(comparison.title.start, comparison.title.end)
    return is_distinctive(" ".join(words))


def _stands_with_few_authors(comparison: Comparison) -> bool:
    """Whether a whole title makes up for authors of whom only a few agree."""
    if comparison.title.level < TitleLevel.DAMAGED:
        return False
    printed = comparison.printed
    both_name_two = len(printed.people) == len(comparison.work.authors) == 2
    one_of_two = both_name_two and comparison.authors.shared > 0
    if one_of_two and len(printed.title) >= thresholds.MIN_TELLING_TITLE_LETTERS:
        return True
    return _has_distinctive_title(comparison)


def _stands_in_part(comparison: Comparison) -> bool:
    """Whether authors and year make up for the missing half of a title."""
    title, authors = comparison.title, comparison.authors
    same_authors = authors.level is AuthorLevel.SAME
    if title.end - title.start < thresholds.MIN_TELLING_TITLE_LETTERS:
        return same_authors and comparison.year >= YearLevel.NEAR
    if not same_authors and 2 * authors.shared < len(comparison.printed.people):
        return False
    return authors.has_first or comparison.year is not YearLevel.NEAR


def _stands_without_authors(comparison: Comparison) -> bool:
    """Whether title and year suffice, when there are no authors to compare."""
    title, year = comparison.title, comparison.year
    exact = title.level is TitleLevel.EXACT and year is YearLevel.SAME
    if exact and (_gives_end_of_long_list(comparison) or _is_report_of_organisation(comparison)):
        return True
    if not _has_distinctive_title(comparison):
        return False
    if title.level is TitleLevel.PARTIAL:
        return year is YearLevel.SAME and title.start <= comparison.printed.title_start
    if year is YearLevel.NEAR and not comparison.work.arxiv_id:
        # Nothing else tells a paper from its other editions.
        return comparison.names_venue
    return True


def _gives_end_of_long_list(comparison: Comparison) -> bool:
    """Whether the names may be the end of a list of which the catalog keeps the start."""
    is_cut = len(comparison.work.authors) >= MAX_AUTHORS
    return is_cut and len(comparison.printed.people) >= thresholds.COMPARED_AUTHORS


def _is_report_of_organisation(comparison: Comparison) -> bool:
    """Whether an organisation stands for the large team that wrote a report under its name."""
    work = comparison.work
    if not work.arxiv_id or len(work.authors) < thresholds.MIN_REPORT_AUTHORS:
        return False
    words = name_words(fold(comparable_title(work)))
    if len(words) < thresholds.MIN_REPORT_TITLE_WORDS:
        return False
    names = organisation_words(comparison.printed.people)
    return any(
        len(word := with_version.rstrip(digits)) > 2 and word in names for with_version in words
    )
