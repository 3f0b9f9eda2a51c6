from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from lexreview.backup.writing import write_backup
from lexreview.management.base import LexReviewCommand, progress_bars


class Command(LexReviewCommand):
    help = "Write all that is needed to carry on elsewhere to one file. Review can go on meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="Overwrite FILE if it exists.")

    def handle(self, output: Path, replace: bool, **options: Any) -> None:
        with progress_bars() as progress:
            rows = write_backup(output, progress, replace=replace)
        self.stdout.write(
            f"Wrote {output}, {output.stat().st_size / 1e6:.1f} MB ({summary(rows)})."
        )


def summary(rows: dict[str, int]) -> str:
    tables = {
        "wordnets": "wordnets_wordnet",
        "people": "accounts_user",
        "verdicts": "review_verdict",
    }
    return ", ".join(f"{name}: {rows[table]:,}" for name, table in tables.items())
