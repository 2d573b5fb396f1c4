"""`import papers`, from the files to the record."""

import pytest

from tests.extraction.helpers import KNUTH, SHANNON, TURING, bbl, document, source, tar

PAPER = "2401.00001"
ONE_ENTRY = source({"main.tex": document(bbl(a=KNUTH))})
TWO_ENTRIES = source({"main.tex": document(bbl(a=SHANNON, b=TURING))})


@pytest.mark.parametrize("together", [True, False])
def test_an_older_version_does_not_replace_a_newer(site, tmp_path, together):
    newer, older = tmp_path / "newer.tar", tmp_path / "older.tar"
    newer.write_bytes(tar({f"{PAPER}v2.gz": TWO_ENTRIES}))
    older.write_bytes(tar({f"{PAPER}v1.gz": ONE_ENTRY}))
    for files in [[newer, older]] if together else [[newer], [older]]:
        assert site.import_files("papers", *files).failed == 0
    assert len(site.built(PAPER)["outbound"]) == 2


def test_a_papers_other_file_is_tried_and_skipped_files_are_counted(site, tmp_path):
    folder = tmp_path / "papers" / PAPER
    folder.mkdir(parents=True)
    (folder / "source.tar.gz").write_bytes(source({"main.tex": document("No list.")}))
    (folder / "refs.bbl").write_text(bbl(a=KNUTH))
    (folder / "figures.tar.gz").write_bytes(source({"a.png": "A figure"}))
    result = site.import_files("papers", folder.parent)
    assert (result.stored, result.failed) == (1, 0)
    assert "skipped 1 file" in result.remarks[0]
    assert len(site.built(PAPER)["outbound"]) == 1
