"""One cited work on its way through the four resolvers."""

from collections.abc import Sequence
from itertools import chain

from resolvers import arxiv_id, doi, local_arxiv, pmid, raw_fallback
from resolvers.catalog import CatalogCache, CatalogView, distinct
from resolvers.keys import identifier_key, signed_title_keys, version_keys
from resolvers.matching import search
from resolvers.matching.compare.authors import AuthorLevel, share_authors
from resolvers.matching.compare.title import TitleLevel
from resolvers.matching.compare.venue import VenueLevel
from resolvers.matching.compare.year import YearLevel
from resolvers.matching.comparison import Comparison
from resolvers.matching.identifiers import CitedIdentifier, best_identifier
from resolvers.matching.printed import PrintedReference
from resolvers.matching.ranking import (
    Candidate,
    Choice,
    candidate_of,
    choose,
    is_cited_before,
    is_close_behind,
    rank,
)
from resolvers.matching.same_work import precedence
from resolvers.model.reasons import Reason
from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource
from resolvers.model.verdict import Verdict
from resolvers.model.work import Work

_NO_CHOICE = Choice(None, [])
_LOOK_UPS = {
    ResolverSource.DOI: doi.look_up,
    ResolverSource.ARXIV_ID: arxiv_id.look_up,
    ResolverSource.RAW_FALLBACK: pmid.look_up,
}
# After these, no other work could be a better match.
_CONCLUSIVE = frozenset(
    {
        Reason.IDENTIFIER_AGREES,
        Reason.IDENTIFIER_ALONE,
        Reason.TITLE_AND_AUTHORS,
        Reason.VOLUME_AND_PAGE,
    }
)


class Resolution:
    """What has been found so far for one reference.

    It goes in steps, each done for a whole batch before the next. So the batch shares each call
    to the catalog, and a step's code stays in the CPU's caches. A step returns any keys that must
    be fetched before the next one.
    """

    def __init__(
        self, printed: PrintedReference, cache: CatalogCache, min_similarity: float
    ) -> None:
        self.printed = printed
        self.catalog = CatalogView(cache)
        self.identifiers = _identifiers_of(printed.reference)
        # The identifier that confirms the cited work, if one does.
        self.confirming: CitedIdentifier | None = None
        # What the text alone would mean.
        self.choice = _NO_CHOICE
        # The other works that bear the found work's title, or that arXiv links with it.
        self.works_of_same_title: Sequence[Work] = ()
        self._min_similarity = min_similarity
        self._text_keys: list[int] = []
        # None unless the first keys leave the reference unsettled.
        self._piece_keys: list[int] | None = None
        self._version_keys: list[int] = []
        self._narrower_keys: list[int] = []
        # Between a search and the choice among its works.
        self._found_by_text: list[Work] | None = None
        # By the identity of the work, as hashing one is slow.
        self._comparisons: dict[int, Comparison | None] = {}
        self._judged: dict[int, Candidate] = {}

    @property
    def found(self) -> Candidate | None:
        """The cited work: that of the best identifier, or else the one that the text means."""
        return self.confirming.confirmed if self.confirming else self.choice.winner

    @property
    def is_confirmed_by_printed(self) -> bool:
        return self.confirming is not None and self.confirming.is_printed

    def begin(self) -> list[int]:
        self._text_keys = search.first_keys(self.printed)
        return self._text_keys + [identifier_key(one.name) for one in self.identifiers]

    def try_identifiers(self) -> None:
        if self.identifiers:
            self._set_identifiers([self._look_up(one) for one in self.identifiers])

    def search_closely(self) -> None:
        """Finds the works of the whole title, unless an identifier has settled the reference."""
        if not self._is_settled():
            self._compare_with(self.catalog.works_under(self._text_keys))

    def widen_search(self) -> list[int]:
        """Asks for the other keys, unless the reference is settled."""
        if self._is_settled():
            return []
        self._piece_keys = search.title_piece_keys(self.printed)
        self._text_keys += search.author_keys(self.printed)
        return self._text_keys + self._piece_keys

    def search_widely(self) -> None:
        if self._piece_keys is not None:
            groups = self.catalog.works_by_key(self._text_keys)
            for works in self.catalog.works_by_key(self._piece_keys):
                groups.append(search.narrow_by_author(self.printed, works))
            self._compare_with(distinct(chain.from_iterable(groups)))

    def choose(self) -> None:
        """Judges the works that the last search has found, and picks the best."""
        if self._found_by_text is None:
            return
        if self._found_by_text:
            self.choice = choose(map(self._judge_once, self._found_by_text))
        self._found_by_text = None
        if self.identifiers and (winner := self.choice.winner):
            self._set_identifiers([one.weighed_against(winner) for one in self.identifiers])

    def ask_for_versions(self) -> list[int]:
        """Asks for the keys of the found work's other versions."""
        if found := self.found:
            self._version_keys = list(version_keys(found.work))
        return self._version_keys

    def find_versions(self) -> list[int]:
        """If too many works bear the found work's title, asks for those by its first author."""
        found = self.found
        if not found:
            return []
        work, works = found.work, self.catalog.works_under(self._version_keys)
        self.works_of_same_title = [one for one in works if one is not work and one != work]
        is_among_them = len(works) > len(self.works_of_same_title)
        self._narrower_keys = [] if is_among_them else signed_title_keys(work)
        return self._narrower_keys

    def narrow_crowded_title(self) -> None:
        if self._narrower_keys:
            self._version_keys += self._narrower_keys
            self.find_versions()

    def other_versions(self) -> list[Work]:
        """Every other publication of the found work that we hold, in a fixed order."""
        found = self.found
        if not found:
            return []
        works = {*self.works_of_same_title}
        works.update(one.confirmed.work for one in self.identifiers if one.confirmed)
        works.update(one.work for one in self.choice.candidates if one.reason is Reason.OUTRANKED)
        works.discard(found.work)
        by_same_team = [work for work in works if share_authors(found.work.authors, work.authors)]
        return sorted(by_same_team, key=precedence)

    def doi_of_second_entry(self) -> str | None:
        """The DOI of the one other entry that has the cited title, and no other venue or year."""
        dois = {
            one.work.doi
            for one in self.choice.candidates
            if one.reason is Reason.OUTRANKED and one.work.doi and _is_second_entry(one)
        }
        return dois.pop() if len(dois) == 1 else None

    def described_works(self, verdict: Verdict) -> tuple[Work, ...]:
        """The works that the text plainly describes, and whose notices the verdict leaves out."""
        winner, candidates = self.choice
        described = [
            candidate.work
            for candidate in candidates
            if candidate.comparison
            and candidate.work is not verdict.work
            and _is_described(candidate, winner)
            and not _is_covered(candidate.work, verdict)
        ]
        return tuple(sorted(described, key=precedence)) if described else ()

    def unheld_identifiers(self) -> list[str]:
        """The identifiers for which it matters whether their registry knows them."""
        names = [one.name for one in self.identifiers if not one.target]
        if found := self.found:
            names += found.work.stated_dois
        return names

    def candidates(self) -> list[Candidate]:
        """Those that identifiers lead to, then the winner, then the rest by score."""
        led_to = {
            candidate.work: candidate
            for identifier in self.identifiers
            for candidate in (identifier.target, identifier.preprint)
            if candidate
        }
        others = [one for one in self.choice.candidates if one.work not in led_to]
        others.sort(key=lambda one: (one is not self.choice.winner, rank(one)))
        return [*led_to.values(), *others]

    def _is_settled(self) -> bool:
        found = self.found
        if self.confirming and self.confirming.is_doubtful:
            return False
        return found is not None and found.reason in _CONCLUSIVE

    def _look_up(self, identifier: CitedIdentifier) -> CitedIdentifier:
        look_up = _LOOK_UPS[identifier.source]
        return look_up(identifier, self.printed, self.catalog, self._min_similarity)

    def _compare_with(self, works: list[Work]) -> None:
        """The wider search finds again what the first one found; each work is compared once."""
        self._found_by_text = works
        for work in works:
            if id(work) not in self._judged:
                self._comparisons[id(work)] = search.compare_unless_unrelated(
                    self.printed, work, self._min_similarity
                )

    def _judge_once(self, work: Work) -> Candidate:
        if id(work) not in self._judged:
            self._judged[id(work)] = _judge(work, self._comparisons[id(work)])
        return self._judged[id(work)]

    def _set_identifiers(self, identifiers: list[CitedIdentifier]) -> None:
        self.identifiers = identifiers
        self.confirming = best_identifier(identifiers)


def _judge(work: Work, comparison: Comparison | None) -> Candidate:
    if comparison is None:
        return Candidate(work, 0, Reason.OTHER_TITLE)
    judge = local_arxiv.judge if work.arxiv_id else raw_fallback.judge
    return candidate_of(comparison, judge(comparison))


def _identifiers_of(reference: Reference) -> list[CitedIdentifier]:
    """DOIs first, and of each kind the printed one first."""
    dois = reference.doi or reference.linked_doi
    if not (dois or reference.arxiv_id or reference.linked_arxiv_id or reference.pmid):
        return []
    return [one for resolver in (doi, arxiv_id, pmid) for one in resolver.identifiers_of(reference)]


def _is_second_entry(candidate: Candidate) -> bool:
    comparison, work = candidate.comparison, candidate.work
    if not comparison or comparison.title.level is not TitleLevel.EXACT:
        return False
    if comparison.prints_other_locator:
        return False
    is_same_year = not work.year or comparison.year is YearLevel.SAME
    return is_same_year and (not work.venue or comparison.venue is VenueLevel.SAME)


def _is_described(candidate: Candidate, winner: Candidate | None) -> bool:
    """The winner, those that fit as well or, failing any, those with the title and authors."""
    if candidate is winner or candidate.reason is Reason.TIE:
        return True
    if winner:
        if candidate.reason is not Reason.OUTRANKED:
            return False
        # A published work that fits too, but that nothing links to the winning preprint.
        if winner.work.arxiv_id and not candidate.work.arxiv_id:
            return True
        # Notices are filed under DOIs, so a winner with none would hide this one's.
        if candidate.work.doi and not winner.work.doi:
            return True
        return is_close_behind(winner, candidate) or is_cited_before(winner, candidate)
    comparison = candidate.comparison
    if not comparison or candidate.reason not in (Reason.OTHER_YEAR, Reason.OTHER_EDITION):
        return False
    whole_title = comparison.title.level >= TitleLevel.DAMAGED
    return whole_title and comparison.authors.level >= AuthorLevel.MOST


def _is_covered(work: Work, verdict: Verdict) -> bool:
    """Whether it is the linked work, or that work's preprint or published version."""
    if work.doi and work.doi == verdict.notice_doi:
        return True
    if work.arxiv_id and work.arxiv_id == verdict.pith_arxiv_id:
        return True
    return work == verdict.work
