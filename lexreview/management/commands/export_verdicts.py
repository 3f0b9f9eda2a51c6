from pathlib import Path
from typing import Any

from lexreview.management.sheets import SheetCommand
from lexreview.review.sheets.writing import verdict_sheet


class Command(SheetCommand):
    help = "Write every standing verdict as a sheet."

    def handle(self, wordnet: str | None, output: Path, **options: Any) -> None:
        sheet = self.write_sheet(verdict_sheet, wordnet, output)
        self.stdout.write(f"{output}: {sheet.size:,} verdicts.")
