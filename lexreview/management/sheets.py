"""What the commands that write sheets share."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from lexreview.management.base import LexReviewCommand
from lexreview.management.files import output_file
from lexreview.review.sheets.writing import Sheet
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.models import Wordnet


class SheetCommand(LexReviewCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--wordnet", metavar="ID", help="By default, every reviewed wordnet.")
        parser.add_argument(
            "-o", "--output", type=Path, required=True, help="A .csv or .xlsx file."
        )

    def write_sheet(self, make: Callable[..., Sheet], key: str | None, path: Path) -> Sheet:
        sheet = make(None, [find_wordnet(key)] if key else list(Wordnet.objects.reviewed()))
        with output_file(path) as file:
            sheet.write(file, "xlsx" if path.suffix.lower() == ".xlsx" else "csv")
        return sheet
