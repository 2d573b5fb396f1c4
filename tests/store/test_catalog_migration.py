"""The catalog's step of migration 0002."""

from importlib.resources import files

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import text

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


def write_schema_0001(site):
    insert = text("""
        INSERT INTO cited_works VALUES (
            :id, :work_id, '', :observed_at, :source, :source_id, :title, :subtitle, :authors,
            :year, :venue, :volume, :page, :edition, :doi, :arxiv_id, :stated_dois, :aliases)""")
    with site.database.write() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(files("producer.sql")))
        command.upgrade(config, "0001")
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
