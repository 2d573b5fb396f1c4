"""How much each service allows, by its own documentation."""

from typing import NamedTuple

from producer.settings import Settings


class Limits(NamedTuple):
    # DOIs or ids in one request.
    batch_size: int
    # Requests that may be open at a time.
    at_once: int
    requests_a_second: float
    # Where searches and batches have a lower rate than single look-ups.
    lists_a_second: float | None = None


def published_limits(settings: Settings) -> dict[str, Limits]:
    """By service, named as in its `*_url` setting. A contact address or a key raises some.

    Only arXiv and Crossref publish a limit on open requests. For the others it is enough to
    reach their usual rate when a reply takes a second.
    """
    contact, crossref_key, openalex_key = (
        bool(secret and secret.get_secret_value().strip())
        for secret in (settings.contact_email, settings.crossref_api_key, settings.openalex_api_key)
    )
    return {
        # arXiv counts all of its addresses against this one limit.
        "arxiv": Limits(100, 1, 1 / 3),
        "crossref": Limits(50, 3, 10, 3) if contact or crossref_key else Limits(50, 1, 5, 1),
        "datacite": Limits(1, 4, (1000 if contact else 500) / 300),
        "doi": Limits(1, 5, 5),
        "openalex": Limits(100, 10, 30 if openalex_key else 10),
        "retraction_watch": Limits(1, 1, 1),
    }
