"""The `doi` resolver: the work that a printed or linked DOI leads to.

The rest of the reference must support the DOI. One field that disagrees leaves it unconfirmed,
and two show that it is another work's.
"""

from resolvers import arxiv_id
from resolvers.catalog import CatalogView
from resolvers.identifiers import parse_arxiv_id
from resolvers.keys import identifier_key
from resolvers.matching.compare.authors import AuthorLevel
from resolvers.matching.compare.kind import cites_book
from resolvers.matching.compare.locator import PageLevel
from resolvers.matching.compare.title import TitleLevel
from resolvers.matching.compare.venue import VenueLevel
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
from resolvers.matching.same_work import precedence
from resolvers.model.reasons import Reason
from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource
from resolvers.text.word_lists import read_word_list

_SECOND_PREFIXES = frozenset(read_word_list("second_doi_prefixes"))
# Its DOIs are for copies, so the publisher's may well be another.
_JSTOR = "10.2307"


def identifiers_of(reference: Reference) -> list[CitedIdentifier]:
    """The printed DOI, then the linked one. arXiv's own DOIs count as arXiv ids."""
    return [
        CitedIdentifier(doi, ResolverSource.DOI, is_printed=doi == reference.doi)
        for doi in dict.fromkeys((reference.doi, reference.linked_doi))
        if doi and not parse_arxiv_id(doi)
    ]


def look_up(
    identifier: CitedIdentifier,
    printed: PrintedReference,
    catalog: CatalogView,
    min_similarity: float,
) -> CitedIdentifier:
    """Finds the work with this DOI, and any arXiv paper whose authors typed the DOI in."""
    doi = identifier.name
    works = catalog.works_under([identifier_key(doi)])

    target = None
    if registered := [work for work in works if doi == work.doi or doi in work.aliases]:
        work = min(registered, key=lambda work: (work.doi != doi, precedence(work)))
        target = identifier.check(printed, work, min_similarity, judge)

    preprints = [
        identifier.check(printed, work, min_similarity, arxiv_id.judge)
        for work in works
        if doi in work.stated_dois
    ]
    agreeing = [one for one in preprints if one.reason is Reason.IDENTIFIER_AGREES]
    return identifier._replace(target=target, preprint=agreeing[0] if len(agreeing) == 1 else None)


def is_foreign_doi(identifier: CitedIdentifier, found: Candidate) -> bool:
    """Whether a DOI that the catalog lacks cannot be that of the work which the text means.

    It cannot if the reference names the work's own venue, whose publisher gave it another.
    """
    own, comparison = found.work.doi, found.comparison
    if identifier.target or not own or not comparison:
        return False
    prefix, own_prefix = identifier.name.partition("/")[0], own.partition("/")[0]
    if prefix == own_prefix or prefix in _SECOND_PREFIXES:
        return False
    return own_prefix != _JSTOR and comparison.venue is VenueLevel.SAME


def judge(comparison: Comparison) -> Reason:
    """Whether the published work that an identifier leads to is the one that the text describes."""
    if prints_other_title(comparison):
        return _judge_other_title(comparison)
    if not prints_title(comparison):
        return _judge_untitled(comparison)
    title = comparison.title
    if names_other_authors(comparison) and not _is_beyond_doubt(comparison):
        return Reason.OTHER_AUTHORS
    if comparison.pages is PageLevel.SAME:
        return Reason.IDENTIFIER_AGREES
    if title.level is not TitleLevel.ABSENT and comparison.confuses_follow_up:
        return Reason.NOTICE_OF_OTHER_WORK
    if title.renumbered:
        return Reason.OTHER_PART
    if _is_review_of_cited_book(comparison):
        return Reason.OTHER_KIND
    if title.level >= TitleLevel.DAMAGED:
        return Reason.IDENTIFIER_AGREES
    if _is_elsewhere(comparison) or comparison.venue is VenueLevel.DIFFERENT:
        return Reason.OTHER_TITLE
    reworded = title.level is TitleLevel.REWORDED
    return Reason.IDENTIFIER_RETITLED if reworded else Reason.IDENTIFIER_AGREES


def _is_beyond_doubt(comparison: Comparison) -> bool:
    """Whether DOI, title, venue and year all agree, so that it is the authors that are wrong."""
    if comparison.title.level is not TitleLevel.EXACT or comparison.year is not YearLevel.SAME:
        return False
    return comparison.venue is VenueLevel.SAME and not comparison.prints_other_locator


def _is_review_of_cited_book(comparison: Comparison) -> bool:
    """Search engines offer the DOI of a journal's review for the book itself."""
    return comparison.is_other_kind and cites_book(comparison.printed, comparison.title.end)


def _judge_other_title(comparison: Comparison) -> Reason:
    authors = comparison.authors.level
    if comparison.pages is PageLevel.SAME:
        if authors >= AuthorLevel.MOST:
            return Reason.IDENTIFIER_RETITLED
        if comparison.locator.volume:
            return Reason.IDENTIFIER_UNCONFIRMED
    if authors is AuthorLevel.DIFFERENT or _is_elsewhere(comparison):
        return Reason.IDENTIFIER_OF_OTHER_WORK
    return Reason.OTHER_TITLE


def _judge_untitled(comparison: Comparison) -> Reason:
    """With no title, the authors do not suffice: the DOI may be that of their other paper."""
    authors = comparison.authors.level
    if authors is AuthorLevel.DIFFERENT:
        elsewhere = _is_elsewhere(comparison)
        return Reason.IDENTIFIER_OF_OTHER_WORK if elsewhere else Reason.OTHER_AUTHORS
    if comparison.pages is PageLevel.SAME:
        return Reason.IDENTIFIER_AGREES
    disagreements = (
        comparison.prints_other_locator
        + (comparison.venue is VenueLevel.DIFFERENT)
        # Beside an identifier alone, a year may well be the parser's mistake.
        + (comparison.year is YearLevel.FAR and authors is not AuthorLevel.UNKNOWN)
    )
    if disagreements > 1:
        return Reason.IDENTIFIER_OF_OTHER_WORK
    if disagreements:
        return Reason.IDENTIFIER_UNCONFIRMED
    return Reason.IDENTIFIER_AGREES if authors >= AuthorLevel.FEW else Reason.IDENTIFIER_ALONE


def _is_elsewhere(comparison: Comparison) -> bool:
    return comparison.year is YearLevel.FAR or comparison.pages is PageLevel.DIFFERENT
