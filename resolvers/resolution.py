"""One cited work on its way through the four resolvers."""

from resolvers import arxiv_id, doi, local_arxiv, raw_fallback
from resolvers.catalog import CatalogCache, CatalogView
from resolvers.keys import identifier_key, version_keys
from resolvers.matching import search
from resolvers.matching.identifiers import CitedIdentifier, best_identifier
from resolvers.matching.printed import PrintedReference
from resolvers.matching.ranking import Candidate, Choice, candidate_of, choose, rank
from resolvers.model.reasons import Reason
from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource
from resolvers.model.work import Work

_NO_CHOICE = Choice(None, [])
_LOOK_UPS = {ResolverSource.DOI: doi.look_up, ResolverSource.ARXIV_ID: arxiv_id.look_up}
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

    It goes in steps, so that a whole batch shares each call to the catalog. A step returns the
    keys that the cache must fetch before the next one.
    """

    def __init__(self, reference: Reference, cache: CatalogCache, min_similarity: float) -> None:
        self.printed = PrintedReference(reference)
        self.catalog = CatalogView(cache)
        self.identifiers = doi.identifiers_of(reference) + arxiv_id.identifiers_of(reference)
        # The identifier that confirms the cited work, if one does.
        self.confirming: CitedIdentifier | None = None
        # What the text alone would mean.
        self.choice = _NO_CHOICE
        self._min_similarity = min_similarity
        self._text_keys: list[int] = []

    @property
    def found(self) -> Candidate | None:
        """The cited work: that of the best identifier, or else the one that the text means."""
        return self.confirming.confirmed if self.confirming else self.choice.winner

    def begin(self) -> list[int]:
        self._text_keys = search.first_keys(self.printed)
        return self._text_keys + [identifier_key(one.name) for one in self.identifiers]

    def search_closely(self) -> list[int]:
        """Tries the identifiers and the whole title. Asks for no keys if that settles it."""
        if self.identifiers:
            self._set_identifiers([self._look_up(one) for one in self.identifiers])
        if not self._is_settled():
            self._match_text()
        self._text_keys = [] if self._is_settled() else search.wider_keys(self.printed)
        return self._text_keys

    def search_widely(self) -> set[int]:
        """Tries the other keys. Asks for those of the found work's other versions."""
        if self._text_keys:
            self._match_text()
        found = self.found
        return version_keys(found.work) if found else set()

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
        return found is not None and found.reason in _CONCLUSIVE

    def _look_up(self, identifier: CitedIdentifier) -> CitedIdentifier:
        look_up = _LOOK_UPS[identifier.source]
        return look_up(identifier, self.printed, self.catalog, self._min_similarity)

    def _match_text(self) -> None:
        if works := self.catalog.works_under(self._text_keys):
            self.choice = choose(map(self._judge, works))
        if self.identifiers and (winner := self.choice.winner):
            self._set_identifiers([one.weighed_against(winner) for one in self.identifiers])

    def _judge(self, work: Work) -> Candidate:
        comparison = search.compare_unless_unrelated(self.printed, work, self._min_similarity)
        if comparison is None:
            return Candidate(work, 0, Reason.OTHER_TITLE)
        judge = local_arxiv.judge if work.arxiv_id else raw_fallback.judge
        return candidate_of(comparison, judge(comparison))

    def _set_identifiers(self, identifiers: list[CitedIdentifier]) -> None:
        self.identifiers = identifiers
        self.confirming = best_identifier(identifiers)
