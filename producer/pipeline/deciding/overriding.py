"""The verdict that an operator's override stands for."""

from producer.store.catalog.lookup import StoredCatalog, read_works
from producer.store.database import Connection
from resolvers.identifiers import parse_arxiv_id, parse_doi
from resolvers.keys import index_keys
from resolvers.model.reference import Reference
from resolvers.model.states import Status
from resolvers.model.verdict import Verdict
from resolvers.resolve import resolve

# The `reason` of such a verdict.
OVERRIDDEN = "operator_override"
_NO_MATCH = Verdict(Status.UNRESOLVED, OVERRIDDEN)


def naming(work: str) -> Reference | None:
    """A reference that prints this DOI or arXiv id and nothing else; None if it is neither."""
    if parsed := parse_arxiv_id(work):
        return Reference(arxiv_id=parsed[0])
    doi = parse_doi(work)
    return Reference(doi=doi) if doi else None


def overridden(connection: Connection, catalog: StoredCatalog, work: str | None) -> Verdict:
    """A link to a DOI, arXiv id or work_id; no match if that is None or not in the catalog."""
    if work is None:
        return _NO_MATCH
    reference = naming(work)
    found = resolve([reference], catalog)[0] if reference else _by_id(connection, catalog, work)
    if found.work is None:
        return _NO_MATCH._replace(consulted_keys=found.consulted_keys)
    # Not "exact", which would say that the printed text agrees with the work.
    return found._replace(status=Status.VERIFIED_FUZZY, reason=OVERRIDDEN, resolver_source=None)


def _by_id(connection: Connection, catalog: StoredCatalog, work_id: str) -> Verdict:
    work = read_works(connection, [work_id]).get(work_id)
    if work is None:
        return _NO_MATCH
    if identifier := naming(work.arxiv_id or work.doi or ""):
        return resolve([identifier], catalog)[0]
    keys = index_keys(work)
    indexed = (other for works in catalog.works_under(keys).values() for other in works)
    held = next((other for other in indexed if other.work_id == work_id), None)
    return _NO_MATCH._replace(work=held, consulted_keys=tuple(keys))
