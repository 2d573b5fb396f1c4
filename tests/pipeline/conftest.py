import pytest

from producer.sources.retraction_watch import events as retraction_watch
from tests import fake_services


@pytest.fixture(autouse=True)
def short_whole_files(monkeypatch):
    """A whole Retraction Watch file of real size would take a second in every test."""
    monkeypatch.setattr(retraction_watch, "WHOLE_FILE_ROWS", 200)
    monkeypatch.setattr(fake_services, "WHOLE_FILE_ROWS", 200)
