"""Whether two entries of the catalog describe one work, and which of them to prefer."""

from rapidfuzz import fuzz

from resolvers.matching import thresholds
from resolvers.matching.compare.authors import share_authors
from resolvers.matching.locators import locator_of
from resolvers.matching.titles import (
    comparable_title,
    follow_up_kind,
    is_distinctive,
    is_generic,
    title_letters,
)
from resolvers.model.work import Work, source_rank

Precedence = tuple[bool, int, str, str]


def precedence(work: Work) -> Precedence:
    """Sorts the entries for one work: first those with a DOI, as notices can be found for them."""
    return not work.doi, source_rank(work.source), work.source_id, work.doi or ""


def earlier_versions(work: Work) -> list[Work]:
    """An arXiv paper as it was before each revision, as far as that is known."""
    return [
        work._replace(title=version.title, subtitle=None, authors=version.authors)
        for version in work.earlier_versions or ()
    ]


def is_same_work(one: Work, other: Work) -> bool:
    """Whether these are two entries for one publication, or a preprint and its published form."""
    letters = title_letters(one)
    if letters != title_letters(other) or is_generic(letters):
        return False
    preprint, published = (one, other) if one.arxiv_id else (other, one)
    if preprint.arxiv_id and preprint.year and published.year:
        years = published.year - preprint.year
        if years > thresholds.MAX_YEARS_TO_PRINT or -years > thresholds.MAX_YEARS_POSTED_LATE:
            return False
    # With no authors, a title that is enough to verify a reference also links the preprint.
    if preprint.arxiv_id and not (published.arxiv_id or published.authors):
        return is_distinctive(comparable_title(published))
    return could_be_one_work(one, other)


def could_be_one_work(one: Work, other: Work) -> bool:
    """The same, for two entries that both fit one reference, perhaps under different titles."""
    if one.arxiv_id and other.arxiv_id:
        return False
    if not (one.arxiv_id or other.arxiv_id):
        # The year matters: many retractions are of a second printing of a sound paper.
        if one.year != other.year:
            return False
        pages = {locator_of(one).page, locator_of(other).page} - {None}
        if len(pages) > 1 and one.doi != other.doi:
            return False
        if _have_other_titles(one, other):
            return False  # Two short items on one page.
    return share_authors(one.authors, other.authors) or share_authors(other.authors, one.authors)


def _have_other_titles(one: Work, other: Work) -> bool:
    shorter, longer = sorted((title_letters(work) for work in (one, other)), key=len)
    if shorter in longer and not follow_up_kind(longer):
        return False
    return fuzz.ratio(shorter, longer) < thresholds.DEFAULT_TITLE_SIMILARITY
