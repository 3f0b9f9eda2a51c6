"""What `import_wordnet` and `fetch_wordnet` share."""

from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any, cast

from django.core.management import CommandError
from django.db.models import Q

from lexreview.imports.work import KIND, Result, give_a_queue
from lexreview.jobs.control import create_job
from lexreview.jobs.models import Queue
from lexreview.management.base import LexReviewCommand
from lexreview.management.import_reports import import_report, surprise_report
from lexreview.wordnets.models import Wordnet


class ImportCommand(LexReviewCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--replace",
            action="store_true",
            help="Replace a wordnet even by one that is plainly another, or by an older version.",
        )
        parser.add_argument(
            "--id",
            dest="key",
            metavar="NEW",
            default="",
            help="Bring it in under this id, beside the wordnet that has the id in the file.",
        )
        parser.add_argument(
            "--review",
            action="store_true",
            help="Review it, though as the first English wordnet it would be only a reference.",
        )

    def bring_in(
        self, work: Callable[..., Result], options: dict[str, Any], **sources: list[str]
    ) -> None:
        arguments = sources | {"replace": options["replace"], "key": options["key"]}
        subject = ", ".join(*sources.values())
        job = create_job(None, KIND, work, arguments, queue=Queue.FOREGROUND, subject=subject)
        result = cast(Result, self.run_here(job).result)
        if surprises := result.get("surprises"):
            for line in (line for surprise in surprises for line in surprise_report(surprise)):
                self.stdout.write(line)
            keys = ", ".join(surprise["key"] for surprise in surprises)
            raise CommandError(
                f"Nothing was imported: this is not an ordinary next release of {keys}. "
                "Give --replace to replace it, or --id NEW to bring the file in beside it."
            )
        if options["review"]:
            brought = Q(release__in=result["releases"]) | Q(key__in=result["unchanged"])
            for wordnet in Wordnet.objects.filter(brought, is_reference=True):
                give_a_queue(None, wordnet)
                self.stdout.write(f"{wordnet.key} is reviewed. The next run fills its queue.")
        for line in import_report(result):
            self.stdout.write(line)
