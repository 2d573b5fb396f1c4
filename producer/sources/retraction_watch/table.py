"""Finds the rows of a Retraction Watch file, however it was saved."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from producer.errors import InputError
from producer.files import decode_text
from producer.limits import MAX_FILE_BYTES, MAX_LINE_BYTES, MEGABYTE
from resolvers.normalise import squeeze

# In the order of `Row`.
_COLUMNS = (
    "Record ID", "Title", "Journal", "Author", "RetractionDate", "RetractionDOI",
    "OriginalPaperDate", "OriginalPaperDOI", "RetractionNature", "Reason", "OriginalPaperPubMedID",
)  # fmt: skip
_REQUIRED = ("OriginalPaperDOI", "RetractionNature")
_NATURES = frozenset({"retraction", "correction", "expressionofconcern", "reinstatement"})
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 20
_LONGEST_HEADER = 10_000
# "<!DOCTYPE html>", as a sign-in or error page begins.
_MARKUP = re.compile(r"\s*<[!?a-zA-Z]")
_CUT_OFF = "the file is cut off in the row at line {}; download it again"


class Row(NamedTuple):
    """The cells that we read of one row, and the line on which it starts."""

    line: int
    record_id: str
    title: str
    journal: str
    authors: str
    notice_date: str
    notice_doi: str
    paper_date: str
    paper_doi: str
    nature: str
    reasons: str
    pmid: str


class BadRow(NamedTuple):
    """A row whose cells do not fit the header."""

    problem: InputError
    # Empty if the row could be read all the same.
    cells: list[str]
    record_id: str = ""


def read_rows(data: bytes) -> tuple[list[Row], list[BadRow]]:
    """The rows, and those that do not fit the header. Raises if the file as a whole is bad."""
    text = _text(data)
    lines = _lines(text)
    header_line, separator, header = _find_header(lines)
    # Columns that this layout lacks read the blank that is added to each row.
    places = [header.index(name) if name in header else -1 for name in map(squeeze, _COLUMNS)]
    pick, needed = itemgetter(*places), max(places) + 1
    rows, bad_rows = [], []
    widths: list[int] = []
    for line, cells in _cell_rows(lines, separator, header_line):
        widths.append(len(cells))
        padded = [*cells, *[""] * max(needed - len(cells), 1)]
        row = Row(line, *map(str.strip, pick(padded)))
        # Files that were joined repeat the header.
        if squeeze(row.nature) == "retractionnature":
            continue
        fits = len(cells) == len(header) and not _fills_unnamed_column(cells, header)
        if fits and not _has_moved_nature(row, cells):
            rows.append(row)
            continue
        # A stray or lost comma moves the later cells. If the nature is still in its place, so are
        # the DOIs and dates before it.
        is_aligned = len(cells) >= needed and squeeze(row.nature) in _NATURES
        fault = "its cells have moved" if fits else f"{len(cells)} cells under {len(header)} names"
        problem = InputError(f"line {line}: {fault}")
        if not is_aligned:
            bad_rows.append(BadRow(problem, cells, row.record_id))
            continue
        rows.append(row)
        if any(map(str.strip, cells[len(header) :])) or _fills_unnamed_column(cells, header):
            bad_rows.append(BadRow(InputError(f"{problem}; its reasons may be incomplete"), []))
    if widths and widths[-1] < min(widths[:-1], default=len(header)):
        is_data = cells[0].strip().isdigit() or widths[-1] > 2
        if is_data and (widths[-1] < needed or not text.endswith("\n")):
            raise InputError(_CUT_OFF.format(line))
    return rows, bad_rows


def _fills_unnamed_column(cells: list[str], header: list[str]) -> bool:
    """The header ends in a comma, and nothing belongs in the column after it."""
    return not header[-1] and len(cells) >= len(header) and bool(cells[len(header) - 1].strip())


def _has_moved_nature(row: Row, cells: list[str]) -> bool:
    """A spreadsheet pads all rows to one width, so that a moved row fits the header again."""
    if squeeze(row.nature) in _NATURES:
        return False
    return not any(map(str.isalpha, row.nature)) and any(squeeze(c) in _NATURES for c in cells)


def _text(data: bytes) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than {MAX_FILE_BYTES // MEGABYTE} MB")
    if data.startswith(b"PK\x03\x04"):
        raise InputError("this is a workbook or an archive; save the sheet as CSV")
    text = decode_text(data)
    if _MARKUP.match(text):
        raise InputError("this is an HTML page, not the Retraction Watch CSV")
    return text


def _lines(text: str) -> Iterator[str]:
    """One at a time: a StringIO would hold four more bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start = end


def _find_header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    required = set(map(squeeze, _REQUIRED))
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), 1):
        for separator in _SEPARATORS:
            names = [squeeze(name) for name in line[:_LONGEST_HEADER].split(separator)]
            if required <= set(names):
                return number, separator, names
    raise InputError(f"not a Retraction Watch file: no header has {' and '.join(_REQUIRED)}")


def _cell_rows(lines: Iterator[str], separator: str, above: int) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line on which it starts."""
    # The affiliations of a large collaboration pass the default limit.
    csv.field_size_limit(MAX_LINE_BYTES)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = above + reader.line_num + 1
    except csv.Error as error:
        if "end of data" in str(error):
            raise InputError(_CUT_OFF.format(line)) from None
        # A stray quote may have swallowed other rows, and their papers would look clean.
        raise InputError(f"line {line}: the row's quotes are broken ({error})") from None
