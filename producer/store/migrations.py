"""Bringing the schema up to date, and checking that it is."""

from importlib.resources import files

from sqlalchemy import column, inspect, select, table
lazy from alembic import command
lazy from alembic.config import Config

from producer.errors import StoreError
from producer.store.database import Database

# Spelt out so that an up-to-date database never pays for importing Alembic.
HEAD = "0003"
_VERSION = table("alembic_version", column("version_num"))


def migrate(database: Database) -> bool:
    """Whether anything had to be done."""
    if _revision(database) == HEAD:
        return False
    with database.lock("migrate", wait=True):
        _refuse_newer(database, _revision(database))
        if database.path:
            with database.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        # Only a new connection can change where SQLite sorts.
        database.close()
        with database.write() as connection:
            if database.path:
                # Sorting every citation for a new index would not fit in memory.
                connection.exec_driver_sql("PRAGMA temp_store=FILE")
            config = Config(attributes={"connection": connection})
            location = str(files("producer.sql")).replace("%", "%%")
            config.set_main_option("script_location", location)
            command.upgrade(config, HEAD)
    # Later connections get the usual settings.
    database.close()
    return True


def check_schema(database: Database) -> None:
    revision = _revision(database)
    _refuse_newer(database, revision)
    if revision != HEAD:
        state = "has an older schema" if revision else "is not set up"
        raise StoreError(f"database {database.name} {state}; run `producer migrate`")


def _revision(database: Database) -> str | None:
    if database.path and not database.path.exists():
        return None
    with database.connect() as connection:
        if not inspect(connection).has_table(_VERSION.name):
            return None
        revision: str | None = connection.scalar(select(_VERSION))
        return revision


def _refuse_newer(database: Database, revision: str | None) -> None:
    if revision and revision > HEAD:
        raise StoreError(
            f"database {database.name} has schema {revision}, from a newer producer; upgrade it"
        )
