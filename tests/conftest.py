import ipaddress
import os
import shutil
import socket
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings

from tests import postgresql

settings.register_profile(
    "seeded", derandomize=True, max_examples=100, deadline=None, database=None
)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Gzipped bytes hold the time, and would give each parallel worker other test names."""
    return argname if isinstance(val, bytes) else None


def need(present, what):
    """Skip a test for want of something optional, except in CI, which must have everything."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")


@pytest.fixture(scope="session")
def shared():
    """The folder of real samples that lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    need(folder.is_dir(), "the sample folder")
    return folder


@pytest.fixture(scope="session", autouse=True)
def isolated():
    """No setting of the developer's reaches a test, and no test reaches past loopback."""
    resolve = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        if host not in (None, "localhost", socket.gethostname()):
            assert ipaddress.ip_address(host).is_loopback, f"a test tried to reach {host}"
        return resolve(host, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PRODUCER_")]:
            patch.delenv(name)
        patch.setattr(socket, "getaddrinfo", loopback_only)
        yield


@pytest.fixture(scope="session")
def postgresql_server():
    need(postgresql.find_binaries(), "PostgreSQL")
    with postgresql.Server() as server:
        yield server


def set_up(url, folder):
    from tests.site import Site

    with Site(url, folder) as site:
        site.migrate()
    return url


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    set_up(f"sqlite:///{folder}/template.db", folder)
    return folder / "template.db"


@pytest.fixture(scope="session")
def postgresql_template(postgresql_server, tmp_path_factory):
    return set_up(postgresql_server.new_database(), tmp_path_factory.mktemp("template"))


@pytest.fixture(params=["sqlite", "postgresql"])
def new_database(request, tmp_path):
    """Makes databases and gives their addresses. The test runs once for each kind.

    Each is a copy of one that is set up, which is quicker, unless the test is marked `no_schema`.
    """
    with_schema = not request.node.get_closest_marker("no_schema")
    template = request.getfixturevalue(f"{request.param}_template") if with_schema else None
    if request.param == "postgresql":
        server = request.getfixturevalue("postgresql_server")
        return lambda: server.new_database(template or "template0")
    numbers = count()

    def new_file():
        path = tmp_path / f"{next(numbers)}.db"
        if template:
            shutil.copy(template, path)
        return f"sqlite:///{path}"

    return new_file


@pytest.fixture
def open_site(new_database, tmp_path):
    """Opens an offline installation with a database and an output folder of its own."""
    from tests.site import Site

    numbers = count()
    with ExitStack() as stack:
        yield lambda: stack.enter_context(Site(new_database(), tmp_path / f"site{next(numbers)}"))


@pytest.fixture
def site(open_site):
    return open_site()


@pytest.fixture
def fake(site):
    """Puts `site` online, with every service imitated on loopback."""
    from tests.fake_services import FakeServices, retraction_watch_csv

    with FakeServices() as services:
        services.retraction_watch = retraction_watch_csv([])
        site.configure(offline=False, paced=False, **services.settings)
        yield services


@pytest.fixture
def clock(monkeypatch):
    """`clock(days=8)` moves this process's time on."""
    from producer import times

    def advance(days):
        before = times.now
        monkeypatch.setattr(times, "now", lambda: before() + times.days(days))

    return advance
