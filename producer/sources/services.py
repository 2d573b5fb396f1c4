"""All outside services, each with its published limits, for the length of one run."""

import math
from typing import Self

from pydantic import SecretStr

from producer.errors import UsageError
from producer.settings import Settings
from producer.sources.arxiv.client import Arxiv
from producer.sources.crossref.client import Crossref
from producer.sources.datacite import DataCite
from producer.sources.handles import Handles
from producer.sources.http.endpoint import Endpoint
from producer.sources.http.failures import Blocked
from producer.sources.http.pace import Clock, LocalPacing, Pacer, Rate, SharedPacing, StoppableClock
from producer.sources.http.transport import USER_AGENT, Transport
from producer.sources.openalex.client import OpenAlex
from producer.sources.published_limits import published_limits
from producer.sources.retraction_watch.client import RetractionWatch

ARXIV_THROTTLED_SECONDS = 60
# OpenAlex asks for a wait of hours when its list credits are spent, and of a second otherwise.
OPENALEX_LONGEST_LIST_WAIT = 10


class Services:
    """The clients, which are safe to use from many threads.

    Batch look-ups never raise: a key mapped to None is absent, and a missing key could not be
    asked about. Single calls and feeds raise `SourceError`. Services are named as in their
    `*_url` settings. With `pacing`, the limits hold across all processes that share it.
    """

    def __init__(
        self, settings: Settings, clock: Clock | None = None, pacing: SharedPacing | None = None
    ) -> None:
        self._settings = settings
        self._limits = published_limits(settings)
        self._clock = StoppableClock(clock or Clock())
        self._pacing = (pacing or LocalPacing()) if settings.paced else None
        self._transport = Transport()
        # Only those whose failure leaves a question unanswered.
        self._endpoints: dict[str, Endpoint] = {}

        contact = _header_value("contact_email", settings.contact_email)
        polite = {"User-Agent": f"{USER_AGENT} (mailto:{contact})"} if contact else {}
        self.arxiv = self._arxiv()
        self.crossref = self._crossref(polite)
        self.openalex = self._openalex()
        self.datacite = DataCite(self._main_endpoint("datacite", polite))
        self.handles = Handles(self._main_endpoint("doi", {}))
        self.retraction_watch = RetractionWatch(self._main_endpoint("retraction_watch", {}))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._transport.close()

    def stop(self) -> None:
        """End all waits, and fail every further request without blaming its service."""
        self._clock.stopped = True

    @property
    def answered(self) -> list[str]:
        """The services that have sent any reply."""
        return [name for name, endpoint in self._endpoints.items() if endpoint.has_answered]

    @property
    def failures(self) -> dict[str, str]:
        """For each service that left something unanswered, the first cause."""
        return {name: e.first_failure for name, e in self._endpoints.items() if e.first_failure}

    @property
    def failing(self) -> dict[str, str]:
        """For each service whose latest request failed, the cause."""
        return {name: e.latest_failure for name, e in self._endpoints.items() if e.latest_failure}

    def paused_for(self, name: str) -> float:
        """Seconds until the service is asked again. Infinite if waiting will not help."""
        return self._endpoints[name].paused_for()

    def _arxiv(self) -> Arxiv:
        files = self._main_endpoint("arxiv", {})
        oai = self._endpoints["arxiv_oai"] = self._endpoint("arxiv_oai", files.pacer, files.rate)
        query = self._endpoint("arxiv", files.pacer, files.rate)
        for endpoint in (files, oai, query):
            endpoint.throttled_seconds = ARXIV_THROTTLED_SECONDS
        # OAI-PMH has the same facts, so the query API is never waited for.
        query.longest_wait_seconds = 0
        return Arxiv(query, files, oai, self._limits["arxiv"].batch_size)

    def _crossref(self, polite: dict[str, str]) -> Crossref:
        key = _header_value("crossref_api_key", self._settings.crossref_api_key)
        headers = polite | ({"Crossref-Plus-API-Token": f"Bearer {key}"} if key else {})
        limits = self._limits["crossref"]
        lists = Rate("crossref-lists", 1 / (limits.lists_a_second or limits.requests_a_second))
        return Crossref(self._main_endpoint("crossref", headers), lists, limits.batch_size)

    def _openalex(self) -> OpenAlex:
        key = _header_value("openalex_api_key", self._settings.openalex_api_key)
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        singles = self._main_endpoint("openalex", headers)
        lists = self._endpoint("openalex", singles.pacer, singles.rate)
        lists.private_headers = headers
        lists.longest_wait_seconds = OPENALEX_LONGEST_LIST_WAIT
        return OpenAlex(singles, lists, self._limits["openalex"].batch_size)

    def _main_endpoint(self, name: str, headers: dict[str, str]) -> Endpoint:
        """The first endpoint of a service. Any others share its pacer and its rate."""
        limits = self._limits[name]
        pacer = Pacer(name, limits.at_once, self._clock, self._pacing)
        rate = Rate(name, 1 / limits.requests_a_second)
        endpoint = self._endpoints[name] = self._endpoint(name, pacer, rate)
        endpoint.private_headers = headers
        return endpoint

    def _endpoint(self, name: str, pacer: Pacer, rate: Rate) -> Endpoint:
        url = getattr(self._settings, f"{name}_url")
        endpoint = Endpoint(name, url, self._transport, pacer, rate, self._settings.timeout_seconds)
        if self._settings.offline:
            endpoint.pause(math.inf, Blocked("not asked, as this run is offline"))
        return endpoint


def _header_value(setting: str, secret: SecretStr | None) -> str:
    value = secret.get_secret_value().strip() if secret else ""
    if not (value.isascii() and value.isprintable()):
        raise UsageError(f"the setting {setting} must be one line of ASCII characters")
    return value
