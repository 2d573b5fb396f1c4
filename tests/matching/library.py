"""A catalog in memory, and short ways to write works and to cite them."""

from collections import defaultdict

from resolvers.catalog import MAX_WORKS_PER_KEY
from resolvers.keys import index_keys, is_identifier_key
from resolvers.model.work import Work
from resolvers.parsing import parse_reference
from resolvers.resolve import resolve

TEAM = ("Okonkwo, Ada", "Lindqvist, Per", "Marchetti, Lucia")
BYLINE = "A. Okonkwo, P. Lindqvist, and L. Marchetti"
TITLE = "Sediment transport under breaking waves on gravel beaches"


class Library:
    def __init__(self, *works, unregistered=()):
        self._index = defaultdict(list)
        self._unregistered = set(unregistered)
        self.calls = 0
        for work in works:
            for key in index_keys(work):
                self._index[key].append(work)

    def works_under(self, keys):
        self.calls += 1
        found = {key: self._index[key] for key in keys if key in self._index}
        return {
            key: works
            for key, works in found.items()
            if len(works) <= MAX_WORKS_PER_KEY or is_identifier_key(key)
        }

    def unregistered(self, identifiers):
        self.calls += 1
        return self._unregistered & set(identifiers)


def article(title=TITLE, **fields):
    defaults = {"authors": TEAM, "year": 2015, "venue": "Coastal Dynamics Letters"}
    defaults |= {"volume": "41", "page": "207-219", "doi": "10.5555/cdl.41.207"}
    fields = defaults | fields
    return Work("crossref", fields["doi"] or title, title, **fields)


def preprint(title=TITLE, arxiv_id="1403.9001", **fields):
    fields = {"authors": TEAM, "year": 2014} | fields
    return Work("pith", arxiv_id, title, arxiv_id=arxiv_id, **fields)


def cite(title=TITLE, rest="Coastal Dyn. Lett., 2015.", byline=BYLINE):
    return f"{byline}, “{title},” {rest}"


def decide(reference, *works, unregistered=()):
    reference = parse_reference(reference) if isinstance(reference, str) else reference
    return resolve([reference], Library(*works, unregistered=unregistered))[0]
