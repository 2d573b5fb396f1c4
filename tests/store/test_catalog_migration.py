"""The catalog's part in migrations 0002 and 0003."""

import random
from importlib.resources import files

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import text

from producer.store import migrations
from producer.store.catalog.indexes import KeyIndex
from producer.store.catalog.lookup import StoredCatalog, find_row_ids
from resolvers.model.work import Work
from tests.site import cite, work

pytestmark = pytest.mark.no_schema

TITLE = "Internal waves over a drowned atoll"
NAMES = ("Halvering, Nora", "Okonedo, Ada")
OLD_WORKS = {
    7: Work("csl", "halvering19", TITLE, None, NAMES, 2019, "Tides", "4", "17", "2", "10.5555/a"),
    40: Work("pith", "1901.00007", "Jays", arxiv_id="1901.00007", stated_dois=("10.1/x", "10.1/y")),
    41: Work("crossref", "10.5555/c", "Moss", "A survey", doi="10.5555/c", aliases=("10.1/z",)),
}


def upgrade(connection, revision):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(files("producer.sql")))
    command.upgrade(config, revision)


def write_schema_0001(site):
    insert = text("""
        INSERT INTO cited_works VALUES (
            :id, :work_id, '', :observed_at, :source, :source_id, :title, :subtitle, :authors,
            :year, :venue, :volume, :page, :edition, :doi, :arxiv_id, :stated_dois, :aliases)""")
    with site.database.write() as connection:
        upgrade(connection, "0001")
        for row_id, old in OLD_WORKS.items():
            lists = ("authors", "stated_dois", "aliases")
            packed = {name: "\n".join(getattr(old, name)) or None for name in lists}
            ids = {"id": row_id, "work_id": old.work_id, "observed_at": row_id * 1000}
            connection.execute(insert, old._asdict() | packed | ids)
        connection.execute(text("INSERT INTO counters VALUES ('keys_version', 1)"))


def test_works_keep_their_rows_and_become_statements(site):
    write_schema_0001(site)
    assert site.migrate()
    with site.database.read() as connection:
        catalog = StoredCatalog(connection)
        works = catalog.works_by_row_id(OLD_WORKS)
        assert works == OLD_WORKS
        assert [catalog.observed_at(each) for each in works.values()] == [7000, 40000, 41000]
        row_ids = {old.work_id: row_id for row_id, old in OLD_WORKS.items()}
        assert find_row_ids(connection, row_ids) == row_ids
    assert site.resolve([cite(TITLE)]).result[0].verdict.work == OLD_WORKS[7]

    site.load("csl", [work(TITLE, "10.5555/b", id="halvering19")])
    corrected = Work("", "", None, doi="10.5555/b").work_id
    with site.database.read() as connection:
        assert find_row_ids(connection, [OLD_WORKS[7].work_id, corrected]) == {corrected: 42}


def test_every_entry_of_an_index_is_packed_into_its_bucket(site):
    chance = random.Random(3)
    keys = [-(2**63), -1, 0, 2**63 - 1, *(chance.getrandbits(64) - 2**63 for _ in range(300))]
    entries = [
        {"segment": 1 + row % 2, "key": key, "row": row} for key in keys for row in (7, 8, 2**31)
    ]
    with site.database.write() as connection:
        upgrade(connection, "0002")
        # Sizes were estimates, as removals were not counted. The first takes several steps.
        connection.execute(text("INSERT INTO index_segments VALUES (1, 'a', 999999), (2, 'a', 5)"))
        connection.execute(text("INSERT INTO index_entries VALUES (:segment, :key, :row)"), entries)
    assert migrations.migrate(site.database)
    with site.database.read() as connection:
        found = KeyIndex("a").find(connection, keys)
        sizes = [segment.size for segment in KeyIndex("a").segments(connection)]
    assert {key: set(rows) for key, rows in found.items()} == {key: {7, 8, 2**31} for key in keys}
    assert sizes == [2 * len(keys), len(keys)]
