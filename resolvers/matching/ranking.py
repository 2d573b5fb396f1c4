"""Choosing among the works that a reference's text could mean."""

from collections.abc import Iterable
from typing import NamedTuple

from resolvers.matching import thresholds
from resolvers.matching.compare.authors import AuthorLevel
from resolvers.matching.compare.locator import PageLevel
from resolvers.matching.compare.title import TitleLevel
from resolvers.matching.compare.year import YearLevel
from resolvers.matching.comparison import Comparison
from resolvers.matching.rules import ACCEPTED
from resolvers.matching.same_work import Precedence, could_be_one_work, precedence
from resolvers.model.reasons import Reason
from resolvers.model.work import Work

# The score, out of 100. It only ranks the candidates that the rules have accepted.
_TITLE_POINTS = 60
_AUTHOR_POINTS = {AuthorLevel.FEW: 4, AuthorLevel.MOST: 12, AuthorLevel.SAME: 15}
_YEAR_POINTS = {YearLevel.NEAR: 4, YearLevel.SAME: 8}
_PAGE_POINTS = {PageLevel.UNKNOWN: 4, PageLevel.SAME: 12}
_VENUE_NAME_POINTS = 3
_VENUE_KIND_POINTS = 2


class Candidate(NamedTuple):
    """A work that was considered, with its score from 0 to 100."""

    work: Work
    score: float
    reason: Reason
    # None for a work so plainly another that its fields were not compared.
    comparison: Comparison | None = None


class Choice(NamedTuple):
    """The winner, if there is one. `candidates` include it, and are in no order."""

    winner: Candidate | None
    candidates: list[Candidate]

    def nearest_miss(self) -> Reason:
        """Why there is no winner."""
        if not self.candidates:
            return Reason.NO_CANDIDATE
        if any(candidate.reason is Reason.TIE for candidate in self.candidates):
            return Reason.TIE
        return max(self.candidates, key=lambda one: (one.score, one.reason)).reason


def candidate_of(comparison: Comparison, reason: Reason) -> Candidate:
    score = (
        round(_TITLE_POINTS / 100 * comparison.title.similarity, 1)
        + _AUTHOR_POINTS.get(comparison.authors.level, 0)
        + _YEAR_POINTS.get(comparison.year, 0)
        + _PAGE_POINTS.get(comparison.pages, 0)
    )
    return Candidate(comparison.work, score, reason, comparison)


def choose(candidates: Iterable[Candidate]) -> Choice:
    """The best of the accepted candidates wins, unless another work is too close behind."""
    accepted: list[Candidate] = []
    declined: list[Candidate] = []
    for candidate in candidates:
        (accepted if candidate.reason in ACCEPTED else declined).append(candidate)
    if len(accepted) <= 1:
        return Choice(accepted[0] if accepted else None, accepted + declined)
    later = [one for one in accepted if any(is_cited_before(other, one) for other in accepted)]
    first = [one for one in accepted if one not in later]
    best, *rivals = sorted(map(_with_venue_points, first), key=rank)
    close = [rival for rival in rivals if is_close_behind(best, rival)]
    rivals += later
    if not all(could_be_one_work(best.work, rival.work) for rival in close):
        tied = [candidate._replace(reason=Reason.TIE) for candidate in (best, *rivals)]
        return Choice(None, tied + declined)
    outranked = [rival._replace(reason=Reason.OUTRANKED) for rival in rivals]
    return Choice(best, [best, *outranked, *declined])


def rank(candidate: Candidate) -> tuple[float, Precedence]:
    """Sorts the best first."""
    return -candidate.score, precedence(candidate.work)


def is_cited_before(one: Candidate, other: Candidate) -> bool:
    """Whether both whole titles are in the text, this one first: the entry cites two works."""
    if not one.comparison or not other.comparison:
        return False
    first, second = one.comparison.title, other.comparison.title
    return min(first.level, second.level) >= TitleLevel.DAMAGED and first.end <= second.start


def is_close_behind(best: Candidate, rival: Candidate) -> bool:
    reworded = best.reason is Reason.REWORDED_TITLE
    lead = thresholds.MIN_LEAD_IF_REWORDED if reworded else thresholds.MIN_LEAD
    return best.score - rival.score < lead


def _with_venue_points(candidate: Candidate) -> Candidate:
    """Venues are slow to compare, so they are scored only between rivals."""
    comparison = candidate.comparison
    assert comparison is not None
    if candidate.work.arxiv_id and comparison.printed.cites_preprint:
        points = _VENUE_NAME_POINTS + _VENUE_KIND_POINTS
    else:
        points = _VENUE_NAME_POINTS * comparison.names_venue
        if (same_kind := comparison.same_kind_of_venue) is not None:
            points += _VENUE_KIND_POINTS if same_kind else -_VENUE_KIND_POINTS
    return candidate._replace(score=candidate.score + points)
