import pytest

from producer.pages.server import create_app
from tests.fake_services import retraction_watch_csv
from tests.pages import corpus
from tests.pages.loopback import serving
from tests.site import Site


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """The corpus, with static pages in a folder whose name has a space. Tests only read it."""
    folder = tmp_path_factory.mktemp("published")
    with Site(f"sqlite:///{folder}/producer.db", folder) as site:
        site.configure(output_dir=folder / "sub path")
        corpus.load(site)
        site.configure(html=True)
        assert site.build(*corpus.WITH_PAGES).failed_papers == {}
        yield site


@pytest.fixture(scope="session")
def client(published):
    with serving(create_app(published)) as client:
        yield client


@pytest.fixture
def fake(fake):
    """Without the whole Retraction Watch file, which takes seconds to load."""
    fake.retraction_watch = retraction_watch_csv([], whole=False)
    return fake
