from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from lexreview.exports.exporting import LEFT_OUT, create_export, export_bytes
from lexreview.exports.models import Kind
from lexreview.formats.containers import pack
from lexreview.management.base import LexReviewCommand
from lexreview.management.files import write_file
from lexreview.wordnets.access import find_wordnet


class Command(LexReviewCommand):
    help = "Write a wordnet with its accepted relations, or those alone as an extension."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("wordnet", metavar="ID")
        parser.add_argument(
            "-o", "--output", type=Path, required=True, help="Compressed if it ends in .gz or .xz."
        )
        kinds = parser.add_mutually_exclusive_group()
        kinds.add_argument("--extension", action="store_true", help="Accepted relations only.")
        kinds.add_argument(
            "--convert", action="store_true", help="Arabic WordNet's dialect as WN-LMF 1.4."
        )
        parser.add_argument("--inherited", action="store_true", help="Inherited relations too.")
        parser.add_argument("--no-names", action="store_true", help="Do not say who accepted.")

    def handle(self, wordnet: str, output: Path, **options: Any) -> None:
        whole = Kind.CONVERTED if options["convert"] else Kind.WHOLE
        export = create_export(
            None,
            find_wordnet(wordnet),
            Kind.EXTENSION if options["extension"] else whole,
            with_names=not options["no_names"],
            with_inherited=options["inherited"],
        )
        write_file(output, pack(export_bytes(None, export), output.name))
        for addition in export.report["left_out"]:
            self.stdout.write(
                f"Left out {' '.join(addition['edge'])}: {LEFT_OUT[addition['cause']]}"
            )
        checks = ", ".join(check["code"] for check in export.report["checks"])
        self.stdout.write(f"{output}: {export.added_count:,} relations added.")
        self.stdout.write(f"Checks passed: {checks}. SHA-256 of the XML: {export.checksum}")
