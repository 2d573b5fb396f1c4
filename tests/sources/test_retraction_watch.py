import csv
import io
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from producer.errors import InputError
from producer.sources.retraction_watch.events import read_retraction_watch
from tests.fake_services import RETRACTION_WATCH_HEADER, retraction_watch_csv

ROW = {
    "Title": 'Tides, "waves" and lakes',
    "Author": "Ada van Quill;Łucja Şen;",
    "Journal": "Lake Letters",
    "Institution": "One;\nTwo",
    "OriginalPaperDate": "11/23/2019 0:00",
    "OriginalPaperDOI": "10.5555/ABC;2-X",
    "RetractionDate": "3/4/2024 0:00",
    "RetractionDOI": "10.5555/Notice",
    "Reason": "+Error in Data;+Retract and Replace;",
}


def excerpt(*rows):
    return retraction_watch_csv(rows, whole=False)


def read(*rows):
    return read_retraction_watch(excerpt(*rows))


CLEAN = excerpt(ROW, ROW | {"OriginalPaperDOI": "10.5555/b", "Notes": "See the notice"})


def resaved(change=lambda cells: cells, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(map(change, csv.reader(io.StringIO(CLEAN.decode()))))
    return out.getvalue().encode()


def respelled(notice, paper):
    return CLEAN.replace(b"3/4/2024 0:00", notice).replace(b"11/23/2019 0:00", paper)


def test_a_row_gives_an_event_and_a_work():
    file = read(ROW)
    doi, reason = "10.5555/abc;2-x", "Error in Data; Retract and Replace"
    assert [event[:7] for event in file.events] == [
        (doi, "retraction_watch", "900000", "retraction", "2024-03-04", "10.5555/notice", reason)
    ]
    [work] = file.works
    assert (work.title, work.authors) == (ROW["Title"], ("van Quill, Ada", "Şen, Łucja"))
    assert (work.doi, work.year, work.venue) == (doi, 2019, "Lake Letters")
    assert file[2:6] == (1, [], False, datetime(2024, 3, 4, tzinfo=UTC))


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + CLEAN,
        CLEAN.decode().encode("utf-16"),
        CLEAN.replace(b"\n", b"\r"),
        CLEAN.rstrip(),
        CLEAN + b"," * 20 + b"\n\n",
        CLEAN.replace(b"900000", b"900000.0"),
        b"sep=;\n" + resaved(delimiter=";"),
        b"Retraction Watch export\n\n" + CLEAN,
        resaved(delimiter="\t", quoting=csv.QUOTE_ALL),
        resaved(lambda cells: cells[:-1]),
        resaved(lambda cells: cells[::-1]),
        CLEAN.replace(RETRACTION_WATCH_HEADER.encode(), RETRACTION_WATCH_HEADER.lower().encode()),
        respelled(b"04/03/2024 00:00", b"23/11/2019 00:00"),
        respelled(b"4.3.24", b"23.11.19"),
        respelled(b"3/4/24 12:00 AM", b"11/23/19 12:00 AM"),
        respelled(b"2024-03-04T00:00:00", b"2019/11/23"),
        respelled(b"4-Mar-24", b'"November 23, 2019"'),
        respelled(b"45355", b"43792.0"),
    ],
    ids=range(18),
)
def test_a_resaved_file_reads_the_same(data):
    assert read_retraction_watch(data) == read_retraction_watch(CLEAN)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<!DOCTYPE html><html>Sign in</html>", "HTML"),
        (b"", "no header"),
        (b"PK\x03\x04", "save the sheet as CSV"),
        (excerpt(), "no usable row"),
        (respelled(b"04/03/2024", b"05/11/2019"), "day or the month first"),
        (respelled(b"14/03/2024", b"11/23/2019"), "some dates have the day first"),
        (CLEAN.replace(b'"One', b'"One"x', 1), "line 2: the row's quotes"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_retraction_watch(data)


def test_a_byte_that_is_not_utf_8_loses_no_row():
    file = read_retraction_watch(CLEAN.replace(b"One;", b"On\xe9;", 1))
    assert file.events == read_retraction_watch(CLEAN).events
    assert [work.title for work in file.works] == [ROW["Title"]] * 2


def test_a_file_cut_anywhere_inside_its_last_row_is_refused():
    for end in range(CLEAN.index(b"899999") + 1, len(CLEAN) - 1):
        with pytest.raises(InputError, match="cut off"):
            read_retraction_watch(CLEAN[:end])


def test_the_publishers_own_spelling_has_the_month_first():
    assert read(ROW | {"OriginalPaperDate": ""}).events[0].date == "2024-03-04"


@pytest.mark.parametrize("placeholder", ["", "unavailable", "Unavailable", "0"])
def test_rows_without_a_doi_are_never_joined_on_it(placeholder):
    row = ROW | {"OriginalPaperDOI": placeholder, "RetractionDOI": placeholder}
    file = read(row | {"RetractionNature": "Correction"}, row, row | {"Title": "Another paper"})
    other, paper = file.works
    assert [e.subject for e in file.events] == [other.work_id, paper.work_id, paper.work_id]
    assert {paper.doi, *(event.notice_doi for event in file.events)} == {None}


def test_natures():
    natures = ["Expression of concern", "Correction", "Reinstatement", "Something new"]
    events = read(*(ROW | {"RetractionNature": nature} for nature in reversed(natures))).events
    types = ["expression_of_concern", "correction", "reinstatement", "other"]
    assert [event.type for event in events] == types
    assert events[-1].reason.startswith("Something new")


def test_an_arxiv_doi_stands_for_the_paper():
    file = read(ROW | {"OriginalPaperDOI": "10.48550/arXiv.2106.91408"})
    assert file.events[0].subject == file.works[0].arxiv_id == "2106.91408"


def test_bad_rows_are_reported_and_a_bad_date_loses_no_event():
    data = excerpt({"Reason": "x"}, ROW | {"RetractionDate": "2/30/2024 0:00"}, ROW)
    file = read_retraction_watch(data.replace(b"\n", b"\n7,short\n", 1))
    assert [event.date for event in file.events] == ["2024-03-04", None]
    assert [str(error)[:6] for error in file.bad_rows] == ["line 2", "line 3", "line 4"]


@pytest.mark.parametrize("cell", ["9500320", "9500320.0", '"9,500,320"'])
def test_a_pmid_is_kept_with_its_paper(cell):
    data = excerpt(ROW | {"OriginalPaperPubMedID": "PMID"}, ROW | {"OriginalPaperPubMedID": "0"})
    file = read_retraction_watch(data.replace(b"PMID", cell.encode()))
    assert [work.pmid for work in file.works] == ["9500320"]
    assert file.pmids == {("9500320", "10.5555/abc;2-x")}


@pytest.mark.parametrize("last_cells", [["", ""], ["Yes", "A note"]])
def test_a_stray_or_lost_comma_never_gives_a_wrong_event(last_cells):
    cells = ["7", "Tides", *[""] * 8, "3/4/2024 0:00", "10.5555/notice", "0", "1/1/2019 0:00"]
    cells += ["10.5555/paper", "0", "Retraction", "Error in Data;", *last_cells, ""]
    line = ",".join(cells)
    strays = [line[:at] + "," + line[at:] for at in range(1, len(line))]
    losses = [line[:at] + line[at + 1 :] for at in range(len(line)) if line[at] == ","]
    for damaged in strays + losses:
        file = read_retraction_watch(CLEAN.replace(b"\n", f"\n{damaged}\n".encode(), 1))
        claims = {(e.subject, e.type) for e in file.events if not e.origin.startswith(("8", "9"))}
        if claims:
            assert claims == {("10.5555/paper", "retraction")}, damaged
        else:
            assert len(file.bad_rows) == 1
            assert file.unreadable.has_unnamed or file.unreadable.record_ids == {"7"}


def test_a_future_date_does_not_date_the_file():
    assert read(ROW, ROW | {"RetractionDate": "1/1/2999 0:00"}).data_date.year == 2024


def test_only_a_file_of_full_length_is_whole():
    file = read_retraction_watch(retraction_watch_csv([ROW]))
    assert (file.is_whole, file.rows, len(file.works)) == (True, 50_000, 1)


@given(st.integers(0, len(CLEAN)), st.binary(max_size=8))
def test_damage_gives_storable_text_or_an_input_error(place, junk):
    with suppress(InputError):
        file = read_retraction_watch(CLEAN[:place] + junk + CLEAN[place + 1 :])
        texts = [v for entry in (*file.events, *file.works) for v in entry if isinstance(v, str)]
        assert b"\0" not in "".join(texts).encode()


@pytest.mark.parametrize(
    ("name", "rows"),
    [("rows-2026-layout", 9), ("rows-2024-layout-a", 20), ("rows-2024-layout-b", 6)],
)
def test_recorded_layouts(sample, name, rows):
    file = read_retraction_watch(sample(f"retraction-watch/{name}.csv"))
    assert (file.rows, len(file.works), file.bad_rows, file.is_whole) == (rows, rows, [], False)
    assert all(e.date and e.subject == e.subject.lower() for e in file.events)
    assert all(work.authors and work.year and work.doi for work in file.works)
