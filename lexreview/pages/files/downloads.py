"""Sending rows as a spreadsheet."""

import io
from collections.abc import Iterable, Sequence

from django.http import FileResponse, Http404

from lexreview.formats.sheets import Cell, write_csv, write_xlsx


def sheet_response(
    name: str, extension: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]
) -> FileResponse:
    if extension not in ("csv", "xlsx"):
        raise Http404
    content = write_csv(header, rows) if extension == "csv" else write_xlsx(header, rows)
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=f"{name}.{extension}")
