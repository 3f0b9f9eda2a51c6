from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from lexreview.backup.writing import Written, write_backup
from lexreview.management.base import LexReviewCommand, migrate_if_needed, progress_bars
from lexreview.management.files import check_output


class Command(LexReviewCommand):
    help = "Write all that is needed to carry on elsewhere to one file. Review can go on meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="Overwrite FILE if it exists.")
        parser.add_argument(
            "--allow-damage",
            action="store_true",
            help="Write FILE and succeed even though stored files are missing or damaged.",
        )

    def prepare(self, options: dict[str, Any]) -> None:
        check_output(Path(options["output"]), is_for_backup=True)
        migrate_if_needed()

    def handle(self, output: Path, replace: bool, allow_damage: bool, **options: Any) -> None:
        with progress_bars() as progress:
            written = write_backup(output, progress, replace=replace, allow_damage=allow_damage)
        size = f"{written.path.stat().st_size / 1e6:.1f} MB ({summary(written.rows)})"
        if written.path != output:
            raise CommandError("\n".join(_shortfall(output, written, size)))
        for sentence in written.damaged_files.values():
            self.stdout.write(f"Left out: {sentence}")
        self.stdout.write(f"Wrote {output}, {size}.")


def _shortfall(output: Path, written: Written, size: str) -> Iterator[str]:
    yield f"{output}: not written, because the site is damaged."
    yield from (f"  {sentence}" for sentence in written.damaged_files.values())
    if written.database_damage:
        yield f"  The database is damaged ({written.database_damage})."
        yield f"The rows that could be read are in {written.path}, {size}. Some may be lacking."
    else:
        yield f"All else is in {written.path}, {size}, which can be restored."
        yield "If those files are lost for good, add --allow-damage."


def summary(rows: dict[str, int]) -> str:
    tables = {
        "wordnets": "wordnets_wordnet",
        "people": "accounts_user",
        "verdicts": "review_verdict",
    }
    return ", ".join(f"{name}: {rows[table]:,}" for name, table in tables.items())
