"""The main job on real input: the sample catalog, papers and published records."""

import json
import shlex
import subprocess
import sys

import pytest

from tests.site import COMMAND, Site

# On one worker, so that the catalog is loaded once.
pytestmark = pytest.mark.xdist_group("samples")


@pytest.fixture(scope="module")
def site(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    with Site(f"sqlite:///{folder}/a.db", folder) as site:
        site.import_files("arxiv", shared / "catalog/arxiv.jsonl.gz")
        site.import_files("csl", *shared.glob("catalog/*.csl.jsonl.gz"))
        yield site


def test_a_real_bibliography_is_matched_and_counts_as_inbound(site, shared):
    record = site.built("2309.06180", source=shared / "papers/arxiv-2309.06180v1/refs.bbl")
    assert record["reference_resolution"]["state_counts"]["verified_exact"] >= 20
    layer_norm = site.built("1607.06450", source=shared / "papers/arxiv-1607.06450v1/refs.bbl")
    citing = [o["citation"]["citing_paper"]["arxiv_id"] for o in layer_norm["inbound"]]
    assert "2309.06180" in citing


def test_a_backfill_repairs_the_published_records(site, shared):
    paths = sorted(shared.glob("records/*.json"))
    site.import_files("records", *paths)
    site.backfill()
    before = [o for path in paths for o in json.loads(path.read_bytes())["outbound"]]
    after = [o for path in paths for o in site.read(path.stem)["outbound"]]
    assert [o["observation_id"] for o in after] == [o["observation_id"] for o in before]
    verified = [o for o in after if o["resolution"]["status"].startswith("verified")]
    assert len(verified) >= 60
    sources = {o["citation"]["cited_work"]["metadata_source"] for o in verified}
    assert not sources & {"raw_reference", "arxiv_reference"}
    faults = ("No event found", '"1784.360709"', "records/1886904", "jproc.2015.2494218", ": 2034}")
    text = json.dumps(after)
    assert [fault for fault in faults if fault in text] == []
    # The tail of a split reference, whose DOI is that of another paper.
    assert not site.read("2606.05951")["outbound"][31]["citation"]["cited_work"]["doi"]


def score(name, site, shared):
    """The overall figures that the samples' own scorer gives."""
    environment = site.environment | {"PRODUCER_COMMAND": shlex.join(map(str, COMMAND))}
    command = [sys.executable, shared / "score.py", name]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    *by_set, overall = done.stdout.splitlines()
    figures = {line.split()[0]: json.loads(line.partition(" ")[2]) for line in by_set}
    return figures | json.loads(overall)


def test_floors_on_the_labelled_references(site, shared):
    figures = score("matching", site, shared)
    assert figures["precision"] >= 99.5
    assert figures["fabricated_verified"] == 0
    assert figures["with_findings"] <= 3
    assert figures["split"] <= 1
    recall_floors = {"ai-pdf": 98.5, "hepth-latex": 99, "systems-pdf": 99.3, "dblp-scholar": 78}
    low = [name for name, floor in recall_floors.items() if figures[name]["recall"] < floor]
    assert low == []


def test_floors_on_entries_that_cite_several_works(site, shared):
    figures = score("several", site, shared)
    assert figures["recall"] >= 95
    assert figures["recall_with_ids"] >= 99
    assert figures["accused"] <= 1.5


def test_floors_on_corrupted_references(site, shared):
    figures = score("corrupted", site, shared)
    assert figures["detected"] >= 90
    assert figures["f1"] >= 89.3
    assert figures["leaked"] <= 1
    assert figures["valid_with_findings"] <= 3
    assert figures["valid_unconfirmed"] <= 20


def test_every_hard_case_passes(site, shared):
    assert score("cases", site, shared)["passed"] == 100


def test_floors_in_other_fields(site, shared):
    """This comes last, as it adds works that the labels of the other sets do not know."""
    site.import_files("csl", shared / "gold/fields/supplement.csl.jsonl.gz")
    figures = score("fields", site, shared)
    assert figures["precision"] >= 99.8
    assert figures["recall"] >= 98.5
    assert min(figures["astronomy"]["recall"], figures["astronomy-ads"]["recall"]) >= 97
    assert figures["with_findings"] <= 3
    assert figures["split"] <= 1
