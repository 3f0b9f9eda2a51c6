import csv
import io
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexreview.formats.records import FormatError
from lexreview.formats.sheets import sheet_reader, sheet_writer

COLUMNS = ("source", "verdict")
CLEAN = "source,gloss,verdict\nn-1,كلب,accept\nN-2,Köter,reject\n"
FORMULAS = ["=1+1", "+1", "-ism", "@SUM(A1)", " =1", "\t=1", "a;=1"]


def read(content):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sheet")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(sheet_reader.read_sheet(path, COLUMNS))


def workbook(**tabs):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for name, text in tabs.items():
        tab = book.create_sheet(name)
        for row in csv.reader(io.StringIO(text)):
            tab.append(row)
    book.save(out)
    return out.getvalue()


def zipped(name):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(name, CLEAN)
    return out.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1256", "replace"),
        "Arabic, week 3; checked\n\n" + CLEAN.replace("\n", "\n,,\n"),
        CLEAN.replace("source,gloss,verdict", "SOURCE,Gloss,Verdict"),
        "verdict,,source\naccept,,\u200fn-1\nverdict,,source\nreject,,N-2\xa0",
        workbook(notes="Read me", week="A title\n\n" + CLEAN),
    ],
    ids=range(11),
)
def test_a_sheet_saved_another_way_reads_the_same(data):
    assert [row.cells for row in read(data)] == [
        {"source": "n-1", "verdict": "accept"},
        {"source": "N-2", "verdict": "reject"},
    ]


def test_a_row_is_named_as_the_spreadsheet_shows_it():
    assert [row.place for row in read('Title\n\nsource,verdict\n"a\nb",x\n\nc,y')] == ["4", "6"]
    assert [row.place for row in read(workbook(a=CLEAN, b=CLEAN))] == ["a!2", "a!3", "b!2", "b!3"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("source;gloss\na;b", "no header row names the column verdict$"),
        ("", "no header row names the column source, verdict"),
        ("source,verdict,Verdict\n", "row 1: two columns are called verdict"),
        (CLEAN.replace("كلب", '"open'), "row 2: a quotation mark is astray"),
        (workbook(a=CLEAN)[:900], "not a readable .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0 old", "save it as .xlsx"),
        (b"\x00\x01\x02" * 99_999, "this is a binary file"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "this is a PNG image"),
        (b"%PDF-1.7\nsource,verdict", "this is a PDF document"),
        ('<?xml version="1.0"?>\n<LexicalResource/>', "this is an XML or HTML file"),
        (zipped("word/document.xml"), "this is a Word document"),
        (zipped("week.csv"), "this is a zip archive"),
        (CLEAN + "a," * 600_000, "a line of over a million"),
    ],
    ids=range(13),
)
def test_an_unusable_sheet_is_refused_with_the_cause(data, message):
    with pytest.raises(FormatError, match=message):
        read(data)


def test_a_sheet_of_too_many_rows_is_refused(monkeypatch):
    monkeypatch.setattr(sheet_reader, "MAX_ROWS", 2)
    with pytest.raises(FormatError, match="limit of 2 rows"):
        read(CLEAN)


@pytest.mark.parametrize("separator", ",;")
def test_no_csv_cell_starts_a_formula_whichever_separator_excel_assumes(separator):
    data = sheet_writer.write_sheet("csv", ["text"], [[text] for text in FORMULAS])
    assert data.startswith(b"\xef\xbb\xbf")
    rows = csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


def test_xlsx_cells_are_text_and_the_verdict_has_a_list():
    rows = [[text, 0.5] for text in [*FORMULAS, "#N/A", "كَلْب"]]
    data = sheet_writer.write_sheet("xlsx", COLUMNS, rows, {"verdict": ["accept", "reject"]})
    tab = openpyxl.load_workbook(io.BytesIO(data)).active
    assert [[cell.value for cell in row] for row in tab.iter_rows(min_row=2)] == rows
    assert {cell.data_type for cell in tab["A"]} == {"s"}
    assert tab.data_validations.dataValidation[0].formula1 == '"accept,reject"'


CELL = st.text(st.sampled_from("=+-@';,\"\n\t aكö"), min_size=1).filter(lambda x: x == x.strip())


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(st.sampled_from(["csv", "xlsx"]), st.lists(st.tuples(CELL, CELL)))
def test_any_text_survives_being_written_and_read(kind, rows):
    data = sheet_writer.write_sheet(kind, COLUMNS, rows)
    assert [tuple(row.cells.values()) for row in read(data)] == rows


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_sheet_is_small_by_its_rows(kind):
    data = sheet_writer.write_sheet(kind, COLUMNS, [["a", "b"]] * 10)
    assert [sheet_reader.is_small(io.BytesIO(data), most) for most in (9, 10)] == [False, True]
