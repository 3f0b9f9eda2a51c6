from pathlib import Path
from typing import Any

from lexreview.management.sheets import SheetCommand
from lexreview.review.sheets.writing import candidate_sheet


class Command(SheetCommand):
    help = "Write every open candidate, best first, as a sheet with an empty verdict column."

    def handle(self, wordnet: str | None, output: Path, **options: Any) -> None:
        sheet = self.write_sheet(candidate_sheet, wordnet, output)
        hint = "" if sheet.size else " The command `train` proposes more."
        self.stdout.write(f"{output}: {sheet.size:,} candidates.{hint}")
