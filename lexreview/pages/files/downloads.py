"""Sending bytes as a file to save."""

import io
from collections.abc import Iterable, Sequence

from django.http import FileResponse

from lexreview.formats.sheets import Cell, write_sheet

_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "xml": "application/xml",
}


def download(name: str, data: bytes) -> FileResponse:
    content_type = _TYPES[name.rpartition(".")[2]]
    return FileResponse(
        io.BytesIO(data), as_attachment=True, filename=name, content_type=content_type
    )


def sheet_download(
    stem: str, kind: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]
) -> FileResponse:
    """`kind` is `xlsx`; anything else gives CSV."""
    kind = "xlsx" if kind == "xlsx" else "csv"
    return download(f"{stem}.{kind}", write_sheet(kind, header, rows))
