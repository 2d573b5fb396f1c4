"""Any history ends in the records that a fresh store writes from the final inputs.

HISTORIES=1000 makes a long trial of it, and FIRST_HISTORY=N starts at one that failed.
"""

import json
import os
import shutil
from contextlib import contextmanager

import pytest

from producer.store.bulk import insert_rows
from producer.store.schema import metadata
from tests.fake_services import FakeServices
from tests.operations.corpus import written
from tests.pipeline.histories import World

HISTORIES = int(os.environ.get("HISTORIES", "20"))
FIRST = int(os.environ.get("FIRST_HISTORY", "0"))
STEPS = 20


def records(site):
    assert site.backfill().failed_papers == site.refresh().failed_papers == {}
    assert site.status().pending["to_backfill"] == 0
    return dict(leaves({paper: json.loads(content) for paper, content in written(site).items()}))


def leaves(value, path=""):
    """Each value of a JSON document under its path, so that a failure names the field."""
    if value and isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, f"{path}/{key}")
    else:
        yield path, value


@contextmanager
def emptied_afterwards(site):
    """Puts the database back as it was, which is far quicker than setting a new one up."""
    tables = metadata.sorted_tables
    with site.database.read() as connection:
        before = {table: connection.execute(table.select()).all() for table in tables}
    yield
    with site.database.write() as connection:
        for table in reversed(tables):
            connection.execute(table.delete())
        for table in tables:
            insert_rows(connection, table, [tuple(row) for row in before[table]])
    shutil.rmtree(site.settings.output_dir, ignore_errors=True)


def differences(seed, site, fresh):
    with FakeServices() as fake:
        world = World(seed, site, fake)
        world.import_list()
        world.play(STEPS)
        world.replay_into(fresh)
    ours, expected = records(site), records(fresh)
    found = [
        f"{path}: {ours.get(path)!r}, but fresh {expected.get(path)!r}"
        for path in sorted(ours | expected)
        if ours.get(path, ...) != expected.get(path, ...)
    ]
    return found and [f"history {seed}: {', '.join(world.steps)}", *found[:5]]


def test_any_history_ends_as_a_fresh_store_does(open_site):
    site, fresh = open_site(), open_site()
    found = []
    for number in range(FIRST, FIRST + HISTORIES):
        with emptied_afterwards(site), emptied_afterwards(fresh):
            # Each database plays histories of its own.
            found += differences(f"{number} on {site.database.engine.name}", site, fresh)
    if found:
        pytest.fail("\n".join(found), pytrace=False)
