import json
import subprocess
import sys
from importlib.metadata import version

import pytest
from typer.main import get_command

from producer import cli
from tests.fake_services import SERVICES, retraction_watch_csv
from tests.postgresql import free_port
from tests.site import bbl, cite, work

PAPER = "2401.00001"
WAVES = "Internal waves over a drowned atoll"
JAYS = "Seed caching by jays along a burn edge"


@pytest.fixture
def paper(site):
    site.load("csl", [work(WAVES, "10.5555/waves", id="w1"), work(JAYS, "10.5555/jays")])
    rows = [
        {"OriginalPaperDOI": "10.5555/waves", "RetractionNature": "Correction"},
        {"OriginalPaperDOI": "10.5555/jays"},
    ]
    site.load("retraction-watch", retraction_watch_csv(rows, whole=False))
    return site.file(bbl(cite(WAVES), cite(JAYS), cite("A work that nobody has heard of")), ".bbl")


@pytest.mark.parametrize("name", get_command(cli.app).commands)
def test_every_command_has_an_example(run, name):
    assert f"Example: producer {name}" in run(name, "--help")[1]


def test_build_puts_retractions_first_and_verify_passes(run, site, paper):
    code, out, err = run("build", PAPER, "--from", paper)
    assert (code, err) == (0, "")
    assert out.index("RETRACTED: #2") < out.index("corrected: #1") < out.index("References: 3")
    assert run("verify", site.path(PAPER))[0] == 0
    site.path(PAPER).write_bytes(site.path(PAPER).read_bytes().replace(b"2019", b"2020"))
    code, _, err = run("verify", site.path(PAPER))
    assert code == 1
    assert "outbound[0].observation_digest" in err


def test_stdout_carries_the_record_alone(run, site, paper):
    _, out, _ = run("build", PAPER, "--from", paper, "--as-of", "2026-08-10T12:58:00Z", "--stdout")
    assert not site.path(PAPER).exists()
    site.built(PAPER, source=paper)
    assert json.loads(out)["thesis"] == site.read(PAPER)["thesis"]
    _, out, _ = run("build", PAPER, "--as-of", "2026-08-10T12:58:00Z", "--stdout")
    assert out.encode() == site.path(PAPER).read_bytes()


def test_extract_and_resolve_print_the_documented_fields(run, site, paper):
    code, out, err = run("extract", "--json", "missing.pdf", paper)
    fields = {"raw", "title", "authors", "year", "doi", "arxiv_id", "linked_doi", "linked_arxiv_id"}
    fields |= {"key", "venue", "volume", "page", "kind", "pmid", "further_works"}
    lines = [json.loads(line) for line in out.splitlines()]
    assert (code, err.count("missing.pdf")) == (1, 1)
    assert set(lines[0]) == fields | {"file", "reference_index"}
    assert [line["reference_index"] for line in lines] == [1, 2, 3]

    code, out, _ = run("resolve", "--json", site.file([*lines, {"raw": ""}]))
    first, _, unknown, empty = map(json.loads, out.splitlines())
    verdict = {"status", "resolver_source", "reason", "standing_notice", "work"}
    evidence = {"findings", "unconfirmed", "lookup", "explanation", "standing", "check", "warnings"}
    assert set(first) == fields | verdict | evidence
    assert (first["work"]["source_id"], first["work"]["doi"]) == ("w1", "10.5555/waves")
    assert (code, unknown["work"], empty["status"]) == (0, None, "parse_uncertain")


def test_explain_shows_the_candidates(run, paper):
    run("build", PAPER, "--from", paper)
    assert "10.5555/waves" in run("explain", PAPER, 1)[1].partition("Candidates: 1")[2]
    assert "run from 1 to 3" in run("explain", PAPER, 9)[2]


def test_refresh_is_quiet_but_for_new_retractions(run, site, paper):
    site.load_lists({PAPER: [cite(JAYS)]})
    assert run("refresh") == (
        0,
        f"Newly retracted: 10.5555/jays  {JAYS}\n  cited by arXiv:{PAPER} #1\n",
        "",
    )
    assert run("refresh", "--all") == (0, "", "")
    assert json.loads(run("refresh", "--log-json")[2])["event"] == "refresh_done"


def test_a_source_that_is_down_fails_refresh_and_the_health_check(run, site, fake):
    assert run("refresh")[0] == run("status", "--check")[0] == 0
    fake.down = {"crossref"}
    code, _, err = run("refresh")
    assert (code, err.count("\n"), "crossref" in err) == (1, 1, True)
    code, out, _ = run("status", "--check", "--json")
    assert (code, json.loads(out)["failures"][0]["subject"]) == (1, "crossref")
    assert run("status")[0] == 0


def test_a_dry_run_prints_the_matrix(run, site):
    site.load_lists({PAPER: [cite(JAYS)]})
    site.refresh()
    site.load("csl", [work(JAYS)])
    lines = run("backfill", "--dry-run")[1].splitlines()
    assert (lines[1].split()[-1], lines[2].split()) == ("verified_exact", ["unresolved", "1"])
    assert JAYS in lines[4]


def test_without_network_build_points_to_the_demo(run, site):
    closed = f"http://127.0.0.1:{free_port()}"
    site.configure(offline=False, paced=False, **{f"{name}_url": closed for name in SERVICES})
    code, out, err = run("build", PAPER)
    assert (code, out) == (1, "")
    assert "producer demo" in err


def test_text_from_papers_cannot_drive_the_terminal(run, site):
    lines = site.file([{"raw": cite("A title \x1b[2J\x9b31m with \u202e escapes")}])
    assert not set(run("resolve", lines)[1]) & set("\x1b\x9b\u202e")


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (("build", PAPER, "--as-of", "yesterday"), 2, "is not a time"),
        (("build", PAPER, "2401.00002", "--from", "a.pdf"), 2, "exactly one id"),
        (("build", "1784.360709"), 1, "not an arXiv id"),
        (("import", "pubmed", "a"), 2, "pubmed"),
        (("import", "csl", "missing.json"), 1, "No such file"),
        (("sync", "pubmed"), 2, "unknown source"),
        (("migrate", "--database-url", "mysql://a:s3cret@b/c"), 2, "must look like"),
        (("migrate", "--database-url", "postgresql://a:s3cret@127.0.0.1:1/c"), 1, "a:***@"),
        (("migrate", "--database-url", "sqlite:////dev/null/a.db"), 1, "/dev/null/a.db"),
        (("serve",), 1, "producer migrate"),
        (("resolve", "a.bib", "--fail-on", "retraction"), 2, "choose from retracted"),
        (("resolve", "a.bib", "--fail-on", ""), 2, "choose from retracted"),
        (("resolve", "a.bib", "--html", "."), 2, "needs a file's name"),
        (("resolve", "missing.bib"), 1, "missing.bib"),
    ],
)
def test_a_mistake_gets_a_message(run, arguments, code, said):
    result = run(*arguments)
    assert result[0] == code
    assert said in result[2]
    assert "s3cret" not in result[2]


def test_version(run):
    assert run("--version") == (0, f"producer {version('producer')}\n", "")


def test_help_loads_no_heavy_library(site):
    loaded = "import sys, producer.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", loaded], text=True).split()
    assert not {"sqlalchemy", "pydantic", "jinja2", "httpx", "resolvers"} & set(modules)


def test_serve_after_the_demo_points_to_the_demo(run):
    command = run("demo")[1].partition("To browse it:")[2].splitlines()[0].strip()
    code, _, err = run("serve")
    assert (code, command in err, "migrate" in err) == (1, True, False)


def test_a_closed_stdout_gets_a_message(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        assert "standard output is closed" in run("demo")[0]


def test_the_demo_keeps_to_a_database_of_its_own(run, site):
    code, out, _ = run("demo")
    assert code == 0
    assert "RETRACTED: #1" in out
    assert not site.database.path.exists()
    assert not site.path("2606.05951").exists()
    site.configure(output_dir=site.settings.output_dir / "producer-demo")
    record = site.read("2606.05951")
    assert record["reference_resolution"]["state_counts"]["verified_exact"] >= 20
    assert "No event found" not in json.dumps(record)
    real_paper, _, example = out.partition("2. An example")
    assert "differ" not in real_paper
    for label in ("Page:", "Report:"):
        page = (site.folder / example.partition(label)[2].split()[0]).read_text()
        assert "<mark>2012</mark>" in page
        assert "Retracted" in page
    assert run("demo", "--output-dir", site.settings.output_dir.parent)[1] == out
