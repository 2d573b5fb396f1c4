"""The tests' loopback services, made slow, strict about their limits, and unreliable."""

import random
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import unquote_plus

from benchmarks.night.virtual_time import VirtualTime
from tests.fake_papers import datacite_attributes
from tests.fake_services import FakeServices, crossref_body

FAILING_SHARE = 0.01
# arXiv's query API often throttles a client that keeps to its rate.
QUERY_API_THROTTLED_SHARE = 0.5
LATENCY_SECONDS = (0.7, 1.3)
OPENALEX_LISTS_A_DAY = 1000
HITS = 5

Reply = tuple[int, Any, dict[str, Any]]


class Limit(NamedTuple):
    requests: int
    seconds: float


def rate_limits(contact: bool) -> dict[str, Limit]:
    """From the services' own documentation, and not from the code under test."""
    return {
        "arxiv": Limit(1, 3),
        "crossref singles": Limit(10 if contact else 5, 1),
        "crossref lists": Limit(3 if contact else 1, 1),
        "datacite": Limit(1000 if contact else 500, 300),
        "openalex": Limit(10, 1),
    }


class StrictServices(FakeServices):
    """A service's second lasts `scale` seconds of the night, for rates and replies alike."""

    def __init__(self, time: VirtualTime, scale: float, contact: bool) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.now = lambda: time.seconds
        self.is_strict = False
        self.counts: Counter[str] = Counter()
        self.excesses: Counter[str] = Counter()
        self.outages: dict[str, tuple[float, float]] = {}
        # Told of each request that was answered, with the service and the target.
        self.on_answer: Callable[[str, str], None] = lambda service, target: None
        self.notices: list[dict[str, Any]] = []
        # The DOIs that a search finds, by the last word of the title, and those that pad its hits.
        self.searchable: dict[str, list[str]] = defaultdict(list)
        self.other_hits: list[str] = []
        self._time, self._scale = time, scale
        self._rates = rate_limits(contact)
        self._most_open = {"arxiv": 1, "crossref": 3 if contact else 1}
        self._starts: dict[str, deque[float]] = defaultdict(deque)
        self._open: Counter[str] = Counter()
        self._guard = threading.Lock()
        self._random = random.Random(0)

    def start_day(self) -> None:
        self.openalex_credits = round(OPENALEX_LISTS_A_DAY / self._scale)
        self.counts.clear()
        self.requests.clear()
        self.log.clear()

    def answer(self, target: str, headers: Any) -> Reply:
        reply: Reply
        if not self.is_strict:
            reply = super().answer(target, headers)  # type: ignore[no-untyped-call]
            return reply
        service = target.split("/")[1].partition("?")[0]
        host = service.removesuffix("_oai")
        with self._guard:
            self.counts[host] += 1
            self._open[host] += 1
            is_excess = self._is_excess(host, target)
            self.excesses[host] += is_excess
            luck, latency = self._random.random(), self._random.uniform(*LATENCY_SECONDS)
        self._time.sleep(latency * self._scale)
        with self._guard:
            self._open[host] -= 1
        start, end = self.outages.get(host, (0, 0))
        if is_excess or ("/api/query" in target and luck < QUERY_API_THROTTLED_SHARE):
            return 429, "Rate exceeded.", {}
        if luck < FAILING_SHARE or start <= self._time.seconds < end:
            return 504, "Gateway Timeout", {}
        reply = super().answer(target, headers)  # type: ignore[no-untyped-call]
        if reply[0] in (200, 404):
            self.on_answer(service, unquote_plus(target).lower())
        return reply

    def _is_excess(self, host: str, target: str) -> bool:
        name = host
        if host == "crossref":
            name += " lists" if "/works?" in target else " singles"
        too_fast = False
        if limit := self._rates.get(name):
            now, starts = self._time.seconds / self._scale, self._starts[name]
            while starts and starts[0] <= now - limit.seconds:
                starts.popleft()
            starts.append(now)
            too_fast = len(starts) > limit.requests
        return too_fast or self._open[host] > self._most_open.get(host, self._open[host])

    def _crossref_list(self, query: dict[str, str]) -> tuple[int, Any]:
        """The same answers as the tests' service gives, from indexes."""
        filters = defaultdict(list)
        for name, _, value in (part.partition(":") for part in query.get("filter", "").split(",")):
            filters[name].append(value)
        if text := query.get("query.bibliographic"):
            words = text.lower().replace(".", " ").split()
            dois = [doi for word in words for doi in self.searchable.get(word, ())]
            dois += self._random.sample(self.other_hits, HITS)
            items = [self._crossref_works[doi] for doi in dois[:HITS]]
        elif filters["doi"]:
            items = [self._crossref_works[d] for d in filters["doi"] if d in self._crossref_works]
        elif filters["updates"]:
            items = [n for n in self.notices if n["update-to"][0]["DOI"] in filters["updates"]]
        else:
            since = min(filters["from-index-date"], default="")
            items = [notice for notice in self.notices if notice["indexed"]["date-time"] >= since]
        message: dict[str, Any] = {"items": items, "total-results": len(items)}
        if "cursor" in query:
            message |= {"next-cursor": "end", "items": items if query["cursor"] == "*" else []}
        return 200, crossref_body("work-list", message)  # type: ignore[no-untyped-call]

    def _datacite_search(self, query: dict[str, str]) -> tuple[int, Any]:
        """The harvest has brought every arXiv paper, so the hits are only papers that we hold."""
        papers = self._random.sample(list(self._papers.values())[:200], HITS)
        describe: Any = datacite_attributes
        return 200, {"data": [{"attributes": describe(paper)} for paper in papers]}
