"""What the commands that write sheets share."""

from argparse import ArgumentParser
from pathlib import Path

from lexreview.management.files import output_file
from lexreview.review.sheets.writing import Sheet
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.models import Wordnet


def add_sheet_options(parser: ArgumentParser) -> None:
    parser.add_argument("--wordnet", metavar="ID", help="By default, every reviewed wordnet.")
    parser.add_argument("-o", "--output", type=Path, required=True, help="A .csv or .xlsx file.")


def chosen_wordnets(key: str | None) -> list[Wordnet]:
    return [find_wordnet(key)] if key else list(Wordnet.objects.reviewed())


def write_sheet_file(path: Path, sheet: Sheet) -> None:
    with output_file(path) as file:
        sheet.write(file, "xlsx" if path.suffix.lower() == ".xlsx" else "csv")
