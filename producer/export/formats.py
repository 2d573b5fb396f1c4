"""CSV, JSON Lines and Parquet. Workers encode batches of rows, and one process writes them."""

from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import orjson
lazy import pyarrow
lazy from pyarrow import parquet

from producer.errors import UsageError
from producer.export.rows import COLUMNS, LISTS, NUMBERS, ExportRow

# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_STARTS = "=+-@\t\r"
_FREE_TEXT = ("key", "printed", "title", "note")


class Format(NamedTuple):
    encode: Callable[[list[ExportRow]], Any]
    write: Callable[[Iterable[Any], BinaryIO], None]


def format_of(path: Path) -> Format:
    suffix = path.suffix.lower()
    if suffix not in _FORMATS:
        raise UsageError(f"{path}: the name must end in one of {', '.join(_FORMATS)}")
    if suffix == ".parquet" and not find_spec("pyarrow"):
        raise UsageError("Parquet needs the parquet extra: pip install '.[parquet]'")
    return _FORMATS[suffix]


def _encode_csv(rows: list[ExportRow]) -> bytes:
    """A column at a time. `csv.writer` weighs each character, and takes three times as long."""
    columns = map(_csv_cells, COLUMNS, zip(*rows, strict=True), strict=bool(rows))
    lines = map(",".join, zip(*columns, strict=True))
    return "\r\n".join([*lines, ""]).encode()


def _csv_cells(name: str, values: Sequence[Any]) -> list[str]:
    if name in NUMBERS:
        return ["" if number is None else str(number) for number in values]
    if name in _FREE_TEXT:
        values = [f"'{text}" if text and text[0] in _FORMULA_STARTS else text for text in values]
    return ['"' + text.replace('"', '""') + '"' if text else "" for text in values]


def _write_csv(batches: Iterable[bytes], file: BinaryIO) -> None:
    file.write(f"{','.join(COLUMNS)}\r\n".encode())
    file.writelines(batches)


def _encode_json_lines(rows: list[ExportRow]) -> bytes:
    lines = bytearray()
    for row in rows:
        fields = dict(zip(COLUMNS, row, strict=True))
        for name in LISTS:
            fields[name] = orjson.Fragment(text) if (text := fields[name]) else ()
        lines += orjson.dumps(fields, option=orjson.OPT_APPEND_NEWLINE)
    return bytes(lines)


def _write_json_lines(batches: Iterable[bytes], file: BinaryIO) -> None:
    file.writelines(batches)


def _parquet_schema() -> Any:
    return pyarrow.schema(
        (name, pyarrow.int32() if name in NUMBERS else pyarrow.string()) for name in COLUMNS
    )


def _encode_parquet(rows: list[ExportRow]) -> Any:
    columns = list(zip(*rows, strict=True)) or [()] * len(COLUMNS)
    return pyarrow.table(columns, schema=_parquet_schema())


def _write_parquet(tables: Iterable[Any], file: BinaryIO) -> None:
    with parquet.ParquetWriter(file, _parquet_schema()) as writer:
        for table in tables:
            if table.num_rows:
                writer.write_table(table)


_FORMATS = {
    ".csv": Format(_encode_csv, _write_csv),
    ".jsonl": Format(_encode_json_lines, _write_json_lines),
    ".parquet": Format(_encode_parquet, _write_parquet),
}
