"""One reference on its way to a verdict."""

from resolvers.keys import identifier_key
from resolvers.matching.choice import Candidate, Choice, choose, rank
from resolvers.matching.cited import Cited
from resolvers.matching.leads import Lead, best_lead, follow, leads_of, weigh_against
from resolvers.matching.shelf import Shelf, WatchedShelf
from resolvers.model.reasons import Reason
from resolvers.model.reference import Reference
from resolvers.raw_fallback import first_keys, wider_keys

_NO_CHOICE = Choice(None, [])
# After these, no other work could be a better match.
_CONCLUSIVE = frozenset(
    {
        Reason.IDENTIFIER_AGREES,
        Reason.IDENTIFIER_ALONE,
        Reason.TITLE_AND_AUTHORS,
        Reason.VOLUME_AND_PAGE,
    }
)


class Inquiry:
    """Each step needs the shelf to hold the keys that the step before returned."""

    def __init__(self, reference: Reference, shelf: Shelf, min_similarity: float) -> None:
        self.cited = Cited(reference)
        self.leads = leads_of(reference)
        self.lead: Lead | None = None
        self.choice = _NO_CHOICE
        self.shelf = WatchedShelf(shelf)
        self._min_similarity = min_similarity
        self._keys: list[int] = []

    @property
    def found(self) -> Candidate | None:
        """The cited work: that of the best identifier, or else the one that the text means."""
        return self.lead.confirmed if self.lead else self.choice.winner

    def begin(self) -> list[int]:
        self._keys = first_keys(self.cited)
        return self._keys + [identifier_key(lead.identifier) for lead in self.leads]

    def look_closely(self) -> list[int]:
        """Try the identifiers and the whole title. Returns no keys if that settles it."""
        if self.leads:
            self._set_leads(
                [follow(lead, self.cited, self.shelf, self._min_similarity) for lead in self.leads]
            )
        if not self._is_settled():
            self._read_text()
        self._keys = [] if self._is_settled() else wider_keys(self.cited)
        return self._keys

    def look_widely(self) -> Candidate | None:
        if self._keys:
            self._read_text()
        return self.found

    def candidates(self) -> list[Candidate]:
        """Those that identifiers lead to, then the winner, then the rest by score."""
        led_to = {c.work: c for lead in self.leads for c in (lead.named, lead.preprint) if c}
        others = [c for c in self.choice.candidates if c.work not in led_to]
        others.sort(key=lambda c: (c is not self.choice.winner, rank(c)))
        return [*led_to.values(), *others]

    def _is_settled(self) -> bool:
        found = self.found
        return found is not None and found.reason in _CONCLUSIVE

    def _read_text(self) -> None:
        if works := self.shelf.under(self._keys):
            self.choice = choose(self.cited, works, self._min_similarity)
        if self.leads and (winner := self.choice.winner):
            self._set_leads([weigh_against(lead, winner) for lead in self.leads])

    def _set_leads(self, leads: list[Lead]) -> None:
        self.leads, self.lead = leads, best_lead(leads)
