import pytest

from producer.errors import InputError
from producer.extraction import documents
from producer.extraction.documents import SkippedFile
from tests.extraction.helpers import tar


def find_documents(paths):
    return [
        found for found in documents.find_documents(paths) if not isinstance(found, SkippedFile)
    ]


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"")


@pytest.mark.parametrize(
    ("name", "arxiv_id", "version"),
    [
        ("2309.06180v1.pdf", "2309.06180", 1),
        ("deep/er/arXiv-2309.06180v12.tar.gz", "2309.06180", 12),
        ("0704.0001", "0704.0001", None),
        ("2309.06180 (1).PDF", "2309.06180", None),
        ("hep-th9901001.gz", "hep-th/9901001", None),
        ("hep-th_9901001v2.tar.gz", "hep-th/9901001", 2),
        ("hep-th/9901001.pdf", "hep-th/9901001", None),
        ("hep-th/pdf/9901/9901001v3.pdf", "hep-th/9901001", 3),
        ("arXiv-math.GT0309136v1.gz", "math/0309136", 1),
    ],
)
def test_names(tmp_path, name, arxiv_id, version):
    touch(tmp_path, name, "README.md", "2399.00001.pdf", "2309.06181.png", "._2309.06182.pdf")
    for path in (tmp_path, tmp_path / name):
        (found,) = find_documents([path])
        assert found[1:5] == (tmp_path / name, arxiv_id, version, None)


def test_the_newest_source_comes_first_and_its_pdf_second(tmp_path):
    touch(tmp_path, "2309.06180v9.gz", "pdf/2309.06180v10.pdf", "src/2309.06180v10.tar.gz")
    (found,) = find_documents([tmp_path])
    assert found.name.endswith("v10.tar.gz")
    assert found.fallback.name.endswith("v10.pdf")
    assert found.fallback.fallback is None


def test_bulk_files_are_read_in_memory_up_to_any_damage(tmp_path):
    bulk = tar(
        {"9901/hep-th9901001.gz": b"one", "9901/log": b"", "9901/math9901002.pdf": b"2" * 999}
    )
    (tmp_path / "whole.tar").write_bytes(bulk)
    found = list(find_documents([tmp_path]))
    assert [paper.arxiv_id for paper in found] == ["hep-th/9901001", "math/9901002"]
    assert found[0].content == b"one"
    for length in (1024 + 100, 2500):
        (tmp_path / "cut.tar").write_bytes(bulk[:length])
        first, error = find_documents([tmp_path / "cut.tar"])
        assert first.content == b"one"
        assert "cut short" in str(error)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "no such file"), ("paper.pdf", "not named by"), (".", "no file is named")],
)
def test_a_path_that_gives_no_paper_is_an_error(tmp_path, name, cause):
    touch(tmp_path, "paper.pdf")
    (error,) = find_documents([tmp_path / name])
    assert isinstance(error, InputError)
    assert cause in str(error)
