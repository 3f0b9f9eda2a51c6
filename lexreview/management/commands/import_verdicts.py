import uuid
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lexreview.accounts.people import find_user
from lexreview.errors import Refusal
from lexreview.management.base import LexReviewCommand
from lexreview.review.sheets import importing
from lexreview.review.sheets.lines import Fate, Lines, writing_lines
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
        person = find_user(user)
        if person is None:
            raise Refusal(f"There is no user named {user}. The command `add_user` makes one.")
        default = find_wordnet(wordnet) if wordnet else None
        with TemporaryDirectory() as scratch, writing_lines(Path(scratch, "lines")) as lines:
            reading = importing.read_lines(person, file, lines, name=str(file), wordnet=default)
            if dry_run:
                importing.check_lines(person, reading, lines)
            else:
                importing.record_lines(person, reading, lines, uuid.uuid4())
            self._report(reading, lines, dry_run)

    def _report(self, reading: importing.Reading, lines: Lines, dry_run: bool) -> None:
        for line in lines:
            if line.message:
                self.stdout.write(f"Row {line.place} ({line.fate}): {line.message}")
        counts = lines.counts()
        self.stdout.write(
            f"{importing.count_new(counts):,} verdicts {'would be ' if dry_run else ''}recorded, "
            f"{counts[Fate.REPEATED]:,} already recorded, {counts[Fate.MOOT]:,} moot, "
            f"{counts[Fate.BAD]:,} bad; {reading.unanswered:,} rows have no verdict."
        )
        if changed := counts[Fate.CHANGED]:
            self.stdout.write(
                f"{changed:,} of the new verdicts add a reason or note to earlier ones."
            )
        if bad := counts[Fate.BAD]:
            [first] = lines[0:1]
            more = f" ({bad:,} bad rows in all)" if bad > 1 else ""
            raise Refusal(f"{reading.name}: row {first.place}: {first.message}{more}")
