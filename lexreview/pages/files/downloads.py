"""Sending a sheet as a file to save."""

import io
from collections.abc import Iterable, Mapping, Sequence

from django.http import FileResponse, Http404

from lexreview.formats.sheets.sheet_writer import MEDIA_TYPES, Cell, write_sheet


def sheet_response(
    name: str,
    extension: str,
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    choices: Mapping[str, Sequence[str]] | None = None,
) -> FileResponse:
    if extension not in MEDIA_TYPES:
        raise Http404
    file = io.BytesIO(write_sheet(extension, header, rows, choices))
    return FileResponse(
        file,
        as_attachment=True,
        filename=f"{name}.{extension}",
        content_type=MEDIA_TYPES[extension],
    )
