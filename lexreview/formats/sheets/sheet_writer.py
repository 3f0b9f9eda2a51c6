"""Writing CSV and xlsx so that text stays text, a row at a time."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any

from lexreview.formats.encoding.markup import UNWRITABLE
from lexreview.formats.records import FormatError

MAX_ROWS = 1_048_576
"""Excel's own limit."""

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

Cell = str | float | None
Rows = Iterable[Sequence[Cell]]
Choices = Mapping[str, Sequence[str]]
"""The columns that get a drop-down list in a workbook."""

# Excel in much of Europe splits a CSV line at semicolons, so a cell may start there too.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?='* *[=+@-])")
_GUARD = re.compile(r"(^|[;\t\r\n])'(?='* *[=+@-])")


def unguarded(cell: str) -> str:
    """A cell of CSV without the apostrophes that kept it from starting a formula."""
    return _GUARD.sub(r"\1", cell)


def write_rows(
    file: IO[bytes], kind: str, header: Sequence[str], rows: Rows, choices: Choices | None = None
) -> None:
    """`kind` is `csv` or `xlsx`."""
    if kind == "xlsx":
        _write_xlsx(file, header, rows, choices or {})
    else:
        _write_csv(file, header, rows)


def write_sheet(
    kind: str, header: Sequence[str], rows: Rows, choices: Choices | None = None
) -> bytes:
    out = io.BytesIO()
    write_rows(out, kind, header, rows, choices)
    return out.getvalue()


def _write_csv(file: IO[bytes], header: Sequence[str], rows: Rows) -> None:
    """With a byte order mark, without which Excel garbles Arabic."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerow(header)
    writer.writerows(
        [_FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )


def _write_xlsx(file: IO[bytes], header: Sequence[str], rows: Rows, choices: Choices) -> None:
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
        if name in choices:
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
    for number, row in enumerate(rows, 2):
        if number > MAX_ROWS:
            raise FormatError(f"a workbook holds at most {MAX_ROWS:,} rows; choose CSV")
        sheet.append([as_text(value) for value in row])
    book.save(file)
