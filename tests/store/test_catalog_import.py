"""`import` of catalogs: folders and archives, large files, damage, and going on after a kill."""

import bz2
import gzip
import io
import json
import os
import tarfile
import zipfile

import pytest

from producer.pipeline.importing.catalog import loading, parts
from producer.store.catalog.lookup import read_works
from resolvers.model.work import Work
from tests.site import Site, cite, preprint, work


@pytest.fixture
def lite(tmp_path):
    """One database will do where only the reading of files is tested."""
    with Site(f"sqlite:///{tmp_path}/site.db", tmp_path / "site") as site:
        yield site


@pytest.fixture
def small_parts(monkeypatch):
    """Cut every file of some length into parts, and commit after each part."""
    monkeypatch.setattr(parts, "WORKS_PER_PART", 2)
    monkeypatch.setattr(parts, "_MOST_BYTES_WHOLE", 400)
    monkeypatch.setattr(parts, "BLOCK_BYTES", 600)
    monkeypatch.setattr(loading, "_WORKS_PER_COMMIT", 1)


def item(number, title=None):
    return {"DOI": f"10.5555/{number}", "title": [title or f"Tides, part {number}"]}


def lines(*items):
    return "".join(json.dumps(each) + "\n" for each in items).encode()


def titles(site, numbers):
    ids = [Work("", "", None, doi=f"10.5555/{number}").work_id for number in numbers]
    with site.database.read() as connection:
        held = read_works(connection, ids)
    return [held[id_].title if id_ in held else None for id_ in ids]


def as_tar(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def as_zip(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def as_folder(site, files):
    for name, content in files.items():
        path = site.folder / "download" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return site.folder / "download"


DOWNLOAD = {
    "data/2.json.gz": gzip.compress(json.dumps({"items": [item(0), item(1)]}, indent=1).encode()),
    "data/10.jsonl.gz": gzip.compress(lines(item(1, "Corrected"), item(2))),
    "data/manifest.json": b'{"files": []}',
    "data/._2.json.gz": b"\0\5",
    "README.txt": b"Hello",
}
PACKERS = {
    "folder": as_folder,
    "tar": lambda site, files: site.file(as_tar(files), ".tar"),
    "tar.gz": lambda site, files: site.file(gzip.compress(as_tar(files)), ".download"),
    "zip": lambda site, files: site.file(as_zip(files), ".zip"),
    "zip in a folder": lambda site, files: as_folder(site, {"archive.zip": as_zip(files)}),
}


@pytest.mark.parametrize("packing", PACKERS)
def test_a_download_is_read_as_it_came(lite, packing):
    result = lite.import_files("crossref", PACKERS[packing](lite, DOWNLOAD))
    assert (result.read, result.stored, result.problems) == (4, 3, [])
    assert titles(lite, range(3)) == ["Tides, part 0", "Corrected", "Tides, part 2"]
    [remark] = result.remarks
    assert "skipped 2" in remark and "README.txt" in remark


@pytest.mark.parametrize(
    ("kind", "name", "content"),
    [
        ("arxiv", "snapshot.json", lines(preprint("1901.00007", "Tides"))),
        ("csl", "library.json", json.dumps([work("Tides")]).encode()),
        ("openalex", "date=2026-01-01/part_0.gz", gzip.compress(lines({"id": "W1", "title": "T"}))),
        ("dblp", "dblp.xml", b'<dblp><article key="a"><title>Tides</title></article></dblp>'),
    ],
)
def test_every_kind_comes_in_folders_and_archives(lite, kind, name, content):
    paths = [pack(lite, {name: content}) for pack in (as_folder, PACKERS["zip"], PACKERS["tar"])]
    result = lite.import_files(kind, *paths)
    assert (result.read, result.stored, result.problems) == (3, 1, [])


@pytest.mark.parametrize(
    ("content", "read", "cause"),
    [
        (as_tar({"0.json": lines(item(0)), "1.json": lines(item(1))})[:1100], 1, "cut short"),
        (as_zip({"0.json": lines(item(0))})[:-30], 0, "cut short"),
        (as_zip({"notes.txt": b""}), 0, "only notes.txt"),
        (bz2.compress(lines(item(0))), 0, "bzip2"),
        (gzip.compress(lines(item(0)))[:12], 0, "cut short"),
    ],
    ids=["tar", "zip", "no catalog", "bzip2", "gzip"],
)
def test_an_unreadable_file_is_named_and_the_next_is_read(lite, content, read, cause):
    bad = lite.file(content)
    result = lite.import_files("crossref", bad, lite.folder / "absent", lite.file([item(9)]))
    assert (result.read, result.failed) == (read + 1, 2)
    assert str(bad) in result.problems[0] and cause in result.problems[0]
    assert "absent: No such file" in result.problems[1]


def test_linked_folders_are_read_once(lite):
    folder = as_folder(lite, {"a/0.json": lines(item(0))})
    (folder / "a/up").symlink_to(folder)
    assert lite.import_files("crossref", folder).read == 1


def test_an_empty_file_or_folder_is_reported(lite):
    (lite.folder / "empty").mkdir()
    result = lite.import_files("csl", lite.folder / "empty", lite.file(b""))
    assert "empty holds no .json" in result.problems[0]
    assert "holds no works" in result.remarks[0]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_in_parts_keeps_its_order_and_line_numbers(lite, small_parts, pack):
    content = lines(*map(item, range(200))) + b"{broken\n" + lines(item(0, "Corrected")).strip()
    result = lite.import_files("crossref", lite.file(pack(content)))
    assert (result.read, result.failed) == (201, 1)
    assert "line 201:" in result.problems[0]
    assert titles(lite, [0, 199]) == ["Corrected", "Tides, part 199"]


@pytest.mark.parametrize("spell", [lines, lambda *items: json.dumps(items).encode()])
def test_what_came_before_the_damage_is_kept(lite, small_parts, spell):
    items = [item(number) | {"abstract": os.urandom(4000).hex()} for number in range(100)]
    content = gzip.compress(spell(*items), compresslevel=1)
    result = lite.import_files("crossref", lite.file(content[: len(content) * 3 // 4]))
    assert result.failed == 1 and "cut short" in result.problems[0]
    assert 25 < result.read == result.stored < 100


def test_a_pipe_is_read(lite):
    done = lite.run("import", "crossref", "/dev/stdin", input=lines(item(0), item(1)).decode())
    assert (done.returncode, done.stderr) == (0, "")
    assert all(titles(lite, range(2)))


def test_workers_give_the_result_of_one_process(site, small_parts, monkeypatch):
    monkeypatch.setattr(loading, "_BYTES_WORTH_A_POOL", 0)
    site.configure(workers=2)
    papers = [preprint("1901.00007", f"Internal waves over {n} drowned atolls") for n in range(30)]
    assert site.load("arxiv", papers).read == 30
    [answer] = site.resolve([cite(papers[-1]["title"])]).result
    assert answer.verdict.work.title == papers[-1]["title"]
    assert site.cited_paper("1901.00007")["paper"]["title"] == papers[-1]["title"]


@pytest.fixture
def kill(small_parts, monkeypatch):
    """`kill(site, number, *paths)` interrupts an import inside the commit of that work."""

    def run(site, number, *paths):
        store = loading._store

        def store_until(connection, batch, progress):
            stored = store(connection, batch, progress)
            if any(f"10.5555/{number}" in each[1] for part in batch for each in part.works):
                raise KeyboardInterrupt
            return stored

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(loading, "_store", store_until)
            site.import_files("crossref", *paths)

    return run


def test_a_killed_import_goes_on_and_still_reports_its_failures(site, kill):
    paths = [site.file(lines(item(0)) + b"{broken\n"), site.file([item(1)]), site.file([item(2)])]
    kill(site, 2, *paths)
    result = site.import_files("crossref", *paths)
    assert (result.read, result.failed) == (1, 1)
    assert "line 2" in result.problems[0] and "interrupted" in result.remarks[0]
    assert all(titles(site, range(3)))
    assert site.import_files("crossref", *paths).read == 3


@pytest.mark.parametrize("packing", ["one file", "tar", "tar.gz", "zip"])
def test_a_killed_import_goes_on_inside_a_file(lite, kill, packing):
    files = {f"{n}.jsonl": lines(*map(item, range(n * 40, n * 40 + 40))) for n in range(3)}
    one_file = packing == "one file"
    path = lite.file(b"".join(files.values())) if one_file else PACKERS[packing](lite, files)
    kill(lite, 70, path)
    missing = titles(lite, range(120)).count(None)
    assert 50 <= missing < 80
    assert lite.import_files("crossref", path).read == missing
    assert all(titles(lite, range(120)))


def test_a_changed_file_is_read_again_with_those_after_it(lite, kill):
    paths = [lite.file([item(number)]) for number in range(4)]
    kill(lite, 3, *paths)
    paths[1].write_bytes(lines(item(1, "Changed"), item(2, "Replaced by the next file")))
    assert lite.import_files("crossref", *paths).read == 4
    assert titles(lite, [1, 2]) == ["Changed", "Tides, part 2"]


@pytest.mark.parametrize(("between", "read"), [(item(0, "Another title"), 2), (item(7), 1)])
def test_a_finished_file_is_read_again_only_if_entries_were_replaced(site, kill, between, read):
    paths = [site.file([item(number)]) for number in range(2)]
    kill(site, 1, *paths)
    site.load("crossref", [between])
    assert site.import_files("crossref", *paths).read == read
    assert titles(site, [0]) == ["Tides, part 0"]
