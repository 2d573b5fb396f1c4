import itertools
import os
import select
import subprocess
import sys

import pytest

from producer.extraction import isolation
from producer.extraction.documents import Document
from producer.extraction.isolation import extract_each
from tests.extraction.helpers import KNUTH, bbl, source

PAPER = source({"paper.tex": bbl(a=KNUTH)})
# The real worker, with a reader that misbehaves on demand. The hang is in C and holds the GIL.
FAULTY_WORKER = """
import os, re, sys
from producer.extraction import reading, worker

read = reading.extract_references

def misbehave(data, name, is_paper):
    if name == "hang":
        print("hanging", file=sys.stderr, flush=True)
        re.match("(a+)+b", "a" * 99)
    if name == "crash":
        os.abort()
    if name == "memory":
        bytearray(worker.MAX_MEMORY_BYTES)
    if name == "bug":
        raise KeyError(name)
    print("noise")
    return read(data, name, is_paper)

reading.extract_references = misbehave
worker.serve(int(sys.argv[1]))
"""
UNGUARDED_SCRIPT = f"""
import sys
from producer.extraction import isolation

isolation.WORKER_COMMAND = (sys.executable, "-c", {FAULTY_WORKER!r})
list(isolation.extract_each([isolation.Document("hang", {PAPER!r})]))
"""


@pytest.fixture
def started(monkeypatch):
    """The child processes that the test starts."""
    processes, start = [], subprocess.Popen

    def record(*arguments, **options):
        processes.append(start(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", record)
    return processes


@pytest.mark.parametrize("workers", [1, 2])
def test_each_fault_fails_one_paper(monkeypatch, started, workers):
    monkeypatch.setattr(isolation, "WORKER_COMMAND", (sys.executable, "-c", FAULTY_WORKER))
    monkeypatch.setattr(isolation, "MAX_SECONDS_PER_PAPER", 3)
    names = ["hang", "first", "crash", "memory", "bug", "last"]
    results = list(extract_each((Document(name, PAPER) for name in names), workers))
    assert [document.name for document, _ in results] == names
    hang, first, crash, memory, bug, last = (outcome for _, outcome in results)
    assert first.references[0].raw == last.references[0].raw == KNUTH
    assert "limit of 3 seconds" in str(hang)
    assert "crashed" in str(crash)
    assert "more memory" in str(memory)
    assert "KeyError" in str(bug)
    assert None not in [process.returncode for process in started]


def test_the_fallback_is_read_when_the_source_has_no_list(tmp_path):
    good, absent = Document("good", PAPER), Document("absent", tmp_path / "absent")
    documents = [Document("empty", b"", fallback=other) for other in (good, absent)]
    (used, found), (_, error) = extract_each(documents)
    assert (used, len(found.references)) == (good, 1)
    assert str(error) == "the file is empty; absent: No such file or directory"


def test_text_needs_no_child(started):
    ((_, found),) = extract_each([Document("list.txt", KNUTH.encode())])
    assert (len(found.references), started) == (1, [])


def test_an_endless_stream_is_read_lazily_and_can_be_left(started):
    results = extract_each(itertools.repeat(Document("paper", PAPER)), workers=2)
    assert len(list(itertools.islice(results, 40))) == 40
    results.close()
    assert [process.returncode is not None for process in started] == [True, True]


def test_a_stuck_child_dies_with_its_parent(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"], stderr=subprocess.PIPE
    ) as parent:
        assert parent.stderr.readline() == b"hanging\n"
        parent.kill()
        # The child shares the pipe, which therefore ends only when the child does.
        assert select.select([parent.stderr], [], [], 20)[0]
        assert os.read(parent.stderr.fileno(), 1) == b""
