"""All outside services, for the length of one run."""

from typing import Self

import httpx
from pydantic import SecretStr

from producer.errors import UsageError
from producer.settings import Settings
from producer.sources.arxiv.client import Arxiv
from producer.sources.crossref.client import Crossref
from producer.sources.datacite import DataCite
from producer.sources.handles import Handles
from producer.sources.http.channel import CONNECT_SECONDS, Channel
from producer.sources.http.pace import Clock, Pace
from producer.sources.openalex.client import OpenAlex
from producer.sources.retraction_watch.client import RetractionWatch

USER_AGENT = "producer (citation records for arXiv papers)"
ARXIV_SECONDS_APART = 3
ARXIV_THROTTLED_SECONDS = 60


class Services:
    """Use from one thread. `failures` names each service as its `*_url` setting does.

    Batch look-ups never raise: a key mapped to None is absent, and a missing key could not be
    asked about. Single calls and walks raise `SourceError`.
    """

    def __init__(self, settings: Settings, paced: bool = True, clock: Clock | None = None) -> None:
        # The first cause of anything that a service could not answer.
        self.failures: dict[str, str] = {}
        self._channels: list[Channel] = []
        self._settings = settings
        self._paced = paced and settings.paced
        self._clock = clock or Clock()
        self._http: httpx.Client | None = None

        contact = _header("contact_email", settings.contact_email)
        polite = {"User-Agent": f"{USER_AGENT} (mailto:{contact})"} if contact else {}
        self.arxiv = self._arxiv()
        self.crossref = self._crossref(polite)
        self.datacite = DataCite(
            self._channel("datacite", self._pace(0.3 if polite else 0.6), polite)
        )
        self.handles = Handles(self._channel("doi", self._pace(0.2), {}))
        self.openalex = self._openalex()
        self.retraction_watch = RetractionWatch(
            self._channel("retraction_watch", self._pace(1), {})
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._http:
            self._http.close()

    @property
    def answered(self) -> list[str]:
        return [channel.name for channel in self._channels if channel.has_answered]

    def _arxiv(self) -> Arxiv:
        # arXiv counts both of its addresses against one limit.
        pace = self._pace(ARXIV_SECONDS_APART)
        export, oai = self._channel("arxiv", pace, {}), self._channel("arxiv_oai", pace, {})
        export.throttled_seconds = oai.throttled_seconds = ARXIV_THROTTLED_SECONDS
        return Arxiv(export, oai)

    def _crossref(self, polite: dict[str, str]) -> Crossref:
        key = _header("crossref_api_key", self._settings.crossref_api_key)
        headers = polite | ({"Crossref-Plus-API-Token": f"Bearer {key}"} if key else {})
        singles, lists = (10, 3) if headers else (5, 1)
        channel = self._channel("crossref", self._pace(1 / singles), headers)
        return Crossref(channel, self._pace(1 / lists))

    def _openalex(self) -> OpenAlex:
        key = _header("openalex_api_key", self._settings.openalex_api_key)
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return OpenAlex(self._channel("openalex", self._pace(1 / (30 if key else 10)), headers))

    def _pace(self, seconds: float) -> Pace | None:
        return Pace(seconds, self._clock) if self._paced else None

    def _channel(self, name: str, pace: Pace | None, headers: dict[str, str]) -> Channel:
        url = getattr(self._settings, f"{name}_url")
        down = "not asked, as this run is offline" if self._settings.offline else None
        channel = Channel(
            name, url, self._client, self._clock, self.failures, pace, headers, down=down
        )
        self._channels.append(channel)
        return channel

    def _client(self) -> httpx.Client:
        """Made on first use: loading the certificates is slow, and many runs ask nothing."""
        if self._http is None:
            seconds = self._settings.timeout_seconds
            timeout = httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
            self._http = httpx.Client(timeout=timeout, headers={"User-Agent": USER_AGENT})
        return self._http


def _header(setting: str, secret: SecretStr | None) -> str:
    value = secret.get_secret_value().strip() if secret else ""
    if not (value.isascii() and value.isprintable()):
        raise UsageError(f"the setting {setting} must be one line of ASCII characters")
    return value
