from argparse import ArgumentParser
from typing import Any

from lexreview.imports.work import import_paths
from lexreview.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Import wordnets: WN-LMF, Arabic WordNet's LMF, OMW tab files or NLTK's corpora."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help="Plain, .gz, .xz, .zip or .tar.xz."
        )
        super().add_arguments(parser)

    def handle(self, files: list[str], **options: Any) -> None:
        self.bring_in(import_paths, options, paths=files)
