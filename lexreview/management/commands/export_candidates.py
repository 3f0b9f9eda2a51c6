from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from lexreview.management.base import LexReviewCommand
from lexreview.management.sheets import add_sheet_options, chosen_wordnets, write_sheet_file
from lexreview.review.sheets.writing import candidate_sheet


class Command(LexReviewCommand):
    help = "Write every open candidate, best first, as a sheet with an empty verdict column."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_sheet_options(parser)

    def handle(self, wordnet: str | None, output: Path, **options: Any) -> None:
        sheet = candidate_sheet(None, chosen_wordnets(wordnet))
        write_sheet_file(output, sheet)
        hint = "" if sheet.size else " The command `train` proposes more."
        self.stdout.write(f"{output}: {sheet.size:,} candidates.{hint}")
