import pytest
import respx

from producer.settings import Settings
from producer.sources.http.pace import Clock
from producer.sources.services import Services
from tests.fake_services import SERVICES, FakeServices

BASE = "http://127.0.0.1:9"
START = 1_800_000_000.0


class Time:
    """A clock that moves only when slept on."""

    def __init__(self):
        self.now = START

    def sleep(self, seconds):
        self.now += seconds

    @property
    def passed(self):
        return self.now - START


@pytest.fixture
def time():
    return Time()


@pytest.fixture
def mock():
    """Routes are written as "/crossref/works": the service's name, then its own path."""
    with respx.mock(base_url=BASE, assert_all_called=False) as router:
        yield router


@pytest.fixture
def connect(time):
    opened = []

    def connect(**settings):
        settings = {f"{name}_url": f"{BASE}/{name}" for name in SERVICES} | settings
        opened.append(Services(Settings(**settings), clock=Clock(lambda: time.now, time.sleep)))
        return opened[-1]

    yield connect
    for services in opened:
        services.__exit__()


@pytest.fixture
def mocked(mock, connect):
    return connect()


@pytest.fixture
def fake():
    with FakeServices() as fake:
        yield fake


@pytest.fixture
def served(fake, connect):
    return connect(**fake.settings)


@pytest.fixture
def sample(shared):
    return lambda name: (shared / "upstream/samples" / name).read_bytes()
