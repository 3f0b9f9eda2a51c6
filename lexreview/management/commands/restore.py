from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from lexreview.backup.restoring import restore_backup
from lexreview.management.base import LexReviewCommand, progress_bars
from lexreview.management.commands.backup import summary


class Command(LexReviewCommand):
    help = "Restore a backup into an empty data folder or database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="Replace what is there, after making a backup of it in the data folder.",
        )

    def handle(self, file: Path, replace: bool, **options: Any) -> None:
        with progress_bars() as progress:
            rows, replaced = restore_backup(file, progress, replace=replace)
        if replaced:
            self.stdout.write(f"What was there before is in {replaced}")
        self.stdout.write(f"Restored {file} ({summary(rows)}).")
