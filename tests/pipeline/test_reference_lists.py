import json

import pytest

from producer.limits import MAX_REFERENCES_PER_PAPER
from tests.site import bbl, cite, statuses, work

A, B = "2401.00001", "2402.00002"
WAVES = "Internal waves over a drowned atoll"


def line(paper, **fields):
    return {"citing_arxiv_id": paper, **fields}


def test_lines_may_come_in_any_order_as_raw_text_or_fields(site):
    site.load("csl", [work(WAVES)])
    fields = {"title": WAVES, "authors": ["Nora Halvering"], "year": 2019}
    first = site.file([line(A, reference_index=7, raw=cite(WAVES)), line(B, raw="")])
    second = site.file([line(f"arXiv:{A}v2", reference_index="3", **fields)])
    assert site.import_files("references", first, second).stored == 2
    record = site.built(A)
    assert [o["citation"]["reference_index"] for o in record["outbound"]] == [3, 7]
    assert statuses(record) == ["verified_exact"] * 2
    assert statuses(site.built(B)) == ["parse_uncertain"]


def test_lists_imported_before_the_catalog_are_matched_against_it(site):
    site.load_lists({A: [cite(WAVES)]})
    site.load("csl", [work(WAVES)])
    site.refresh()
    assert statuses(site.read(A)) == ["verified_exact"]


def test_importing_a_list_again_changes_nothing(site):
    site.load_lists({A: [cite(WAVES)]})
    record = site.built(A)
    assert site.load_lists({A: [cite(WAVES)]}).stored == 0
    assert site.built(A) == record


@pytest.mark.parametrize("kept", [10, 50])
def test_a_damaged_file_never_shortens_a_stored_list(site, kept):
    site.load_lists({A: [cite(WAVES), cite("Two")]})
    rows = [json.dumps(line(paper, raw=cite(WAVES))) for paper in (B, A, A)]
    content = "\n".join([*rows[:2], rows[2][:kept]]).encode()
    assert "line 3" in site.import_files("references", site.file(content)).problems[0]
    assert [len(site.built(paper)["outbound"]) for paper in (A, B)] == [2, 1]


def test_a_paper_with_a_cut_line_gets_no_record(site):
    rows = [json.dumps(line(paper, raw=cite(WAVES))) for paper in (A, B, B, A)]
    site.import_files("references", site.file("\n".join(rows).encode()[:-20]))
    assert site.refreshed() == {B}


def test_a_bad_paper_is_named_and_the_others_kept(site):
    rows = [line(A, raw="x", reference_index=1)] * 2 + [line(B, raw=cite(WAVES))]
    rows += [line("2403.00003", title="x")] * (MAX_REFERENCES_PER_PAPER + 1)
    result = site.import_files("references", site.file(rows))
    assert result.stored == 1
    assert "line 2: reference_index 1 occurs twice" in result.problems[0]
    assert "past the limit" in result.problems[1]


def test_nul_and_lone_surrogates_break_nothing(site):
    site.load("csl", [work(WAVES)])
    rows = [
        line(A, raw=cite("Internal waves\0 over a drowned \ud83d atoll")),
        line(A, title="A ti\0tle of some \udc00length, with a\nbreak", authors=["N.\n\0Halvering"]),
    ]
    site.load("references", rows)
    assert statuses(site.built(A))[0] == "verified_exact"
    assert site.load("references", rows).stored == 0


def test_a_folder_of_papers_is_loaded_and_a_bad_one_fails_alone(site):
    (folder := site.folder / "papers").mkdir()
    (folder / f"{A}v2.bbl").write_bytes(bbl(cite(WAVES), cite("Two")))
    (folder / f"{B}.pdf").write_bytes(b"%PDF-1.4 cut short")
    result = site.import_files("papers", folder)
    assert (result.stored, result.failed) == (1, 1)
    assert [failure.subject for failure in site.status().failures] == [B]
    (folder / f"{A}v2.bbl").unlink()
    (folder / f"{A}v1.bbl").write_bytes(bbl(cite(WAVES)))
    assert site.import_files("papers", folder).stored == 0
    assert len(site.built(A)["outbound"]) == 2


@pytest.mark.parametrize("together", [False, True])
def test_an_older_version_never_replaces_a_newer_one(site, together):
    lists = {2: [cite(WAVES), cite("Two")], 1: [cite(WAVES)]}
    paths = [site.folder / f"{A}v{version}.bbl" for version in lists]
    for path, entries in zip(paths, lists.values(), strict=True):
        path.write_bytes(bbl(*entries))
    for given in [paths] if together else [[path] for path in paths]:
        site.import_files("papers", *given)
    assert len(site.built(A)["outbound"]) == 2
