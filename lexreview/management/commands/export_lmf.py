import gzip
import lzma
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexreview.errors import Refusal
from lexreview.exports.exporting import export_bytes
from lexreview.exports.models import Export, Kind
from lexreview.exports.words import LEFT_OUT, WN_OBSTACLES
from lexreview.exports.work import start_export
from lexreview.formats.encoding.containers import DAMAGE, pack
from lexreview.formats.encoding.decoding import unicode_encoding
from lexreview.jobs.models import Queue
from lexreview.management.base import LexReviewCommand
from lexreview.management.files import output_file
from lexreview.wordnets.access import find_wordnet

_KINDS = {
    "--extension": (Kind.EXTENSION, "Accepted relations only."),
    "--convert": (Kind.CONVERTED, "As WN-LMF that wn loads, where it refuses the source."),
    "--base": (Kind.BASE, "Nothing added: a file on which wn loads the extension."),
}
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}


class Command(LexReviewCommand):
    help = "Write a wordnet with its accepted relations, or those alone as an extension."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("wordnet", metavar="ID")
        parser.add_argument(
            "-o", "--output", type=Path, required=True, help="Compressed if it ends in .gz or .xz."
        )
        kinds = parser.add_mutually_exclusive_group()
        for flag, (_, text) in _KINDS.items():
            kinds.add_argument(flag, action="store_true", help=text)
        parser.add_argument("--inherited", action="store_true", help="Inherited relations too.")
        parser.add_argument("--no-names", action="store_true", help="Do not say who accepted.")

    def handle(self, wordnet: str, output: Path, **options: Any) -> None:
        if output.is_file() and output.stat().st_size and not _is_lmf(output):
            raise Refusal(f"{output}: that is not an earlier export. Choose another name.")
        job = start_export(
            None,
            find_wordnet(wordnet),
            next((kind for flag, (kind, _) in _KINDS.items() if options[flag[2:]]), Kind.WHOLE),
            with_names=not options["no_names"],
            with_inherited=options["inherited"],
            queue=Queue.FOREGROUND,
        )
        export = self.run_here(job).export
        data = pack(export_bytes(None, export), output.name)
        with output_file(output) as file:
            file.write(data)
        for line in _report(export, output):
            self.stdout.write(line)


def _is_lmf(path: Path) -> bool:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            head = file.read(1024 * 1024)
    except DAMAGE:
        return False
    text = head.decode(unicode_encoding(head), "replace")
    return text.lstrip().startswith("<") and "<LexicalResource" in text


def _report(export: Export, output: Path) -> Iterator[str]:
    for addition in export.report["left_out"]:
        yield f"Left out {' '.join(addition['edge'])}: {LEFT_OUT[addition['cause']]}"
    yield f"{output}: {export.added_count:,} relations added."
    needs = "extends" if export.kind == Kind.EXTENSION else "requires"
    loads_on = export.report["loads_on"]
    yield f"Version {export.version}" + (f", which {needs} {loads_on}." if loads_on else ".")
    checks = ", ".join(check["code"] for check in export.report["checks"])
    yield f"Checks passed: {checks}. SHA-256 of the XML: {export.checksum}"
    if export.wn_obstacles:
        causes = " ".join(str(WN_OBSTACLES[code]) for code in export.wn_obstacles)
        yield f"wn refuses this file, as it refuses its source. {causes}"
        yield "Add --convert for a version that wn loads."
