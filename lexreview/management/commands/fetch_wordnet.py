from argparse import ArgumentParser
from typing import Any

from lexreview.imports.sources.catalogue import catalogue
from lexreview.imports.work import fetch
from lexreview.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Download and import published wordnets. With no id, list the catalogue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ids", nargs="*", metavar="ID", help="Such as odenet:1.4.")
        super().add_arguments(parser)

    def handle(self, ids: list[str], **options: Any) -> None:
        if ids:
            self.bring_in(fetch, options, specifiers=ids)
        else:
            for entry in catalogue():
                self.stdout.write(f"{entry.specifier:<18} {entry.language:<9} {entry.label}")
