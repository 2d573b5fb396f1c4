"""Choosing among the works that a reference's text could mean."""

from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import fuzz

from resolvers.matching.authors import Authors, share_authors
from resolvers.matching.cited import Cited
from resolvers.matching.evidence import Evidence, gather
from resolvers.matching.place_fit import Pages, Year, cites_preprint
from resolvers.matching.places import place_of
from resolvers.matching.rules import ACCEPTED, judge
from resolvers.matching.title_fit import Fit, fit_letters
from resolvers.matching.titles import full_title
from resolvers.model.reasons import Reason
from resolvers.model.work import MetadataSource, Work
from resolvers.normalise import squeeze

_TITLE_POINTS = 0.6
_AUTHOR_POINTS = {Authors.FEW: 4, Authors.MOST: 12, Authors.SAME: 15}
_YEAR_POINTS = {Year.NEAR: 4, Year.SAME: 8}
_PAGE_POINTS = {Pages.UNKNOWN: 4, Pages.SAME: 12}
_VENUE_POINTS = 5
# A rival within this many points is too close to call.
_MARGIN = 2
_REWORDED_MARGIN = 4
_SIMILARITY_WITHOUT_AUTHORS = 85
_AUTHORITY = {source.value: rank for rank, source in enumerate(MetadataSource)}


Precedence = tuple[bool, int, str, str]


class Candidate(NamedTuple):
    """A work that was considered, with its score from 0 to 100."""

    work: Work
    score: float
    reason: Reason


class Choice(NamedTuple):
    """`candidates` include the winner, and are in no order."""

    winner: Candidate | None
    candidates: list[Candidate]

    def nearest_miss(self) -> Reason:
        """Why there is no winner."""
        if any(candidate.reason is Reason.TIE for candidate in self.candidates):
            return Reason.TIE
        scored = ((candidate.score, candidate.reason) for candidate in self.candidates)
        return max(scored, default=(0, Reason.NO_CANDIDATE))[1]


def choose(cited: Cited, works: Iterable[Work], min_similarity: float) -> Choice:
    accepted: list[tuple[Evidence, Reason]] = []
    declined = []
    for work in works:
        evidence = _compare(cited, work, min_similarity)
        if evidence is None:
            declined.append(Candidate(work, 0, Reason.OTHER_TITLE))
        elif (reason := judge(evidence)) in ACCEPTED:
            accepted.append((evidence, reason))
        else:
            declined.append(Candidate(work, score(evidence), reason))
    if not accepted:
        return Choice(None, declined)
    if len(accepted) == 1:
        evidence, reason = accepted[0]
        only = Candidate(evidence.work, score(evidence), reason)
        return Choice(only, [only, *declined])
    best, *rivals = sorted(
        (Candidate(e.work, score(e) + _venue_points(e), reason) for e, reason in accepted),
        key=rank,
    )
    margin = _REWORDED_MARGIN if best.reason is Reason.REWORDED_TITLE else _MARGIN
    if any(best.score - rival.score < margin and not _same(best, rival) for rival in rivals):
        tied = [candidate._replace(reason=Reason.TIE) for candidate in (best, *rivals)]
        return Choice(None, tied + declined)
    outranked = [rival._replace(reason=Reason.OUTRANKED) for rival in rivals]
    return Choice(best, [best, *outranked, *declined])


def _compare(cited: Cited, work: Work, min_similarity: float) -> Evidence | None:
    """None for a work that is plainly another, as most that share a key with the reference are."""
    title = full_title(work)
    letters = squeeze(title)
    if not (_resembles(cited, letters) or cited.mentions_any(work.authors)):
        return None
    fit = fit_letters(cited, work, title, letters, min_similarity)
    if fit.fit is Fit.NONE and cited.has_title:
        renamed = work.venue if work.arxiv_id else not title
        if not renamed or place_of(work).page not in cited.numbers:
            return None
    return gather(cited, work, fit)


def _resembles(cited: Cited, letters: str) -> bool:
    title = cited.likely_title
    if letters == title or letters in cited.letters:
        return True
    return title in letters or fuzz.ratio(letters, title) >= _SIMILARITY_WITHOUT_AUTHORS


def score(evidence: Evidence) -> float:
    return (
        round(_TITLE_POINTS * evidence.title.similarity, 1)
        + _AUTHOR_POINTS.get(evidence.authors, 0)
        + _YEAR_POINTS.get(evidence.year, 0)
        + _PAGE_POINTS.get(evidence.pages, 0)
    )


def precedence(work: Work) -> Precedence:
    """The fixed order among records of one work: those that notices can be found for first."""
    return (
        not work.doi,
        _AUTHORITY.get(work.source, len(_AUTHORITY)),
        work.source_id,
        work.doi or "",
    )


def rank(candidate: Candidate) -> tuple[float, Precedence]:
    """Sorts the best first."""
    return -candidate.score, precedence(candidate.work)


def _venue_points(evidence: Evidence) -> int:
    if evidence.work.arxiv_id and cites_preprint(evidence.cited):
        return _VENUE_POINTS
    kinds = evidence.compare_kinds()
    return (_VENUE_POINTS - 2 if evidence.names_venue() else 0) + 2 * kinds


def _same(one: Candidate, other: Candidate) -> bool:
    """Whether these are two records of one work, or a preprint and its published version."""
    a, b = one.work, other.work
    if a.arxiv_id and b.arxiv_id:
        return False
    if not (a.arxiv_id or b.arxiv_id):
        pages = {place_of(a).page, place_of(b).page} - {None}
        if a.year != b.year or (len(pages) > 1 and a.doi != b.doi):
            return False
    return share_authors(a.authors, b.authors) or share_authors(b.authors, a.authors)
