import pytest

from producer import times
from producer.pipeline.stages import feeds


@pytest.fixture
def fake(fake, monkeypatch):
    """The fake services on the tests' clock. Reading Retraction Watch's file is not at issue."""
    fake.now = lambda: times.now() / times.SECOND

    def nothing_new(run, full):
        with run.database.write() as connection:
            feeds.write_feed(
                connection, feeds.Feed.RETRACTION_WATCH, feeds.FeedState(times.now(), {})
            )
        return feeds.Synced(feeds.Feed.RETRACTION_WATCH, 0, 0)

    monkeypatch.setitem(feeds._SYNCS, feeds.Feed.RETRACTION_WATCH, nothing_new)
    return fake
