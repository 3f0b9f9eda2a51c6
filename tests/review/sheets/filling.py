"""Filling sheets in and bringing them back, without the pages."""

import tempfile
import uuid
from pathlib import Path

from lexreview.formats.sheets.sheet_writer import write_sheet
from lexreview.review.sheets import importing
from lexreview.review.sheets.lines import writing_lines

HEADER = "wordnet,source,relation,target,verdict,reason,note\n"


def filled_in(sheet, kind="csv", note="", more=()):
    """With every row accepted. `more` are added rows, as their cells by column."""
    rows = [[*row[:-2], note, "accept"] for row in sheet.rows]
    rows += [[cells.get(name) for name in sheet.header] for cells in more]
    return write_sheet(kind, sheet.header, rows)


def import_sheet(user, content, dry_run=False):
    with tempfile.TemporaryDirectory() as folder, writing_lines(Path(folder, "lines")) as lines:
        path = Path(folder, "sheet")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        reading = importing.read_lines(user, path, lines, name="sheet")
        if dry_run:
            importing.check_lines(user, reading, lines)
        else:
            importing.record_lines(user, reading, lines, uuid.uuid4())
        return [(line.place, line.fate, line.message) for line in lines]


def fates(lines):
    return [fate for _, fate, _ in lines]
