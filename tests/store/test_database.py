import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Timer

import pytest

from producer.errors import InputError
from producer.store import database
from producer.store.counters import Counter, write_counter
from tests.site import Site, work


def test_overlapping_readers_cannot_make_the_log_grow_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "MAX_LOG_BYTES", 1)
    with Site(f"sqlite:///{tmp_path}/a.db", tmp_path) as site:
        site.migrate()
        reader = site.database.engine.connect()
        reader.exec_driver_sql("BEGIN")
        reader.exec_driver_sql("SELECT * FROM papers").all()
        Timer(0.2, reader.close).start()
        site.load("csl", [work("Internal waves over a drowned atoll")])
        assert Path(f"{site.database.path}-wal").stat().st_size == 0


def test_a_value_that_postgresql_refuses_is_the_inputs_fault(postgresql_server, tmp_path):
    with Site(postgresql_server.new_database(), tmp_path) as site:
        site.migrate()
        with pytest.raises(InputError, match="out of range"), site.database.write() as connection:
            write_counter(connection, Counter.KEYS_VERSION, 2**70)


def test_a_long_series_of_transactions_lets_another_writer_in(site, monkeypatch):
    monkeypatch.setattr(database, "_SECONDS_BETWEEN_PAUSES", 0.3)
    site.migrate()
    other = database.Database(site.database.address)

    def write_once():
        with other.write():
            pass

    with ThreadPoolExecutor() as pool:
        with site.database.write():
            waiting = pool.submit(write_once)
        for _ in range(100):
            if waiting.done():
                break
            with site.database.write():
                time.sleep(0.1)
        assert waiting.done()
    other.close()
