from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from importlib.resources import files

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from producer.errors import StoreError
from producer.store import migrations, schema
from producer.store.catalog.tables import index_buckets
from producer.store.counters import Counter, write_counter
from tests.site import cite, work

pytestmark = pytest.mark.no_schema


def test_migrations_produce_the_declared_schema(site):
    for part in ("catalog", "papers", "notices", "queue"):
        import_module(f"producer.store.{part}.tables")
    assert site.migrate()
    with site.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
    assert not site.migrate()


def test_head_is_the_last_migration():
    assert ScriptDirectory(str(files("producer.sql"))).get_heads() == [migrations.HEAD]


def test_two_commands_may_set_up_one_database_at_once(site):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: site.run("migrate"), range(2)))
    assert [run.returncode for run in runs] == [0, 0]
    site.check()


def test_reading_commands_do_not_set_up_a_database(site):
    with pytest.raises(StoreError, match="run `producer migrate`"):
        site.status()
    assert not (site.database.path and site.database.path.exists())


def test_a_newer_schema_is_refused(site):
    site.migrate()
    with site.database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match="newer producer"):
        site.migrate()


def test_an_index_of_other_keys_is_rebuilt(site):
    title = "Internal waves over a drowned atoll"
    site.load("csl", [work(title)])
    with site.database.write() as connection:
        connection.execute(index_buckets.delete())
        write_counter(connection, Counter.KEYS_VERSION, -1)
    assert site.resolve([cite(title)]).result[0].verdict.status == "verified_exact"
