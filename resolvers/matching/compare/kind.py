"""Whether a reference cites another kind of thing than a work is.

Registries are full of items that repeat a work's title and authors: a review of the book, the
thesis behind the article, its data set, its referees' reports.
"""

import re

from resolvers.matching import thresholds
from resolvers.matching.locators import Locator
from resolvers.matching.printed import PrintedReference
from resolvers.matching.venues import venue_name
from resolvers.model.kinds import WorkKind
from resolvers.model.work import Work
from resolvers.text.word_lists import read_word_list

# Hardly ever cited, so that a reference with their title means the work that they belong to.
_COMPANIONS = frozenset({WorkKind.PEER_REVIEW, WorkKind.BOOK_REVIEW, WorkKind.COMPONENT})
_DEPOSITS = frozenset({WorkKind.DATASET, WorkKind.SOFTWARE})
_PAPERS = frozenset({WorkKind.ARTICLE, WorkKind.CONFERENCE_PAPER})
_MONOGRAPHS = frozenset({WorkKind.BOOK, WorkKind.THESIS, WorkKind.REPORT})
BOOK_WORDS = frozenset(read_word_list("book_words"))
_DEPOSIT_WORDS = frozenset(read_word_list("deposit_words"))
_THESIS_WORDS = frozenset(read_word_list("thesis_words"))
# A court decision, after which journals name their notes: "A v. B, 727 F. Supp. 9407".
_LAW_CASE = re.compile(r"\w vs?\. [A-Z]")


def is_other_kind(printed: PrintedReference, title_end: int, work: Work, held: Locator) -> bool:
    """For a reference that gives neither the work's venue nor its pages."""
    cited = printed.reference.kind
    if cited == work.kind and cited:
        return False
    if work.kind in _COMPANIONS:
        return True
    if work.kind in _DEPOSITS:
        says_so = cited in _DEPOSITS or _follows_title(_DEPOSIT_WORDS, printed, title_end)
        return not says_so or _cites_paper(printed)
    if work.arxiv_id:
        # Theses and books are posted on arXiv too, but a thesis has one author.
        return cited in _DEPOSITS or (cited == WorkKind.THESIS and len(work.authors) > 1)
    if work.kind == WorkKind.THESIS:
        if len(printed.reference.authors) > 1 or _cites_paper(printed):
            return True
        says_so = _follows_title(_THESIS_WORDS, printed, title_end)
        return not says_so or cites_book(printed, title_end)
    if work.kind in _MONOGRAPHS:
        return _is_other_than_book(printed)
    if work.kind in _PAPERS or held.venue:
        return _is_other_than_paper(printed, title_end, work, held)
    return False


def cites_book(printed: PrintedReference, title_end: int) -> bool:
    """Whether the reference says so, or follows its title with a publisher and no journal."""
    reference = printed.reference
    if reference.kind:
        return reference.kind == WorkKind.BOOK
    return not _cites_paper(printed) and _follows_title(BOOK_WORDS, printed, title_end)


def _cites_paper(printed: PrintedReference) -> bool:
    """Whether the reference gives a page, a journal or a conference."""
    return bool(printed.locator.page or venue_name(printed.locator.venue).kind)


def _follows_title(words: frozenset[str], printed: PrintedReference, title_end: int) -> bool:
    return not words.isdisjoint(printed.words_in(title_end, len(printed.letters)))


def _is_other_than_book(printed: PrintedReference) -> bool:
    reference = printed.reference
    if reference.kind == WorkKind.THESIS or reference.kind in _DEPOSITS:
        return True
    return bool(reference.venue and reference.volume and reference.page)


def _is_other_than_paper(
    printed: PrintedReference, title_end: int, work: Work, held: Locator
) -> bool:
    reference = printed.reference
    if reference.kind == WorkKind.THESIS or reference.kind in _DEPOSITS:
        return True
    if not _cites_paper(printed) and _follows_title(_DEPOSIT_WORDS, printed, title_end):
        return True
    is_in_journal = work.kind == WorkKind.ARTICLE or (held.volume and not work.kind)
    if not is_in_journal:
        return False
    if reference.kind in _MONOGRAPHS or _is_as_short_as_review(held):
        return True
    if not work.authors and _LAW_CASE.search(printed.title_text):
        return True
    return cites_book(printed, title_end)


def _is_as_short_as_review(held: Locator) -> bool:
    if not (held.page and held.last_page):
        return False
    return 0 < held.last_page - int(held.page) + 1 <= thresholds.MAX_REVIEW_PAGES
