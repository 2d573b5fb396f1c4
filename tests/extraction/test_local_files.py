"""A paper as its author keeps it, and the limits on a paper's list."""

import io
import sys
import zipfile
from pathlib import Path

import pytest

from producer.errors import InputError
from producer.extraction import entries
from producer.extraction.documents import Document, SkippedFile, find_documents
from producer.extraction.isolation import ReaderPool
from producer.extraction.text import plain_text
from tests.extraction.helpers import KNUTH, TURING, bbl, document, references, tar

PROJECT = {
    "main.tex": document(r"\input{parts/one}\bibliography{bib/Refs}"),
    "parts/one.tex": r"\cite{b}",
    "bib/Refs.bib": "@book{a, title={Uncited}}\n@book{b, title={Cited}}",
    "figure.pdf": "%PDF-1.4",
}


@pytest.fixture(scope="module")
def read():
    with ReaderPool() as pool:
        yield lambda path, **options: pool.extract(Document(str(path), path, **options))[1]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def titles(found):
    return [reference.title for reference in found.references]


def test_a_folder_its_main_file_and_its_zip_give_one_list(tmp_path, read):
    folder = write(tmp_path / "paper", PROJECT)
    in_folder = {f"paper/{name}": text for name, text in PROJECT.items()}
    for content in (folder, folder / "main.tex", zipped(PROJECT), zipped(in_folder)):
        assert titles(read(content)) == ["Cited"]


def test_the_named_file_is_read_and_not_a_longer_neighbour(tmp_path, read):
    write(tmp_path, PROJECT | {"thesis.tex": document("Words. " * 999 + bbl(k=KNUTH))})
    assert titles(read(tmp_path / "main.tex")) == ["Cited"]


def test_a_database_may_lie_outside_the_folder_but_nothing_else(tmp_path, read):
    tex = document(
        r"\cite{b}\bibliography{../all}" + bbl(k=KNUTH + r"\input{../diary}\input{link}")
    )
    write(
        tmp_path,
        {"paper/main.tex": tex, "all.bib": PROJECT["bib/Refs.bib"], "diary.tex": "Private"},
    )
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "diary.tex")
    found = read(tmp_path / "paper/main.tex")
    assert titles(found)[0] == "Cited"
    assert "Private" not in repr(found)


def test_standard_input(monkeypatch, read):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(KNUTH.encode())))
    assert titles(read(Path("-"))) == ["Literate programming"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.pdf": ""}, "holds no .tex"),
        ({"one/a.tex": document(""), "two/b.tex": document("")}, "several LaTeX projects"),
    ],
)
def test_a_folder_that_is_not_one_paper_is_refused(tmp_path, read, files, cause):
    assert cause in str(read(write(tmp_path, files)))


def test_a_word_file_is_no_overleaf_project():
    with pytest.raises(InputError, match="Word"):
        references(zipped({"[Content_Types].xml": "", "word/document.xml": ""}))


@pytest.mark.parametrize("lines", [4, 99])
@pytest.mark.parametrize("line", [KNUTH, '{"raw": "A reference"}'])
def test_a_papers_list_is_refused_at_the_limit_before_it_is_parsed(monkeypatch, read, line, lines):
    content = f"{line}\n".encode() * lines
    monkeypatch.setattr(entries, "MAX_REFERENCES_PER_PAPER", 3)
    assert len(read(content).references) == lines
    monkeypatch.setattr(plain_text, "parse_references", None)
    assert "3 references" in str(read(content, is_paper=True))


def test_files_in_a_folder_named_by_an_id_are_that_paper(tmp_path, read):
    write(tmp_path / "2309.06180", {"paper.pdf": "", "supplement.pdf": "", "notes.md": ""})
    write(tmp_path / "2309.06181v2", PROJECT | {"main.pdf": ""})
    *skipped, first, second = find_documents([tmp_path])
    assert skipped == [
        SkippedFile(str(tmp_path / "2309.06180" / name)) for name in ("notes.md", "supplement.pdf")
    ]
    assert (first.arxiv_id, first.content.name, first.fallback) == ("2309.06180", "paper.pdf", None)
    assert (second.version, second.fallback.content.name) == (2, "main.pdf")
    assert titles(read(second.content)) == ["Cited"]
    assert list(find_documents([first.content])) == [first]


def test_a_bulk_member_without_a_version_is_dated(tmp_path):
    bulk = tar({"2309.06180.gz": TURING, "2309.06181v2.gz": TURING}, mtime=1_700_000_000)
    (tmp_path / "bulk.tar").write_bytes(bulk)
    assert [found.dated for found in find_documents([tmp_path])] == [1_700_000_000 * 10**6, None]
