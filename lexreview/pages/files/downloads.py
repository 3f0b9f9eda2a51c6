"""Sending bytes as a file to save."""

import io
from collections.abc import Iterable, Mapping, Sequence

from django.http import FileResponse, Http404

from lexreview.formats.sheets import Cell, write_sheet

_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "xml": "application/xml",
}


def file_response(name: str, data: bytes) -> FileResponse:
    content_type = _TYPES[name.rpartition(".")[2]]
    return FileResponse(
        io.BytesIO(data), as_attachment=True, filename=name, content_type=content_type
    )


def sheet_response(
    name: str,
    extension: str,
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    choices: Mapping[str, Sequence[str]] | None = None,
) -> FileResponse:
    if extension not in ("csv", "xlsx"):
        raise Http404
    return file_response(f"{name}.{extension}", write_sheet(extension, header, rows, choices))
