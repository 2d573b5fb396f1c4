"""A seeded sample of the fault campaign, and a proof that the campaign can fail."""

import random

import pytest

from producer.sources.http.tally import FeedTally
from tests.sources.fault_campaign import CITED, SCENARIOS, open_campaign

TRIALS_PER_SCENARIO = 4


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_no_fault_gives_a_false_clean_and_all_converge(scenario):
    with open_campaign(scenario) as campaign:
        # A sync alone cannot see what only a look-up shows.
        unseen = {"title", "openalex"} if scenario.endswith("sync") else set()
        ended = [has_ended for _, has_ended in campaign.expected[: len(CITED)]]
        assert ended == [cited.evidence not in unseen for cited in CITED]
        for trial in random.Random(0).sample(campaign.trials, TRIALS_PER_SCENARIO):
            assert campaign.run(trial) == [], trial


def test_the_campaign_catches_a_feed_that_is_not_counted(monkeypatch):
    monkeypatch.setattr(FeedTally, "check_complete", lambda tally: None)
    with open_campaign("later-sync") as campaign:
        trial = next(
            t for t in campaign.trials if (t.service, t.fault) == ("crossref", "short_page")
        )
        kinds = {problem.partition(":")[0] for problem in campaign.run(trial)}
    assert "false clean" in kinds


def test_the_answer_to_an_earlier_request_is_not_taken_for_a_list_of_notices():
    with open_campaign("build") as campaign:
        stale = [t for t in campaign.trials if (t.service, t.fault) == ("crossref", "stale_page")]
        lasting = [trial for trial in stale if trial.duration == "from here on"]
        assert lasting
        for trial in lasting:
            assert campaign.run(trial) == [], trial
