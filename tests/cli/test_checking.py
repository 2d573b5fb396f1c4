"""`resolve` as an author or a CI job uses it, and what `build` and `explain` print."""

import json

import pytest
from lxml import html

from tests.fake_services import retraction_watch_csv
from tests.pages.corpus import JAYS, KELP, MOSS, WAVES, article, texts
from tests.site import cite, work

PAPER = "2401.00001"
UNKNOWN = "A manual that no catalog has heard of"


def entry(key, title, year=2019, **fields):
    fields = {"author": "Halvering, Nora", "title": title, "year": year} | fields
    return f"@article{{{key}, {', '.join(f'{k} = {{{v}}}' for k, v in fields.items())}}}\n"


ENTRIES = {
    "fine": entry("fine", WAVES),
    "unknown": entry("unknown", UNKNOWN),
    "late": entry("late", KELP, 2009, doi="10.5555/kelp"),
    "mended": entry("mended", MOSS),
    "gone": entry("gone", JAYS),
    "mixed": entry(
        "mixed", "Volcanic ash in lake cores", 2001, author="Ox, P.", doi="10.5555/jays"
    ),
}


@pytest.fixture
def bib(site):
    """Loads the catalog, and gives a function that writes a .bib of the named entries."""
    titles = {"waves": WAVES, "jays": JAYS, "moss": MOSS, "kelp": KELP}
    site.load("csl", [work(title, f"10.5555/{name}") for name, title in titles.items()])
    rows = [
        {"OriginalPaperDOI": "10.5555/jays"},
        {"OriginalPaperDOI": "10.5555/moss", "RetractionNature": "Correction"},
    ]
    site.load("retraction-watch", retraction_watch_csv(rows, whole=False))
    return lambda *keys: site.file("".join(ENTRIES[key] for key in keys).encode(), ".bib")


def test_what_needs_attention_comes_first_and_is_named_by_key(run, bib):
    code, out, err = run("resolve", bib(*ENTRIES))
    assert (code, err) == (0, "")
    in_order = sorted(ENTRIES, key=lambda key: out.index(f"[{key}]"))
    assert in_order == ["gone", "mixed", "mended", "late", "unknown", "fine"]
    assert "RETRACTED: #5 [gone]" in out
    assert "WARNING: The entry prints the identifier of a work that is retracted" in out
    assert "year: printed 2009 found 2019" in " ".join(out.split())
    assert "The catalog has no work like it. Not looked up at Crossref" in out


@pytest.mark.parametrize(
    ("kinds", "failing"),
    [
        ("retracted", {"gone", "mixed"}),
        ("findings", {"late", "mixed"}),
        ("unresolved", {"unknown", "mixed"}),
        ("Retracted, findings", {"gone", "late", "mixed"}),
    ],
)
def test_fail_on(run, bib, kinds, failing):
    codes = {key: run("resolve", bib(key), "--fail-on", kinds)[0] for key in ENTRIES}
    assert codes == {key: int(key in failing) for key in ENTRIES}


def test_a_check_that_is_missing_or_stale_fails_on_unchecked_and_shows_its_date(run, site, bib):
    arguments = "resolve", bib("fine"), "--fail-on", "unchecked"
    code, out, err = run(*arguments)
    assert "[not checked]" in out
    assert (code, err) == (1, "error: --fail-on unchecked: 1 reference\n")
    site.load("retraction-watch", retraction_watch_csv([{"OriginalPaperDOI": "10.5555/jays"}]))
    code, out, _ = run(*arguments)
    assert (code, "Checked as of 2024-03-14: STALE" in out) == (1, True)
    site.configure(receipt_max_age_days=36500)
    code, out, _ = run(*arguments)
    assert (code, out.endswith("Checked as of 2024-03-14\n")) == (0, True)


def test_several_files_are_told_apart_and_a_bad_one_stops_nothing(run, bib):
    first, second = bib("fine", "late"), bib("mixed")
    code, out, err = run("resolve", "--json", first, "missing.bib", second)
    lines = [json.loads(line) for line in out.splitlines()]
    assert (code, err.count("missing.bib")) == (1, 1)
    places = [(line["file"], line["key"]) for line in lines]
    assert places == [(str(first), "fine"), (str(first), "late"), (str(second), "mixed")]
    assert lines[1]["findings"] == [{"field": "year", "printed": "2009", "found": "2019"}]
    assert lines[2]["warnings"][0]["subject"] == "10.5555/jays"
    assert f"{second} #1 [mixed]" in run("resolve", first, second)[1]


def test_standard_input(site, bib):
    done = site.run("resolve", "-", "--fail-on", "retracted", input=ENTRIES["gone"])
    assert (done.returncode, "RETRACTED: #1 [gone]" in done.stdout) == (1, True)


def test_the_report_is_one_file_that_says_what_it_did_not_check(run, site, bib):
    report = site.folder / "new folder" / "report.html"
    assert run("resolve", bib(*ENTRIES), bib("fine"), "missing.bib", "--html", report)[0] == 1
    content = report.read_bytes()
    page = html.fromstring(content)
    assert all(
        link.startswith(("#", "https://doi.org/", "data:")) for *_, link, _ in page.iterlinks()
    )
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in page.xpath("//@href") if link.startswith("#")} <= set(ids)
    keys = [text.split()[-1] for text in texts(content, "//*[@class='key']")]
    assert keys == ["gone", "mixed", "mended", "late", "unknown", "fine", "fine"]
    assert "missing.bib was not checked" in texts(content, "//main")[0]


def test_the_report_never_replaces_a_bibliography(run, bib):
    first = bib("fine")
    code, _, err = run("resolve", "--html", first, bib("gone"))
    assert (code, "would replace" in err, first.read_text()) == (2, True, ENTRIES["fine"])


def test_a_report_that_cannot_be_written_loses_no_result(run, bib):
    code, out, err = run("resolve", bib("gone"), "--html", "/dev/null/report.html")
    assert (code, "RETRACTED" in out, "cannot write the report" in err) == (1, True, True)


def test_a_source_that_is_down_is_not_taken_for_not_found(run, site, fake):
    file = site.file(cite(UNKNOWN).encode(), ".txt")
    fake.retraction_watch = retraction_watch_csv([], whole=False)
    fake.down = {"crossref"}
    assert "Crossref could not be asked" in run("resolve", file)[1]
    assert "1 could not be looked up" in run("build", PAPER, "--from", file)[1]
    assert "Crossref could not be asked" in run("explain", PAPER, 1)[1]
    fake.down = set()
    assert json.loads(run("resolve", "--json", file)[1])["lookup"]["outcome"] == "not_found"


def test_further_works_and_an_operators_note_are_printed(run, site):
    journal, authors = "Nuclear Physics B", [("Halvering", "Nora"), ("Ostrander", "Paul")]
    loops = article("Loops", "10.5555/loops", journal, "360", "145", 1991, authors[0])
    knots = article("RETRACTED: Knots", "10.5555/knots", journal, "361", "17", 1991, authors[1])
    site.load("csl", [loops, knots])
    raw = "N. Halvering, Nucl. Phys. B 360, 145 (1991); P. Ostrander, Nucl. Phys. B 361, 17 (1991)."
    file = site.file([{"raw": raw}])
    [further] = json.loads(run("resolve", "--json", file)[1])["further_works"]
    assert (further["work"]["doi"], further["standing"]) == ("10.5555/knots", "retracted")
    assert "RETRACTED: #1b" in run("resolve", file)[1]
    assert "RETRACTED: #1b" in run("build", PAPER, "--from", file)[1]
    site.override(PAPER, 1, None, note="A lecture, not the article")
    assert "A lecture, not the article" in run("build", PAPER)[1]
    first, second = run("explain", PAPER, 1)[1].split("Work 2 of 2")
    assert "operator's note: A lecture, not the article" in first
    assert "RETRACTED" in second
