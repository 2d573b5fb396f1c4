"""The work that a printed PubMed id leads to. It is judged as a DOI's work is.

The record format has no resolver of this name, so `raw_fallback` gets the credit. No registry is
asked about a PMID: one that the catalog lacks is passed over.
"""

from resolvers import doi
from resolvers.catalog import CatalogView
from resolvers.keys import identifier_key, pmid_name
from resolvers.matching.identifiers import CitedIdentifier
from resolvers.matching.printed import PrintedReference
from resolvers.matching.same_work import precedence
from resolvers.model.reference import Reference
from resolvers.model.states import ResolverSource


def identifiers_of(reference: Reference) -> list[CitedIdentifier]:
    if not reference.pmid:
        return []
    return [CitedIdentifier(pmid_name(reference.pmid), ResolverSource.RAW_FALLBACK, True)]


def look_up(
    identifier: CitedIdentifier,
    printed: PrintedReference,
    catalog: CatalogView,
    min_similarity: float,
) -> CitedIdentifier:
    works = catalog.works_under([identifier_key(identifier.name)])
    numbered = [work for work in works if work.pmid == printed.reference.pmid]
    if not numbered:
        return identifier
    target = identifier.check(printed, min(numbered, key=precedence), min_similarity, doi.judge)
    return identifier._replace(target=target)
