from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from lexreview.management.base import LexReviewCommand
from lexreview.management.sheets import add_sheet_options, chosen_wordnets, write_sheet_file
from lexreview.review.sheets.writing import verdict_sheet


class Command(LexReviewCommand):
    help = "Write every standing verdict as a sheet."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_sheet_options(parser)

    def handle(self, wordnet: str | None, output: Path, **options: Any) -> None:
        sheet = verdict_sheet(None, chosen_wordnets(wordnet))
        write_sheet_file(output, sheet)
        self.stdout.write(f"{output}: {sheet.size:,} verdicts.")
