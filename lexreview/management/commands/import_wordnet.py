from argparse import ArgumentParser
from typing import Any

from lexreview.management.base import LexReviewCommand
from lexreview.management.files import import_report
from lexreview.training.after_import import KIND, import_paths


class Command(LexReviewCommand):
    help = "Import wordnets: WN-LMF, Arabic WordNet's LMF, OMW tab files or NLTK's corpora."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help="Plain, .gz, .xz, .zip or .tar.xz."
        )

    def handle(self, files: list[str], **options: Any) -> None:
        for line in import_report(self.run_as_job(KIND, import_paths, paths=files)):
            self.stdout.write(line)
