"""A store that release 0.1.0 really wrote, taken from the history, opens whole."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.installation import RELEASE, unpack_release
from tests.conftest import need
from tests.site import AS_OF, notice_of, statuses

pytestmark = pytest.mark.no_schema

ROOT = Path(__file__).parents[2]
OWN, IMPORTED = "2401.00001", "2301.00001"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """Runs Python with the release's source in place of ours."""
    found = subprocess.run(["git", "cat-file", "-e", RELEASE], cwd=ROOT, capture_output=True)
    need(found.returncode == 0, "the history of the repository")
    folder = unpack_release(tmp_path_factory.mktemp("release"))
    shutil.copy(Path(__file__).with_name("written_by_0_1_0.py"), folder)

    def run(*arguments, env=os.environ):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def records(site, papers):
    return {paper: site.record(paper, AS_OF).decode() for paper in papers}


def test_the_upgrade_survives_a_kill_loses_nothing_and_a_backfill_completes_it(site, release):
    samples = sorted((ROOT.parent / "shared").glob("records/*.json"))
    before = json.loads(
        release("written_by_0_1_0.py", site.settings.database_url, site.folder, *samples)
    )
    assert len(before) == 4 + len(samples)

    signalled = ROOT / "tests" / "operations" / "signalled.py"
    killed = subprocess.run(
        [sys.executable, signalled, "SIGKILL", "60", "migrate"], env=site.environment
    )
    assert killed.returncode == -signal.SIGKILL
    assert json.loads(release("-m", "producer", "status", "--json", env=site.environment))[
        "records"
    ]

    assert site.migrate()
    assert records(site, before) == before
    site.refresh(everything=True)
    assert records(site, before) == before

    assert site.status().pending["to_backfill"] >= len(before)
    assert site.backfill().failed_papers == {}
    assert site.status().pending["to_backfill"] == 0
    old, new = json.loads(before[OWN]), site.read(OWN)
    assert statuses(new)[:7] == statuses(old)[:7]
    assert (statuses(old)[7], statuses(new)[7]) == ("unresolved", "verified_fuzzy")
    assert [o["citation"]["reference_index"] for o in new["outbound"]][-2:] == [9, 9]
    assert [o["observation_id"] for o in new["outbound"]][:9] == [
        o["observation_id"] for o in old["outbound"]
    ]
    for index in (1, 2, 3):
        assert notice_of(new, index)["events"] == notice_of(old, index)["events"] != []

    for paper, title in (("2402.00002", "On lattices"), ("2403.00003", "Notes on Hecke rings")):
        assert site.read(paper)["outbound"][0]["citation"]["cited_work"]["title"] == title
    imported = site.read(IMPORTED)
    assert imported["coverage"][2]["denominator"] == 135
    assert notice_of(imported, 1)["events"]
