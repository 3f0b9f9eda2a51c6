from argparse import ArgumentParser
from typing import Any

from lexreview.management.base import LexReviewCommand
from lexreview.management.files import import_report
from lexreview.training.after_import import KIND, fetch
from lexreview.wordnets.catalogue import catalogue


class Command(LexReviewCommand):
    help = "Download and import published wordnets. With no id, list the catalogue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ids", nargs="*", metavar="ID", help="Such as odenet:1.4.")

    def handle(self, ids: list[str], **options: Any) -> None:
        if ids:
            lines = import_report(self.run_as_job(KIND, fetch, specifiers=ids))
        else:
            lines = (f"{e.specifier:<18} {e.language:<9} {e.label}" for e in catalogue())
        for line in lines:
            self.stdout.write(line)
