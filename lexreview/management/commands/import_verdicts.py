from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from lexreview.accounts.models import User
from lexreview.errors import Refusal
from lexreview.management.base import LexReviewCommand
from lexreview.review.sheet_import import Fate, import_sheet
from lexreview.wordnets.access import find_wordnet


class Command(LexReviewCommand):
    help = "Record the verdicts in a filled-in sheet. Bad rows are named; the others are recorded."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="CSV or .xlsx.")
        parser.add_argument(
            "--user", required=True, metavar="NAME", help="Whose verdicts they are."
        )
        parser.add_argument("--wordnet", metavar="ID", help="For rows that name no wordnet.")
        parser.add_argument("--dry-run", action="store_true", help="A preview: record nothing.")

    def handle(
        self, file: Path, user: str, wordnet: str | None, dry_run: bool, **options: Any
    ) -> None:
        person = User.objects.filter(username__iexact=user).first()
        if person is None:
            raise Refusal(f"There is no user named {user}. The command `add_user` makes one.")
        default = find_wordnet(wordnet) if wordnet else None
        receipt = import_sheet(person, file, name=str(file), wordnet=default, dry_run=dry_run)
        for line in receipt.lines:
            if line.message:
                self.stdout.write(f"Row {line.row.place} ({line.fate.value}): {line.message}")
        counts = receipt.counts
        self.stdout.write(
            f"{counts[Fate.RECORDED]:,} verdicts {'would be ' if dry_run else ''}recorded, "
            f"{counts[Fate.REPEATED]:,} already recorded, {counts[Fate.MOOT]:,} moot, "
            f"{counts[Fate.BAD]:,} bad; {receipt.unanswered:,} rows have no verdict."
        )
        if bad := [line for line in receipt.lines if line.fate == Fate.BAD]:
            more = f" ({len(bad):,} bad rows in all)" if len(bad) > 1 else ""
            raise Refusal(f"{file}: row {bad[0].row.place}: {bad[0].message}{more}")
