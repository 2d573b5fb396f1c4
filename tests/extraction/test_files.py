import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from producer import files
from producer.errors import InputError
from producer.files import decode_text, open_input, read_json_lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["Müller", "É", "Gödel – “Über”\nzwei\n"])
def test_text_is_the_same_in_every_encoding(text, encoding):
    assert decode_text(text.replace("\n", "\r\n").encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf8_is_never_read_as_something_else(text):
    assert decode_text(f"H∞ {text}".encode()) == f"H∞ {text}"


def test_one_stray_byte_leaves_the_rest_of_utf8_right():
    data = "Erdős, ".encode() + "Rényi – ".encode("cp1252") + "Łuczak".encode()
    assert decode_text(data) == "Erdős, Rényi – Łuczak"


@given(st.binary())
def test_any_bytes_give_storable_text(data):
    assert b"\0" not in decode_text(data).encode()


def test_gzip_is_told_by_content(tmp_path):
    (tmp_path / "a.txt").write_bytes(gzip.compress(b"one"))
    (tmp_path / "b.gz").write_bytes(b"two")
    with open_input(tmp_path / "a.txt") as first, open_input(tmp_path / "b.gz") as second:
        assert (first.read(), second.read()) == (b"one", b"two")


@pytest.mark.parametrize(
    ("name", "cause"), [("cut", "cut short"), ("absent", "No such file"), (".", "directory")]
)
def test_unreadable_files_name_the_cause(tmp_path, name, cause):
    (tmp_path / "cut").write_bytes(gzip.compress(bytes(range(256)) * 9)[:-20])
    with pytest.raises(InputError, match=cause), open_input(tmp_path / name) as stream:
        stream.read()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_json_lines_keep_their_numbers(encoding):
    stream = io.BytesIO('{"a": "Müller"}\r\n\r\n{"b": NaN}\r\n[1]\r\n{"c"'.encode(encoding))
    first, second, array, broken = read_json_lines(stream)
    assert (first, second) == ((1, {"a": "Müller"}), (3, {"b": None}))
    assert (array[0], str(array[1])) == (4, "not a JSON object")
    assert broken[0] == 5
    assert "not valid JSON" in str(broken[1])
    assert not stream.closed


def test_json_escapes_that_no_database_takes_are_dropped():
    line = rb'{"a": "x\u0000y\ud83d \ud83d\ude00 \\u0000"}'
    assert list(read_json_lines(io.BytesIO(line))) == [(1, {"a": "xy 😀 \\u0000"})]


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_BYTES", 100)
    with pytest.raises(InputError, match="line 2 is longer"):
        list(read_json_lines(io.BytesIO(b"{}\n" + b"x" * 500)))
