"""Sending a sheet as a file to save."""

import io
from collections.abc import Iterable, Sequence
from typing import IO

from django.http import FileResponse, Http404

from lexreview.formats.sheets.sheet_writer import MEDIA_TYPES, Cell, write_sheet


def sheet_response(
    name: str, extension: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]
) -> FileResponse:
    if extension not in MEDIA_TYPES:
        raise Http404
    return attachment(f"{name}.{extension}", io.BytesIO(write_sheet(extension, header, rows)))


def attachment(name: str, file: IO[bytes]) -> FileResponse:
    media_type = MEDIA_TYPES[name.rpartition(".")[2]]
    return FileResponse(file, as_attachment=True, filename=name, content_type=media_type)
