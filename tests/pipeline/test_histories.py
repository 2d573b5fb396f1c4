"""Any history ends in the records that a fresh store writes from the final inputs.

HISTORIES=2000 makes a long trial of it.
"""

import json
import os

import pytest

from tests.fake_services import FakeServices
from tests.operations.corpus import written
from tests.pipeline.histories import World

HISTORIES = int(os.environ.get("HISTORIES", "10"))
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


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_a_history_ends_as_a_fresh_store_does(open_site, seed):
    site, fresh = open_site(), open_site()
    with FakeServices() as fake:
        # Each database plays histories of its own.
        world = World(f"{seed} {bool(site.database.path)}", site, fake)
        world.import_list()
        world.play(STEPS)
        world.replay_into(fresh)
    ours, expected = records(site), records(fresh)
    differences = [
        f"{path}: {ours.get(path)!r}, but fresh {expected.get(path)!r}"
        for path in sorted(ours | expected)
        if ours.get(path, ...) != expected.get(path, ...)
    ]
    if differences:
        pytest.fail("\n".join([*differences[:10], ", ".join(world.steps)]), pytrace=False)
