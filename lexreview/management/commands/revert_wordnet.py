from argparse import ArgumentParser
from typing import Any

from lexreview.imports.work import queue_going_back
from lexreview.jobs.models import Queue
from lexreview.management.base import LexReviewCommand
from lexreview.management.import_reports import step_back_report
from lexreview.wordnets.access import find_wordnet


class Command(LexReviewCommand):
    help = "Go back one release, keeping every verdict. Import the file again to go forward."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("key", metavar="ID", help="The wordnet.")

    def handle(self, key: str, **options: Any) -> None:
        job = self.run_here(queue_going_back(None, find_wordnet(key), Queue.FOREGROUND))
        for line in step_back_report(job):
            self.stdout.write(line)
