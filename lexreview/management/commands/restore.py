from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from lexreview.backup.restoring import restore_backup
from lexreview.db import presence
from lexreview.management.base import LexReviewCommand, progress_bars, upgrade_if_needed
from lexreview.management.commands.backup import summary


class Command(LexReviewCommand):
    help = "Restore a backup into an empty data folder or database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="Replace what is there, after backing it up or, if damaged, setting it aside.",
        )

    def prepare(self, options: dict[str, Any]) -> None:
        """The database may be damaged, or in use: it is the restore that looks at it."""

    def handle(self, file: Path, replace: bool, **options: Any) -> None:
        with progress_bars() as progress:
            restored = restore_backup(file, progress, replace=replace)
        with presence.among_others():
            upgrade_if_needed()
        if restored.kept_in:
            self.stdout.write(f"What was there before is in {restored.kept_in}")
        for sentence in restored.damaged_files.values():
            self.stdout.write(f"Still lacking: {sentence}")
        self.stdout.write(f"Restored {file} ({summary(restored.rows)}).")
