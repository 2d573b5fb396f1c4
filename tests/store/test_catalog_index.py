"""The indexes of the catalog: crowded keys, and rebuilding for new keys."""

import json

import pytest

from producer.errors import StoreError
from producer.store.catalog import rebuilding
from producer.store.catalog.indexes import MATCH_INDEX, match_index
from producer.store.catalog.lookup import StoredCatalog
from producer.store.catalog.tables import index_segments
from producer.store.catalog.works import store_works
from producer.store.counters import Counter, write_counter
from resolvers.catalog import MAX_WORKS_PER_KEY
from resolvers.keys import KEYS_VERSION, identifier_key, index_keys
from resolvers.model.work import Work
from tests.site import cite, preprint, statuses, work

TITLE = "Internal waves over a drowned atoll"
PAPER = "2401.00001"


def works_under(site, keys):
    with site.database.read() as connection:
        return StoredCatalog(connection).works_under(keys)


def namesakes(numbers):
    return [work(TITLE, f"10.5555/{number}") for number in numbers]


def test_a_crowded_key_is_left_out(site):
    keys = index_keys(Work("csl", "x", TITLE))
    site.load("csl", namesakes(range(MAX_WORKS_PER_KEY)))
    assert works_under(site, keys)
    site.load("csl", namesakes(["last"]))
    assert not works_under(site, keys)


def test_an_identifier_is_never_too_crowded(site):
    crowd = MAX_WORKS_PER_KEY + 50
    site.load(
        "arxiv", [preprint(f"1901.{n + 1:05}", f"Part {n}", doi="10.5555/a") for n in range(crowd)]
    )
    site.load("csl", [work(TITLE, "10.5555/a")])
    key = identifier_key("10.5555/a")
    assert len(works_under(site, [key])[key]) == crowd + 1
    [answer] = site.resolve([cite(TITLE, tail="doi:10.5555/a")]).result
    assert answer.verdict.work.doi == "10.5555/a"


def test_only_the_work_that_crowds_a_title_reopens_the_references_to_it(site):
    site.load("csl", namesakes(range(MAX_WORKS_PER_KEY)))
    site.load_lists({PAPER: [cite(TITLE, "Okonedo")]})
    site.refresh()
    site.load("csl", namesakes(["crowding"]))
    assert site.backfill().result.changes.papers == 1
    site.load("csl", namesakes(["one-more"]))
    assert site.backfill().result.changes.papers == 0


@pytest.fixture
def outdated(site, monkeypatch):
    """A store with a record, whose index is of the keys of an earlier version."""
    site.load("csl", [work(f"{TITLE} {'ab' * n}", f"10.5555/{n}") for n in range(5, -1, -1)])
    site.load_lists({PAPER: [cite(TITLE)]})
    site.refresh()
    with site.database.write() as connection:
        old = match_index(KEYS_VERSION - 1).name
        renamed = index_segments.update().filter_by(index_name=MATCH_INDEX.name)
        connection.execute(renamed.values(index_name=old))
        write_counter(connection, Counter.KEYS_VERSION, KEYS_VERSION - 1)
    monkeypatch.setattr(rebuilding, "_WORKS_PER_STEP", 2)
    return site


def test_a_new_index_is_built_beside_the_old_one_and_resumes(outdated, monkeypatch):
    site, indexed = outdated, []

    def keys_until_killed(work):
        if len(indexed) == 4 and "killed" not in indexed:
            indexed.append("killed")
            raise KeyboardInterrupt
        # No lock is held meanwhile, and records can be read.
        with site.database.write():
            assert statuses(json.loads(site.record(PAPER))) == ["verified_exact"]
        indexed.append(work.doi)
        return index_keys(work)

    monkeypatch.setattr(rebuilding, "index_keys", keys_until_killed)
    with pytest.raises(KeyboardInterrupt):
        site.migrate()
    with site.database.write() as connection:
        assert match_index(KEYS_VERSION - 1).segments(connection)
        with pytest.raises(StoreError, match="producer migrate"):
            StoredCatalog(connection).works_under([1])
        with pytest.raises(StoreError, match="producer migrate"):
            store_works(connection, [Work("csl", "x", TITLE)], 1)

    assert site.resolve([cite(TITLE)]).result[0].verdict.work.doi == "10.5555/0"
    assert len(indexed) == len(set(indexed)) == 7
    with site.database.read() as connection:
        assert not match_index(KEYS_VERSION - 1).segments(connection)
    assert site.backfill().result.changes.papers == 1


def test_no_work_is_stored_while_a_newer_version_builds_its_index(site):
    site.migrate()
    with site.database.write() as connection:
        write_counter(connection, Counter.NEXT_KEYS_VERSION, KEYS_VERSION + 1)
        with pytest.raises(StoreError, match="rebuilding"):
            store_works(connection, [Work("csl", "x", TITLE)], 1)
    # That build holds no lock, so it has died, and this version takes over again.
    assert site.load("csl", [work(TITLE)]).stored == 1
