"""Reading CSV and xlsx as people save them, a row at a time."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Any

from lexreview.formats.encoding import containers
from lexreview.formats.encoding.decoding import unicode_encoding
from lexreview.formats.records import FormatError
from lexreview.formats.sheets.sheet_writer import MAX_ROWS, unguarded

MAX_SHEET_BYTES = 256 * containers.MB
MAX_COLUMNS = 64
"""Of a workbook, those to the right are not read."""
LONGEST_LINE = containers.MB
HEADER_WITHIN = 50
SMALL_BYTES = 8 * containers.MB

# Spaces, and the direction marks that come along when text is copied beside Arabic.
EDGES = " \t\r\n\xa0\u202f\u200b\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069\u061c\ufeff"
_SEPARATORS = ",;\t|"
_HEAD_BYTES = 4096
_ZIP = b"PK\x03"
_OTHER_FILES = {
    rb"\x89PNG\r\n": "a PNG image",
    rb"\xff\xd8\xff": "a JPEG image",
    rb"GIF8[79]a": "a GIF image",
    rb"%PDF-": "a PDF document",
    rb"\x1f\x8b|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": "an archive",
    rb"(\xef\xbb\xbf)?\s*<(\?xml|!(?i:doctype)|html)": "an XML or HTML file",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    rb"PK\x03(?s:.){27}mimetypeapplication/vnd\.oasis": "an OpenDocument file",
}
_CONTROL = re.compile("[\0-\x08\x0e-\x19]")


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    """The row's number as a spreadsheet shows it, after the tab's name if there are several."""
    cells: dict[str, str]
    overflows: bool
    """It has text beyond the last named column."""
    is_unicode: bool
    """It was saved in a form that can hold any letter."""


@dataclass(frozen=True)
class _Table:
    name: str
    top: list[list[str]]
    """The rows among which the header must be."""
    rest: Iterator[list[str]]
    is_unicode: bool


def normal_name(text: str) -> str:
    """`Instance Hypernym` and `instance-hypernym` are `instance_hypernym`."""
    words = unicodedata.normalize("NFKC", text).strip(" .:").casefold()
    return re.sub(r"[\s_-]+", "_", words)


def is_small(file: IO[bytes], most_rows: int) -> bool:
    """Judged without parsing it. A damaged workbook is small, since it is soon refused."""
    data = file.read(SMALL_BYTES + 1)
    if len(data) > SMALL_BYTES or not data.startswith(_ZIP):
        return len(data) <= SMALL_BYTES and max(map(data.count, b"\r\n")) <= most_rows + 1
    try:
        with zipfile.ZipFile(file) as archive:
            containers.check_zip(archive, len(data))
            if sum(part.file_size for part in archive.infolist()) > SMALL_BYTES:
                return False
            parts = (archive.open(part).read(SMALL_BYTES) for part in archive.infolist())
            return sum(part.count(b"row>") for part in parts) <= most_rows + 1
    except (FormatError, OSError, *containers.DAMAGE):
        return True


def read_sheet(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    report: Callable[[float], None] = lambda share: None,
) -> Iterator[Row]:
    """The rows that are not blank, under the first row that names the `required` columns.

    A FormatError may come after any row. `report` is told the share of the file that is read.
    """
    try:
        containers.check_size(size := path.stat().st_size, MAX_SHEET_BYTES)
        with path.open("rb") as file:
            head = file.peek(_HEAD_BYTES)
            _refuse_other_files(head)
            # Excel's plain "CSV" is in a code page. Ids and verdicts survive that, and the
            # caller refuses a row in which a cell that it needs did not.
            text = io.TextIOWrapper(file, unicode_encoding(head), "replace", newline="")
            is_workbook = head.startswith(_ZIP)
            tables = _xlsx_tables(file, size) if is_workbook else [_csv_table(text, required)]
            for row in _headed_rows(tables, required, optional):
                yield row
                report(file.tell() / size if size else 0)
    except OSError as error:
        raise FormatError(error.strerror or str(error)) from error


def _no_sheet(what: str) -> FormatError:
    return FormatError(f"this is {what}, not a sheet that can be read; save it as .xlsx or CSV")


def _refuse_other_files(head: bytes) -> None:
    for start, what in _OTHER_FILES.items():
        if re.match(start, head):
            raise _no_sheet(what)


def _headed_rows(
    tables: list[_Table], required: Sequence[str], optional: Sequence[str]
) -> Iterator[Row]:
    headed = [table for table in tables if _header_at(table, required) >= 0]
    if not headed:
        raise FormatError(_what_is_missing(tables, required))
    numbers = count(1)
    for table in headed:
        tab = f"{table.name}!" if len(headed) > 1 else ""
        yield from _rows(table, required, optional, tab, numbers)


def _names(cells: Sequence[str]) -> list[str]:
    return [normal_name(cell.strip(EDGES)) for cell in cells]


def _header_at(table: _Table, required: Sequence[str]) -> int:
    rows = enumerate(table.top)
    return next((at for at, cells in rows if set(required) <= set(_names(cells))), -1)


def _what_is_missing(tables: Iterable[_Table], required: Sequence[str]) -> str:
    rows = (set(_names(cells)) for table in tables for cells in table.top)
    missing = min(
        ([name for name in required if name not in row] for row in rows), key=len, default=required
    )
    return f"no header row names the column {', '.join(missing)}"


def _rows(
    table: _Table, required: Sequence[str], optional: Sequence[str], tab: str, total: Iterator[int]
) -> Iterator[Row]:
    at = _header_at(table, required)
    names = _names(table.top[at])
    columns = {name: names.index(name) for name in (*required, *optional) if name in names}
    if twice := next((name for name in columns if names.count(name) > 1), None):
        raise FormatError(f"row {tab}{at + 1}: two columns are called {twice}")
    width = max(column for column, name in enumerate(names, 1) if name)
    blank = dict.fromkeys((*required, *optional), "")
    for number, cells in enumerate(chain(table.top, table.rest), 1):
        if next(total) > MAX_ROWS:
            raise FormatError(f"it has more than the limit of {MAX_ROWS:,} rows")
        if number <= at + 1 or not cells:
            continue
        found = {name: cells[i].strip(EDGES) for name, i in columns.items() if i < len(cells)}
        values = blank | found
        is_header_again = all(normal_name(values[name]) == name for name in required)
        if any(values.values()) and not is_header_again:
            overflows = any(cell.strip() for cell in cells[width:])
            yield Row(f"{tab}{number}", values, overflows, table.is_unicode or _is_utf_8(cells))


def _is_utf_8(cells: Sequence[str]) -> bool:
    text = "".join(cells)
    return not text.isascii() and "\ufffd" not in text


def _csv_table(text: io.TextIOWrapper, required: Sequence[str]) -> _Table:
    lines = _lines(text)
    first_lines = list(islice(lines, HEADER_WITHIN))

    def names_found(separator: str) -> int:
        starts = (line[:_HEAD_BYTES] for line in first_lines)
        rows = (next(csv.reader([s], delimiter=separator, skipinitialspace=True)) for s in starts)
        return max((len(set(required) & set(_names(row))) for row in rows), default=0)

    separator = max(_SEPARATORS, key=names_found)
    if not names_found(separator) and any(map(_CONTROL.search, first_lines)):
        raise _no_sheet("a binary file")
    rows = _csv_rows(chain(first_lines, lines), separator)
    return _Table("", list(islice(rows, HEADER_WITHIN)), rows, text.encoding != "utf-8")


def _lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise _no_sheet("a file with a line of over a million characters")
        yield line


def _csv_rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    read = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            read += 1
            yield [unguarded(cell) if "'" in cell else cell for cell in row]
    except csv.Error as error:
        cause = f"a quotation mark is astray, or a cell is too long ({error})"
        raise FormatError(f"row {read + 1}: {cause}") from None


@contextmanager
def _reading_a_workbook() -> Iterator[None]:
    try:
        yield
    except FormatError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part raises
        cause = str(error).partition("\n")[0]
        message = f"not a readable .xlsx workbook; save it as .xlsx or CSV ({cause})"
        raise FormatError(message) from error


def _xlsx_tables(file: IO[bytes], size: int) -> list[_Table]:
    import openpyxl

    # They are about styles and extensions, which go unread.
    warnings.filterwarnings("ignore", module="openpyxl")
    with _reading_a_workbook():
        with zipfile.ZipFile(file) as archive:
            containers.check_zip(archive, size)
            folders = {name.partition("/")[0] for name in archive.namelist()}
        if "xl" not in folders:
            raise _no_sheet("a Word document" if "word" in folders else "a zip archive")
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        tabs = {sheet.title: _xlsx_rows(sheet) for sheet in book.worksheets}
    return [
        _Table(name, list(islice(rows, HEADER_WITHIN)), rows, True) for name, rows in tabs.items()
    ]


def _xlsx_rows(sheet: Any) -> Iterator[list[str]]:
    with _reading_a_workbook():
        sheet.reset_dimensions()  # some programs write a size smaller than the sheet
        for row in sheet.iter_rows(values_only=True, max_col=MAX_COLUMNS):
            is_blank = row.count(None) == len(row)  # A stray cell far down makes a million.
            cells = [] if is_blank else ["" if value is None else str(value) for value in row]
            while cells and not cells[-1]:
                cells.pop()
            yield cells
