"""The `arxiv_id` resolver: the paper that a printed or linked arXiv id leads to.

The rest of the reference must support the id. A preprint changes its title from one version to
the next and can be printed anywhere, so its authors weigh most.
"""

from resolvers.catalog import CatalogView
from resolvers.identifiers import parse_arxiv_id
from resolvers.keys import identifier_key
from resolvers.matching import thresholds
from resolvers.matching.compare.authors import AuthorLevel
from resolvers.matching.compare.locator import PageLevel
from resolvers.matching.compare.roll_call import call_roll, names_other_team
from resolvers.matching.compare.title import TitleLevel
from resolvers.matching.compare.wording import count_differently
from resolvers.matching.compare.year import YearLevel
from resolvers.matching.comparison import Comparison
from resolvers.matching.identifiers import (
    CitedIdentifier,
    names_other_authors,
    prints_other_title,
    prints_title,
)
from resolvers.matching.printed import PrintedReference
from resolvers.matching.ranking import Candidate
from resolvers.matching.same_work import earlier_versions
from resolvers.model.reasons import Reason
from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource
from resolvers.model.work import Work


def identifiers_of(reference: Reference) -> list[CitedIdentifier]:
    """The printed id, then the linked one. Either may be given as one of arXiv's own DOIs."""
    printed = reference.arxiv_id or _id_inside(reference.doi)
    linked = reference.linked_arxiv_id or _id_inside(reference.linked_doi)
    return [
        CitedIdentifier(arxiv_id, ResolverSource.ARXIV_ID, is_printed=arxiv_id == printed)
        for arxiv_id in dict.fromkeys((printed, linked))
        if arxiv_id
    ]


def look_up(
    identifier: CitedIdentifier,
    printed: PrintedReference,
    catalog: CatalogView,
    min_similarity: float,
) -> CitedIdentifier:
    """Finds the paper with this id, and judges whether the reference describes it."""
    for work in catalog.works_under([identifier_key(identifier.name)]):
        if work.arxiv_id == identifier.name:
            return identifier._replace(target=_check(identifier, printed, work, min_similarity))
    return identifier


def _check(
    identifier: CitedIdentifier, printed: PrintedReference, work: Work, min_similarity: float
) -> Candidate:
    """The reference may describe any version of the paper."""
    latest = identifier.check(printed, work, min_similarity, judge)
    if latest.reason is not Reason.IDENTIFIER_AGREES:
        for version in earlier_versions(work):
            earlier = identifier.check(printed, version, min_similarity, judge)
            if earlier.reason is Reason.IDENTIFIER_AGREES:
                return earlier._replace(work=work)
    return latest


def judge(comparison: Comparison) -> Reason:
    """Whether the arXiv paper that an identifier leads to is the one that the text describes."""
    if prints_other_title(comparison):
        return _judge_other_title(comparison)
    if not prints_title(comparison):
        return _judge_untitled(comparison)
    title = comparison.title
    if names_other_authors(comparison):
        return Reason.OTHER_AUTHORS
    if comparison.pages is PageLevel.SAME:
        return Reason.IDENTIFIER_AGREES
    if title.level is TitleLevel.ABSENT and _quotes_other_title(comparison):
        return Reason.OTHER_TITLE  # The paper's title is only a piece of the quoted one.
    if title.level is not TitleLevel.ABSENT and comparison.confuses_follow_up:
        return Reason.NOTICE_OF_OTHER_WORK
    if title.level is TitleLevel.REWORDED or title.renumbered:
        return Reason.IDENTIFIER_RETITLED if _is_retitled(comparison) else Reason.OTHER_TITLE
    return Reason.IDENTIFIER_AGREES


def _judge_other_title(comparison: Comparison) -> Reason:
    authors = comparison.authors.level
    if authors >= AuthorLevel.MOST and comparison.pages is PageLevel.SAME:
        return Reason.IDENTIFIER_RETITLED
    # With little left of the title, the id may as well be that of the team's other paper.
    keeps_words = comparison.shared_title_percent >= thresholds.MIN_KEPT_WORDS_PERCENT
    if keeps_words and authors is AuthorLevel.SAME and _is_retitled(comparison):
        return Reason.IDENTIFIER_RETITLED
    if comparison.pages is PageLevel.SAME and comparison.locator.volume:
        return Reason.IDENTIFIER_UNCONFIRMED
    if authors is AuthorLevel.DIFFERENT:
        return Reason.IDENTIFIER_OF_OTHER_WORK
    return Reason.OTHER_TITLE


def _judge_untitled(comparison: Comparison) -> Reason:
    authors = comparison.authors.level
    if authors is AuthorLevel.DIFFERENT:
        elsewhere = comparison.year is YearLevel.FAR or comparison.pages is PageLevel.DIFFERENT
        return Reason.IDENTIFIER_OF_OTHER_WORK if elsewhere else Reason.OTHER_TITLE
    if comparison.pages is PageLevel.SAME:
        return Reason.IDENTIFIER_AGREES
    if authors is AuthorLevel.UNKNOWN:
        return Reason.IDENTIFIER_ALONE
    if not _could_be_version(comparison) or _quotes_other_title(comparison):
        return Reason.IDENTIFIER_UNCONFIRMED
    if comparison.printed.reference.page and not _could_be_printing(comparison):
        return Reason.IDENTIFIER_UNCONFIRMED
    return Reason.IDENTIFIER_AGREES


def _is_retitled(comparison: Comparison) -> bool:
    """Whether other words are another version's title, and not that of the team's other paper.

    A few authors write many papers on one subject, so their title must be close. Much more may
    change if the team is large or the id names a version, unless the earlier titles are known.
    """
    title, work = comparison.title, comparison.work
    if not _could_be_version(comparison):
        return False
    if title.renumbered and count_differently(comparison.printed.title_text, work.title or ""):
        return False
    is_large_team = comparison.authors.shared >= thresholds.MIN_RETITLING_TEAM
    names_version = f"{work.arxiv_id}v" in comparison.printed.folded
    if (is_large_team or names_version) and work.earlier_versions is None:
        return True
    if title.level is TitleLevel.ABSENT:
        return False
    return not title.substituted or title.similarity >= thresholds.MIN_RETITLED_SIMILARITY


def _quotes_other_title(comparison: Comparison) -> bool:
    """For a paper whose title was not found. Quotation marks show a title, however short."""
    printed = comparison.printed
    return bool(comparison.work.title) and printed.has_quoted_title


def _could_be_printing(comparison: Comparison) -> bool:
    """Whether a journal article, cited with no title, could be this paper as it was printed.

    Only authors and year can show it, so both must fit: the list of a printed paper is final,
    and few papers are posted in a later year than they are printed.
    """
    printed, work = comparison.printed, comparison.work
    year = printed.reference.year
    if year and work.year and year < work.year and comparison.year is not YearLevel.SAME:
        return False
    if comparison.locator.page and comparison.locator.year not in (year, None) and year:
        return False  # Its journal-ref gives another year, and does not confirm the page.
    return not names_other_team(printed, work)


def _could_be_version(comparison: Comparison) -> bool:
    """Whether the reference could describe some version of the paper, if not the latest.

    A new version often gains authors and seldom loses them. No version is cited before it was
    posted, or from other pages than the journal-ref gives.
    """
    printed, work, authors = comparison.printed, comparison.work, comparison.authors
    if comparison.pages is PageLevel.DIFFERENT or comparison.is_out_of_time:
        return False
    is_dated_earlier = (printed.reference.year or 0) < (work.year or 0)
    if comparison.year is YearLevel.NEAR and is_dated_earlier and not printed.reference.venue:
        return False
    if authors.level in (AuthorLevel.SAME, AuthorLevel.UNKNOWN):
        return True
    roll = call_roll(printed, work)
    return not (roll.strangers or (roll.doubtful and authors.shared < len(printed.people) - 1))


def _id_inside(doi: str | None) -> str | None:
    parsed = parse_arxiv_id(doi) if doi else None
    return parsed[0] if parsed else None
