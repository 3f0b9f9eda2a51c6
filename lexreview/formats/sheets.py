"""Spreadsheets, as CSV and xlsx: written so that text stays text, read as people save them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from lexreview.formats import containers
from lexreview.formats.markup import UNWRITABLE
from lexreview.formats.records import FormatError
from lexreview.formats.text import unicode_encoding

MAX_SHEET_BYTES = 256 * containers.MB
MAX_ROWS = 1_048_576
"""Excel's own limit."""
MAX_COLUMNS = 64
"""Of a workbook, those to the right are not read."""
HEADER_WITHIN = 50

Cell = str | float | None

# Excel in much of Europe splits a CSV line at semicolons, so a cell may start there too.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?='* *[=+@-])")
_GUARD = re.compile(r"(^|[;\t\r\n])'(?='* *[=+@-])")
# Spaces, and the direction marks that come along when text is copied beside Arabic.
_EDGES = " \t\r\n\xa0\u202f\u200b\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\u061c\ufeff"
_SEPARATORS = ",;\t|"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    """The row's number as a spreadsheet shows it, after the tab's name if there are several."""
    cells: dict[str, str]
    overflows: bool
    """It has text beyond the last named column."""


def write_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    """With a byte order mark, without which Excel garbles Arabic."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(header)
    writer.writerows(
        [_FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    return out.getvalue().encode("utf-8-sig")


def write_xlsx(
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    choices: Mapping[str, Sequence[str]] | None = None,
) -> bytes:
    """`choices` gives columns a drop-down list."""
    # openpyxl takes a third of a second to load, which other work need not pay.
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = openpyxl.Workbook(write_only=True)
    sheet: Any = book.create_sheet("LexReview")
    sheet.freeze_panes = "A2"
    for column, name in enumerate(header, 1):
        letter = get_column_letter(column)
        sheet.column_dimensions[letter].width = 40 if name.endswith(("gloss", "lemmas")) else 20
        if choices and name in choices:
            listed = f'"{",".join(choices[name])}"'
            place = f"{letter}2:{letter}{MAX_ROWS}"
            sheet.data_validations.append(DataValidation("list", formula1=listed, sqref=place))

    def as_text(value: Cell) -> Any:
        if not isinstance(value, str):
            return value
        value = UNWRITABLE.sub("\ufffd", value)
        if not value.startswith(("=", "#", "+", "-", "@")):
            return value or None
        cell = WriteOnlyCell(sheet, value)
        cell.data_type, cell.quotePrefix = "s", True
        return cell

    sheet.append(list(header))
    for row in rows:
        sheet.append([as_text(value) for value in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def write_sheet(
    kind: str,
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    choices: Mapping[str, Sequence[str]] | None = None,
) -> bytes:
    """`kind` is `csv` or `xlsx`."""
    return write_xlsx(header, rows, choices) if kind == "xlsx" else write_csv(header, rows)


def normal_name(text: str) -> str:
    """`Instance Hypernym` and `instance-hypernym` are `instance_hypernym`."""
    words = unicodedata.normalize("NFKC", text).strip(" .:").casefold()
    return re.sub(r"[\s_-]+", "_", words)


def read_sheet(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows that are not blank, under the first row that names the `required` columns."""
    try:
        containers.check_size(path.stat().st_size, MAX_SHEET_BYTES)
        data = path.read_bytes()
    except OSError as error:
        raise FormatError(error.strerror or str(error)) from error
    if data.startswith(_OLD_EXCEL):
        raise FormatError("this is an old or password-protected Excel file; save it as .xlsx")
    tables = _xlsx_tables(data) if data.startswith(b"PK\x03") else _csv_tables(data, required)
    headed = {name: table for name, table in tables.items() if _header_at(table, required) >= 0}
    if not headed:
        raise FormatError(_what_is_missing(tables.values(), required))
    return [
        row
        for name, table in headed.items()
        for row in _rows(table, required, optional, f"{name}!" if len(headed) > 1 else "")
    ]


def _names(cells: Sequence[str]) -> list[str]:
    return [normal_name(cell.strip(_EDGES)) for cell in cells]


def _header_at(table: Iterable[Sequence[str]], required: Sequence[str]) -> int:
    rows = enumerate(islice(table, HEADER_WITHIN))
    return next((at for at, cells in rows if set(required) <= set(_names(cells))), -1)


def _what_is_missing(tables: Iterable[list[list[str]]], required: Sequence[str]) -> str:
    rows = (set(_names(cells)) for table in tables for cells in table[:HEADER_WITHIN])
    missing = min(
        ([name for name in required if name not in row] for row in rows), key=len, default=required
    )
    return f"no header row names the column {', '.join(missing)}"


def _rows(
    table: list[list[str]], required: Sequence[str], optional: Sequence[str], tab: str
) -> Iterator[Row]:
    at = _header_at(table, required)
    names = _names(table[at])
    columns = {name: names.index(name) for name in (*required, *optional) if name in names}
    if twice := next((name for name in columns if names.count(name) > 1), None):
        raise FormatError(f"row {tab}{at + 1}: two columns are called {twice}")
    width = max(column for column, name in enumerate(names, 1) if name)
    blank = dict.fromkeys((*required, *optional), "")
    for number, cells in enumerate(table[at + 1 :], at + 2):
        found = {name: cells[i].strip(_EDGES) for name, i in columns.items() if i < len(cells)}
        values = blank | found
        is_header_again = all(normal_name(values[name]) == name for name in required)
        if any(values.values()) and not is_header_again:
            yield Row(f"{tab}{number}", values, any(cell.strip() for cell in cells[width:]))


def _limited(rows: Iterable[list[str]], before: int = 0) -> Iterator[list[str]]:
    for number, row in enumerate(rows, before + 1):
        if number > MAX_ROWS:
            raise FormatError(f"it has more than the limit of {MAX_ROWS:,} rows")
        yield row


def _csv_tables(data: bytes, required: Sequence[str]) -> dict[str, list[list[str]]]:
    # Excel's plain "CSV" is in a code page. Ids and verdicts survive that, and the caller
    # refuses a row in which a cell that it needs did not.
    text = data.decode(unicode_encoding(data), "replace")
    first_lines = list(islice(io.StringIO(text[:65536], newline=""), HEADER_WITHIN))

    def names_found(separator: str) -> int:
        rows = csv.reader(first_lines, delimiter=separator, skipinitialspace=True)
        return max((len(set(required) & set(_names(row))) for row in rows), default=0)

    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=max(_SEPARATORS, key=names_found),
        skipinitialspace=True,
        strict=True,
    )
    table: list[list[str]] = []
    try:
        for row in _limited(reader):
            table.append([_GUARD.sub(r"\1", cell) if "'" in cell else cell for cell in row])
    except csv.Error as error:
        cause = f"a quotation mark is astray, or a cell is too long ({error})"
        raise FormatError(f"row {len(table) + 1}: {cause}") from None
    return {"": table}


def _xlsx_tables(data: bytes) -> dict[str, list[list[str]]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            containers.check_zip(archive, len(data))
            warnings.simplefilter("ignore")  # about styles and extensions, which go unread
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            tables: dict[str, list[list[str]]] = {}
            for sheet in book.worksheets:
                before = sum(map(len, tables.values()))
                tables[sheet.title] = list(_limited(_xlsx_rows(sheet), before))
            return tables
    except FormatError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part raises
        cause = str(error).partition("\n")[0]
        message = f"not a readable .xlsx workbook; save it as .xlsx or CSV ({cause})"
        raise FormatError(message) from error


def _xlsx_rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs write a size smaller than the sheet
    for row in sheet.iter_rows(values_only=True, max_col=MAX_COLUMNS):
        is_blank = row.count(None) == len(row)  # A stray cell far down makes a million of these.
        cells = [] if is_blank else ["" if value is None else str(value) for value in row]
        while cells and not cells[-1]:
            cells.pop()
        yield cells
