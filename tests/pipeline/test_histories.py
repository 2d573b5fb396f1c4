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
    return {paper: json.loads(content) for paper, content in written(site).items()}


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_a_history_ends_as_a_fresh_store_does(open_site, seed):
    site, fresh = open_site(), open_site()
    with FakeServices() as fake:
        # Each database plays histories of its own.
        world = World(f"{seed} {bool(site.database.path)}", site, fake)
        world.import_list()
        world.play(STEPS)
        world.replay_into(fresh)
    assert records(site) == records(fresh), world.steps
