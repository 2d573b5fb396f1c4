"""What the `doi` and `arxiv_id` resolvers share: an identifier, and the work it leads to."""

from collections.abc import Callable
from typing import NamedTuple

from rapidfuzz import fuzz

from resolvers.matching import thresholds
from resolvers.matching.compare.authors import AuthorLevel, share_authors
from resolvers.matching.compare.locator import PageLevel
from resolvers.matching.compare.title import TitleLevel, compare_title
from resolvers.matching.comparison import Comparison
from resolvers.matching.printed import PrintedReference
from resolvers.matching.ranking import Candidate, candidate_of
from resolvers.matching.rules import has_unrelated_words
from resolvers.matching.titles import title_letters
from resolvers.model.reasons import Reason
from resolvers.model.states import ResolverSource
from resolvers.model.work import MAX_AUTHORS, Work

_CONFIRMING = frozenset(
    {Reason.IDENTIFIER_AGREES, Reason.IDENTIFIER_ALONE, Reason.IDENTIFIER_RETITLED}
)
# An identifier with one of these reasons is wrong if the text plainly describes another work.
_DOUBTFUL = frozenset(
    {
        Reason.IDENTIFIER_RETITLED,
        Reason.IDENTIFIER_UNCONFIRMED,
        Reason.OTHER_TITLE,
        Reason.OTHER_PART,
        Reason.OTHER_KIND,
        Reason.OTHER_AUTHORS,
    }
)
_PLAIN = frozenset({Reason.TITLE_AND_AUTHORS, Reason.DISTINCTIVE_TITLE, Reason.VOLUME_AND_PAGE})


class CitedIdentifier(NamedTuple):
    """One identifier of a reference and, once it has been looked up, where it leads."""

    name: str
    source: ResolverSource
    # False if only a hyperlink or a hidden field gives it.
    is_printed: bool
    # The work that it names, if the catalog has it.
    target: Candidate | None = None
    # The one arXiv paper that states this DOI and agrees with the reference.
    preprint: Candidate | None = None

    @property
    def is_wrong(self) -> bool:
        return self.target is not None and self.target.reason is Reason.IDENTIFIER_OF_OTHER_WORK

    @property
    def confirmed(self) -> Candidate | None:
        """The cited work. A DOI that only arXiv knows can confirm a paper but accuse nobody."""
        if self.target is None:
            return self.preprint
        return self.target if self.target.reason in _CONFIRMING else None

    @property
    def is_doubtful(self) -> bool:
        """Whether the text may yet turn out to describe another work than this one's."""
        target = self.target
        if not target or not target.comparison:
            return False
        if target.reason in _DOUBTFUL:
            return True
        # Only the authors agree, and the reference says more than the work confirms.
        comparison = target.comparison
        if comparison.title.level is not TitleLevel.ABSENT or comparison.pages is PageLevel.SAME:
            return False
        printed = comparison.printed
        return not self.is_wrong and bool(printed.reference.page or printed.likely_title)

    def check(
        self,
        printed: PrintedReference,
        work: Work,
        min_similarity: float,
        judge: Callable[[Comparison], Reason],
    ) -> Candidate:
        """Compares the reference with a work that this identifier leads to."""
        comparison = Comparison(printed, work, compare_title(printed, work, min_similarity))
        reason = judge(comparison)
        # A hyperlink may belong to the next entry, so the text must support it.
        if reason is Reason.IDENTIFIER_ALONE and not self.is_printed:
            reason = Reason.TOO_LITTLE_EVIDENCE
        return candidate_of(comparison, reason)

    def weighed_against(self, described: Candidate) -> CitedIdentifier:
        """Turns a doubt into a mismatch, if the text alone plainly means another work."""
        target = self.target
        if not target or not self.is_doubtful or described.reason not in _PLAIN:
            return self
        if target.work == described.work or _may_be_versions(target, described.work):
            return self
        return self._replace(target=target._replace(reason=Reason.IDENTIFIER_OF_OTHER_WORK))


def best_identifier(identifiers: list[CitedIdentifier]) -> CitedIdentifier | None:
    """Among those that confirm a work, the one that leaves least doubt."""
    return min((one for one in identifiers if one.confirmed), key=_doubt, default=None)


def prints_title(comparison: Comparison) -> bool:
    """Whether the work's title is in the text, even if no punctuation marks it off."""
    if comparison.title.level is not TitleLevel.ABSENT:
        return True
    letters, text = title_letters(comparison.work), comparison.printed.letters
    if min(len(letters), len(text)) < thresholds.MIN_EMBEDDED_LETTERS:
        return False
    return fuzz.partial_ratio(letters, text, score_cutoff=thresholds.MIN_EMBEDDED_SIMILARITY) > 0


def prints_other_title(comparison: Comparison) -> bool:
    """Whether both sides have a title, and they are not the same."""
    if not prints_title(comparison):
        return comparison.has_printed_title and bool(comparison.work.title)
    if not (comparison.title.substituted and comparison.printed.has_title):
        return False
    if comparison.authors.level is AuthorLevel.DIFFERENT:
        return comparison.title.similarity < thresholds.MIN_DATED_SIMILARITY
    return has_unrelated_words(comparison)


def names_other_authors(comparison: Comparison) -> bool:
    """The catalog keeps only the start of a long list, and the reference may give its end."""
    is_whole_list = len(comparison.work.authors) < MAX_AUTHORS
    return is_whole_list and comparison.authors.level is AuthorLevel.DIFFERENT


def _may_be_versions(target: Candidate, described: Work) -> bool:
    """Whether they could be a preprint and its published version under another title."""
    if bool(target.work.arxiv_id) == bool(described.arxiv_id):
        return False
    if (
        target.comparison
        and target.comparison.pages is PageLevel.DIFFERENT
        and target.work.arxiv_id
    ):
        return False  # Its journal-ref says where it was published.
    return share_authors(target.work.authors, described.authors)


def _doubt(identifier: CitedIdentifier) -> tuple[bool, bool, bool]:
    confirmed = identifier.confirmed
    agrees = confirmed is not None and confirmed.reason is Reason.IDENTIFIER_AGREES
    return not identifier.is_printed, not agrees, identifier.target is None
