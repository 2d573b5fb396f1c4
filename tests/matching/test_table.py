"""The net under the rules: no verdict and no threshold changes unnoticed."""

import json
from hashlib import sha256

import pytest

from resolvers.matching import thresholds
from resolvers.matching.compare.venue import compare_venues
from resolvers.resolve import RULES_VERSION, Reason
from tests.matching.table import outcome, read_rows, step_of

ROWS = read_rows()
THRESHOLDS = [name for name in vars(thresholds) if name.isupper()]
# For each version of the rules: how many rows the table had, and the digest of their verdicts.
# Add a line for a new version, and change none. Rows added at the end need no new version.
RELEASED = {3: (389, "b0a33fe090fad84e"), 4: (391, "357f69350a75fe8e")}


def test_every_row_gets_its_verdict():
    actual = [(row["about"], outcome(row)) for row in ROWS]
    assert actual == [(row["about"], row["expect"]) for row in ROWS]


def test_a_changed_verdict_needs_a_new_version_of_the_rules():
    """Otherwise `backfill` would leave the stored verdicts as they are."""
    count, digest = RELEASED[RULES_VERSION]
    verdicts = json.dumps([row["expect"] for row in ROWS[:count]], sort_keys=True)
    assert sha256(verdicts.encode()).hexdigest()[:16] == digest, "raise RULES_VERSION"


def test_every_reason_has_a_row():
    # A verdict never has this reason: only a candidate that lost to another does.
    assert {row["expect"]["reason"] for row in ROWS} == set(Reason) - {Reason.OUTRANKED}


@pytest.mark.parametrize("direction", ["lowered", "raised"])
@pytest.mark.parametrize("name", THRESHOLDS)
def test_moving_a_threshold_changes_a_verdict(name, direction):
    rows = [row for row in ROWS if row.get("edge") == [name, direction]]
    step = step_of(name) if direction == "raised" else -step_of(name)
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(thresholds, name, getattr(thresholds, name) + step)
            compare_venues.cache_clear()
            assert any(outcome(row) != row["expect"] for row in rows)
    finally:
        compare_venues.cache_clear()
